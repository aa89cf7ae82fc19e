package collision

import (
	"fmt"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// A query over absent ground trusts what the source has promised: its layout's bounds and overhang, its manifests, and
// the visitors that its landblocks list. Content that breaks a promise would be answered "clear" until it is loaded.
// The checks here use points that are on the content, and never its boxes, so they accuse no honest source.

// promiseSlack is how far content may be beyond a promise, in metres. It covers rounding.
const promiseSlack = 0.01

// Reach is content that lies over another landblock by more than the overhang, so that landblock must list it.
type Reach struct {
	into landblock.Square
	// bounds is in the world. It holds some points of the content, one of which is on the part key.
	bounds geom.Box
	key    landblock.Key
	// layer is the name of the layer that it is, if it is no part.
	layer string
}

// CheckPromises returns an error if a record from the source is outside the layout's bounds or a manifest, and
// otherwise what it needs its neighbours to list. Any goroutine may call it.
func (s *Residency) CheckPromises(r *landblock.Record) ([]Reach, error) {
	c := promiseCheck{s: s, record: r, origin: s.space.Origin(r.Square()), column: r.Square()}
	c.low, c.high = s.Heights(c.column)
	c.band = s.square(c.column).Grow(s.overhang + promiseSlack)
	c.checkTerrain()
	if !r.LocalBounds().Empty() && !c.keepsPromises(r.LocalBounds().Shift(c.origin)) {
		for p := range r.Parts {
			if c.err == nil && !c.keepsPromises(p.Bounds().Shift(c.origin)) {
				c.checkPart(&p)
			}
		}
		c.checkLayers()
	}
	return c.reaches, c.err
}

type promiseCheck struct {
	s      *Residency
	record *landblock.Record
	origin geom.Vec3
	// band is where the record's content may be unannounced.
	band geom.Box
	// low and high are the Heights of column, which is the last that was asked about.
	column    landblock.Square
	low, high float64

	// layer is the name of the one that is being checked, if any.
	layer string

	reaches []Reach
	err     error
}

func (c *promiseCheck) allowsHeights(id landblock.Square, low, high float64) bool {
	if id != c.column {
		c.column = id
		c.low, c.high = c.s.Heights(id)
	}
	return c.low-promiseSlack <= low && high <= c.high+promiseSlack
}

// keepsPromises reports whether anything may be in a box of the world.
func (c *promiseCheck) keepsPromises(box geom.Box) bool {
	if !c.band.Contains(box) || !c.s.bounds.Grow(promiseSlack).Contains(box) {
		return false
	}
	for id := range c.s.space.Under(box).All {
		if !c.allowsHeights(id, box.Min.Y, box.Max.Y) {
			return false
		}
	}
	return true
}

func (c *promiseCheck) checkTerrain() {
	ground := c.record.Heightfield()
	low, high := ground.Range()
	if ground.Side() == 0 || low > high || c.allowsHeights(c.record.Square(), low, high) {
		return
	}
	for i := 0; i < ground.Side()*ground.Side() && c.err == nil; i++ {
		col, row := i%ground.Side(), i/ground.Side()
		if ground.Quad(col, row).Hole {
			continue
		}
		for _, triangle := range ground.Triangles(col, row) {
			for _, p := range triangle {
				c.checkHeight(c.record.Square(), p.Add(c.origin), landblock.TerrainKey)
			}
		}
	}
}

// checkPart checks a mesh's vertices. Of a convex part it checks the extreme points along each axis, and enough points
// on the way to them to meet the landblocks between.
func (c *promiseCheck) checkPart(p *landblock.Part) {
	frame := p.Frame()
	if p.Shape.Kind() == shape.KindMesh {
		vertices, triangles := p.Shape.Triangles()
		for _, triangle := range triangles {
			for _, v := range triangle {
				c.checkPoint(frame.Point(vertices[v].Wide()).Add(c.origin), p.Key)
			}
		}
		return
	}
	centre, _ := p.Shape.InnerSphere()
	centre = frame.Point(centre).Add(c.origin)
	for _, axis := range [...]geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
		local := geom.V(frame.Rot.X.Dot(axis), frame.Rot.Y.Dot(axis), frame.Rot.Z.Dot(axis)).Mul(frame.Scale)
		out := frame.Point(p.Shape.Support(local)).Add(c.origin).Sub(centre)
		for steps, i := 1+int(2*out.Len()/c.s.space.Size), 0; i <= steps; i++ {
			c.checkPoint(centre.AddScaled(out, float64(i)/float64(steps)), p.Key)
		}
	}
}

