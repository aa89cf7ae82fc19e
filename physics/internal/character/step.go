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
	// margin is gathered around a move, for the skin and for being pushed a little way out of things.
	margin = 0.15
	// longestShove bounds one push out of something, and so what must be gathered for it.
	longestShove = 1.0
	// highestClimb is how far up a character that is stuck in something looks for room.
	highestClimb = 16
)

// Bodies is what a character needs to know of the other owners.
type Bodies interface {
	// Blocks reports whether an owner collides with a character on the given layers.
	Blocks(owner int32, layers landblock.Layers) bool
	// Yields reports whether an owner is a dynamic body, which moves out of a character's way and not it.
	Yields(owner int32) bool
	// Carry returns how far the point of an owner that was at p has gone in this tick.
	Carry(owner int32, p geom.Vec3) geom.Vec3
	// PointVelocity returns the velocity of the point of an owner that is at p.
	PointVelocity(owner int32, p geom.Vec3) geom.Vec3
	// Push leans on a dynamic body, as the physics package's Stepper's does.
	Push(owner int32, point, direction geom.Vec3, speed, most float64)
}

// Controller moves walkers, one at a time. It holds only scratch space between calls.
type Controller struct {
	Search      *collision.Searcher
	Owners      *shadow.Owners
	Bodies      Bodies
	Gravity, Dt float64
	// Carrier is the owner in whose frame the next walker rides, or -1. Sheltered is true if that is taking it
	// along, so that absent content is not in its way.
	Carrier   int32
	Sheltered bool

	nearby
	// origin is where the feet were when the obstacles were gathered.
	origin geom.Vec3
	// room is what the tick needs gathered if the character is not pushed far.
	room geom.Box
}

// Step runs one tick, and returns where the character's feet have gone and its velocity. If it is parked, that is
// where they were.
func (m *Controller) Step(w *State, feet geom.Vec3, mask landblock.Layers) (geom.Vec3, geom.Vec3) {
	start := feet
	if w.Placed || w.Buried {
		feet = m.surface(w, feet, mask)
	}
	carry := m.carry(w, feet)
	m.look(w, feet, carry, mask)
	if w.Recheck, w.Parked = false, m.inAbsent() || m.Search.Beneath(feet); w.Parked {
		return start, geom.Vec3{}
	}
	if w.Placed && w.Rise == 0 && w.Drift == (geom.Vec3{}) {
		// One that was put on fixed ground, and not thrown, can walk and jump in this tick, as if it had stood there.
		if f := m.support(geom.Vec3{}, walkingEdge); f.obstacle != nil && f.obstacle.fixed {
			m.stand(w, &f)
		}
	}
	w.Placed, w.Buried, w.Carried = false, false, carry.Scale(1/m.Dt)

	// The rim of terrain that it may not go beneath lies along an axis, so it slides by giving up one or both.
	before := *w
	at, f := m.move(w, carry, mask)
	for i := 0; !m.staysAbove(w, feet.Add(at), mask); i++ {
		if *w = before; i == len(alongRims) {
			return feet, geom.Vec3{}
		}
		keep := alongRims[i]
		w.Wish, w.Drift = w.Wish.Mul(keep), w.Drift.Mul(keep)
		at, f = m.move(w, carry.Mul(keep), mask)
		w.Wish = before.Wish
	}
	m.stand(w, &f)
	velocity := at.Scale(1 / m.Dt)
	if !w.Grounded {
		velocity.Y = w.Drift.Y + w.Rise
	}
	return feet.Add(at), velocity
}

var alongRims = [...]geom.Vec3{{Y: 1, Z: 1}, {X: 1, Y: 1}, {Y: 1}}

