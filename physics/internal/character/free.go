package character

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/narrow"
)

// This file is the ways of moving that gravity has no part in: swimming, climbing and flying.

// Mode is how a character moves.
type Mode uint8

// The modes.
const (
	OnFoot Mode = iota
	Climbing
	Flying
)

func (m Mode) String() string { return [...]string{"on foot", "climbing", "flying"}[min(m, Flying)] }

const (
	// These are depths of water, as shares of the character's height. It swims once it is in up to its chest, floats with
	// its shoulders at the surface, and falls if it has come out as far as its waist.
	chestDepth, floatDepth, waistDepth = 0.72, 0.78, 0.55
	// A swimmer that is left alone rises by buoyancy times its distance from floatDepth, in each second, up to maxFloatSpeed.
	buoyancy, maxFloatSpeed = 3, 1
	// waterDrag and airDrag are the rates at which a swimmer and a flier lose the velocity that they were thrown with.
	waterDrag, airDrag = 6, 2
	// armReach is how far from a climber the thing that it holds may be.
	armReach = 0.1
)

// Water is the water around a character's feet.
type Water struct {
	// Depth is how far above the feet its surface is, or 0 if there is none.
	Depth   float64
	Current geom.Vec3
}

// SetMode changes how the character moves. A climber holds on to what it stood on, until something else is nearer.
func (ch *State) SetMode(mode Mode) {
	if mode == ch.Mode {
		return
	}
	if ch.Holding && !ch.Grounded {
		ch.Drift = ch.Carried.Add(ch.Drift)
	}
	ch.Mode, ch.Holding, ch.Rise, ch.Swimming = mode, mode == Climbing && ch.Grounded, 0, false
}

// immerse decides whether the character swims in this tick. A frame keeps the water out.
func (ctl *Controller) immerse(ch *State, carry geom.Vec3) {
	ch.Depth = ctl.Water.Depth
	switch depth := ch.Depth / ch.Height; {
	case ch.Mode != OnFoot:
	case ch.Swimming:
		ch.Swimming = depth > waistDepth
	case depth > chestDepth && ctl.Carrier < 0 && (ch.Grounded || ch.Rise <= 0 || depth > 1):
		if ch.Swimming = true; ch.Grounded {
			ctl.leaveGround(ch, carry)
		}
	}
}

// pushOff is a jump out of the water or off a ladder, if the character asks for one and can.
func (ctl *Controller) pushOff(ch *State, carry geom.Vec3) {
	switch {
	case ch.Jump == 0:
	case ch.Mode == Climbing:
		if ch.attached() {
			ctl.leaveGround(ch, carry)
		}
		ch.Mode, ch.Rise = OnFoot, ch.Jump
	case ch.Swimming && ch.Depth < ch.Height:
		if ch.Swimming, ch.Rise = false, ch.Jump; ctl.wasAtWall {
			// It hauls itself up the bank as far as the surface, and jumps from there.
			ch.Rise = math.Sqrt(float64(ch.Jump*ch.Jump) + float64(2*ctl.Gravity*ch.Depth))
		}
	case ch.Grounded && ch.Mode == OnFoot:
		ctl.leaveGround(ch, carry)
		ch.Rise = ch.Jump
	}
	ch.Jump = 0
}

