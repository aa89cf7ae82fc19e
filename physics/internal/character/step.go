package character

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/shadow"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
)

// MaxSpeed bounds each part of a character's velocity, and terminalSpeed its fall, in m/s.
const MaxSpeed, terminalSpeed = 1000, 100

const (
	// gatherMargin is gathered around a move, for the skin and for being pushed a little way out of things.
	gatherMargin = 0.15
	// maxPushOut bounds one push out of something, and so what must be gathered for it.
	maxPushOut = 1.0
	// maxClimbOut is how far up a character that is stuck in something looks for room.
	maxClimbOut = 16
)

// Bodies is what a character needs to know of the other owners.
type Bodies interface {
	// Blocks reports whether an owner collides with a character, which is another owner.
	Blocks(owner, character int32) bool
	// Yields reports whether an owner is a dynamic body, which moves out of a character's way and not it.
	Yields(owner int32) bool
	// Carry returns how far the point of an owner that was at p has gone in this tick.
	Carry(owner int32, p geom.Vec3) geom.Vec3
	// PointVelocity returns the velocity of the point of an owner that is at p.
	PointVelocity(owner int32, p geom.Vec3) geom.Vec3
	// Push applies to a dynamic body the impulse that brings a point up to speed. most bounds the impulse.
	Push(owner int32, point, direction geom.Vec3, speed, most float64)
}

// Controller moves characters, one at a time. It holds only scratch space between calls.
type Controller struct {
	Search      *collision.Searcher
	Owners      *shadow.Owners
	Bodies      Bodies
	Gravity, Dt float64
	// Carrier is the owner in whose frame the next character rides, or -1. IgnoreAbsent is true if the carrier is
	// moving it, so that absent content must not stop it.
	Carrier      int32
	IgnoreAbsent bool

	obstacleSet
	// origin is where the feet were when the obstacles were gathered.
	origin geom.Vec3
	// gatherBox is what the tick needs gathered if the character is not pushed far.
	gatherBox geom.Box
}

// Step runs one tick, and returns where the character's feet have gone and its velocity. If it is parked, that is
// where they were.
func (ctl *Controller) Step(ch *State, feet geom.Vec3, mask landblock.Layers) (geom.Vec3, geom.Vec3) {
	start := feet
	if ch.Placed || ch.Buried {
		feet = ctl.liftOntoTerrain(ch, feet, mask)
	}
	carry := ctl.groundMotion(ch, feet)
	ctl.gatherForTick(ch, feet, carry, mask)
	if ch.Recheck, ch.Parked = false, ctl.inAbsent() || ctl.Search.Beneath(feet); ch.Parked {
		return start, geom.Vec3{}
	}
	if ch.Placed && ch.Rise == 0 && ch.Drift == (geom.Vec3{}) {
		// One that was put on fixed ground, and not thrown, can walk and jump in this tick, as if it had stood there.
		if sup := ctl.findSupport(geom.Vec3{}, walkingEdgeMinUp); sup.obstacle != nil && sup.obstacle.fixed {
			ctl.setGround(ch, &sup)
		}
	}
	ch.Placed, ch.Buried, ch.Carried = false, false, carry.Scale(1/ctl.Dt)

	// A move may end beneath the next landblock's terrain. Borders lie along the axes, so the character slides along
	// one by trying again without X, without Z, and without both.
	before := *ch
	at, sup := ctl.move(ch, carry, mask)
	for i := 0; !ctl.staysAbove(ch, feet.Add(at), mask); i++ {
		if *ch = before; i == len(axisMasks) {
			return feet, geom.Vec3{}
		}
		keep := axisMasks[i]
		ch.Wish, ch.Drift = ch.Wish.Mul(keep), ch.Drift.Mul(keep)
		at, sup = ctl.move(ch, carry.Mul(keep), mask)
		ch.Wish = before.Wish
	}
	ctl.setGround(ch, &sup)
	velocity := at.Scale(1 / ctl.Dt)
	if !ch.Grounded {
		velocity.Y = ch.Drift.Y + ch.Rise
	}
	return feet.Add(at), velocity
}

var axisMasks = [...]geom.Vec3{{Y: 1, Z: 1}, {X: 1, Y: 1}, {Y: 1}}