// move returns where the tick takes the character, relative to the origin, and what it then stands on.
func (m *Controller) move(w *State, carry geom.Vec3, mask landblock.Layers) (geom.Vec3, footing) {
	at := m.separate(w, m.ride(w, carry), mask)
	if w.Grounded && w.Jump > 0 {
		m.leaveGround(w, carry)
		w.Rise = w.Jump
	}
	w.Jump = 0
	var f footing
	if w.Grounded {
		if at, f = m.walk(w, at); f.obstacle == nil {
			m.leaveGround(w, carry)
		}
	} else {
		at, f = m.fly(w, at)
	}
	return at, f
}

// carry returns how far the character is taken in this tick by what it stands on, or last stood on.
func (m *Controller) carry(w *State, feet geom.Vec3) geom.Vec3 {
	if !w.Grounded {
		return w.Drift.Scale(m.Dt)
	}
	if g := &w.Ground; g.Kind == collision.Owner && m.Owners.At(int32(g.Key)).Generation == g.Generation {
		// Ground that was teleported or runs away leaves the character behind.
		if carry := m.Bodies.Carry(int32(g.Key), feet); carry.Within(float64(MaxSpeed * m.Dt)) {
			return carry
		}
	}
	return geom.Vec3{}
}

// look gathers all that the character could touch in this tick.
func (m *Controller) look(w *State, feet, carry geom.Vec3, mask landblock.Layers) {
	reach := float64(w.Wish.Len() * m.Dt)
	// A move along a slope rises or falls by at most this. Then there is a step, or a jump or a fall.
	vertical := float64(2*reach*w.gradient()) + float64((math.Abs(w.Rise)+w.Jump+float64(m.Gravity*m.Dt))*m.Dt)
	if !w.Grounded {
		reach += vertical // a fall can be turned aside
	}
	room := geom.V(reach+margin, vertical+w.StepUp+margin, reach+margin)
	box := w.Bounds(geom.Vec3{}).Union(w.Bounds(carry))
	m.room = geom.Box{Min: box.Min.Sub(room), Max: box.Max.Add(room)}
	m.gatherFor(w, feet, m.room, mask)
}

func (m *Controller) gatherFor(w *State, feet geom.Vec3, box geom.Box, mask landblock.Layers) {
	layers := m.Owners.At(w.Owner).Layers
	q := collision.Search{Kinds: collision.Fixed | collision.Owner, Layers: mask}
	q.Accept = func(t collision.Ref, _ landblock.Surface) bool {
		return t.Kind != collision.Owner || int32(t.Key) != w.Owner && m.Bodies.Blocks(int32(t.Key), layers)
	}
	m.build, m.origin = w.Params, feet
	if m.gather(m.Search, &q, feet, box); !m.Sheltered {
		m.wallOffAbsent(m.Search, feet, box)
	}
}

func (m *Controller) inAbsent() bool {
	for i := range m.obstacles {
		if o := &m.obstacles[i]; o.absent() && m.approach(o, geom.Vec3{}).Distance < 0 {
			return true
		}
	}
	return false
}

// Fits reports whether a character could be of another height where it is.
func (m *Controller) Fits(w *State, feet geom.Vec3, height float64, mask landblock.Layers) bool {
	if height <= w.Height {
		return true
	}
	grown := w.Params
	grown.Height = height
	m.gatherFor(w, feet, grown.Bounds(geom.Vec3{}).Grow(2*Skin), mask)
	return !m.inAbsent() && m.cast(geom.Vec3{}, up, height-w.Height).Distance >= height-w.Height-Skin/2
}

// ride moves the character with its ground. The owners have all moved already, so those that move with it, such as
// the walls of the same carriage, are not in its way.
func (m *Controller) ride(w *State, carry geom.Vec3) geom.Vec3 {
	if carry == (geom.Vec3{}) {
		return carry
	}
	velocity := carry.Scale(1 / m.Dt)
	for i := range m.obstacles {
		if o := &m.obstacles[i]; !o.fixed {
			own := m.Bodies.PointVelocity(int32(o.Key), m.origin)
			o.along = own.Sub(velocity).LenSq() < own.LenSq() || w.Grounded && o.Ref == w.Ground.Ref || int32(o.Key) == m.Carrier
		}
	}
	m.carried = true
	at, hit := m.glide(geom.Vec3{}, carry, false)
	m.carried = false
	if hit.obstacle != nil && !w.Grounded {
		// Drift is lost against what it meets, but is never turned into a climb.
		side := hit.Normal
		if side.Y > 0 && side.Y < w.MinUp {
			side = flat(side).Unit()
		}
		w.Drift = w.Drift.AddScaled(side, -min(0, w.Drift.Dot(side)))
	}
	return at
}

