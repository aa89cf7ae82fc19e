// Package character is the character controller: it moves an upright capsule through a [collision.Root].
//
// Each tick it gathers what is nearby once, with absent content standing in as walls, and then works on that
// list alone. It moves with its ground, gives way to what pushes it, depenetrates, and then walks (slide, stick to the
// floor, step up), falls, swims, climbs or flies.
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
	// Strength is the force with which it pushes a body.
	Mass     float64 `wire:"Mass"`
	Strength float64 `wire:"Strength"`
}

// Ground is what a character stands on, or what a climber holds.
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

// Owner returns the owner that the ground is, or -1 if it is none or has been removed.
func (g *Ground) Owner(owners *shadow.Owners) int32 {
	if g.Kind != collision.Owner {
		return -1
	}
	return Link{int32(g.Key) + 1, g.Generation}.Find(owners)
}

// State is all of a character's state but its position, which is its owner's. It holds no pointers.
type State struct {
	Params `wire:"Build"`
	Owner  int32 `wire:"Owner"`

	// Wish is the horizontal velocity that is asked for, Lift the vertical, and Jump the upward speed of a jump in the next tick.
	Wish geom.Vec3 `wire:"Wish"`
	Lift float64   `wire:"Lift"`
	Jump float64   `wire:"Jump"`
	Mode Mode      `wire:"Mode"`

	// Holding is true for a climber that moves with its Ground.
	Grounded bool   `wire:"Grounded"`
	Holding  bool   `wire:"Holding"`
	Ground   Ground `wire:"Ground"`
	// Ride is the carrier or the kinematic body that it may cross absent content with.
	Ride Link `wire:"Ride"`
	// In the air, Drift is the velocity of what it left and of the knocks since, and Rise its own vertical speed on top of
	// that. On its Ground, Drift is how fast it skids.
	Drift geom.Vec3 `wire:"Drift"`
	Rise  float64   `wire:"Rise"`
	// Carried is the part of its velocity in the last tick that came from its ground, or in the air from Drift. Walked is the
	// part that came from its wish. Stalled is true if something kept it from being carried.
	Carried geom.Vec3 `wire:"Carried"`
	Walked  geom.Vec3 `wire:"Walked"`
	Stalled bool      `wire:"Stalled"`
	// Momentum is the velocity of its mass, as a dynamic body under its feet feels it. See mass.go.
	Momentum geom.Vec3 `wire:"Momentum"`
	// RunUp is the part of its walk that has momentum.
	RunUp geom.Vec3 `wire:"RunUp"`

	Squeezes Squeezes `wire:"Squeezes"`
	// Squeezed is true while a squeeze pins it. Crushed is true while that is hopeless, or a body is too heavy for it.
	Squeezed bool `wire:"Squeezed"`
	Crushed  bool `wire:"Crushed"`
	// Strained counts down the ticks for which a dynamic body leaves it crushed.
	Strained uint8 `wire:"Strained"`
	// AtWall and AtCeiling say whether it pressed on its Wall and its Ceiling in the last tick.
	AtWall    bool  `wire:"AtWall"`
	AtCeiling bool  `wire:"AtCeiling"`
	Wall      Touch `wire:"Wall"`
	Ceiling   Touch `wire:"Ceiling"`

	// Depth is that of the water over its feet when the last tick began.
	Depth    float64 `wire:"Depth"`
	Swimming bool    `wire:"Swimming"`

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
	*ch = State{Params: ch.Params, Owner: ch.Owner, Wish: ch.Wish, Lift: ch.Lift, Jump: ch.Jump, Mode: ch.Mode, Parked: ch.Parked, Recheck: true, Placed: true}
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

// SetWish sets the velocity that is asked for.
func (ch *State) SetWish(v geom.Vec3) { ch.Wish, ch.Lift = horizontal(v), v.Y }

// Throw puts the character in the air with a velocity.
func (ch *State) Throw(v geom.Vec3) {
	ch.Grounded, ch.Holding, ch.Drift, ch.Rise = false, false, horizontal(v), v.Y
	ch.Carried = ch.Drift
}

// StartsAtRest reports whether the character has just been placed, and has neither ground nor a velocity of its own.
func (ch *State) StartsAtRest() bool {
	return ch.Placed && !ch.attached() && ch.Rise == 0 && ch.Drift == (geom.Vec3{})
}

// attached reports whether the character moves with its Ground.
func (ch *State) attached() bool { return ch.Grounded || ch.Holding }

// falls reports whether gravity has the character.
func (ch *State) falls() bool {
	return !ch.Grounded && ch.Mode == OnFoot && !ch.Swimming && !ch.Squeezed
}

// Skid returns how fast the character slides over its Ground.
func (ch *State) Skid() geom.Vec3 {
	if ch.attached() {
		return ch.Drift
	}
	return geom.Vec3{}
}

// Reach returns how far the character keeps its axis from what it touches.
func (b *Params) Reach() float64 { return b.Radius + Skin }

// Draught returns how far beneath the surface its feet are when it floats.
func (b *Params) Draught() float64 { return float64(floatDepth * b.Height) }

// MaxGradient returns the rise over run of the steepest ground.
func (b *Params) MaxGradient() float64 { return math.Sqrt(1-float64(b.MinUp*b.MinUp)) / b.MinUp }
