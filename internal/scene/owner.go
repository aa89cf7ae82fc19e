package scene

import (
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// Piece is one convex shape of an owner, placed in the owner's own axes.
type Piece struct {
	Shape *shape.Shape `wire:"Solid"`
	Frame shape.Frame  `wire:"Frame"`
}

// Owner is what searches and commits see of something that moves.
type Owner struct {
	// Pieces is never changed in place, so owners and snapshots may share it.
	Pieces []Piece   `wire:"Pieces"`
	Pos    geom.Vec3 `wire:"Pos"`
	Rot    geom.Quat `wire:"Rot"`
	// Bounds holds the pieces, in the world.
	Bounds            geom.Box `wire:"Bounds"`
	landblock.Surface `wire:"Surface"`
	// Kind is OwnerKind or SensorKind, and 0 for an index that is not in use.
	Kind Kind `wire:"Kind"`
	// Managed is true if a simulation moves the owner, so that the game may not do so through the root.
	Managed bool `wire:"Managed"`
	// Wanting is true while its padded bounds are those of [Scene.Want].
	Wanting    bool   `wire:"Wanting"`
	Generation uint32 `wire:"Generation"`
	// Since is the tick in which it last changed.
	Since uint64 `wire:"Since"`
}

// Placed returns the frame of a piece whose owner has the given rotation and position.
func (p *Piece) Placed(rot *geom.Mat3, pos geom.Vec3) shape.Frame {
	return shape.Frame{Rot: rot.Mul(&p.Frame.Rot), Scale: p.Frame.Scale, Pos: rot.Apply(p.Frame.Pos).Add(pos)}
}

// BoundsOf returns a box that holds pieces at a pose.
func BoundsOf(pieces []Piece, pos geom.Vec3, rot geom.Quat) geom.Box {
	m, bounds := rot.Matrix(), geom.EmptyBox()
	for i := range pieces {
		f := pieces[i].Placed(&m, pos)
		bounds = bounds.Union(pieces[i].Shape.BoundsIn(&f))
	}
	return bounds
}

// AddOwner adds an owner, whose bounds Shadows.Holds, and returns its index.
func (s *Scene) AddOwner(o Owner) int32 {
	index := int32(len(s.Owners))
	if last := len(s.free) - 1; last >= 0 {
		index, s.free = s.free[last], s.free[:last]
	} else {
		s.Owners = append(s.Owners, Owner{})
	}
	o.Generation = max(1, s.Owners[index].Generation+1)
	o.Since = s.History.Now
	s.Owners[index] = o
	s.Touched.Add(index)
	s.shade(index, o.Bounds)
	return index
}

// Changing returns an owner that is about to be changed.
func (s *Scene) Changing(index int32) *Owner {
	o := &s.Owners[index]
	s.History.change(index, o)
	s.Touched.Add(index)
	return o
}

// MoveOwner gives an owner a pose, and bounds that hold it there and that Shadows.Holds.
func (s *Scene) MoveOwner(index int32, pos geom.Vec3, rot geom.Quat, bounds geom.Box) {
	o := s.Changing(index)
	o.Pos, o.Rot, o.Bounds = pos, rot, bounds
	if o.Wanting {
		o.Wanting = false
		s.Shadows.Remove(index)
	}
	s.shade(index, bounds)
}

// Want makes sure that commits anywhere in a box, which holds the owner's bounds, disturb it until it next
// moves. Something that is parked because it cannot reach a place wants that place.
func (s *Scene) Want(index int32, box geom.Box) {
	if o := &s.Owners[index]; !s.Shadows.Shadows[index].Box.Contains(box) {
		o.Wanting = true
		s.Shadows.Place(index, box.Grow(shadow.Margin), o.Bounds.Centre())
	}
}

// Pad gives an owner padded bounds around a box that holds its own. It keeps them until it leaves them.
func (s *Scene) Pad(index int32, box geom.Box) {
	box = box.Grow(shadow.Margin)
	s.Shadows.Place(index, box, s.Owners[index].Bounds.Centre())
	s.include(box)
}

func (s *Scene) shade(index int32, box geom.Box) {
	if s.Shadows.Move(index, box) {
		s.include(s.Shadows.Shadows[index].Box)
	}
}

func (s *Scene) include(box geom.Box) {
	if !s.extent.Contains(box) {
		s.extent = s.extent.Union(box)
	}
}

// RemoveOwner frees an owner's index.
func (s *Scene) RemoveOwner(index int32) {
	s.Shadows.Remove(index)
	s.Owners[index] = Owner{Generation: s.Changing(index).Generation}
	s.free = append(s.free, index)
}

// Handle returns the handle of the owner at an index.
func (s *Scene) Handle(index int32) shadow.Owner {
	return shadow.Owner{Index: uint32(index), Generation: s.Owners[index].Generation}
}

// Owner returns the owner of a handle, or nil if it is stale.
func (s *Scene) Owner(h shadow.Owner) *Owner {
	if uint64(h.Index) < uint64(len(s.Owners)) {
		if o := &s.Owners[h.Index]; o.Kind != 0 && o.Generation == h.Generation {
			return o
		}
	}
	return nil
}

// EachOwner yields, once each and in no useful order, the owners whose bounds overlap a box.
func (s *Scene) EachOwner(box geom.Box, yield func(index int32)) {
	rect := s.Space.Under(box)
	for id := range rect.All {
		if c := s.column(id); c != nil && c.Owners > 0 {
			var walk bvh.Walk
			walk.AimBox(box.Shift(s.Space.Origin(id).Neg()))
			c.EachOwner(&walk, func(i int32) {
				if s.Owners[i].Bounds.Overlaps(box) && rect.FirstShared(s.Shadows.Shadows[i].Rect) == id {
					yield(i)
				}
			})
		}
	}
}

// EachOwnerNear yields the owners whose padded bounds may overlap a box, some more than once. It reads none of them.
func (s *Scene) EachOwnerNear(box geom.Box, yield func(index int32)) {
	for id := range s.Space.Under(box).All {
		if c := s.column(id); c != nil && c.Owners > 0 {
			var walk bvh.Walk
			walk.AimBox(box.Shift(s.Space.Origin(id).Neg()))
			c.EachOwner(&walk, yield)
		}
	}
}

var errMeshOwner = fmt.Errorf("%w: only a static can be a mesh", shape.ErrInvalid)

// NewPiece places a convex shape within an owner. Unlike the rest of the package it takes the game's axes, and
// checks what it is given.
func (s *Scene) NewPiece(form *shape.Shape, position geom.Vec3, rotation geom.Quat) (Piece, error) {
	if err := form.Err(); err != nil {
		return Piece{}, err
	}
	if form.Kind() == shape.KindMesh {
		return Piece{}, errMeshOwner
	}
	if !position.Within(shape.MaxSize) || !rotation.Finite() {
		return Piece{}, fmt.Errorf("%w: it is placed at %v, turned by %v", shape.ErrInvalid, position, rotation)
	}
	inside := form
	return Piece{inside, shape.Place(inside.Kind(), s.Space.In(position), rotation, geom.V(1, 1, 1), s.Space.ZUp)}, nil
}

// Pose takes a pose from the game's axes to the inner ones, and reports whether an owner may have it.
func (s *Scene) Pose(pieces []Piece, position geom.Vec3, rotation geom.Quat) (geom.Vec3, geom.Quat, geom.Box, bool) {
	pos, rot := s.Space.In(position), s.Space.InQuat(rotation.Unit())
	bounds := BoundsOf(pieces, pos, rot)
	return pos, rot, bounds, rotation.Finite() && s.Shadows.Holds(bounds)
}
