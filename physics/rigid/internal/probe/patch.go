package probe

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// A body keeps the triangles around it in a patch, and picks from those in each step. A patch may be dropped at any time, so
// a search of the world must give the same bits. Both therefore take the corners from one anchor, sort the triangles, and
// keep those that pass one exact test.

const (
	// A patch holds stepsAhead steps of a body's motion, and has up to room to spare all round, in metres.
	stepsAhead, room = 8, 0.25
	// After an empty patch, one that is inTheOpen times as large is tried first.
	inTheOpen = 3
	// retrySteps is how long a body waits to look for a patch when the last was of no use.
	retrySteps = 16
	// mostTriangles is the most in a patch.
	mostTriangles = 32
	// anchorSpacing is that of the grid that anchors lie on, in metres.
	anchorSpacing = 64
	// searchSlack is how much larger a box is searched, so that rounding cannot hide what the exact test would keep.
	searchSlack = 1e-3
)

// anchorOf returns the middle of the cell of the grid that a point is in. Cells are centred on the level 0, where ground often is.
func anchorOf(p vec) vec {
	p = p.Scale(1.0 / anchorSpacing)
	return geom.V(math.Floor(p.X)+0.5, math.Floor(p.Y+0.5), math.Floor(p.Z)+0.5).Scale(anchorSpacing)
}

// RenewPatches starts a new era after a commit, or when most of the probes' triangles are of bodies that no longer move.
func RenewPatches(probes []Probe) {
	t, used := probes[0].bodies, 0
	for k := range probes {
		used += probes[k].used
	}
	// Moving may be only the bodies that have just rejoined the step, so the awake ones are counted before any patch is dropped.
	wasteful := func(bodies int) bool { return used > mostTriangles*(bodies+64) }
	if t.Patches.Era == 0 || t.Patches.Commits != t.World.Commits() || wasteful(len(t.Moving)) && wasteful(t.Awake.Count()) {
		t.Patches.Era, t.Patches.Commits = t.Patches.Era+1, t.World.Commits()
		for k := range probes {
			probes[k].taken, probes[k].used = 0, 0
		}
	}
}

// Cover returns a patch that holds a body's step, or nil. It finds another for a body that has left its own. A worker may
// call it, after RenewPatches.
func (p *Probe) Cover(i int32) *body.Patch {
	own, pose := &p.bodies.Patches.Of[i], p.bodies.Pose(i)
	if p.bodies.PatchOver(i, &pose.Swept) != nil && (len(own.Triangles) == 0 || own.Anchor == anchorOf(pose.Centre)) {
		own.Wait = 0
		return own
	}
	// One that has merely moved on need not wait.
	if own.Wait > 0 && (own.Era != p.bodies.Patches.Era || own.Box.Empty()) {
		own.Wait--
		return nil
	}
	if own.Era == p.bodies.Patches.Era && len(own.Triangles) == 0 && !own.Box.Empty() && p.findPatch(i, inTheOpen, 0) != nil {
		return own
	}
	return p.findPatch(i, 1, mostTriangles)
}

// findPatch looks for a body's next patch, at some times the usual size and with at most some triangles.
func (p *Probe) findPatch(i int32, scale float64, most int) *body.Patch {
	own, pose, world := &p.bodies.Patches.Of[i], p.bodies.Pose(i), p.bodies.World
	if own.Era != p.bodies.Patches.Era {
		own.Era, own.Soup = p.bodies.Patches.Era, body.Soup{}
	}
	box := body.Sweep(pose.Swept.Grow(float64(scale*min(room, float64(p.bodies.Form(i).Radius/2)+body.Margin))), pose.Travel.Scale(scale*stepsAhead))
	own.Box, own.Wait, own.Anchor = geom.EmptyBox(), retrySteps, anchorOf(pose.Centre)
	p.query.Kinds, p.query.Layers = collision.Fixed, ^landblock.Layers(0)
	if !world.Search.Settled(box) || !world.Search.GatherTriangles(&p.Gathered, &p.query, own.Anchor, box.Shift(own.Anchor.Neg()), most) {
		return nil
	}
	own.Box = box.Grow(-body.Margin)
	p.reserve(&own.Soup, len(p.Gathered.Triangles))
	p.sortInto(&own.Soup, own.Anchor)
	return own
}

