package collision

import (
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// OwnerDef describes an owner that the game moves itself. Characters and bodies make their own.
type OwnerDef struct {
	// Shape is a sphere, a capsule, a cylinder, a box or a hull.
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
	c := &addOwner{root: r, def: def}
	err := Apply(r, c)
	return c.added, err
}

type addOwner struct {
	root  *Root        `wire:"root"`
	def   OwnerDef     `wire:"def"`
	added shadow.Owner `wire:"-"`
}

func (*addOwner) Name() string { return "collision.Root.AddOwner" }

func (c *addOwner) Run() error {
	piece, err := shadow.NewPiece(c.root.Space(), c.def.Shape, geom.Vec3{}, geom.Quat{})
	if err != nil {
		return err
	}
	if c.def.Shape.Kind() == shape.KindMesh {
		return shadow.ErrMesh
	}
	owners, o := c.root.Owners(), shadow.Placement{Pieces: []shadow.Piece{piece}, Kind: shadow.Solid}
	if o.Surface, err = c.def.Resolved(); err != nil {
		return fmt.Errorf("%w: %w", ErrArgument, err)
	}
	var ok bool
	if o.Pos, o.Rot, o.Bounds, ok = owners.Pose(o.Pieces, c.def.Position, c.def.Rotation); !ok {
		return errPose
	}
	c.added = owners.Handle(owners.Add(o, 0))
	return nil
}

// own returns an owner that the game moves itself.
func (r *Root) own(h shadow.Owner) (*shadow.Placement, error) {
	o := r.Owners().Find(h)
	switch {
	case o == nil:
		return nil, errStaleOwner
	case o.Managed:
		return nil, errManaged
	}
	return o, nil
}

// MoveOwner gives an owner a new pose. It allocates only when it needs more room than owners there have had.
func (r *Root) MoveOwner(h shadow.Owner, position geom.Vec3, rotation geom.Quat) error {
	return Apply(r, moveOwner{r, h, position, rotation})
}

type moveOwner struct {
	root     *Root        `wire:"root"`
	owner    shadow.Owner `wire:"owner"`
	position geom.Vec3    `wire:"position"`
	rotation geom.Quat    `wire:"rotation"`
}

func (moveOwner) Name() string { return "collision.Root.MoveOwner" }

func (c moveOwner) Run() error {
	o, err := c.root.own(c.owner)
	if err != nil {
		return err
	}
	pos, rot, bounds, ok := c.root.Owners().Pose(o.Pieces, c.position, c.rotation)
	if !ok {
		return errPose
	}
	c.root.Owners().Move(int32(c.owner.Index), pos, rot, bounds)
	return nil
}

// RemoveOwner removes an owner, and makes its handle stale.
func (r *Root) RemoveOwner(h shadow.Owner) error { return Apply(r, removeOwner{r, h}) }

type removeOwner struct {
	root  *Root        `wire:"root"`
	owner shadow.Owner `wire:"owner"`
}

func (removeOwner) Name() string { return "collision.Root.RemoveOwner" }

func (c removeOwner) Run() error {
	_, err := c.root.own(c.owner)
	if err == nil {
		c.root.Owners().Remove(int32(c.owner.Index))
	}
	return err
}

// Shadows returns the last flood of any owner. Its cells are appended to buffer[:0].
func (r *Root) Shadows(h shadow.Owner, buffer []shadow.Cell) (shadow.Flood, error) {
	if r.Owners().Find(h) == nil {
		return shadow.Flood{}, errStaleOwner
	}
	return r.Owners().Flood(int32(h.Index), buffer), nil
}
