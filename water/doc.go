// Package water gives a world lakes, rivers and a sea, which stream with the land. Bodies float in them, and characters
// wade and swim.
//
// Water is a list of boxes, each a [Volume]. A source puts them in a landblock with [Layer], a bake scene lists them, and
// [Fill] and [Drain] edit them. A sea belongs to the source's Layout. [At] finds the water at a point, in a world or in a
// view of one. Ordinary queries pass through it.
//
// Water has no effect on bodies or characters until [Attach] is called:
//
//	err := water.Attach(world.Physics())
//
// The package does not need the rigid-body solver. docs/water.md is its manual.
package water