// separate moves the capsule out of whatever it is in, and never through anything fixed to do so.
func (m *Controller) separate(w *State, at geom.Vec3, mask landblock.Layers) geom.Vec3 {
	pushed := 0.0
	for range 4 {
		deepest, fixed := narrow.Contact{Distance: inner / 2}, false
		m.touching(at, deepest.Distance, func(o *obstacle, c *narrow.Contact) {
			yields := !o.fixed && c.Normal.Y < m.build.MinUp && c.Distance > -0.1 && m.Bodies.Yields(int32(o.Key))
			if c.Distance < deepest.Distance && !yields {
				deepest, fixed = *c, o.fixed
			}
		})
		if deepest.Normal == (geom.Vec3{}) {
			break
		}
		out := deepest.Normal.Scale(Skin - deepest.Distance)
		if deepest.Normal.Y >= m.build.MinUp {
			out = up.Scale((Skin - deepest.Distance) / deepest.Normal.Y) // so that it does not creep downhill
		}
		out = out.Scale(min(1, longestShove/out.Len()))
		if pushed += out.Len(); pushed > margin/2 {
			m.widen(w, pushed, mask)
		}
		for i := range m.obstacles {
			m.obstacles[i].along = !m.obstacles[i].fixed
		}
		m.carried = true
		moved, _ := m.glide(at, out, false)
		m.carried = false
		if blocked := moved.Sub(at).Dot(out) < out.LenSq()/100; blocked && fixed && deepest.Distance < inner-w.Radius {
			return m.climbOut(w, at, mask)
		}
		if moved == at {
			break
		}
		at = moved
	}
	return at
}

// climbOut frees a capsule whose middle is in something fixed, and whose shortest way out is blocked, as it is by the
// ground under a crate. It goes up to the first place with room, if there is one within highestClimb.
func (m *Controller) climbOut(w *State, at geom.Vec3, mask landblock.Layers) geom.Vec3 {
	box := m.room.Union(m.room.Shift(at))
	box.Max.Y += highestClimb
	m.gatherFor(w, m.origin, box, mask)
	for rise := margin; rise <= highestClimb; rise += margin {
		to, free := at.AddScaled(up, rise), true
		m.touching(to, inner, func(*obstacle, *narrow.Contact) { free = false })
		if free {
			return to
		}
	}
	return at
}

// widen gathers again, so that the rest of the tick can set off from anywhere within a distance.
func (m *Controller) widen(w *State, by float64, mask landblock.Layers) {
	m.gatherFor(w, m.origin, m.room.Grow(by), mask)
}

func (m *Controller) leaveGround(w *State, carry geom.Vec3) {
	w.Grounded, w.Drift, w.Rise = false, carry.Scale(1/m.Dt), 0
}

// stand records the footing that the tick ended on.
func (m *Controller) stand(w *State, f *footing) {
	if w.Grounded = f.obstacle != nil; !w.Grounded {
		return
	}
	w.Drift, w.Rise = geom.Vec3{}, 0
	w.Ground = Ground{Feature: f.obstacle.Feature, Point: f.point.Add(m.origin), Normal: f.normal, Slope: f.slope}
	if owner := int32(w.Ground.Key); !f.obstacle.fixed {
		w.Ground.Generation = m.Owners.At(owner).Generation
		m.Bodies.Push(owner, w.Ground.Point, down, MaxSpeed, float64(w.Mass*m.Gravity*m.Dt))
	}
}
