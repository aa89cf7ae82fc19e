package character

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
)

// walk moves a character that is on the ground, and keeps it there if it can.
func (ctl *Controller) walk(ch *State, at geom.Vec3) (geom.Vec3, support) {
	move := ch.Wish.Scale(ctl.Dt)
	level := ch.Ground.Point.Y - ctl.origin.Y
	if ch.Ground.Generation != 0 {
		level += at.Y // it has been carried up or down
	}
	s := ctl.slideHorizontally(at, move, ch.Ground.Slope)
	if s.wall.obstacle != nil && ctl.gatherForStep(ch, at) {
		s = ctl.slideHorizontally(at, move, ch.Ground.Slope)
	}
	end, sup := ctl.stickToFloor(ch, s.feet, move)
	slidBack := end.Sub(at).Dot(move) < -1e-3*move.LenSq()
	if slidBack || sup.obstacle == nil && s.wall.obstacle != nil && ctl.findSupport(at, walkingEdgeMinUp).obstacle == nil {
		// It would slip off its support and climb back in every tick, so it stays where it was.
		if g := ctl.currentSupport(ch, at); g.obstacle != nil {
			end, sup = at, g
		}
	}
	if s.wall.obstacle == nil {
		return end, sup
	}
	if sup.obstacle != nil && !sup.onEdge {
		level = max(level, sup.point.Y)
	}
	if over, g := ctl.stepUp(ch, at, end, move, level, &s); g.obstacle != nil {
		return over, g
	}
	ctl.meetWall(ch, &s.wall)
	return end, sup
}

// currentSupport returns the support that the character has without moving.
func (ctl *Controller) currentSupport(ch *State, at geom.Vec3) support {
	sup := ctl.findSupport(at, walkingEdgeMinUp)
	ctl.eachContact(at, contactDistance, func(o *obstacle, c *narrow.Contact) {
		// The point that supportOnLowObstacle found in the last tick.
		if sup.obstacle == nil && o.fixed && c.Point.Add(ctl.origin).Sub(ch.Ground.Point).Within(1e-3) {
			sup = support{obstacle: o, point: c.Point, normal: ch.Ground.Normal, slope: up, onEdge: true, contactNormal: c.Normal}
		}
	})
	return sup
}

// stickToFloor keeps the feet on ground that drops by no more than a step, or down a slope that can be walked on.
func (ctl *Controller) stickToFloor(ch *State, at, move geom.Vec3) (geom.Vec3, support) {
	// Most often the move has followed the ground, and it is a skin away.
	if sup := ctl.findSupport(at, walkingEdgeMinUp); sup.obstacle != nil && !sup.onEdge && sup.obstacle.closest.Distance < Skin+1e-6 {
		return at, sup
	}
	depth := max(ch.StepUp, Skin) + float64(move.Len()*ch.MaxGradient())
	end, sup := ctl.drop(at, depth, true)
	// Over a crest the ground falls away by the slope that was left and the one that is landed on, and no more.
	if sup.obstacle != nil && at.Y-end.Y > max(ch.StepUp, Skin)+Skin+max(0, -move.Dot(ch.Ground.Slope)/ch.Ground.Slope.Y)+max(0, move.Dot(sup.normal)/sup.normal.Y) {
		return at, support{}
	}
	// Rolling off an edge is right for a stair. With nothing below, it is the start of a fall.
	if sup.obstacle == nil || sup.onEdge && move.Dot(sup.contactNormal) > 0 && !ctl.floorWithin(sup.point.AddScaled(horizontal(sup.contactNormal).Unit(), 2*Skin), ch.StepUp) {
		return at, support{}
	}
	return end, sup
}

