package scene

import (
	"math/bits"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/block"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/solid"
)

// Feature says whose a triangle or a convex shape is.
type Feature struct {
	Thing
	block.Surface
	// Number is that of the triangle, or of an owner's piece; else -1.
	Number int32
}

// beam finds what a moving box may touch: the broad phase of everything but rays. The box's centre is at
// origin + centre + t·dir, for t from near to far. What it finds is given relative to origin, so that it is the
// same whichever column it was found from.
type beam struct {
	origin, centre, half, dir geom.Vec3
	near, far                 float64

	// The two may lower far, below 0 to stop. They take copies, since a pointer passed to a func value would escape to the heap.
	triangle func(corners [3]geom.Vec3, f Feature)
	convex   func(s *solid.Solid, frame solid.Frame, f Feature)
}

// bounds returns the whole swept box, in the world.
func (b *beam) bounds() geom.Box {
	line := segmentBox(b.origin.Add(b.centre), b.dir, b.near, b.far)
	return geom.Box{Min: line.Min.Sub(b.half), Max: line.Max.Add(b.half)}
}

// aim readies a walk in axes whose origin is at offset from the beam's.
func (b *beam) aim(walk *bvh.Walk, offset geom.Vec3) {
	walk.Aim(b.centre.Sub(offset).AddScaled(b.dir, b.near), b.dir, b.half, max(0, b.far-b.near))
}

// shine visits each triangle and convex shape once. The static ones come in an order that depends only on what
// is resident.
func (s *Scene) shine(b *beam, q *Query, box geom.Box) {
	if q.Ago > 0 {
		s.eachFormer(q, box, func(index int32, o *Owner) { b.owner(q, formerThing(index, o), o) })
	}
	rect := s.Space.Under(box)
	for id := range rect.All {
		c := s.column(id)
		if c == nil || q.done() {
			continue
		}
		origin := s.Space.Origin(id)
		local := box.Shift(origin.Neg())
		if home := c.Block; home != nil {
			if q.Kinds&TerrainKind != 0 {
				s.shineGround(b, q, home, origin.Sub(b.origin))
			}
			if q.Kinds&PartKinds != 0 && home.Tree != nil && home.Bounds.Overlaps(local) {
				s.shineParts(b, q, home)
			}
		}
		if q.Kinds&PartKinds != 0 && (rect.Min != rect.Max || c.NearGuests(&local, s.Space.Size)) {
			for i := range c.Guests {
				if g := &c.Guests[i]; g.Overlaps(&local) && column.Takes(rect, id, g.Block) && g.Block.Tree != nil {
					s.shineParts(b, q, g.Block)
				}
			}
		}
		if c.Owners > 0 && q.Kinds&^FixedKinds != 0 {
			s.shineOwners(b, q, c, rect, box)
		}
	}
}

func (s *Scene) shineGround(b *beam, q *Query, home *block.Block, offset geom.Vec3) {
	g := &home.Ground
	f := Feature{Thing: terrainThing(home), Surface: g.Surface}
	asked, accepted := false, false
	g.Walk(b.centre.Sub(offset), b.dir, b.half, b.near, &b.far, func(col, row int) {
		if !asked {
			asked, accepted = true, q.accepts(f.Thing, f.Surface)
		}
		if !accepted {
			return
		}
		f.Material = g.Quad(col, row).Material
		for half, t := range g.Triangles(col, row) {
			f.Number = g.TriangleNumber(col, row, half, s.Space.ZUp)
			b.triangle([3]geom.Vec3{t[0].Add(offset), t[1].Add(offset), t[2].Add(offset)}, f)
		}
	})
}

func (s *Scene) shineParts(b *beam, q *Query, home *block.Block) {
	offset := s.Space.Origin(home.ID).Sub(b.origin)
	var walk bvh.Walk
	b.aim(&walk, offset)
	for i := walk.Next(home.Tree); i >= 0 && !q.done(); i = walk.Next(home.Tree) {
		p := &home.Parts[i]
		f := Feature{partThing(home, p), p.Surface(), -1}
		if q.accepts(f.Thing, f.Surface) {
			frame := p.Frame()
			frame.Pos = frame.Pos.Add(offset)
			b.solid(p.Shape.Solid(), &frame, f)
			walk.Limit(max(0, b.far-b.near))
		}
	}
}

func (b *beam) solid(s *solid.Solid, frame *solid.Frame, f Feature) {
	if s.Kind != solid.Mesh {
		b.convex(s, *frame, f)
	} else if s.Nodes != nil {
		b.mesh(s, frame, f)
	}
}

func (b *beam) mesh(s *solid.Solid, frame *solid.Frame, f Feature) {
	var walk bvh.Walk
	dir := frame.Rot.ApplyTransposed(b.dir).Mul(frame.InverseScale())
	walk.Aim(frame.Local(b.centre).AddScaled(dir, b.near), dir, frame.LocalHalf(b.half), max(0, b.far-b.near))
	m := geom.Mat3{X: frame.Rot.X.Scale(frame.Scale.X), Y: frame.Rot.Y.Scale(frame.Scale.Y), Z: frame.Rot.Z.Scale(frame.Scale.Z)}
	for {
		p, lanes := walk.NextTouched(s.Nodes, s.Packets)
		if p == nil || b.far < 0 {
			return
		}
		for ; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros32(lanes) & (bvh.Width - 1)
			f.Number = int32(p.Triangle[lane])
			b.triangle([3]geom.Vec3{
				m.Apply(p.Corner(0, lane)).Add(frame.Pos), m.Apply(p.Corner(1, lane)).Add(frame.Pos), m.Apply(p.Corner(2, lane)).Add(frame.Pos),
			}, f)
		}
		walk.Limit(max(0, b.far-b.near))
	}
}

func (s *Scene) shineOwners(b *beam, q *Query, c *column.Column, rect block.Rect, box geom.Box) {
	var walk bvh.Walk
	b.aim(&walk, s.Space.Origin(c.ID).Sub(b.origin))
	c.EachOwner(&walk, func(index int32) {
		if o := &s.Owners[index]; o.Bounds.Overlaps(box) && rect.FirstShared(s.Shadows.Shadows[index].Rect) == c.ID && s.current(q, o) {
			b.owner(q, ownerThing(index, o), o)
		}
	})
}

func (b *beam) owner(q *Query, thing Thing, o *Owner) {
	f := Feature{Thing: thing, Surface: o.Surface}
	if !q.accepts(f.Thing, f.Surface) {
		return
	}
	rot := o.Rot.Matrix()
	for i := range o.Pieces {
		f.Number = int32(i)
		frame := o.Pieces[i].Placed(&rot, o.Pos.Sub(b.origin))
		b.solid(o.Pieces[i].Solid, &frame, f)
	}
}
