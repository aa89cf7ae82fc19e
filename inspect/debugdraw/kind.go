package debugdraw

import (
	"math/bits"
	"strings"
)

// Kind says what an item is. Kinds are bits, so that several together choose what to draw.
type Kind uint32

// The kinds that a landblock holds.
const (
	Terrain Kind = 1 << iota
	Static
	Building
	// Walls are what collides in a cell.
	Walls
	// Cell is the edges of an indoor volume, and Portal those of an opening's bounds. Both are lines.
	Cell
	Portal

	// Owner is one that the game moves itself. It and the kinds up to Contact move.
	Owner
	Kinematic
	// Body is a dynamic one.
	Body
	Character
	// Sensor is the outline of a body that blocks nothing.
	Sensor
	// Shadow is the outlines of an owner's padded bounds and of the cells that it touches.
	Shadow
	// Contact is a line from each point at which a dynamic body is pressed on, a quarter of a metre along the normal.
	Contact

	// Water is the surface of each volume of a landblock's water, as triangles, and its edges, as lines.
	Water

	// Navigation is the pieces of a navigation mesh, as triangles, and their edges, as lines.
	Navigation
	// Link is a line from one end of a link or a drop to the other, with an arrow's head if it is one-way.
	Link
	// Path is a line from a walker's feet through the points that it has yet to pass.
	Path
)

// Sets of kinds.
const (
	// Solid is whatever blocks: all the kinds that are drawn as triangles, apart from Water and Navigation.
	Solid = Terrain | Static | Building | Walls | Owner | Kinematic | Body | Character
	// All is every kind, and any that is added later.
	All = ^Kind(0)
)

var kindNames = [...]string{
	"terrain", "static", "building", "walls", "cell", "portal", "owner", "kinematic", "body", "character", "sensor", "shadow", "contact", "water",
	"navigation", "link", "path",
}

// String returns the kind's name in lower case. Several are joined by commas.
func (k Kind) String() string {
	var names []string
	for k &= 1<<len(kindNames) - 1; k != 0; k &= k - 1 {
		names = append(names, kindNames[bits.TrailingZeros32(uint32(k))])
	}
	return strings.Join(names, ",")
}
