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
// something that they overlap. A moving body has more of its padding ahead than behind, and one in free flight also
// has its path. After any commit, every owner's shadows are those of a flood from scratch.
//
// A game adds owners to a collision.Root, and reads them there. [Owners] is the table behind those calls, which the
// simulation uses directly.
package shadow