// checkLayers checks two corners of each placed layer's bounds in each landblock that they are over.
func (c *promiseCheck) checkLayers() {
	inset := geom.V(2*promiseSlack, 0, 2*promiseSlack)
	for _, l := range c.record.DataLayers() {
		if !l.Placed() {
			continue
		}
		c.layer = l.Name
		bounds := c.s.space.InBox(l.Bounds).Shift(c.origin)
		for id := range c.s.space.Under(bounds).All {
			square := c.s.square(id)
			if over := intersect(bounds, geom.Box{Min: square.Min.Add(inset), Max: square.Max.Sub(inset)}); !over.Empty() {
				c.checkPoint(over.Min, 0)
				c.checkPoint(over.Max, 0)
			}
		}
	}
}

func (c *promiseCheck) checkPoint(p geom.Vec3, key landblock.Key) {
	home, point := c.record.Square(), geom.Box{Min: p, Max: p}
	if !c.s.bounds.Grow(promiseSlack).Contains(point) {
		c.broken(p, key, "outside the source's Layout.Bounds")
		return
	}
	// A point on a border is taken to be on the side of its home.
	toHome := c.origin.Add(geom.V(0.5, 0, 0.5).Scale(c.s.space.Size)).Sub(p)
	id := c.s.space.At(p.Add(toHome.Max(geom.V(-1, 0, -1).Scale(promiseSlack)).Min(geom.V(1, 0, 1).Scale(promiseSlack))))
	c.checkHeight(id, p, key)
	if c.band.Contains(point) || id == home {
		return
	}
	if i := slices.IndexFunc(c.reaches, func(r Reach) bool { return r.into == id }); i >= 0 {
		c.reaches[i].bounds = c.reaches[i].bounds.Include(p)
	} else {
		c.reaches = append(c.reaches, Reach{id, point, key, c.layer})
	}
}

func (c *promiseCheck) checkHeight(id landblock.Square, p geom.Vec3, key landblock.Key) {
	switch {
	case c.err != nil || c.allowsHeights(id, p.Y, p.Y):
	case c.low > c.high:
		c.broken(p, key, fmt.Sprintf("where the source's Manifest says that landblock %v is empty", c.s.space.OutID(id)))
	default:
		c.broken(p, key, fmt.Sprintf("outside the heights that the source's Manifest and Layout.Bounds give for landblock %v, %.2f to %.2f m", c.s.space.OutID(id), c.low, c.high))
	}
}

func (c *promiseCheck) broken(p geom.Vec3, key landblock.Key, where string) {
	what := fmt.Sprintf("its part with key %d", key)
	if key == landblock.TerrainKey {
		what = "its terrain"
	} else if c.layer != "" {
		what = fmt.Sprintf("its layer %q", c.layer)
	}
	if c.err == nil {
		c.err = fmt.Errorf("%w %v: %s reaches %.2f, %s", landblock.ErrInvalid, c.record.ID(), what, c.s.space.Out(p), where)
	}
}

// Into returns the landblock that must list the content.
func (r *Reach) Into() landblock.Square { return r.into }

// CheckListed returns an error unless host, which is the record of r.Into(), lists the content of home as a visitor.
func (s *Residency) CheckListed(r *Reach, home landblock.Square, host *landblock.Record) error {
	listed := geom.EmptyBox()
	for _, v := range host.Visits() {
		if v.Home == home {
			listed = listed.Union(v.Bounds)
		}
	}
	fault := "its Visitors do not list it"
	if !listed.Empty() {
		if listed.Shift(s.space.Origin(r.into)).Grow(promiseSlack).Contains(r.bounds) {
			return nil
		}
		fault = "the bounds in its Visitors do not hold it"
	}
	what := fmt.Sprintf("key %d", r.key)
	if r.layer != "" {
		what = fmt.Sprintf("layer %q", r.layer)
	}
	return fmt.Errorf("%w %v: its content (%s, within %.2f) reaches into landblock %v by more than the source's Overhang of %g m, and %s",
		landblock.ErrInvalid, s.space.OutID(home), what, s.space.OutBox(r.bounds), host.ID(), s.overhang, fault)
}
