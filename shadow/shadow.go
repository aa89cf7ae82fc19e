// Package shadow names owners, and the cells that they touch.
//
// An owner is something that moves, or outlives a landblock: a character, a body, a door. Its shadows are the
// cells that its padded bounds touch, found by a flood:
//
//   - The flood starts in the home cell, the one that holds the owner's centre. An indoor cell wins over the
//     outdoors, and of two indoor cells the one with the lesser landblock (by J and then I, or in a Z-up world by I
//     and then J) and key.
//   - From an indoor cell it passes through each portal that the padded bounds overlap.
//   - Outdoors it covers every outdoor cell under the padded bounds, in each resident landblock, and enters each
//     door that they overlap.
//
// The bounds are padded by [Margin], and an owner floods again when it leaves them or when a commit changes
// something that they overlap. Those of a body in free flight also hold its path ahead. After any commit, every
// owner's shadows are those of a flood from scratch.
//
// Owners are added to, and read from, a collision.Root.
package shadow

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Margin is how far an owner's bounds are padded, in metres.
const Margin = 0.5

// Owner is the handle of an owner. The zero value is none, and a handle is stale once its owner is removed.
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
