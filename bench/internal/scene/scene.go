// Package scene generates the benchmark's worlds and query lists, from fixed seeds. Every number is single
// precision, so that terrane and its peers are given the same ones.
package scene

import (
	"math"
	"math/rand/v2"

	"github.com/terrane/terrane/geom"
)

// Scene is all that one row needs.
type Scene struct {
	Plan
	Shapes     []Shape
	Landblocks []Landblock
	Queries    []Query
	// Walkers start at From and wish for Length m/s along Dir.
	Walkers []Query
	// Bodies are dynamic, and placed in the world's axes.
	Bodies []Placement
	Joints []Joint
	// Swings is true if the bodies do not come to rest.
	Swings bool
}

// Plan is the sizes of a scene and of a round of work on it.
type Plan struct {
	// Side is that of a landblock.
	Side float32
	// Resident is how many of the landblocks, from the first, are resident at the start.
	Resident uint32
	// Probe is the shape that sweeps and overlaps use.
	Probe uint32
	// A round of swaps prepares Batch landblocks and then swaps each in, Batches times. A round of preparing
	// builds the whole ring Batches times.
	Batch, Batches uint32
	// A round of a simulation is Ticks ticks.
	Ticks uint32
	// Zigzag is 1 if the walkers go at right angles to their headings in every other round.
	Zigzag uint32
	// Cell is the side of a navigation mesh's cells, and TileCells how many are along a tile.
	Cell      float32
	TileCells uint32
}

// Landblock has Samples × Samples heights, and statics placed from its low corner.
type Landblock struct {
	I, J    int32
	Samples uint32
	Heights []float32
	Statics []Placement
}

// Placement is a shape, by its index, with a pose. Only the statics of the dense scene have a Scale other than 1.
type Placement struct {
	Shape    uint32
	Position geom.Vec3f
	Rotation Quat
	Scale    float32
}

// Quat is a unit quaternion.
type Quat struct{ X, Y, Z, W float32 }

// Wide returns q in double precision.
func (q Quat) Wide() geom.Quat {
	return geom.Quat{X: float64(q.X), Y: float64(q.Y), Z: float64(q.Z), W: float64(q.W)}
}

// Query starts at From and goes Length along the unit vector Dir.
type Query struct {
	From, Dir geom.Vec3f
	Length    float32
}

// Origin returns a landblock's low corner.
func (s *Scene) Origin(l *Landblock) geom.Vec3 {
	return geom.V(float64(l.I), 0, float64(l.J)).Scale(float64(s.Side))
}

func place(shape int, position geom.Vec3, q geom.Quat) Placement {
	return Placement{uint32(shape), position.Narrow(), Quat{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)}, 1}
}

type dice struct{ *rand.Rand }

func seeded(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

func (d dice) direction() geom.Vec3 {
	return geom.V(d.NormFloat64(), d.NormFloat64(), d.NormFloat64()).Unit()
}

// heading returns a direction that climbs or falls by at most the given slope.
func (d dice) heading(slope float64) geom.Vec3 {
	sin, cos := math.Sincos(d.between(0, 2*math.Pi))
	return geom.V(cos, d.between(-slope, slope), sin).Unit()
}

// turn returns any rotation about the vertical, leaning by at most tilt radians.
func (d dice) turn(tilt float64) geom.Quat {
	return geom.AxisAngle(d.heading(0), d.between(0, tilt)).Mul(geom.AxisAngle(geom.V(0, 1, 0), d.between(0, 2*math.Pi)))
}