// reserve gives a soup room for some triangles, unless it has enough.
func (p *Probe) reserve(soup *body.Soup, count int) {
	if count <= cap(soup.Triangles) {
		return
	}
	size := (count + 3) &^ 3
	if p.taken+size > len(p.block.Triangles) {
		room := 2*len(p.block.Triangles) + 8*mostTriangles
		p.block, p.taken = body.Soup{Triangles: make([]collision.Triangle, room), Bounds: make([]body.CoarseBox, room)}, 0
	}
	first, end := p.taken, p.taken+size
	soup.Triangles, soup.Bounds, p.taken, p.used = p.block.Triangles[first:end:end], p.block.Bounds[first:end:end], end, p.used+size
}

// sortInto copies the triangles that a search has gathered about an anchor, in an order that does not depend on its box.
func (p *Probe) sortInto(sorted *body.Soup, anchor vec) {
	found := p.Gathered.Triangles
	sorted.Triangles, sorted.Bounds = index.Resize(sorted.Triangles, len(found)), index.Resize(sorted.Bounds, len(found))
	p.order = p.order[:0]
	for k := range found {
		p.order = append(p.order, int32(k))
	}
	slices.SortFunc(p.order, func(j, k int32) int {
		a, b := &found[j], &found[k]
		if a.Ref != b.Ref {
			return a.Compare(b.Ref)
		}
		return cmp.Or(int(a.Number)-int(b.Number), int(j-k))
	})
	var bounds geom.Box
	for k, from := range p.order {
		c := &found[from].Corners
		bounds.Min, bounds.Max = c[0].Min(c[1]).Min(c[2]).Add(anchor), c[0].Max(c[1]).Max(c[2]).Add(anchor)
		sorted.Triangles[k], sorted.Bounds[k] = found[from], body.Coarsen(&bounds)
	}
}

// Gather fills Gathered with the static things of some kinds that a body collides with, in a box about origin.
func (p *Probe) Gather(i int32, kinds collision.Kind, origin vec, box *geom.Box) {
	const spare = body.Margin - 2*searchSlack // of what a patch has beyond its box
	g, q, anchor := &p.Gathered, p.queryOf(i, kinds), anchorOf(origin)
	var needed geom.Box
	needed.Min, needed.Max = box.Min.Add(origin), box.Max.Add(origin)
	coarse, shift, soup := body.Coarsen(&needed), anchor.Sub(origin), &p.found
	needed.Min, needed.Max = needed.Min.Add(geom.V(spare, spare, spare)), needed.Max.Sub(geom.V(spare, spare, spare))
	if patch := p.bodies.PatchOver(i, &needed); patch != nil && patch.Anchor == anchor {
		g.Shapes, soup = g.Shapes[:0], &patch.Soup
	} else {
		p.bodies.World.Search.Gather(g, q, anchor, box.Shift(shift.Neg()).Grow(searchSlack))
		for k := range g.Shapes {
			g.Shapes[k].Frame.Pos = g.Shapes[k].Frame.Pos.Add(shift)
		}
		p.sortInto(soup, anchor)
	}
	// The bounds rule out about half, in no order, so this loop does not branch.
	near, count := index.Resize(p.order, len(soup.Bounds)), 0
	for k, bounds := range soup.Bounds {
		near[count] = int32(k)
		count += coarse.MayOverlap(bounds)
	}
	if p.order, g.Triangles = near[:count], g.Triangles[:0]; count > 0 {
		p.pick(soup.Triangles, box, shift)
	}
}

// pick shifts the triangles that order lists, and gathers those that the query accepts and that overlap a box.
func (p *Probe) pick(triangles []collision.Triangle, box *geom.Box, shift vec) {
	var centred centredBox
	centred.centre, centred.half = box.Min.Add(box.Max).Scale(0.5).Sub(shift), box.Max.Sub(box.Min).Scale(0.5)
	picked, count := index.Resize(p.Gathered.Triangles, len(p.order)), 0
	var b sieve
	for near := p.order; len(near) > 0; near = near[b.lanes:] {
		b.lanes = int32(min(len(near), wide.Doubles))
		for l, k := range near[:b.lanes] {
			b.corners[l%wide.Doubles] = &triangles[k].Corners
		}
		b.test(&centred)
		for l, k := range near[:b.lanes] {
			if t := &triangles[k]; b.crossing[l%wide.Doubles] != 0 && t.Kind&p.query.Kinds != 0 && t.Layers&p.query.Layers != 0 {
				to := &picked[count]
				to.Feature = t.Feature
				to.Corners[0] = t.Corners[0].Add(shift)
				to.Corners[1] = t.Corners[1].Add(shift)
				to.Corners[2] = t.Corners[2].Add(shift)
				count++
			}
		}
	}
	p.Gathered.Triangles = picked[:count]
}
