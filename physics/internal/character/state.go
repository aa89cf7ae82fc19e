// Package character is the character controller: it moves an upright capsule through a [collision.Root].
//
// Each tick it gathers what is nearby once, with absent content standing in as walls, and then works on that
// list alone. It moves with its ground, depenetrates, and then walks (slide, stick to the floor, step up) or falls.
// Everything is in the inner axes, where Y is up, and a position is that of the feet.
package character

import (
	"math"

	"github.com/terrane/terrane/geom"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/shadow"
)

// Params is a character's size and what it can climb.
type Params struct {
	Radius float64 `wire:"Radius"`
	Height float64 `wire:"Height"`
	StepUp float64 `wire:"StepUp"`
	// MinUp is the least Y of the normal of ground that can be walked on.
	MinUp float64 `wire:"MinUp"`
	// Mass is what it puts on a body that it stands on, and Strength the force with which it pushes one.
	Mass     float64 `wire:"Mass"`
	Strength float64 `wire:"Strength"`
}

// Ground is what a character stands on.
type Ground struct {
	collision.Feature `wire:"Feature"`
	// Generation is that of the owner, if it is one.
	Generation uint32 `wire:"Generation" digest:"-"`
	// Point is in the world. Normal is that of the surface, which can be walked on.
	Point  geom.Vec3 `wire:"Point"`
	Normal geom.Vec3 `wire:"Normal"`
	// Slope is the normal of the plane that the next move starts along. On an edge, that is level.
	Slope geom.Vec3 `wire:"Slope"`
}

// State is all of a character's state but its position, which is its owner's. It holds no pointers.
type State struct {
	Params `wire:"Build"`
	Owner  int32 `wire:"Owner"`

	// Wish is the horizontal velocity that is asked for, and Jump the upward speed of a jump in the next tick.
	Wish geom.Vec3 `wire:"Wish"`
	Jump float64   `wire:"Jump"`

	Grounded bool   `wire:"Grounded"`
	Ground   Ground `wire:"Ground"`
	// In the air, Drift is the velocity of what it left and Rise its own vertical speed on top of that.
	Drift geom.Vec3 `wire:"Drift"`
	Rise  float64   `wire:"Rise"`
	// Carried is the part of its velocity in the last tick that came from its ground, or from Drift.
	Carried geom.Vec3 `wire:"Carried"`

	// Parked is true while it waits for absent content. Recheck is true if a commit may have brought it.
	Parked  bool `wire:"Parked"`
	Recheck bool `wire:"Recheck" digest:"-"`
	// Placed is true from when it is added or teleported until it is first simulated there.
	Placed bool `wire:"Placed"`
	// Buried is true if terrain changed over or under it since it was last simulated.
	Buried bool `wire:"Buried"`
	// Over and Under say which side of the terrain it was last on. Where there is none, both are false.
	Over  bool `wire:"Over"`
	Under bool `wire:"Under"`
}

// Disturb notes a commit nearby.
func (ch *State) Disturb(cause shadow.Cause) {
	ch.Recheck = true
	ch.Buried = ch.Buried || cause&shadow.TerrainChanged != 0
}

// Reset forgets where the character was.
func (ch *State) Reset() {
	*ch = State{Params: ch.Params, Owner: ch.Owner, Wish: ch.Wish, Jump: ch.Jump, Parked: ch.Parked, Recheck: true, Placed: true}
}

// Bounds returns the box of the capsule when its feet are at a position.
func (b *Params) Bounds(feet geom.Vec3) geom.Box {
	return geom.Box{Min: feet.Sub(geom.V(b.Radius, 0, b.Radius)), Max: feet.Add(geom.V(b.Radius, b.Height, b.Radius))}
}

// GroundOwner returns the owner that the character stands on, or -1.
func (ch *State) GroundOwner() int32 {
	if ch.Grounded && ch.Ground.Kind == collision.Owner {
		return int32(ch.Ground.Key)
	}
	return -1
}

// Throw puts the character in the air with a velocity.
func (ch *State) Throw(v geom.Vec3) {
	ch.Grounded, ch.Drift, ch.Rise = false, geom.V(v.X, 0, v.Z), v.Y
	ch.Carried = ch.Drift
}

// maxGradient returns the rise over run of the steepest ground.
func (b *Params) maxGradient() float64 { return math.Sqrt(1-float64(b.MinUp*b.MinUp)) / b.MinUp }