// move returns where the tick takes the character, relative to the origin, and what it then stands on.
func (ctl *Controller) move(ch *State, carry geom.Vec3, mask landblock.Layers) (geom.Vec3, support) {
	at := ctl.depenetrate(ch, ctl.moveWithGround(ch, carry), mask)
	if ch.Grounded && ch.Jump > 0 {
		ctl.leaveGround(ch, carry)
		ch.Rise = ch.Jump
	}
	ch.Jump = 0
	var sup support
	if ch.Grounded {
		if at, sup = ctl.walk(ch, at); sup.obstacle == nil {
			ctl.leaveGround(ch, carry)
		}
	} else {
		at, sup = ctl.moveInAir(ch, at)
	}
	return at, sup
}

// groundMotion returns how far the character is taken in this tick by what it stands on, or last stood on.
func (ctl *Controller) groundMotion(ch *State, feet geom.Vec3) geom.Vec3 {
	if !ch.Grounded {
		return ch.Drift.Scale(ctl.Dt)
	}
	if g := &ch.Ground; g.Kind == collision.Owner && ctl.Owners.At(int32(g.Key)).Generation == g.Generation {
		// Ground that was teleported or runs away leaves the character behind.
		if carry := ctl.Bodies.Carry(int32(g.Key), feet); carry.Within(float64(MaxSpeed * ctl.Dt)) {
			return carry
		}
	}
	return geom.Vec3{}
}

// gatherForTick gathers all that the character could touch in this tick.
func (ctl *Controller) gatherForTick(ch *State, feet, carry geom.Vec3, mask landblock.Layers) {
	reach := float64(ch.Wish.Len() * ctl.Dt)
	// A move along a slope rises or falls by at most this. Then there is a step, or a jump or a fall.
	vertical := float64(2*reach*ch.maxGradient()) + float64((math.Abs(ch.Rise)+ch.Jump+float64(ctl.Gravity*ctl.Dt))*ctl.Dt)
	if !ch.Grounded {
		reach += vertical // a fall can be turned aside
	}
	room := geom.V(reach+gatherMargin, vertical+ch.StepUp+gatherMargin, reach+gatherMargin)
	box := ch.Bounds(geom.Vec3{}).Union(ch.Bounds(carry))
	ctl.gatherBox = geom.Box{Min: box.Min.Sub(room), Max: box.Max.Add(room)}
	ctl.gatherFor(ch, feet, ctl.gatherBox, mask)
}

func (ctl *Controller) gatherFor(ch *State, feet geom.Vec3, box geom.Box, mask landblock.Layers) {
	q := collision.Search{Kinds: collision.Fixed | collision.Owner, Layers: mask}
	q.Accept = func(t collision.Ref, _ landblock.Surface) bool {
		return t.Kind != collision.Owner || int32(t.Key) != ch.Owner && ctl.Bodies.Blocks(int32(t.Key), ch.Owner)
	}
	ctl.params, ctl.origin = ch.Params, feet
	if ctl.gather(ctl.Search, &q, feet, box); !ctl.IgnoreAbsent {
		ctl.wallOffAbsent(ctl.Search, feet, box)
	}
}

// inAbsent reports whether the capsule is in, or over, content that is not resident.
func (ctl *Controller) inAbsent() bool {
	for i := range ctl.obstacles {
		if o := &ctl.obstacles[i]; o.absent() && ctl.closestTo(o, geom.Vec3{}).Distance < 0 {
			return true
		}
	}
	return false
}

// Fits reports whether a character could be of another height where it is.
func (ctl *Controller) Fits(ch *State, feet geom.Vec3, height float64, mask landblock.Layers) bool {
	if height <= ch.Height {
		return true
	}
	grown := ch.Params
	grown.Height = height
	ctl.gatherFor(ch, feet, grown.Bounds(geom.Vec3{}).Grow(2*Skin), mask)
	return !ctl.inAbsent() && ctl.cast(geom.Vec3{}, up, height-ch.Height).Distance >= height-ch.Height-Skin/2
}

// moveWithGround moves the character with its ground. The owners have all moved already, so those that move with it,
// such as the walls of the same carriage, are not in its way.
func (ctl *Controller) moveWithGround(ch *State, carry geom.Vec3) geom.Vec3 {
	if carry == (geom.Vec3{}) {
		return carry
	}
	velocity := carry.Scale(1 / ctl.Dt)
	for i := range ctl.obstacles {
		if o := &ctl.obstacles[i]; !o.fixed {
			own := ctl.Bodies.PointVelocity(int32(o.Key), ctl.origin)
			o.excluded = own.Sub(velocity).LenSq() < own.LenSq() || ch.Grounded && o.Ref == ch.Ground.Ref || int32(o.Key) == ctl.Carrier
		}
	}
	ctl.excluding = true
	at, hit := ctl.slide(geom.Vec3{}, carry, false)
	ctl.excluding = false
	if hit.obstacle != nil && !ch.Grounded {
		// Drift is lost against what it meets, but is never turned into a climb.
		side := hit.Normal
		if side.Y > 0 && side.Y < ch.MinUp {
			side = horizontal(side).Unit()
		}
		ch.Drift = ch.Drift.AddScaled(side, -min(0, ch.Drift.Dot(side)))
	}
	return at
}

