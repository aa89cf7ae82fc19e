package solver

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
)

// A character is a body of its own mass that cannot turn. The solver does not move it: it tells it what the step did to its
// velocity, and the controller goes on from there.
//
// It has no contacts with the static world. Where that would stop it, it is braced: for this step nothing can move it, and
// so a car stops against one that has its back to a wall.

const (
	// leastGive is how far a character must be able to give way not to count as braced, in metres.
	leastGive = 0.01
	// crushingLoad is the load that a braced character cannot bear, in m/s² of its own mass.
	crushingLoad = 50
)

// meeting is a contact between a character and a dynamic body, or a wheel of one.
type meeting struct {
	character, other int32
	// normal is from the character, and point is on the other.
	normal, point vec
	separation    float64
	// at is the contact or, if there is a wheel, its stop.
	at    int32
	wheel *vehicle.Obstacle
}

// struckCharacter is a character that has meetings in this step.
type struckCharacter struct {
	body     int32
	meetings []meeting
	// ground is the dynamic body that it has a foot contact with, or none.
	ground int32
	// planted is true if its feet are expected to hold against all that leans on it.
	braced, planted bool
	blow            physics.Blow
}

// characterScratch lists the meetings and their characters, both in the order of the characters.
type characterScratch struct {
	meetings   []meeting
	characters []struckCharacter
}

// listCharacters finds the characters that have meetings, and gives each its mass for the step.
func (s *Solver) listCharacters() {
	s.listMeetings()
	s.characters = s.characters[:0]
	rest := s.meetings
	for _, i := range s.world.Characters {
		state, count := s.world.Character(i), 0
		for count < len(rest) && rest[count].character == i {
			count++
		}
		invMass := 1 / state.Mass
		if count > 0 {
			c := struckCharacter{body: i, meetings: rest[:count], ground: none, braced: state.Parked || s.world.Driven(i)}
			if s.support(&c); c.braced || c.planted {
				invMass = 0
			}
			s.characters, rest = append(s.characters, c), rest[count:]
		}
		if b := s.Bodies.At(i); b.InvMass != invMass {
			b.InvMass, b.GravityScale = invMass, 1
			s.world.Owners.Touch(i)
		}
	}
}

func (s *Solver) listMeetings() {
	s.meetings = s.meetings[:0]
	for _, i := range s.world.Characters {
		if s.constrained[i] == 0 {
			continue
		}
		s.Contacts.Each(i, func(at int32) {
			if other := s.Contacts.Link(at).B; s.Contacts.Awake.Has(at) {
				pose, normal := s.Bodies.Pose(other), s.Contacts.Normal(at)
				point := pose.Centre.Add(pose.Axes.Apply(s.Contacts.At(at).Points[0].B.Vec()))
				s.meetings = append(s.meetings, meeting{i, other, normal, point, s.Contacts.Separation(at, normal), at, nil})
			}
		})
	}
	if contacts := len(s.meetings); len(s.world.Characters) > 0 {
		s.Vehicles.EachCharacterStop(func(chassis int32, o *vehicle.Obstacle, stop int32) {
			s.meetings = append(s.meetings, meeting{int32(o.Key), chassis, o.Normal, o.Point, o.Separation, stop, o})
		})
		if len(s.meetings) > contacts {
			slices.SortStableFunc(s.meetings, func(a, b meeting) int { return cmp.Compare(a.character, b.character) })
		}
	}
}

// support finds a character's foot contact, and whether it is braced.
func (s *Solver) support(c *struckCharacter) {
	ground := s.world.StandsOn(c.body)
	for k := range c.meetings {
		if m := &c.meetings[k]; m.other == ground && m.wheel == nil {
			c.ground, c.braced = ground, c.braced || s.world.Character(c.body).Squeezed
		} else if !c.braced {
			c.braced = s.brace(m)
		}
	}
	c.planted = !c.braced && ground == none && s.standsFirm(c)
}

// standsFirm reports whether a character that stands still meets only gentle bodies, and bore them in the last step.
func (s *Solver) standsFirm(c *struckCharacter) bool {
	state := s.world.Character(c.body)
	if !state.Grounded || state.Skid() != (vec{}) || state.Jump > 0 {
		return false
	}
	load := 0.0 // the sideways impulse of a tick
	for k := range c.meetings {
		m := &c.meetings[k]
		if m.wheel != nil {
			return false
		}
		other, p := s.Bodies.At(m.other), &s.Contacts.At(m.at).Points
		closing := s.world.Bodies[c.body].Vel.Sub(s.world.PointVelocity(m.other, m.point)).Dot(m.normal)
		borne := float64(float64((p[0].A.W+p[1].A.W)+(p[2].A.W+p[3].A.W)) * s.rateAt(other.Refinement) * dt)
		load += float64((borne + max(0, closing)/other.InvMass) * vec{X: m.normal.X, Z: m.normal.Z}.Len())
	}
	return load < physics.FootHold*state.Mass*dt
}

