package character

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/narrow"
)

// walk moves a character that is on the ground, and keeps it there if it can.
func (m *Controller) walk(w *State, at geom.Vec3) (geom.Vec3, footing) {
	move := w.Wish.Scale(m.Dt)
	level := w.Ground.Point.Y - m.origin.Y
	if w.Ground.Generation != 0 {
		level += at.Y // it has been carried up or down
	}
	s := m.across(at, move, w.Ground.Slope)
	end, f := m.settle(w, s.feet, move)
	slidBack := end.Sub(at).Dot(move) < -1e-3*move.LenSq()
	if slidBack || f.obstacle == nil && s.wall.obstacle != nil && m.support(at, walkingEdge).obstacle == nil {
		// It would lose its footing only to climb to it again and again, so it holds what it had.
		if g := m.hold(w, at); g.obstacle != nil {
			end, f = at, g
		}
	}
	if s.wall.obstacle == nil {
		return end, f
	}
	if f.obstacle != nil && !f.perched {
		level = max(level, f.point.Y)
	}
	if over, g := m.stepOver(w, at, move, level, s.wall.Point.Y); g.obstacle != nil && over.Sub(end).Dot(move) > 1e-3*move.LenSq() {
		return over, g
	}
	m.lean(w, &s.wall)
	return end, f
}

// hold returns the footing that the character has without moving.
func (m *Controller) hold(w *State, at geom.Vec3) footing {
	f := m.support(at, walkingEdge)
	m.touching(at, contact, func(o *obstacle, c *narrow.Contact) {
		// The side that it clambered onto in the last tick.
		if f.obstacle == nil && o.fixed && c.Point.Add(m.origin).Sub(w.Ground.Point).Within(1e-3) {
			f = footing{obstacle: o, point: c.Point, normal: w.Ground.Normal, slope: up, perched: true, side: c.Normal}
		}
	})
	return f
}

// settle keeps the feet on ground that falls away by no more than a step, or a slope that can be walked on.
func (m *Controller) settle(w *State, at, move geom.Vec3) (geom.Vec3, footing) {
	// Most often the move has followed the ground, and it is a skin away.
	if f := m.support(at, walkingEdge); f.obstacle != nil && !f.perched && f.obstacle.near.Distance < Skin+1e-6 {
		return at, f
	}
	depth := max(w.StepUp, Skin) + float64(move.Len()*w.gradient())
	end, f := m.drop(at, depth, true)
	// Over a crest the ground falls away by the slope that was left and the one that is landed on, and no more.
	if f.obstacle != nil && at.Y-end.Y > max(w.StepUp, Skin)+Skin+max(0, -move.Dot(w.Ground.Slope)/w.Ground.Slope.Y)+max(0, move.Dot(f.normal)/f.normal.Y) {
		return at, footing{}
	}
	// Rolling off an edge is right for a stair. With nothing below, it is the start of a fall.
	if f.obstacle == nil || f.perched && move.Dot(f.side) > 0 && !m.floorWithin(f.point.AddScaled(flat(f.side).Unit(), 2*Skin), w.StepUp) {
		return at, footing{}
	}
	return end, f
}

// stepOver tries the move from a step higher, and comes down on ground no more than a step above level. Under
// something low, it rises only enough to clear the height edge.
func (m *Controller) stepOver(w *State, at, move geom.Vec3, level, edge float64) (geom.Vec3, footing) {
	if w.StepUp == 0 {
		return at, footing{}
	}
	lift := m.cast(at, up, w.StepUp).Distance
	s := m.across(at.AddScaled(up, lift), move, up)
	if least := edge + Skin - at.Y; s.wall.obstacle != nil && s.wall.Point.Y > s.feet.Y+w.Height-w.Radius && least > 0 && least < lift {
		s = m.across(at.AddScaled(up, least), move, up)
	}
	raised := s.feet
	end, f := m.drop(raised, raised.Y-at.Y+Skin, false)
	if f.obstacle == nil {
		f = m.clamber(w, end, raised.Y, level)
	}
	if f.point.Y > level+w.StepUp+1e-3 {
		return at, footing{}
	}
	// Lower ground that is also touched does not excuse an edge that is too high.
	m.touching(end, contact, func(_ *obstacle, c *narrow.Contact) {
		if c.Normal.Y >= walkingEdge && c.Point.Y > level+w.StepUp+1e-3 && f.perched {
			f.obstacle = nil
		}
	})
	return end, f
}

// clamber finds a footing on the steep side of something low, such as a log or a bevelled kerb, which a short move
// does not get to the top of. It holds only if the capsule, a little farther on and from the height of a step,
// would come down on ground no more than a step above level.
func (m *Controller) clamber(w *State, at geom.Vec3, height, level float64) footing {
	var side footing
	m.touching(at, contact, func(o *obstacle, c *narrow.Contact) {
		if c.Normal.Y >= max(walkingEdge, side.side.Y) {
			side = footing{obstacle: o, point: c.Point, slope: up, perched: true, side: c.Normal}
		}
	})
	if side.obstacle == nil {
		return side
	}
	ahead := m.across(geom.V(at.X, height, at.Z), flat(side.side).Unit().Scale(-max(w.Radius, min(w.StepUp, 2*w.Radius))), up).feet
	_, top := m.drop(ahead, ahead.Y-at.Y, false)
	if top.obstacle == nil || top.point.Y < side.point.Y || top.point.Y > level+w.StepUp+1e-3 {
		return footing{}
	}
	side.normal = top.normal
	return side
}

// lean pushes a dynamic body that is in the way. Pushing the wall of what it rides in moves nothing.
func (m *Controller) lean(w *State, wall *bump) {
	if o := wall.obstacle; o != nil && !o.fixed && w.Strength > 0 && int32(o.Key) != m.Carrier && int32(o.Key) != w.Deck() {
		dir := flat(wall.Normal).Unit().Neg()
		m.Bodies.Push(int32(o.Key), wall.Point.Add(m.origin), dir, w.Wish.Add(w.Carried).Dot(dir), float64(w.Strength*m.Dt))
	}
}

// fly moves a character that is in the air: across first, so that pushing at a steep slope gains it no height,
// and then up or down.
func (m *Controller) fly(w *State, at geom.Vec3) (geom.Vec3, footing) {
	s := m.across(at, w.Wish.Scale(m.Dt), up)
	m.lean(w, &s.wall)
	before := w.Rise
	w.Rise = max(min(before, -terminalSpeed), before-float64(m.Gravity*m.Dt))
	climb := float64((before + w.Rise) / 2 * m.Dt)
	at, hit := m.glide(s.feet, up.Scale(climb), true)
	if hit.obstacle != nil && climb > 0 && hit.Normal.Y < -0.5 {
		w.Rise, w.Drift.Y = 0, min(0, w.Drift.Y)
	}
	f := m.support(at, fallingEdge)
	if f.obstacle == nil {
		if hit.obstacle != nil && climb < 0 && at.Y-s.feet.Y > climb/10 {
			w.Rise = max(w.Rise, -1) // wedged, so it gathers no speed
		}
		return at, f
	}
	rising := w.Rise + w.Drift.Y
	if !f.obstacle.fixed {
		rising -= m.Bodies.PointVelocity(int32(f.obstacle.Key), f.point.Add(m.origin)).Y
	}
	if rising > 0 {
		return at, footing{}
	}
	return at, f
}