// depenetrate moves the capsule out of whatever it is in, and never through anything fixed to do so.
func (ctl *Controller) depenetrate(ch *State, at geom.Vec3, mask landblock.Layers) geom.Vec3 {
	pushed := 0.0
	for range 4 {
		deepest, fixed := narrow.Contact{Distance: castMargin / 2}, false
		ctl.eachContact(at, deepest.Distance, func(o *obstacle, c *narrow.Contact) {
			yields := !o.fixed && c.Normal.Y < ctl.params.MinUp && c.Distance > -0.1 && ctl.Bodies.Yields(int32(o.Key))
			if c.Distance < deepest.Distance && !yields {
				deepest, fixed = *c, o.fixed
			}
		})
		if deepest.Normal == (geom.Vec3{}) {
			break
		}
		out := deepest.Normal.Scale(Skin - deepest.Distance)
		if deepest.Normal.Y >= ctl.params.MinUp {
			out = up.Scale((Skin - deepest.Distance) / deepest.Normal.Y) // so that it does not creep downhill
		}
		out = out.Scale(min(1, maxPushOut/out.Len()))
		if pushed += out.Len(); pushed > gatherMargin/2 {
			ctl.gatherWider(ch, pushed, mask)
		}
		for i := range ctl.obstacles {
			ctl.obstacles[i].excluded = !ctl.obstacles[i].fixed
		}
		ctl.excluding = true
		moved, _ := ctl.slide(at, out, false)
		ctl.excluding = false
		if blocked := moved.Sub(at).Dot(out) < out.LenSq()/100; blocked && fixed && deepest.Distance < castMargin-ch.Radius {
			return ctl.climbOut(ch, at, mask)
		}
		if moved == at {
			break
		}
		at = moved
	}
	return at
}

// climbOut frees a capsule whose middle is in something fixed, and whose shortest way out is blocked, as it is by the
// ground under a crate. It goes up to the first place with room, if there is one within maxClimbOut.
func (ctl *Controller) climbOut(ch *State, at geom.Vec3, mask landblock.Layers) geom.Vec3 {
	box := ctl.gatherBox.Union(ctl.gatherBox.Shift(at))
	box.Max.Y += maxClimbOut
	ctl.gatherFor(ch, ctl.origin, box, mask)
	for rise := gatherMargin; rise <= maxClimbOut; rise += gatherMargin {
		to, free := at.AddScaled(up, rise), true
		ctl.eachContact(to, castMargin, func(*obstacle, *narrow.Contact) { free = false })
		if free {
			return to
		}
	}
	return at
}

// gatherWider gathers again, so that the rest of the tick can start from anywhere within a distance.
func (ctl *Controller) gatherWider(ch *State, by float64, mask landblock.Layers) {
	ctl.gatherFor(ch, ctl.origin, ctl.gatherBox.Grow(by), mask)
}

func (ctl *Controller) leaveGround(ch *State, carry geom.Vec3) {
	ch.Grounded, ch.Drift, ch.Rise = false, carry.Scale(1/ctl.Dt), 0
}

// setGround records the support that the tick ended on, and puts the character's weight on it.
func (ctl *Controller) setGround(ch *State, sup *support) {
	if ch.Grounded = sup.obstacle != nil; !ch.Grounded {
		return
	}
	ch.Drift, ch.Rise = geom.Vec3{}, 0
	ch.Ground = Ground{Feature: sup.obstacle.Feature, Point: sup.point.Add(ctl.origin), Normal: sup.normal, Slope: sup.slope}
	if owner := int32(ch.Ground.Key); !sup.obstacle.fixed {
		ch.Ground.Generation = ctl.Owners.At(owner).Generation
		ctl.Bodies.Push(owner, ch.Ground.Point, down, MaxSpeed, float64(ch.Mass*ctl.Gravity*ctl.Dt))
	}
}
