package body

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
)

// Form is what a test of two bodies reads of each, beyond its pose. It is a copy, in one cache line, of things that are
// spread over nine and never change. So it is not saved.
type Form struct {
	// Shape is the body's only piece. It is nil for a compound, and for a character, whose shape may change.
	Shape *shape.Shape
	// Turn is the piece's rotation in the body's axes, or nil if it has none. Origin is its position from the centre.
	Turn   *geom.Mat3
	Origin vec

	Radius                float64
	InnerRadius           float32
	Friction, Restitution float32
	// Plain says that the body is a box, a sphere or a capsule, about its own origin and square to its axes.
	Plain bool
}

// IsPlainBox reports whether the body is a box about its own centre, and square to its axes.
func (f *Form) IsPlainBox() bool {
	return f.Plain && f.Shape.Kind() == shape.KindBox && f.Origin == vec{}
}

// Form returns a body's form.
func (t *Table) Form(i int32) *Form { return &t.forms[i] }

// Restored works out again what follows from the saved state.
func (t *Table) Restored() {
	t.Fit()
	for i := range int32(len(t.Bodies)) {
		t.readForm(i)
		t.Fresh.Add(i)
		t.CoarseSwept[i] = Coarsen(&t.Poses[i].Swept)
	}
}

func (t *Table) readForm(i int32) {
	f := &t.forms[i]
	if *f = (Form{}); t.World.Kind(i) == physics.NoBody {
		return
	}
	t.readSize(i)
	b, shared, o := &t.Bodies[i], &t.World.Bodies[i], t.World.Owners.At(i)
	f.Radius, f.InnerRadius, f.Friction, f.Restitution = b.Radius, float32(b.InnerRadius), o.Friction, shared.Restitution
	if piece := &o.Pieces[0]; len(o.Pieces) == 1 && shared.Kind != physics.CharacterBody {
		if f.Shape, f.Origin = piece.Shape, piece.Frame.Pos.Sub(shared.Centre); piece.Frame.Rot != Identity {
			f.Turn = &piece.Frame.Rot
		}
		kind := f.Shape.Kind()
		f.Plain = f.Turn == nil && piece.Frame.Pos == vec{} && (kind == shape.KindBox || kind == shape.KindSphere || kind == shape.KindCapsule)
	}
}

// BoundsAt writes the bounds of a body with its pose's axes and centre, where its position is pos.
func (t *Table) BoundsAt(i int32, pos vec, bounds *geom.Box) {
	p, f := &t.Poses[i], &t.forms[i]
	if f.Plain {
		core, radius := f.Shape.Half(), f.Shape.Radius()
		half := p.Axes.X.Abs().Scale(core.X).AddScaled(p.Axes.Y.Abs(), core.Y).AddScaled(p.Axes.Z.Abs(), core.Z).Add(geom.V(radius, radius, radius))
		bounds.Min, bounds.Max = pos.Sub(half), pos.Add(half)
		return
	}
	if f.Shape == nil || f.Turn != nil || f.Origin != t.World.Bodies[i].Centre.Neg() {
		boundPieces(t.World.Owners.At(i).Pieces, &p.Axes, pos, bounds)
		return
	}
	var frame shape.Frame
	frame.Rot.X, frame.Rot.Y, frame.Rot.Z, frame.Scale, frame.Pos = p.Axes.X, p.Axes.Y, p.Axes.Z, geom.V(1, 1, 1), pos
	bounds.Min, bounds.Max = f.Shape.Corners(&frame)
}
