// Package wide solves contacts eight at a time, in single precision and relative to the bodies.
//
// The equations are written once, in asm/contact.go. From them the generator writes both the AVX2 kernels and
// their portable twins, which therefore do the same operations in the same order and give the same bits.
package wide

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/kernel"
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

// Motion is what the solver changes of a body. Moved and Turned, a rotation vector, count from the step's start.
type Motion struct{ Vel, Spin, DeltaPos, DeltaRot Quad }

// Frame is what stays fixed of a body for a step.
type Frame struct {
	// X, Y and Z are the columns of the rotation. Their W hold the inverse inertia's xy, xz and yz.
	X, Y, Z Quad
	// InvInertia is the diagonal of the inverse inertia, in world axes. W is the inverse mass.
	InvInertia Quad
}

// Point is one point of a contact, on the core of each shape and in the axes of its body.
type Point struct {
	A Quad `wire:"A"` // W is the normal impulse of a sub-step
	B Quad `wire:"B"`
}

// Contact is a patch where two bodies touch or soon may. It stays valid while they move a little.
type Contact struct {
	Normal   Quad             `wire:"Normal"` // from A to B, in A's axes; W is the number of points
	Offset   Quad             `wire:"Offset"` // from A's centre to B's, in world axes; W is the friction
	Radii    Quad             `wire:"Round"`  // the radius about A's points, that about B's, the restitution, and the twisting impulse
	Friction Quad             `wire:"Slide"`  // the friction impulse of a sub-step, in world axes; W is the normal impulse of the whole step
	Points   [MaxPoints]Point `wire:"Points"`
}

// Softness makes a constraint a damped spring: an impulse is
//
//	-Mass·m·(velocity + Rate·error) - Leak·(the impulse so far)
type Softness struct{ BiasRate, MassScale, ImpulseScale float32 }

// NewSoftness returns the implicit Euler step, of h seconds, of a spring with a frequency and a damping ratio.
func NewSoftness(hertz, damping, h float64) Softness {
	const turn = 6.283185307179586
	omega := float64(turn * hertz)
	a := float64(2*damping) + float64(h*omega)
	b := float64(h * omega * a)
	return Softness{float32(omega / a), float32(b / (1 + b)), float32(1 / (1 + b))}
}

// Step is what every bundle of a step shares.
type Step struct {
	// Motions and Frames run in step. Only the first Movable of them are ever written.
	Motions []Motion
	Frames  []Frame
	Movable int32
	// Dynamic is for contacts between movable bodies, and Firm for the rest.
	Dynamic, Static Softness
	// InvH is the number of sub-steps in a second.
	InvH float32
	// MaxPushSpeed is the greatest speed at which overlap is undone, and MinBounce the least that rebounds.
	MaxPushSpeed, RestitutionThreshold float32
}

type row = [Lanes]float32

// lever is how an impulse along a direction, at a point, turns the two bodies.
type lever struct {
	armA, armB   [3]row // r × direction
	turnA, turnB [3]row // I⁻¹(r × direction)
}

type pointRows struct {
	lever                     lever
	mass, impulse, gap, start row
	reach                     row // from the centre of friction
	rebound, bounced          row // the speed to leave at, and the impulse that gave it
}

type tangentRows struct {
	along   [3]row
	lever   lever
	impulse row
}

// Bundle is up to eight contacts, no two of which share a movable body.
type Bundle struct {
	contacts      [Lanes]*Contact
	a, b          [Lanes]int32
	lanes, points int32
	bounces       bool
	_             [23]byte // rows start on a multiple of 32 bytes

	normal                  [3]row
	lightA, lightB          row // inverse masses
	rate, scale             row
	coupling                [MaxPoints * (MaxPoints - 1) / 2]row
	friction, total         row
	slideMass               row
	twistMass, twistImpulse row
	twistA, twistB          [3]row
	tangent                 [2]tangentRows
	point                   [MaxPoints]pointRows
}

// Reset empties the bundle. Unused lanes read the immovable body at index still.
func (b *Bundle) Reset(still int32) {
	b.lanes, b.points, b.bounces = 0, 0, false
	for l := range Lanes {
		b.a[l], b.b[l] = still, still
	}
}

// Add puts a contact between two indexes of the step in the next lane. Only the first may be immovable.
func (b *Bundle) Add(c *Contact, first, second int32) {
	b.contacts[b.lanes], b.a[b.lanes], b.b[b.lanes] = c, first, second
	b.lanes++
	b.points = max(b.points, int32(c.Normal.W))
	b.bounces = b.bounces || c.Radii.Z > 0
}

// HasRestitution reports whether any contact has restitution.
func (b *Bundle) HasRestitution() bool { return b.bounces }

// Prepare works out what stays fixed for the step. The bundle may not be empty.
func (b *Bundle) Prepare(s *Step) {
	for l := b.lanes; l < Lanes; l++ {
		b.contacts[l] = b.contacts[0]
	}
	if kernel.AVX2 {
		prepareAVX2(b, s)
	} else {
		prepare(b, s)
	}
}

// WarmStart applies the impulses of the previous sub-step.
func (b *Bundle) WarmStart(s *Step) {
	if kernel.AVX2 {
		warmStartAVX2(b, s)
	} else {
		warmStart(b, s)
	}
}

// Solve stops the bodies from closing and pushes them out of overlap.
func (b *Bundle) Solve(s *Step) {
	if kernel.AVX2 {
		pushAVX2(b, s)
	} else {
		push(b, s)
	}
}

// Relax takes back the speed that Push added, once the bodies have moved, and applies friction.
func (b *Bundle) Relax(s *Step) {
	if kernel.AVX2 {
		relaxAVX2(b, s)
	} else {
		relax(b, s)
	}
}

// ApplyRestitution applies restitution, after the last sub-step.
func (b *Bundle) ApplyRestitution(s *Step) {
	switch {
	case !b.bounces:
	case kernel.AVX2:
		bounceAVX2(b, s)
	default:
		bounce(b, s)
	}
}

// Store writes the impulses back to the contacts, for the next step to start from.
func (b *Bundle) Store() {
	for l := range min(b.lanes, Lanes) {
		c, total := b.contacts[l], b.total[l]
		for k := range min(b.points, MaxPoints) {
			c.Points[k].A.W = b.point[k].impulse[l]
			if b.bounces {
				total += b.point[k].bounced[l]
			}
		}
		u, v := &b.tangent[0], &b.tangent[1]
		i, j := u.impulse[l], v.impulse[l]
		c.Friction = Quad{float32(u.along[0][l]*i) + float32(v.along[0][l]*j), float32(u.along[1][l]*i) + float32(v.along[1][l]*j), float32(u.along[2][l]*i) + float32(v.along[2][l]*j), total}
		c.Radii.W = b.twistImpulse[l]
	}
}