// stepUp tries the move from a step higher, and comes down on ground no more than a step above level, the
// height of the present ground. Under a low ceiling, it rises only enough to clear what stopped the plain move.
// It finds no support unless that gets farther than stopped, where that one ended.
func (ctl *Controller) stepUp(ch *State, at, stopped, move geom.Vec3, level float64, plain *slideResult) (geom.Vec3, support) {
	if ch.StepUp == 0 || plain.lowest > level+ch.StepUp+Skin {
		return at, support{}
	}
	lift := ctl.cast(at, up, ch.StepUp).Distance
	s := ctl.slideHorizontally(at.AddScaled(up, lift), move, up)
	if least := plain.wall.Point.Y + Skin - at.Y; s.wall.obstacle != nil && s.wall.Point.Y > s.feet.Y+ch.Height-ch.Radius && least > 0 && least < lift {
		s = ctl.slideHorizontally(at.AddScaled(up, least), move, up)
	}
	raised := s.feet
	if raised.Sub(stopped).Dot(move) <= 1e-3*move.LenSq() {
		return at, support{}
	}
	end, sup := ctl.drop(raised, raised.Y-at.Y+Skin, false)
	if end.Y < stopped.Y+shape.Slack && horizontal(raised.Sub(stopped)).Within(castMargin/10) {
		return at, support{} // it has only crept into its skin
	}
	if sup.obstacle == nil {
		sup = ctl.supportOnLowObstacle(ch, end, raised.Y, level)
	}
	if sup.point.Y > level+ch.StepUp+1e-3 {
		return at, support{}
	}
	// Lower ground that is also touched does not excuse an edge that is too high.
	ctl.eachContact(end, contactDistance, func(_ *obstacle, c *narrow.Contact) {
		if c.Normal.Y >= walkingEdgeMinUp && c.Point.Y > level+ch.StepUp+1e-3 && sup.onEdge {
			sup.obstacle = nil
		}
	})
	return end, sup
}

// supportOnLowObstacle finds a support on the steep side of something low, such as a log or a bevelled kerb, which
// a short move does not get to the top of. It counts only if the capsule, a little farther on and from the height of
// a step, would come down on ground no more than a step above level.
func (ctl *Controller) supportOnLowObstacle(ch *State, at geom.Vec3, height, level float64) support {
	var side support
	ctl.eachContact(at, contactDistance, func(o *obstacle, c *narrow.Contact) {
		if c.Normal.Y >= max(walkingEdgeMinUp, side.contactNormal.Y) {
			side = support{obstacle: o, point: c.Point, slope: up, onEdge: true, contactNormal: c.Normal}
		}
	})
	if side.obstacle == nil || side.point.Y > level+ch.StepUp+1e-3 {
		return support{}
	}
	ahead := ctl.slideHorizontally(geom.V(at.X, height, at.Z), horizontal(side.contactNormal).Unit().Scale(-max(ch.Radius, min(ch.StepUp, 2*ch.Radius))), up).feet
	// Higher ground may lie behind the top, as on bevelled stairs, so it looks nearer too.
	back := horizontal(side.contactNormal).Unit().Scale(ch.Radius / topProbes)
	for ; horizontal(at.Sub(ahead)).Dot(back) > 0; ahead = ahead.Add(back) {
		if _, top := ctl.drop(ahead, ahead.Y-at.Y, false); top.obstacle != nil && top.point.Y >= side.point.Y-shape.Slack && top.point.Y <= level+ch.StepUp+1e-3 {
			side.normal = top.normal
			return side
		}
	}
	return support{}
}

// topProbes is how many places within its radius a character tries for the top of something low.
const topProbes = 6

// moveInAir moves a character that is in the air: horizontally first, so that pushing at a steep slope gains it no
// height, and then up or down.
func (ctl *Controller) moveInAir(ch *State, at geom.Vec3) (geom.Vec3, support) {
	s := ctl.slideHorizontally(at, ch.Wish.Scale(ctl.Dt), up)
	ctl.meetWall(ch, &s.wall)
	before := ch.Rise
	ch.Rise = max(min(before, -terminalSpeed), before-float64(ctl.Gravity*ctl.Dt))
	climb := float64((before + ch.Rise) / 2 * ctl.Dt)
	at, hit := ctl.slide(s.feet, up.Scale(climb), true)
	if hit.obstacle != nil && climb > 0 && hit.Normal.Y < -ceilingMinDown {
		ctl.touch(ch, &hit, before)
		// The solver shares its momentum with a dynamic body.
		if o := hit.obstacle; o.fixed || o.owner() == ctl.Carrier || !ctl.Bodies.IsDynamic(o.owner()) {
			ch.Rise, ch.Drift.Y = 0, min(0, ch.Drift.Y)
		}
	}
	sup := ctl.findSupport(at, fallingEdgeMinUp)
	if sup.obstacle == nil {
		if hit.obstacle != nil && climb < 0 && at.Y-s.feet.Y > climb/10 {
			ch.Rise = max(ch.Rise, -1) // wedged, so it gathers no speed
		}
		return at, sup
	}
	rising := ch.Rise + ch.Drift.Y
	if !sup.obstacle.fixed {
		rising -= ctl.carryBy(sup.obstacle.owner(), sup.point.Add(ctl.origin)).Y / ctl.Dt
	}
	if rising > 0 {
		return at, support{}
	}
	ctl.Impacts.Ground = -rising
	return at, sup
}
