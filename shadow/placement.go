package shadow

import (
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

// Piece is one shape of an owner, placed in the owner's own axes.
type Piece struct {
	Shape *shape.Shape `wire:"Solid"`
	Frame shape.Frame  `wire:"Frame"`
}

// Kind says how searches treat an owner. The values are the bits that a query's filter has for them.
type Kind uint8

// The kinds of owner.
const (
	// Free marks an index that is not in use.
	Free   Kind = 0
	Solid  Kind = 1 << 4
	Sensor Kind = 1 << 5
)

// Placement is an owner's shape and pose: what searches and commits see of it.
type Placement struct {
	// Pieces is never changed in place, so owners and snapshots may share it.
	Pieces []Piece   `wire:"Pieces"`
	Pos    geom.Vec3 `wire:"Pos"`
	Rot    geom.Quat `wire:"Rot"`
	// Bounds holds the pieces, in the world.
	Bounds            geom.Box `wire:"Bounds"`
	landblock.Surface `wire:"Surface"`
	Kind              Kind `wire:"Kind"`
	// Managed is true if a simulation moves the owner, so that the game may not do so through the root.
	Managed bool `wire:"Managed"`
	// Wanting is true while its padded bounds are those of [Owners.Want].
	Wanting    bool   `wire:"Wanting"`
	Generation uint32 `wire:"Generation"`
	// Since is the tick in which it last changed.
	Since uint64 `wire:"Since"`

	tree *pieceTree `wire:"-"`
}

// Placed returns the frame of a piece whose owner has the given rotation and position.
func (p *Piece) Placed(rot *geom.Mat3, pos geom.Vec3) shape.Frame {
	return shape.Frame{Rot: rot.Mul(&p.Frame.Rot), Scale: p.Frame.Scale, Pos: rot.Apply(p.Frame.Pos).Add(pos)}
}

// BoundsOf returns a box that holds pieces at a pose.
func BoundsOf(pieces []Piece, pos geom.Vec3, rot geom.Quat) geom.Box {
	axes := rot.Matrix()
	return BoundsIn(pieces, &axes, pos)
}

// BoundsIn is BoundsOf for a rotation as a matrix.
func BoundsIn(pieces []Piece, axes *geom.Mat3, pos geom.Vec3) geom.Box {
	bounds := geom.EmptyBox()
	var f shape.Frame
	for i := range pieces {
		own := &pieces[i].Frame
		f.Rot.X, f.Rot.Y, f.Rot.Z = axes.Apply(own.Rot.X), axes.Apply(own.Rot.Y), axes.Apply(own.Rot.Z)
		f.Scale, f.Pos = own.Scale, axes.Apply(own.Pos).Add(pos)
		low, high := pieces[i].Shape.Corners(&f)
		bounds.Min, bounds.Max = bounds.Min.Min(low), bounds.Max.Max(high)
	}
	return bounds
}

// ErrMesh is the error for an owner that may not have the mesh that it was given.
var ErrMesh = fmt.Errorf("%w: only a static or a solid kinematic body can be a mesh, which has no inside: use hulls", shape.ErrInvalid)

// Numbers returns how many of its owner's feature numbers a piece takes: one, or one for each triangle of a mesh.
func (p *Piece) Numbers() int32 {
	if _, triangles := p.Shape.Triangles(); p.Shape.Kind() == shape.KindMesh {
		return int32(len(triangles))
	}
	return 1
}

// NewPiece checks a shape, and places it within an owner. It takes the game's axes.
func NewPiece(space landblock.Space, form *shape.Shape, position geom.Vec3, rotation geom.Quat) (Piece, error) {
	if err := form.Err(); err != nil {
		return Piece{}, err
	}
	if !position.Within(shape.MaxSize) || !rotation.Finite() {
		return Piece{}, fmt.Errorf("%w: it is placed at %v, turned by %v", shape.ErrInvalid, position, rotation)
	}
	return Piece{form, shape.Place(form.Kind(), space.In(position), rotation, geom.V(1, 1, 1), space.ZUp)}, nil
}

// hash tells the call that added an owner from other calls. salt is a hash of what else that call was given.
func (o *Placement) hash(salt uint64) uint64 {
	bits := math.Float64bits
	hash := rng.Hash(salt, uint64(o.Kind), o.Tag, uint64(o.Layers),
		bits(o.Pos.X), bits(o.Pos.Y), bits(o.Pos.Z), bits(o.Rot.X), bits(o.Rot.Y), bits(o.Rot.Z), bits(o.Rot.W))
	for i := range o.Pieces {
		hash = rng.Hash(hash, o.Pieces[i].Shape.Hash())
	}
	return hash
}
