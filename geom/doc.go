// Package geom holds the vectors, rotations, boxes and elementary functions that the rest of terrane is
// written in. Units are metres, seconds and radians, and axes are right-handed.
//
// Everything here gives the same bits on every CPU. That is why each product is wrapped in a conversion, which
// stops the compiler from fusing it with an addition, and why [Sin], [Cos], [Atan2] and [Acos] exist beside
// those of package math. Game code that feeds a deterministic simulation should use them too.
//
// Collision shapes are in the sub-package shape.
package geom
