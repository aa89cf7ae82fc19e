// Package wide solves contacts eight at a time, in single precision and relative to the bodies.
//
// Read contact.go for the equations. It is the portable kernel, and solves one lane at a time. The generator in asm
// writes the AVX2 kernels, which give the same bits.
package wide

import (
	"github.com/terrane/terrane/geom"
)

//go:generate go run -C asm .

// Lanes is how many contacts a bundle holds.
const Lanes = 8

// MaxPoints is how many points a contact may have.
const MaxPoints = 4

// Quad is four numbers that the kernels load as one: a vector, and in W whatever its field says.
type Quad struct {
	X float32 `wire:"X"`
	Y float32 `wire:"Y"`
	Z float32 `wire:"Z"`
	W float32 `wire:"W"`
}

// Pack rounds a vector and a number to a quad.
func Pack(v geom.Vec3, w float64) Quad {
	return Quad{float32(v.X), float32(v.Y), float32(v.Z), float32(w)}
}

// Vec returns the quad's vector.
func (q *Quad) Vec() geom.Vec3 { return geom.Vec3{X: float64(q.X), Y: float64(q.Y), Z: float64(q.Z)} }

// Set replaces the quad's vector.
func (q *Quad) Set(v geom.Vec3) { q.X, q.Y, q.Z = float32(v.X), float32(v.Y), float32(v.Z) }

// Motion is what the solver changes of a body. DeltaPos and DeltaRot, a rotation vector, count from the step's start.
type Motion struct{ Vel, Spin, DeltaPos, DeltaRot Quad }

// Frame is what stays fixed of a body for a step.
type Frame struct {
	// X, Y and Z are the columns of the rotation. Their W hold the inverse inertia's xy, xz and yz.
	X, Y, Z Quad
	// InvInertia is the diagonal of the inverse inertia, in world axes. W is the inverse mass.
	InvInertia Quad
}

// InvMass returns the body's inverse mass.
func (f *Frame) InvMass() float64 { return float64(f.InvInertia.W) }

// InvTensor returns the body's inverse inertia, in world axes.
func (f *Frame) InvTensor() geom.Tensor {
	d := &f.InvInertia
	return geom.Tensor{XX: float64(d.X), YY: float64(d.Y), ZZ: float64(d.Z), XY: float64(f.X.W), XZ: float64(f.Y.W), YZ: float64(f.Z.W)}
}

// Point is one point of a contact, on the core of each shape and in the axes of its body.
type Point struct {
	A Quad `wire:"A"` // W is the normal impulse of a sub-step
	B Quad `wire:"B"`
}

// Contact is a manifold: the points where two bodies touch or soon may. It stays valid while they move a little.
type Contact struct {
	Normal   Quad             `wire:"Normal"` // from A to B, in A's axes; W is the number of points
	Offset   Quad             `wire:"Offset"` // from A's centre to B's, in world axes; W is the friction
	Radii    Quad             `wire:"Round"`  // the radius about A's points, that about B's, the restitution, and the twisting impulse
	Friction Quad             `wire:"Slide"`  // the friction impulse of a sub-step, in world axes; W is the normal impulse of the whole step
	Points   [MaxPoints]Point `wire:"Points"`
}

// Step is what every bundle of a step shares.
type Step struct {
	// Motions and Frames have the same order. Only the first Movable of them are ever written.
	Motions []Motion
	Frames  []Frame
	Movable int32
	// Dynamic is for contacts between movable bodies, and Static for the rest.
	Dynamic, Static Softness
	// InvH is 1/h, the number of sub-steps in a second.
	InvH float32
	// MaxPushSpeed is the greatest speed at which overlap is undone, and RestitutionThreshold the least that rebounds.
	MaxPushSpeed, RestitutionThreshold float32
}
