package collision

import (
	"fmt"
	"math/bits"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/scene"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// OwnerDef describes an owner that the game moves itself. Characters and bodies make their own.
type OwnerDef struct {
	// Shape is a sphere, a capsule, a box or a hull.
	Shape    *shape.Shape
	Position geom.Vec3
	Rotation geom.Quat
	landblock.Surface
}

var (
	errStaleOwner = fmt.Errorf("%w: the owner has been removed", ErrStale)
	errManaged    = fmt.Errorf("%w: the owner is a character's or a body's, so change that", ErrArgument)
	errPose       = fmt.Errorf("%w: the pose is not finite, or the shape there is outside the world or covers too much of it", ErrArgument)
)

// AddOwner adds an owner, which queries find and which stays whatever landblocks come and go.
func (r *Root) AddOwner(def OwnerDef) (shadow.Owner, error) {
	s := r.scene()
	if err := s.Guard.Enter(guard.Owner); err != nil {
		return shadow.Owner{}, err
	}
	defer s.Guard.Leave()
	piece, err := s.NewPiece(def.Shape, geom.Vec3{}, geom.Quat{})
	if err != nil {
		return shadow.Owner{}, err
	}
	o := scene.Owner{Pieces: []scene.Piece{piece}, Kind: scene.OwnerKind}
	if o.Surface, err = def.Resolved(); err != nil {
		return shadow.Owner{}, fmt.Errorf("%w: %w", ErrArgument, err)
	}
	var ok bool
	if o.Pos, o.Rot, o.Bounds, ok = s.Pose(o.Pieces, def.Position, def.Rotation); !ok {
		return shadow.Owner{}, errPose
	}
	if j := s.Journal(); j != nil {
		j.Called("collision.Root.AddOwner", r, def)
	}
	return s.Handle(s.AddOwner(o)), nil
}

// own enters the guard for a change to an owner that the game moves itself.
func (r *Root) own(h shadow.Owner) (*scene.Owner, error) {
	s := r.scene()
	err := s.Guard.Enter(guard.Owner)
	if err != nil {
		return nil, err
	}
	o := s.Owner(h)
	switch {
	case o == nil:
		err = errStaleOwner
	case o.Managed:
		err = errManaged
	default:
		return o, nil
	}
	s.Guard.Leave()
	return nil, err
}

// MoveOwner gives an owner a new pose. It allocates only when it needs more room than owners there have had.
func (r *Root) MoveOwner(h shadow.Owner, position geom.Vec3, rotation geom.Quat) error {
	o, err := r.own(h)
	if err != nil {
		return err
	}
	s := r.scene()
	defer s.Guard.Leave()
	pos, rot, bounds, ok := s.Pose(o.Pieces, position, rotation)
	if !ok {
		return errPose
	}
	s.MoveOwner(int32(h.Index), pos, rot, bounds)
	if j := s.Journal(); j != nil {
		j.Called("collision.Root.MoveOwner", r, h, position, rotation)
	}
	return nil
}

// RemoveOwner removes an owner, and makes its handle stale.
func (r *Root) RemoveOwner(h shadow.Owner) error {
	if _, err := r.own(h); err != nil {
		return err
	}
	defer r.scene().Guard.Leave()
	r.scene().RemoveOwner(int32(h.Index))
	if j := r.scene().Journal(); j != nil {
		j.Called("collision.Root.RemoveOwner", r, h)
	}
	return nil
}

// Shadows returns the last flood of any owner. Its cells are appended to buffer[:0].
func (r *Root) Shadows(h shadow.Owner, buffer []shadow.Cell) (shadow.Flood, error) {
	s := r.scene()
	if s.Owner(h) == nil {
		return shadow.Flood{}, errStaleOwner
	}
	kept := &s.Shadows.Shadows[h.Index]
	f := shadow.Flood{Centre: s.Space.Out(kept.Centre), Bounds: s.Space.OutBox(kept.Box), Cells: buffer[:0]}
	for _, cell := range kept.Indoor {
		f.Cells = append(f.Cells, shadow.Cell{Landblock: s.Space.OutID(cell.Home), Key: landblock.Key(cell.Key)})
	}
	for _, link := range kept.Links {
		for cells := link.Outdoor; cells != 0; cells &= cells - 1 {
			bit := uint(bits.TrailingZeros64(cells))
			f.Cells = append(f.Cells, s.OutdoorCell(link.Column.ID, bit%landblock.CellsPerSide, bit/landblock.CellsPerSide))
		}
	}
	return f, nil
}
