package narrow

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
)

const (
	// landed is the gap at which a body that is being advanced along its path has arrived.
	landed = 0.004
	// maxAdvances bounds the steps toward one feature. Each is safe, so running out only stops the body early.
	maxAdvances = 6
	// maxBumps bounds the patches that a merged one may add.
	maxBumps = 3
)

// Feature is a shape that the body may touch.
type Feature struct {
	Collider
	// Group is shared by features whose patches may be merged.
	Group uint64
	// Source is the caller's own number for the feature.
	Source int
	// Open says that nothing can bury the feature's face, as for terrain. That saves looking.
	Open bool

	bounds geom.Box // set only while seams are looked for
}

// Finder holds the features around one body, and scratch. It belongs to one goroutine.
type Finder struct {
	// Features are in the caller's order, on which the results depend.
	Features  []Feature
	Manifolds []Manifold

	moved          Collider
	bounded        bool
	margin         float64
	points         []ManifoldPoint
	outline, spare []vec
	edgesA, edgesB []placedEdge
	ranked         []rankedFace
	covers         []int
	bumps          []Manifold
}

// Reset forgets the features.
func (f *Finder) Reset() { f.Features = f.Features[:0] }

// Add returns a new feature, for the caller to place.
func (f *Finder) Add(group uint64, source int) *Feature {
	n := len(f.Features)
	if n == cap(f.Features) {
		f.Features = append(f.Features, Feature{})
	}
	f.Features = f.Features[:n+1]
	added := &f.Features[n]
	added.Group, added.Source, added.Open = group, source, false
	return added
}

// AddTriangle adds a triangle, unless it has no area.
func (f *Finder) AddTriangle(group uint64, source int, open bool, p, q, r vec) {
	added := f.Add(group, source)
	if added.Open = open; !added.setTriangle(p, q, r) {
		f.Features = f.Features[:len(f.Features)-1]
	}
}

// Find sets Patches to where the body, about to move by travel, is or will come within margin of the features.
// Their points and gaps are those of the body where it is now. It returns a distance that every feature is beyond.
func (f *Finder) Find(body *Collider, travel vec, margin float64) (clear float64) {
	f.Manifolds, f.bounded, f.margin, clear = f.Manifolds[:0], false, margin, math.MaxFloat64
	reach := margin + travel.Len()
	for i := range f.Features {
		f.Features[i].face(body.centre)
	}
	var x axis
	for i := range f.Features {
		feature := &f.Features[i]
		f.separate(&feature.Collider, body, reach, &x)
		if clear = min(clear, x.gap); x.gap > reach {
			continue
		}
		placed, done := f.approach(&feature.Collider, body, travel, landed, reach, &x)
		left := x.gap + min(0, x.normal.Dot(travel)*(1-done))
		if left > margin {
			continue
		}
		if x.gap > margin && left > 0 {
			// It only ends up near. Every contact is made where the two are close, as the neighbours that tell a
			// seam are known only there.
			placed, done = &f.moved, 1
			placed.setShifted(body, travel)
			if f.separate(&feature.Collider, placed, reach, &x); x.gap > margin || x.normal.Dot(travel) > 0 {
				continue
			}
		}
		normal, shift := f.spread(&feature.Collider, placed, &x, reach), travel.Scale(done)
		if len(f.points) == 0 {
			continue
		}
		if len(f.Features) > 1 && f.hidden(i, placed, &x, normal) {
			// A body that is sinking into an edge, which nothing squarely hides and no face replaces, needs it.
			sinking := len(f.covers) == 0 && x.gap < -seam && done == 0
			if normal, shift = f.replace(i, body, placed, shift, travel, normal, x.gap, reach); len(f.points) == 0 && sinking {
				normal = f.spread(&feature.Collider, body, &x, reach)
			}
			if len(f.points) == 0 {
				continue
			}
		}
		f.addPatch(i, body, normal, shift)
	}
	if len(f.Manifolds) > 1 {
		f.merge()
	}
	return clear
}

