// Package probe tests a body against what is near it. A [Probe] gathers the triangles and convex shapes in a box and
// holds them for the narrow phase, in coordinates about a point of the body, so that accuracy is the same everywhere.
package probe

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/shadow"
)

type vec = geom.Vec3

// MaxSlides is how many surfaces a sweep may slide along.
const MaxSlides = 3

// Probe is the narrow phase's scratch for one worker. A stage keeps nothing in it from one call to the next.
type Probe struct {
	// Finder holds the features that Collider is tested against.
	Finder   narrow.Finder
	Collider narrow.Collider
	Gathered collision.Gathered

	bodies *body.Table
	query  collision.Search
	pieces []int32
	// Patches get their triangles from block, up to taken. used counts all that they have been given in this era.
	block       body.Soup
	taken, used int
	found       body.Soup
	order       []int32
	_           [64]byte // keeps workers out of each other's cache lines
}

// New returns a probe for each worker. The first is that of the goroutine that runs the step.
func New(bodies *body.Table) []Probe {
	probes := make([]Probe, bodies.Pool.Size())
	for k := range probes {
		probes[k].bodies = bodies
	}
	return probes
}

// Any reports whether Gather may find anything.
func (p *Probe) Any(i int32, kinds collision.Kind, origin vec, box geom.Box) bool {
	return p.bodies.World.Search.Any(&p.Gathered, p.queryOf(i, kinds), origin, box)
}

// Survey readies Gathered to select from the box, and returns a height that nothing in it is above.
func (p *Probe) Survey(i int32, kinds collision.Kind, origin vec, box geom.Box) (top float64) {
	return p.bodies.World.Search.Survey(&p.Gathered, p.queryOf(i, kinds), origin, box)
}

func (p *Probe) queryOf(i int32, kinds collision.Kind) *collision.Search {
	p.query.Kinds, p.query.Layers = kinds&p.bodies.At(i).Kinds, p.bodies.World.Bodies[i].Mask
	return &p.query
}

// Count returns how many things were gathered.
func (p *Probe) Count() int { return len(p.Gathered.Triangles) + len(p.Gathered.Shapes) }

// LoadGathered gives the finder what was gathered. A feature's source counts the triangles and then the convex shapes.
func (p *Probe) LoadGathered() {
	p.Finder.Reset()
	var last *collision.Feature
	var shared uint64
	for k := range p.Gathered.Triangles {
		t := &p.Gathered.Triangles[k]
		if last == nil || t.Ref != last.Ref || t.Friction != last.Friction {
			last, shared = &t.Feature, group(&t.Feature)
		}
		p.Finder.AddTriangle(shared, k, t.Kind == collision.Terrain, &t.Corners)
	}
	for k := range p.Gathered.Shapes {
		c := &p.Gathered.Shapes[k]
		p.Finder.Add(group(&c.Feature), len(p.Gathered.Triangles)+k).SetScaled(c.Shape, &c.Frame)
	}
}

// LoadPieces gives the finder those pieces of a body that may overlap both a box and a sphere. The body's origin is at origin.
func (p *Probe) LoadPieces(o *shadow.Placement, axes *geom.Mat3, origin vec, box geom.Box, sphere body.Sphere) {
	p.Finder.Reset()
	p.pieces = o.PiecesIn(shadow.InAxes(axes, box.Shift(origin.Neg())), p.pieces[:0])
	centre := axes.ApplyTransposed(sphere.Centre.Sub(origin))
	for _, k := range p.pieces {
		own := body.SphereOf(o.Pieces[k].Shape, &o.Pieces[k].Frame)
		if reach := own.Radius + sphere.Radius; own.Centre.Sub(centre).LenSq() <= reach*reach {
			p.AddPiece(o, k, axes, origin, &box)
		}
	}
}

// AddPiece gives the finder a piece of a body whose origin is at origin. Of a mesh it gives the triangles that may overlap
// a box, by way of Gathered.
func (p *Probe) AddPiece(o *shadow.Placement, k int32, axes *geom.Mat3, origin vec, box *geom.Box) {
	piece := &o.Pieces[k]
	if piece.Shape.Kind() != shape.KindMesh {
		// Manifolds merge only if they are about cores of the same radius.
		Place(&p.Finder.Add(math.Float64bits(piece.Shape.Radius()), int(k)).Collider, piece, axes, origin)
		return
	}
	frame := piece.Placed(axes, origin)
	p.Gathered.SetMesh(piece.Shape, &frame, box)
	for i := range p.Gathered.Triangles {
		t := &p.Gathered.Triangles[i]
		friction := o.OfTriangle(piece.Shape, t.Number).Friction
		p.Finder.AddTriangle(uint64(math.Float32bits(friction))|meshGroup, int(k), false, &t.Corners)
	}
}

// meshGroup marks the group of a triangle that AddPiece gave. The low half of that is its friction.
const meshGroup = 1 << 63

// PieceFriction returns the friction of a feature that AddPiece gave for a body.
func (p *Probe) PieceFriction(o *shadow.Placement, feature *narrow.Feature) float32 {
	if feature.Group&meshGroup == 0 {
		return o.Friction
	}
	return math.Float32frombits(uint32(feature.Group))
}

// Feature returns what was gathered as a source.
func (p *Probe) Feature(source int) *collision.Feature {
	if n := len(p.Gathered.Triangles); source >= n {
		return &p.Gathered.Shapes[source-n].Feature
	}
	return &p.Gathered.Triangles[source].Feature
}

// group is the same for the features of one friction in one leaf, or in terrain on both sides of a border.
func group(f *collision.Feature) uint64 {
	friction := uint64(math.Float32bits(f.Friction))
	if f.Kind == collision.Terrain {
		return friction
	}
	return Mix(Mix(1, f.Key), uint64(uint32(f.Home.X))<<32|uint64(uint32(f.Home.Z))) + friction
}

// Place sets c to a piece of a body whose origin is at origin.
func Place(c *narrow.Collider, piece *shadow.Piece, axes *geom.Mat3, origin vec) {
	f := &piece.Frame
	if f.Pos != (vec{}) {
		origin = origin.Add(axes.Apply(f.Pos))
	}
	if piece.Shape.Kind() == shape.KindSphere || f.Rot == body.Identity {
		c.Set(piece.Shape, axes, origin)
		return
	}
	rot := axes.Mul(&f.Rot)
	c.Set(piece.Shape, &rot, origin)
}

// PlaceForm is Place for a body of one shape, about its centre.
func PlaceForm(c *narrow.Collider, form *body.Form, axes *geom.Mat3) {
	if form.Turn == nil {
		c.Set(form.Shape, axes, axes.Apply(form.Origin))
		return
	}
	rot := axes.Mul(form.Turn)
	c.Set(form.Shape, &rot, axes.Apply(form.Origin))
}

// Slide returns as much of a point's motion from the origin as stays about keep from the finder's features.
func (p *Probe) Slide(motion vec, keep float64) (done vec) {
	for range MaxSlides {
		p.Collider.SetSphere(done, 0)
		share, normal := p.Finder.Cast(&p.Collider, motion, keep)
		if done = done.AddScaled(motion, share); share == 1 {
			break
		}
		// Sliding on may leave what was gathered, so only a slide that stays well inside it is taken.
		motion = motion.Scale(1 - share)
		motion = body.Clamp(motion.AddScaled(normal, -normal.Dot(motion)), float64(keep/MaxSlides))
	}
	return done
}