// brace reports whether a meeting would drive a character farther than it can go. A heavier body may still take it as far as
// that, so the contact is moved back.
func (s *Solver) brace(m *meeting) bool {
	shared, ride := &s.world.Bodies[m.character], s.world.RideVelocity(m.character)
	own, theirs := shared.Vel.Sub(ride).Dot(m.normal), s.world.PointVelocity(m.other, m.point).Sub(ride).Dot(m.normal)
	overlap := float64((own-theirs)*s.Bodies.Seconds) - m.separation
	if overlap < 0 {
		return false
	}
	// They go on together, once the gap has closed.
	share := 1 / (1 + float64(s.world.Character(m.character).Mass*s.Bodies.At(m.other).InvMass))
	give := float64(share*overlap) - float64(own*s.Bodies.Seconds)
	if give < -leastGive {
		return false // it goes on its own way
	}
	give = max(leastGive, give)
	room := s.world.Room(m.character, m.normal.Scale(-give))
	if room > 0.99*give {
		return false
	}
	switch {
	case share <= 0.5:
	case m.wheel != nil:
		m.wheel.Separation += room
	default:
		c := s.Contacts.At(m.at)
		for k := range s.Contacts.Link(m.at).Points {
			c.Points[k].A.Set(c.Points[k].A.Vec().AddScaled(c.Normal.Vec(), -room))
		}
	}
	// The contact now allows for all the way that it can go.
	shared.Vel = shared.Vel.AddScaled(m.normal, -min(0, own))
	return true
}

// foreseeCharacters adds the threats of the characters' contacts, where the masses are uneven.
func (s *Solver) foreseeCharacters() {
	for k := range s.meetings {
		m := &s.meetings[k]
		own, theirs := s.Bodies.At(m.character).InvMass, s.Bodies.At(m.other).InvMass
		// A plank of a bridge turns under a foot as if it were far lighter than it is.
		slight := theirs > uneven*own || theirs > own && s.Bodies.At(m.other).FirstJoint != none
		if m.wheel == nil && own > 0 && (slight || own > uneven*theirs) {
			s.foresee(m.at)
		}
	}
}

// weighCharacters applies a sub-step's gravity to the characters that stand on the batch's bodies.
func (r *runner) weighCharacters() {
	for _, c := range r.characters {
		if c.ground != none && !c.braced && r.level[c.ground] == r.batch.level {
			r.tuned.Motions[r.Bodies.Slots[c.body]].Vel.Y -= float32(r.world.Gravity * r.h)
		}
	}
}

// storeCharacters notes how the batch has left those characters.
func (r *runner) storeCharacters() {
	for k := range r.characters {
		if c := &r.characters[k]; c.ground != none && r.level[c.ground] == r.batch.level {
			m, state := &r.tuned.Motions[r.Bodies.Slots[c.ground]], r.world.Character(c.body)
			arm := state.Ground.Point.Sub(r.Bodies.Pose(c.ground).Centre)
			c.blow.Standing, c.blow.Ground = true, m.Vel.Vec().Add(m.Spin.Vec().Cross(arm))
			if c.blow.Velocity = r.tuned.Motions[r.Bodies.Slots[c.body]].Vel.Vec(); c.braced {
				c.blow.Velocity = c.blow.Ground
			}
			// What lies on something else only springs under a jump, and that is not to change its height.
			if _, backed := r.Contacts.Beyond(c.ground, vec{Y: -1}); backed && state.Jump > 0 {
				c.blow.Ground.Y = r.world.PointVelocity(c.ground, state.Ground.Point).Y
				c.blow.Velocity.Y = c.blow.Ground.Y
			}
		}
	}
}

// strikeCharacters tells the characters what their meetings gave them.
func (s *Solver) strikeCharacters() {
	for k := range s.characters {
		c := &s.characters[k]
		state, hardest := s.world.Character(c.body), 0.0
		for n := range c.meetings {
			m := &c.meetings[n]
			impulse := s.impulseOf(m)
			if m.other == c.ground && m.wheel == nil || !(impulse > 0) {
				continue
			}
			c.blow.Knock = c.blow.Knock.AddScaled(m.normal, -float64(impulse*s.Bodies.At(c.body).InvMass))
			// A light body counts as heavy if something is behind it.
			if _, backed := s.Contacts.Beyond(m.other, m.normal); !c.planted && impulse > hardest && (backed || float64(state.Mass*s.Bodies.At(m.other).InvMass) < 1) {
				hardest, c.blow.By = impulse, s.world.LinkTo(m.other)
			}
		}
		c.blow.Crushing = c.braced && !s.world.Driven(c.body) && hardest > crushingLoad*state.Mass*s.Bodies.Seconds
		if c.blow.Knock.Within(2*physics.MaxCharacterSpeed) && c.blow.Velocity.Finite() && c.blow.Ground.Finite() {
			s.world.Strike(c.body, c.blow)
		}
	}
}

func (s *Solver) impulseOf(m *meeting) float64 {
	if m.wheel != nil {
		return s.Vehicles.StopImpulse(m.at)
	}
	return float64(s.Contacts.At(m.at).Friction.W)
}