// approach advances the body along travel for as long as it would cross the plane of x, until it is within keep.
// It returns the body there, with x its axis, and the share of travel done. A contact taken at the start of a
// long path would stop a body that only passes close by.
func (f *Finder) approach(feature, body *Collider, travel vec, keep, limit float64, x *axis) (*Collider, float64) {
	placed, done := body, 0.0
	for range maxAdvances {
		closing := -x.normal.Dot(travel)
		if x.gap <= 1.5*keep || closing*(1-done) <= x.gap-keep {
			break
		}
		done += (x.gap - keep) / closing
		placed = &f.moved
		placed.setShifted(body, travel.Scale(done))
		f.separate(feature, placed, limit, x)
	}
	return placed, done
}

// addPatch takes f.points, which were found with the body moved by shift.
func (f *Finder) addPatch(feature int, body *Collider, normal, shift vec) {
	f.Manifolds = append(f.Manifolds, Manifold{})
	p := &f.Manifolds[len(f.Manifolds)-1]
	p.Normal, p.Feature, p.RadiusA, p.RadiusB = normal, feature, f.Features[feature].radius, body.radius
	p.keep(f.points)
	for i := range p.Points[:p.Count] {
		q := &p.Points[i]
		q.OnFeature, q.OnBody, q.Separation = q.OnBody.AddScaled(normal, -q.Separation-p.RadiusA-p.RadiusB), q.OnBody.Sub(shift), q.Separation-normal.Dot(shift)
	}
}

// merge joins the patches of a group that lie in one plane, so that a box on a flat mesh has four points. A body
// that touches very many features makes do with a rougher plane.
func (f *Finder) merge() {
	parallel := 0.9999
	if len(f.Manifolds) > 16 {
		parallel = 0.996
	}
	f.bumps = f.bumps[:0]
	for i := 0; i < len(f.Manifolds); i++ {
		first, rest := &f.Manifolds[i], f.Manifolds[:i+1]
		f.points = append(f.points[:0], first.Points[:first.Count]...)
		for j := i + 1; j < len(f.Manifolds); j++ {
			if p := &f.Manifolds[j]; p.Normal.Dot(first.Normal) > parallel && f.Features[p.Feature].Group == f.Features[first.Feature].Group {
				f.points = append(f.points, p.Points[:p.Count]...)
			} else {
				rest = append(rest, *p)
			}
		}
		if len(rest) < len(f.Manifolds) {
			first.keep(f.points)
			f.keepBumps(*first)
		}
		f.Manifolds = rest
	}
	f.Manifolds = append(f.Manifolds, f.bumps...)
}

// keepBumps makes further patches of those of f.points that stand proud of a patch's own. Triangles that are only
// nearly in one plane may bear a body on a ridge between its four outermost points.
func (f *Finder) keepBumps(p Manifold) {
	for range maxBumps {
		if f.points = slices.DeleteFunc(f.points, p.shields); len(f.points) == 0 {
			return
		}
		p.keep(f.points)
		f.bumps = append(f.bumps, p)
	}
}

// Within reports whether a feature may be within a distance of the body.
func (f *Finder) Within(feature int, body *Collider, distance float64) bool {
	var x axis
	c := &f.Features[feature].Collider
	c.face(body.centre)
	f.separate(c, body, distance, &x)
	return x.gap <= distance
}

// Cast returns the share of travel that the body can go before it comes within about keep of a feature, and the
// normal there. It is 1 if nothing is in the way. A feature that the body starts inside does not count.
func (f *Finder) Cast(body *Collider, travel vec, keep float64) (share float64, normal vec) {
	share = 1
	reach := travel.Len() + keep
	var x axis
	for i := range f.Features {
		feature := &f.Features[i].Collider
		feature.face(body.centre)
		if f.separate(feature, body, reach, &x); x.gap > reach || x.gap < 0 {
			continue
		}
		_, done := f.approach(feature, body, travel, keep, reach, &x)
		if closing := float64(-x.normal.Dot(travel) * (1 - done)); done < share && closing > max(x.gap-keep, 1e-9) {
			share, normal = done, x.normal
		}
	}
	return share, normal
}