// moveFreely moves a swimmer, a climber or a flier. Ground that it meets lifts it, as it does one that walks.
func (ctl *Controller) moveFreely(ch *State, at, carry geom.Vec3) (geom.Vec3, support) {
	move := ch.Wish.Scale(ctl.Dt)
	ctl.gatherForStep(ch, at)
	s := ctl.slideHorizontally(at, move, up)
	if s.wall.obstacle != nil {
		if over, g := ctl.stepUp(ch, at, s.feet, move, at.Y, &s); g.obstacle != nil {
			s = slideResult{feet: over}
		}
		ctl.meetWall(ch, &s.wall)
	}
	lift := ctl.settleInMedium(ch)
	at, hit := ctl.slide(s.feet, up.Scale(float64((lift+ch.Rise)*ctl.Dt)), true)
	if hit.obstacle != nil && hit.Normal.Y < -ceilingMinDown {
		ctl.touch(ch, &hit, max(0, lift+ch.Rise))
		if ch.Rise = min(0, ch.Rise); !hit.obstacle.fixed && ctl.Bodies.IsDynamic(hit.obstacle.owner()) && hit.obstacle.owner() != ctl.Carrier {
			ctl.Bodies.Push(hit.obstacle.owner(), Push{Point: hit.Point.Add(ctl.origin), Direction: up, Speed: ch.Carried.Y + lift, Most: float64(ch.Strength * ctl.Dt)})
		}
	}

	var sup support
	if lift <= 0 {
		sup = ctl.findSupport(at, fallingEdgeMinUp)
	}
	if sup.obstacle != nil && ch.Mode == Climbing && !ctl.mayHold(ch, sup.obstacle) {
		sup = support{}
	}
	if sup.obstacle != nil {
		ctl.Impacts.Ground = max(0, -lift-ch.Rise)
		if ch.Rise = 0; ch.Swimming && ch.Depth-at.Y > chestDepth*ch.Height {
			return at, support{}
		}
		ch.Swimming = false
	} else if ch.Grounded && !ch.Holding {
		ctl.leaveGround(ch, carry)
	}
	if ch.Mode == Climbing {
		ctl.takeHold(ch, at)
	}
	return at, sup
}

// settleInMedium brings the character's drift toward the velocity of the water, or of the air in its frame. It returns the
// upward speed that the character has by its own will or by buoyancy.
func (ctl *Controller) settleInMedium(ch *State) (lift float64) {
	medium, drag := geom.Vec3{}, float64(airDrag)
	if lift = ch.Lift; ch.Swimming {
		medium, drag = ctl.Water.Current, waterDrag
		if lift == 0 {
			lift = maxFloatSpeed
		}
		lift = min(lift, float64(buoyancy*(ch.Depth-float64(floatDepth*ch.Height))))
	} else if ctl.Carrier >= 0 {
		medium = ctl.carryBy(ctl.Carrier, ctl.origin).Scale(1 / ctl.Dt)
	}
	kept := 1 / (1 + float64(drag*ctl.Dt))
	if ch.Rise = float64(ch.Rise * kept); !ch.attached() {
		ch.Drift = medium.AddScaled(ch.Drift.Sub(medium), kept)
	}
	if own := ch.Drift.Sub(medium); !ch.attached() && own.AddScaled(up, ch.Rise).Within(1e-3) {
		ch.Drift, ch.Rise = medium, 0
	}
	return lift
}

// mayHold reports whether a climber may take hold of an obstacle. It does not leave what it holds for a loose body.
func (ctl *Controller) mayHold(ch *State, o *obstacle) bool {
	if !ctl.isMovable(o) {
		return !o.absent()
	}
	return ctl.Bodies.IsDynamic(o.owner()) && !ctl.underfoot(ch, o.owner()) &&
		(!ch.Holding || ch.Grounded || o.owner() == ch.Ground.Owner(ctl.Owners) || o.owner() == ctl.Carrier)
}

// takeHold has a climber hold the nearest thing in reach, and so move with it.
func (ctl *Controller) takeHold(ch *State, at geom.Vec3) {
	var nearest support
	least := float64(armReach)
	ctl.eachContact(at, armReach, func(o *obstacle, c *narrow.Contact) {
		if c.Distance < least && ctl.mayHold(ch, o) {
			nearest, least = support{obstacle: o, point: c.Point, normal: up, slope: up}, c.Distance
		}
	})
	if nearest.obstacle != nil {
		if !ch.attached() {
			ch.Drift, ch.Rise = geom.Vec3{}, 0
		}
		ch.Holding, ch.Ground = true, ctl.groundOf(&nearest)
	}
}
