package soak

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
)

const (
	// One character in wanderEvery never has a goal. It goes on walking into walls, jumping, and getting in the way.
	wanderEvery = 4
	// A goal is at most goalRange from a walker, in metres in plan, and is reached within goalRadius.
	goalRange, goalRadius = 8, 1
	// A walker with no goal looks for one once in this many frames.
	lookEvery = 30
	// overtimeTicks is how long walkers have to arrive, after the checkpoint. All but one in strayEvery must.
	overtimeTicks, strayEvery = 20 * physics.TickRate, 20
)

// errand is what a character has been asked to do at its stop.
type errand struct {
	// goal counts while it is walking.
	goal    geom.Vec3
	walking bool
	reached int
}

// guide sends the characters of one stop to goals, over a map of the landblocks that they are in.
type guide struct {
	crowd   *crowd
	ground  nav.Map
	walkers []*member
	query   nav.Query
}

// newGuide returns nil if the world's landblocks are too large or too small to map for a character.
func newGuide(c *crowd) (*guide, error) {
	g, def := &guide{crowd: c}, nav.MapDef{Character: physics.CharacterDef{Radius: characterRadius, Height: characterHeight}, Within: []geom.Box{}}
	characters := 0
	for _, m := range c.members[c.previousCount:] {
		if m.character == nil || m.driven {
			continue
		}
		if characters++; characters%wanderEvery == 0 {
			continue
		}
		feet, _ := m.body.Position()
		centre := middle(c.world.Grid(), c.world.Grid().At(feet), 0)
		if box := (geom.Box{Min: centre, Max: centre}); !slices.Contains(def.Within, box) {
			def.Within = append(def.Within, box)
		}
		g.walkers = append(g.walkers, m)
	}
	var err error
	if g.ground, err = c.navigation.AddMap(def); errors.Is(err, collision.ErrArgument) {
		return nil, nil
	}
	return g, err
}

// direct is a frame's work: it gives a new goal to some of the walkers that have none.
func (g *guide) direct(frame int) error {
	g.noteArrivals()
	for i, m := range g.walkers {
		if !m.walking && (frame+i)%lookEvery == 0 {
			if err := g.send(m); err != nil {
				return err
			}
		}
	}
	return nil
}

// send does nothing for a walker whose ground is not mapped yet.
func (g *guide) send(m *member) error {
	feet, _ := m.body.Position()
	found := g.query.Random(g.ground.Mesh(), feet, goalRange, g.crowd.random.Uint64())
	if found.Status != nav.Found {
		return found.Err
	}
	m.goal, m.walking = found.Point, true
	return g.ground.Send(*m.character, nav.Goal{Position: m.goal, Speed: walkSpeed, Radius: goalRadius})
}

// noteArrivals believes a walker that says it has arrived only if it is at its goal.
func (g *guide) noteArrivals() {
	const slack = 0.5 // for a goal that has been raised or built over since
	for _, m := range g.walkers {
		feet, _ := m.body.Position()
		a, b, height := g.crowd.world.Grid().Split(feet.Sub(m.goal))
		if !m.walking || geom.V(a, 0, b).Len() > goalRadius+slack || max(height, -height) > characterHeight {
			continue
		}
		if g.crowd.navigation.Progress(*m.character, nil).Activity == nav.Idle {
			m.walking = false
			m.reached++
		}
	}
}

// onNearGround leaves out the walkers that the observer has left behind.
func (g *guide) onNearGround() []*member {
	near := func(at geom.Vec3) bool {
		record := g.crowd.world.Record(g.crowd.world.Grid().At(at))
		return record != nil && record.Detail() == landblock.Near
	}
	return slices.DeleteFunc(slices.Clone(g.walkers), func(m *member) bool {
		feet, _ := m.body.Position()
		return !near(feet) || m.walking && !near(m.goal)
	})
}

// gate passes if most walkers were sent to a goal, and hardly any has one that it has not reached. Those that were never sent
// stand where no path goes, such as on a wall.
func (g *guide) gate() Gate {
	var strays faults
	sent, goals := 0, 0
	for _, m := range g.walkers {
		if m.walking {
			feet, _ := m.body.Position()
			strays.add("the character at %.2f, which is %v and was sent to %.2f", feet, g.crowd.navigation.Progress(*m.character, nil).Activity, m.goal)
		}
		if goals += m.reached; m.walking || m.reached > 0 {
			sent++
		}
	}
	result := gate("arrival", 2*sent > len(g.walkers) && strays.count <= sent/strayEvery, fmt.Sprintf("%d/%d", sent-strays.count, sent),
		"of %d walkers, %d were sent to goals, which must be over half, and reached %d; %d did not reach their last, and the limit is %d", len(g.walkers), sent, goals, strays.count, sent/strayEvery)
	if strays.count > 0 {
		result.Detail += "; the first: " + strays.first
	}
	return result
}

// walk is the guide's part of a frame. Where frames would have to build the map's tiles or wait for them, it leaves all to the overtime.
func (s *session) walk(frame int) (err error) {
	if synchronous, lockstep := s.world.Streamer().Mode(); frame == 0 && !s.config.Wander && !synchronous && lockstep == 0 {
		s.guide, err = newGuide(s.crowd)
	}
	if s.guide == nil || err != nil {
		return err
	}
	return s.guide.direct(frame)
}

// overtime lets the walkers finish, after the checkpoint, and returns the gate on that if any has ground to walk on. It waits
// for the map, so the gate does not depend on the machine. Its ticks are neither timed nor paced, and stream nothing.
func (s *session) overtime(ctx context.Context, v *visit) (_ []Gate, err error) {
	if s.guide == nil && !s.config.Wander {
		s.guide, err = newGuide(s.crowd)
	}
	g := s.guide
	if g == nil || err != nil {
		return nil, err
	}
	if g.walkers = g.onNearGround(); len(g.walkers) == 0 {
		return nil, nil
	}
	if err := s.crowd.navigation.Settle(ctx); err != nil {
		return nil, err
	}
	g.noteArrivals()
	for _, m := range g.walkers {
		if !m.walking && m.reached == 0 {
			err = errors.Join(err, g.send(m))
		}
	}
	for tick := 0; err == nil && tick < overtimeTicks && slices.ContainsFunc(g.walkers, (*member).hasGoal) && !g.gate().Passed; tick++ {
		err = errors.Join(ctx.Err(), s.crowd.steer(false), s.tickAlone(), v.auditFalls(s.world.Root(), s.crowd, v.frames()+tick))
		g.noteArrivals()
	}
	return []Gate{g.gate()}, err
}

func (m *member) hasGoal() bool { return m.walking }

// tickAlone runs a tick with no frame of streaming. In lockstep it may only wait.
func (s *session) tickAlone() error {
	err := s.world.Physics().Step()
	if errors.Is(err, physics.ErrWaiting) {
		time.Sleep(frameTime)
		return nil
	}
	return err
}

// dismissGuide removes the stop's map, which stops its walkers.
func (s *session) dismissGuide() error {
	g := s.guide
	if s.guide = nil; g == nil {
		return nil
	}
	return g.ground.Remove()
}
