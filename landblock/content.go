package landblock

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// Content is what a landblock holds. The zero value is a landblock that is known to be empty.
type Content struct {
	Terrain *Terrain
	Statics []Static
	// Destructibles lists the statics that can break.
	Destructibles []Destructible
	// Buildings are the outer shells that cells name as their Building.
	Buildings []Static
	Cells     []Cell
	Portals   []Portal
	// DataLayers is what systems and the game keep in the landblock.
	DataLayers []DataLayer
	// Visitors lists the other landblocks whose content reaches into this one by more than the source's
	// Overhang: a long bridge, a dungeon. The streamer loads them with it, and until they have arrived a query
	// that enters their bounds answers unknown.
	Visitors []Visitor
	// Bare may be set when Far was asked for, to say that nothing was left out: the landblock has only terrain,
	// visitors and placed layers. The streamer checks that at once by asking for Near, unless the source is a pack itself. The far
	// ring then answers every query there, and nothing more is loaded on approach.
	Bare bool
	// Payload is the game's own, such as a render mesh built off the frame. It comes back in the load event.
	Payload any `wire:"-"`

	// from is the edited record that this is a copy of, if it is.
	from *Record `wire:"-"`
}

// OnlyTerrain reports whether c has nothing but terrain, visitors and placed layers: what far detail has.
func (c *Content) OnlyTerrain() bool {
	return len(c.Statics)+len(c.Buildings)+len(c.Cells)+countNearLayers(c.DataLayers) == 0
}

// Key names a static, a building or a cell within its landblock. The three share one set of keys.
type Key uint64

const (
	// Outside is the far side of a door.
	Outside Key = 0
	// TerrainKey is the key of a landblock's terrain.
	TerrainKey Key = math.MaxUint64
)

// MaxTerrainQuads is the most quads along one side of a landblock's terrain.
const MaxTerrainQuads = 2048

// Terrain is a sheet of n×n quads that covers its landblock. Neighbours may differ in n.
type Terrain struct {
	// Heights is n+1 rows of n+1 samples. A row runs along the axis of I. A NaN has no data, and makes holes of
	// the quads around it.
	Heights []float32
	// Quads is n rows of n, or nil if none is special.
	Quads []Quad
	Surface
	// Frictions gives that of some materials. A quad of any other has the friction of the Surface.
	Frictions []shape.Friction

	// from is the edited record that this is a copy of, if it is.
	from *Record `wire:"-"`
}

// Quad is what one square of terrain has besides heights. Its triangles are numbered 2·(row·n + column), for
// the one on the quad's edge of lower row, and the next.
type Quad struct {
	Hole bool
	// Flip splits the quad along (column+1, row)–(column, row+1), in place of (column, row)–(column+1, row+1).
	Flip bool
	// Material takes the place of the terrain's, unless it is 0.
	Material uint16
}

// Static is a placed shape: scaled, then rotated, then moved. It may reach beyond its landblock.
type Static struct {
	// Key should be given if the static is ever edited. If it is 0, one is derived from the rest.
	Key      Key
	Shape    *shape.Shape
	Position geom.Vec3
	Rotation geom.Quat
	// Scale mirrors along an axis where it is negative. The zero vector means no scaling.
	Scale geom.Vec3
	Surface
}

// Cell is a convex indoor volume. It may lie under terrain and beyond its landblock.
type Cell struct {
	// Key is required.
	Key Key
	// Building is the key of the building that the cell is in, or 0.
	Building Key
	// Volume is a box or a hull. It does not collide.
	Volume *shape.Shape
	// Walls is what collides, in the same axes as Volume. It may be nil, where statics make the walls.
	Walls    *shape.Shape
	Position geom.Vec3
	Rotation geom.Quat
	Scale    geom.Vec3
	Surface
}

// Portal is an opening between two cells of one landblock, or between a cell and the Outside.
type Portal struct {
	A, B Key
	// Bounds holds the opening. It may be flat.
	Bounds geom.Box
}

// Visitor is content of another landblock that reaches into this one.
type Visitor struct {
	Home ID
	// Bounds holds that content, or the part of it that is here, relative to this landblock's origin.
	Bounds geom.Box
}
