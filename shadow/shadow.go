package shadow

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Margin is how far an owner's bounds are padded, in metres.
const Margin = 0.5

// Owner is the handle of an owner. The zero value is none, and a handle is stale once its owner is removed.
//
// One that was made after a snapshot is stale after a restore too. It becomes good again only if the same call, in the
// same tick, adds the same owner, so Generation is not always a count.
type Owner struct {
	Index      uint32
	Generation uint32
}

// Cell names an indoor cell, or one of a landblock's 8×8 outdoor squares.
type Cell struct {
	// Landblock is the cell's home. An indoor cell may lie beyond it.
	Landblock landblock.ID
	// Key is an indoor cell's, and landblock.Outside for an outdoor one.
	Key landblock.Key
	// Column and Row place an outdoor cell, along the axes of I and of J.
	Column, Row uint8
}

// Indoor reports whether c is an indoor cell.
func (c Cell) Indoor() bool { return c.Key != landblock.Outside }

// Flood is an owner's last flood.
type Flood struct {
	// Centre is where it started, and Bounds is the padded box that it filled.
	Centre geom.Vec3
	Bounds geom.Box
	// Cells are the shadows, in no promised order.
	Cells []Cell
}

// OutdoorCell returns the game's name for an outdoor cell that is given in the inner axes.
func OutdoorCell(space landblock.Space, id landblock.Square, x, z uint) Cell {
	at := space.OutID(landblock.Square{X: int32(x), Z: int32(z)})
	return Cell{Landblock: space.OutID(id), Column: uint8(at.I), Row: uint8(at.J)}
}
