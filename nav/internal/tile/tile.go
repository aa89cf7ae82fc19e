package tile

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Most is the most rectangles, and the most areas, that a tile may have.
const Most = math.MaxUint16

// Tile is where one kind of agent can stand in one square of the world, on every floor. It says nothing of other tiles, so
// any two can lie side by side. It never changes once it is indexed. Positions are relative to its origin.
type Tile struct {
	Rects []Rect `wire:"rects"`
	// Portals is in the order of From.
	Portals []Portal `wire:"portals"`
	Areas   []Area   `wire:"areas"`
	Drops   []Drop   `wire:"drops"`
	Terrain Terrain  `wire:"terrain"`
	// Unknown holds the places in and beside the tile where absent content keeps the agent out.
	Unknown []geom.Box `wire:"unknown"`
	// Ledges has a bit for each side beyond which there is ground that an agent might drop from.
	Ledges uint8 `wire:"ledges"`
	// Inputs is a hash of all that the tile was built from.
	Inputs uint64 `wire:"inputs"`

	index `wire:"-"`
}

// Rect is a rectangle of cells, at the centre of each of which the agent can stand.
type Rect struct {
	// Y is the height of the ground at the low corner, and the slopes are its rise for each cell.
	Y      float32 `wire:"y"`
	SlopeX float32 `wire:"slopeX"`
	SlopeZ float32 `wire:"slopeZ"`
	// It has the cells from X0 and Z0 up to, and not including, X1 and Z1.
	X0   uint8  `wire:"x0"`
	Z0   uint8  `wire:"z0"`
	X1   uint8  `wire:"x1"`
	Z1   uint8  `wire:"z1"`
	Area uint16 `wire:"area"`
	// OnTerrain is true if its ground is the tile's terrain. Then it has no height of its own.
	OnTerrain bool `wire:"onTerrain"`
}

// Edge returns the coordinate of a side.
func (r *Rect) Edge(side Side) uint8 { return [Sides]uint8{r.X1, r.Z1, r.X0, r.Z0}[side&3] }

// Portal is a stretch of a rectangle's side that the agent can cross.
type Portal struct {
	From uint16 `wire:"from"`
	// To is the rectangle beyond an Inner portal.
	To   uint16     `wire:"to"`
	Kind PortalKind `wire:"kind"`
	Side Side       `wire:"side"`
	// It has the cells along the side from Low up to, and not including, High.
	Low  uint8 `wire:"low"`
	High uint8 `wire:"high"`
}

// PortalKind says what is beyond a portal.
type PortalKind uint8

// The kinds of portal.
const (
	Inner PortalKind = iota
	// Border leads to the next tile. It is open where that one has a portal back.
	Border
	// Frontier leads to absent content.
	Frontier
)

// Area is what it costs to walk on some rectangles.
type Area struct {
	// Cost is that of a metre. It is multiplied by those of the Volumes, which are ids.
	Cost    float64  `wire:"cost"`
	Volumes []uint64 `wire:"volumes"`
}

// Drop is a ledge that the agent can step off. To may be in the next tile.
type Drop struct {
	From geom.Vec3f `wire:"from"`
	To   geom.Vec3f `wire:"to"`
}

// Height returns that of a rectangle's ground at a place, which is given in cells.
func (t *Tile) Height(r *Rect, x, z float64) float64 {
	if r.OnTerrain {
		// A side of the rectangle may run along a hole.
		return t.Terrain.Height(max(float64(r.X0)+0.01, min(float64(r.X1)-0.01, x)), max(float64(r.Z0)+0.01, min(float64(r.Z1)-0.01, z)))
	}
	return float64(r.Y) + float64(float64(r.SlopeX)*(x-float64(r.X0))) + float64(float64(r.SlopeZ)*(z-float64(r.Z0)))
}

// Terrain is a copy of the quads of a landblock's terrain that are under a tile, so that the tile keeps no record alive.
type Terrain struct {
	// X and Z are the place of the first sample, and Step the side of a quad, in cells.
	X    float64 `wire:"x"`
	Z    float64 `wire:"z"`
	Step float64 `wire:"step"`
	Cols int     `wire:"cols"`
	Rows int     `wire:"rows"`
	// Heights is Rows+1 rows of Cols+1. Flips has a flag for each quad, or is empty if none is flipped.
	Heights []float32 `wire:"heights"`
	Flips   []bool    `wire:"flips"`
}

// Height returns that of the terrain at a place, which is given in cells.
func (g *Terrain) Height(x, z float64) float64 {
	u, v := (x-g.X)/g.Step, (z-g.Z)/g.Step
	col, row := int(max(0, min(float64(g.Cols-1), u))), int(max(0, min(float64(g.Rows-1), v)))
	u, v = u-float64(col), v-float64(row)
	near, far := g.Heights[row*(g.Cols+1)+col:], g.Heights[(row+1)*(g.Cols+1)+col:]
	a, b, c, d := float64(near[0]), float64(near[1]), float64(far[0]), float64(far[1])
	if len(g.Flips) > 0 && g.Flips[row*g.Cols+col] {
		a, b, c, d, u = b, a, d, c, 1-u
	}
	if u > v {
		return a + float64((b-a)*u) + float64((d-b)*v)
	}
	return a + float64((c-a)*v) + float64((d-c)*u)
}
