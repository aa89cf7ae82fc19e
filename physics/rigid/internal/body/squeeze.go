package body

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/physics"
)

const (
	// unevenMasses is the ratio from which a contact may be too soft to keep the heavier body out of the lighter.
	unevenMasses = 16
	// maxFirmOverlap caps FirmOverlap, in metres.
	maxFirmOverlap = 0.05
)

// Squeeze is a dynamic body that a kinematic one, the press, is crushing against something firmer.
//
// Nothing stops a press, and the body has nowhere to go. So for this body alone the press gives way: it counts as being
// where it is, plus Give. The two keep an ordinary contact, on the side where they met, however far the press goes on.
type Squeeze struct {
	Body  int32 `wire:"body"`
	Press int32 `wire:"press"`
	// Anvil is the kinematic body that it is crushed against, or None.
	Anvil int32 `wire:"anvil"`
	// Give is in the press's axes. Before is what it was when the step began.
	Give   vec `wire:"give"`
	Before vec `wire:"before"`
	// Direct is false if there are other bodies between the two.
	Direct bool `wire:"direct"`
}

// FindSqueeze returns where a squeeze is in Squeezes, or where it would go.
func (t *Table) FindSqueeze(i, press int32) (at int, found bool) {
	return slices.BinarySearchFunc(t.Squeezes, [2]int32{i, press}, func(q Squeeze, key [2]int32) int {
		return cmp.Or(cmp.Compare(q.Body, key[0]), cmp.Compare(q.Press, key[1]))
	})
}

// SqueezeOf returns the squeeze of a body by a press, or nil.
func (t *Table) SqueezeOf(i, press int32) *Squeeze {
	if at, found := t.FindSqueeze(i, press); found {
		return &t.Squeezes[at]
	}
	return nil
}

// EndSqueezes forgets those in which a body has either part.
func (t *Table) EndSqueezes(i int32) {
	t.Squeezes = slices.DeleteFunc(t.Squeezes, func(q Squeeze) bool {
		if q.Press == i {
			t.World.Owners.Touch(q.Body)
		}
		return q.Body == i || q.Press == i
	})
	for k := range t.Squeezes {
		if q := &t.Squeezes[k]; q.Anvil == i {
			q.Anvil = none
			t.World.Owners.Touch(q.Body)
		}
	}
}

// GiveRate returns the velocity at which a press is expected to give way in this step. That keeps its face still against the
// anvil, both as it bears down and until it has come back.
func (t *Table) GiveRate(q *Squeeze) vec {
	back, at := t.Poses[q.Press].Axes.Apply(q.Give).Unit(), t.Poses[q.Body].Centre
	vel := t.World.PointVelocity(q.Press, at)
	if q.Anvil != none {
		vel = vel.Sub(t.World.PointVelocity(q.Anvil, at))
	}
	retreat := vel.Dot(back)
	if retreat < 0 && q.Give.LenSq() <= q.Before.LenSq() {
		return vec{} // it found room in the last step
	}
	return back.Scale(-min(retreat, q.Give.Len()/t.Seconds))
}

// FirmOverlap returns how far two bodies may sink into each other when one cannot yield. The first may be None.
func (t *Table) FirmOverlap(i, j int32) float64 { return min(t.Thinner(i, j)/4, maxFirmOverlap) }

// LeastOverlap is at most the FirmOverlap of any two bodies.
func (t *Table) LeastOverlap() float64 { return min(float64(t.Thinnest)/4, maxFirmOverlap) }

// MaxOverlap returns how far a dynamic body j and another may sink into each other before continuous collision steps in.
func (t *Table) MaxOverlap(i, j int32) float64 {
	if t.Poses[i].Kind != physics.DynamicBody || t.Uneven(i, j) {
		return t.FirmOverlap(i, j)
	}
	return t.Thinner(i, j) / 2
}

// Uneven reports whether one of two dynamic bodies is far heavier than the other.
func (t *Table) Uneven(i, j int32) bool {
	a, b := t.Bodies[i].InvMass, t.Bodies[j].InvMass
	return max(a, b) > unevenMasses*min(a, b)
}

// size is what is read of both bodies of every contact, packed so that it stays in cache.
type size struct {
	// thinnest is the least inner radius of a piece.
	thinnest, radius float32
}

// Thinner returns the least inner radius of any dynamic piece of two bodies. The first may be None.
func (t *Table) Thinner(i, j int32) float64 {
	if i == none || t.sizes[j].thinnest < t.sizes[i].thinnest {
		i = j
	}
	return float64(t.sizes[i].thinnest)
}

// RoughRadius returns a body's radius, in single precision.
func (t *Table) RoughRadius(i int32) float64 { return float64(t.sizes[i].radius) }

// readSize finds the least inner radius of a body's pieces.
func (t *Table) readSize(i int32) {
	const unlimited = 1e30
	least := float32(unlimited)
	if t.World.Kind(i) == physics.DynamicBody {
		for _, piece := range t.World.Owners.At(i).Pieces {
			_, radius := piece.Shape.InnerSphere()
			least = min(least, float32(radius))
		}
	}
	if t.sizes[i] = (size{least, float32(t.Bodies[i].Radius)}); t.Thinnest == 0 || least < t.Thinnest {
		t.Thinnest = least
	}
}
