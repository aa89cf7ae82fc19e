// Package wide solves contacts and joints eight at a time, in single precision and relative to the bodies.
//
// Read contact.go, joint.go and jointrows.go for the equations. They solve one lane at a time. The compiler in
// internal/kernel/asm/wide turns them into AVX2 and NEON for eight lanes, and into flat Go for other CPUs, all with the same bits.
//
// # Kernels
//
// A kernel is a method of a bundle, which is any struct with the number of lanes in use in a field named lanes:
//
//	//wide:kernel Solve
//	func (b *Bundle) solveLane(s *Step, l int32)
//
// From it, go generate writes the method Solve(s *Step), which does every lane. s may point at any struct, or be left
// out. The kernels of x.go go to x_amd64.s, x_arm64.s, x_simd.go and x_other.go. The compiler inlines every call and unrolls every
// loop. It refuses, with the position, whatever is not listed here.
//
//   - Numbers are float32s, with + - * /, min, max and the functions greater, lesser, ifAbove, ifAboveElse, abs and sqrt. Other
//     packages write a root as float32(math.Sqrt(float64(x))). A product must be converted before it is added, float32(a*b) + c, or some CPUs would fuse the two.
//   - Structs, arrays, slices of arrays, pointers, methods, closures and functions as arguments are free. An index must
//     be known once the loops are unrolled.
//   - An if, a switch or a loop may test constants, and the bools and integers of the bundle or the step. Such an integer
//     can be masked with &, limited with min and max, and compared with a constant.
//   - An if or a switch may also compare numbers. All lanes then pay for every arm that any takes, and inside the arms
//     only constants and numbers can be tested.
//   - A loop needs a constant bound, such as the length of the array that a slice is part of. It may continue, but not
//     break or return. Of the variables that a branch changes, only numbers, their comparisons and what was nil can be used after it.
//
// A kernel sees five kinds of memory:
//
//   - Fields of the bundle and the step are the same in every lane, and are only read.
//   - b.constraints[l], from an array of eight that holds nothing but float32s, is read and written. The assembly keeps
//     it transposed, so only kernels may touch it.
//   - s.Motions[b.a[l]], found by an int32 of each lane, is gathered. It is written only under `if b.a[l] < s.Movable`.
//   - An array of eight float32s, in the bundle or the step, is a row as it stands, so any code may touch it.
//   - b.contacts[l], a pointer of each lane, has its float32s gathered and scattered.
//
// The assembly always runs all eight lanes, and checks no index. So an unused lane needs the index of an immovable body,
// and a pointer to the first lane's record or to a spare one. No two lanes in use may write to the same record.
//
// # Flat code
//
// Without the assembly, a kernel runs as it is written. In this package it can instead be marked
//
//	//wide:kernel Solve flat
//
// and is then also written to x_flat.go, as solveLaneFlat: Go with no call and no loop, which takes about half the time. Such a
// kernel compares numbers only through greater, lesser, ifAbove and ifAboveElse.
//
// # Double precision
//
// A bundle that begins with an array of [Doubles] has that many lanes, and its numbers are float64s. Its kernels may call
// package geom, and math's Sqrt, Abs and Copysign. They also read the float32s, int32s, bytes and bools of a lane's records,
// and write the float32s and bools. The generated method points the unused lanes at the first one's records. A gather
// costs about what the arithmetic saves, so this pays only for long chains of it.
package wide

import (
	"github.com/terrane/terrane/geom"
)

//go:generate go run -C ../../../../internal/kernel/asm ./wide ../../../physics/rigid/internal/wide ../../../physics/rigid/internal/probe ../../../physics/rigid/internal/solver ../../../physics/internal/character ../../narrow

// Lanes is how many contacts a bundle holds.
const Lanes = 8

// Doubles is how many lanes a kernel has in double precision.
const Doubles = 4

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

// Motion is what the solver changes of a body.
type Motion struct {
	Vel, Spin Quad
	// DeltaPos and DeltaRot, a rotation vector, count from the step's start. Their W stay fixed: DeltaPos has the size of
	// the acceleration that gravity and forces give the body, and DeltaRot its rolling resistance.
	DeltaPos, DeltaRot Quad
}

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
	B Quad `wire:"B"` // W is added to the separation
}

// Contact is a manifold: the points where two bodies touch or soon may. It stays valid while they move a little.
type Contact struct {
	Normal   Quad             `wire:"Normal"` // from A to B, in A's axes; W is the number of points
	Offset   Quad             `wire:"Offset"` // from A's centre to B's, in world axes; W is the friction
	Radii    Quad             `wire:"Round"`  // the radius about A's points, that about B's, the restitution, and the twisting impulse
	Friction Quad             `wire:"Slide"`  // the friction impulse of a sub-step, in world axes; W is the normal impulse of the whole step
	Points   [MaxPoints]Point `wire:"Points"`
	Upright  Quad             `wire:"Upright"` // the normal that the last step pushed along, in world axes
	Rolling  Quad             `wire:"Rolling"` // the angular impulse of rolling resistance in a sub-step, in world axes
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
	// HeavyLoad is the change of speed in a sub-step from which a contact's impulse counts as heavy for a body.
	HeavyLoad float32
	// Releases makes a contact that is springing open let go of its load.
	Releases bool
	// NoRolling says that no body has rolling resistance, which saves looking.
	NoRolling bool
}

// ScaleImpulses multiplies the impulses that the next sub-step starts from.
func (c *Contact) ScaleImpulses(by float32) {
	for _, q := range [...]*Quad{&c.Friction, &c.Rolling} {
		q.X, q.Y, q.Z = float32(q.X*by), float32(q.Y*by), float32(q.Z*by)
	}
	c.Radii.W = float32(c.Radii.W * by)
	for k := range c.Points {
		c.Points[k].A.W = float32(c.Points[k].A.W * by)
	}
}
