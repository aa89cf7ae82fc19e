package character

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

const (
	// gatherMargin is gathered around a move, for the skin and for being pushed a little way out of things.
	gatherMargin = 0.06
	// stepMargin is added for a step up, which looks at the top of what it meets, and for a climber's reach.
	stepMargin = 0.1
	// pastMargin is added in the past, for the characters that had yet to step away.
	pastMargin = 0.5
	solids     = collision.Fixed | collision.Owner
)

// gatherForTick gathers all that the character could touch in this tick. carried holds the places that its ground and its
// pushers may take its feet to.
func (ctl *Controller) gatherForTick(ch *State, feet geom.Vec3, carried geom.Box) {
	reach := float64((ch.Wish.Len() + ch.Skid().Len()) * ctl.Dt)
	// A move along a slope rises or falls by at most this. Then there is a step, or a jump or a fall.
	vertical := float64(2*reach*ch.MaxGradient()) + float64((math.Abs(ch.Rise)+ch.Jump+float64(ctl.Gravity*ctl.Dt))*ctl.Dt)
	if ch.Mode != OnFoot || ctl.Water.Depth > 0 {
		vertical += float64(max(math.Abs(ch.Lift), float64(buoyancy*ch.Height), math.Sqrt(float64(2*ctl.Gravity*ch.Height))) * ctl.Dt)
	}
	if !ch.Grounded || ch.Mode != OnFoot {
		reach += vertical // a fall can be turned aside
	}
	room, own := geom.V(reach+gatherMargin, vertical+gatherMargin, reach+gatherMargin), ch.Bounds(geom.Vec3{})
	own = geom.Box{Min: own.Min.Sub(room).AddScaled(down, ch.StepUp), Max: own.Max.Add(room)}
	// Most ticks meet no wall, and so try no step.
	if ctl.roomToStep = ch.AtWall || ch.Mode != OnFoot || ch.Swimming; ctl.roomToStep {
		own = ch.withStep(own)
	}
	ctl.gatherFor(ch, feet, geom.Box{Min: own.Min.Add(carried.Min), Max: own.Max.Add(carried.Max)}, solids)
	ctl.ownBox = own
}

func (b *Params) withStep(box geom.Box) geom.Box {
	return geom.Box{Min: box.Min.Sub(geom.V(stepMargin, 0, stepMargin)), Max: box.Max.Add(geom.V(stepMargin, b.StepUp, stepMargin))}
}

// gatherForStep gathers what a step up from a place needs. It reports false if that was there already.
func (ctl *Controller) gatherForStep(ch *State, at geom.Vec3) bool {
	if ctl.roomToStep {
		return false
	}
	ctl.roomToStep, ctl.ownBox = true, ch.withStep(ctl.ownBox)
	ctl.gatherAgain(ch, ctl.box.Union(ctl.ownBox.Shift(at)))
	return true
}

// gatherFor lists the things of some kinds that are in a character's way in a box, which is relative to its feet.
func (ctl *Controller) gatherFor(ch *State, feet geom.Vec3, box geom.Box, kinds collision.Kind) {
	ctl.params, ctl.origin, ctl.kinds, ctl.ownBox = ch.Params, feet, kinds, ch.Bounds(geom.Vec3{}).Grow(gatherMargin)
	ctl.gatherAgain(ch, box)
}

// gatherAgain is gatherFor with another box.
func (ctl *Controller) gatherAgain(ch *State, box geom.Box) {
	feet, kinds := ctl.origin, ctl.kinds
	q := collision.Search{Kinds: kinds, Layers: ctl.Mask, Ago: ctl.Ago}
	q.Accept = func(t collision.Ref, _ landblock.Surface) bool {
		return t.Kind != collision.Owner || int32(t.Key) != ch.Owner && ctl.Bodies.Blocks(int32(t.Key), ch.Owner)
	}
	if ctl.box = box; ctl.Past {
		ctl.gather(ctl.Search, &q, feet, box.Grow(pastMargin))
	} else {
		ctl.gather(ctl.Search, &q, feet, box)
	}
	for i := len(ctl.gathered.Triangles); i < len(ctl.obstacles); i++ {
		if o := &ctl.obstacles[i]; !o.fixed {
			if ahead := ctl.Bodies.Ahead(o.owner()); ahead != (geom.Vec3{}) {
				o.Translate(ahead)
				o.bounds = o.bounds.Shift(ahead)
			}
		}
	}
	if !ctl.IgnoreAbsent && kinds&collision.Fixed != 0 {
		ctl.wallOffAbsent(ctl.Search, feet, box)
	}
}

// cover gathers again, if it must, so that the rest of the tick can start from a place.
func (ctl *Controller) cover(ch *State, at geom.Vec3) {
	if needed := ctl.ownBox.Shift(at); !ctl.box.Grow(gatherMargin / 2).Contains(needed) {
		ctl.gatherAgain(ch, ctl.box.Union(needed))
	}
}

// Alone returns the box of the world that the last step looked at, and reports whether all that it found there was fixed and
// resident.
func (ctl *Controller) Alone() (geom.Box, bool) {
	for i := range ctl.obstacles {
		if o := &ctl.obstacles[i]; !o.fixed || o.absent() {
			return geom.Box{}, false
		}
	}
	return ctl.box.Shift(ctl.origin), true
}

// inAbsent reports whether the capsule is in, or over, content that is not resident.
func (ctl *Controller) inAbsent() bool {
	for i := len(ctl.obstacles) - 1; i >= 0 && ctl.obstacles[i].absent(); i-- {
		if ctl.closestTo(&ctl.obstacles[i], geom.Vec3{}).Distance < 0 {
			return true
		}
	}
	return false
}

// Fits reports whether a character could be of another height where it is.
func (ctl *Controller) Fits(ch *State, feet geom.Vec3, height float64) bool {
	if height <= ch.Height {
		return true
	}
	grown := ch.Params
	grown.Height = height
	ctl.gatherFor(ch, feet, grown.Bounds(geom.Vec3{}).Grow(2*Skin), solids)
	return !ctl.inAbsent() && ctl.cast(geom.Vec3{}, up, height-ch.Height).Distance >= height-ch.Height-Skin/2
}

// NameGround finds again which feature of the world a character's Ground is on.
func (ctl *Controller) NameGround(ch *State, feet geom.Vec3) {
	ctl.gatherFor(ch, feet, ch.Bounds(geom.Vec3{}).Grow(gatherMargin), solids)
	owner, least := ch.Ground.Owner(ctl.Owners), math.MaxFloat64
	for i := range ctl.obstacles {
		if o := &ctl.obstacles[i]; o.owner() == owner && !o.absent() {
			if away := ctl.closestTo(o, geom.Vec3{}).Point.Add(feet).Sub(ch.Ground.Point).Len(); away < least-1e-9 {
				least, ch.Ground.Feature = away, o.Feature
				ch.Ground.Ref, _ = ctl.identify(o)
			}
		}
	}
}
