package rigid

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
	"github.com/terrane/terrane/shadow"
)

// Assembly is some bodies of any kind and the joints among them, out of any world: how they are built, where they are, how they
// move and which sleep together. It never changes, so any goroutine may read one. Package entity stores its entities as these.
type Assembly struct {
	bodies []savedBody `wire:"bodies"`
	links  *savedLinks `wire:"links"` // or nil
}

// savedBody refers to another of its assembly by counting from 1.
type savedBody struct {
	physics.SavedState `wire:"inline"`
	build              *savedBuild `wire:"build"`
	// island is the first of the bodies that it sleeps with, or 0 if it is awake. support then covers what it lay on.
	island     int32  `wire:"island"`
	support    uint64 `wire:"support"`
	refinement uint8  `wire:"refinement"`
	under      bool   `wire:"under"` // the terrain
	// These are nil for a body that is or has none.
	frame     *geom.Box               `wire:"frame"`
	vehicle   *vehicle.Saved          `wire:"vehicle"`
	character *physics.SavedCharacter `wire:"character"`
	platform  int32                   `wire:"platform"`
}

// savedBuild is what many bodies have alike.
type savedBuild struct {
	pieces     []shadow.Piece `wire:"pieces"`
	buildValue `wire:"inline"`
}

type buildValue struct {
	physics.SavedBuild `wire:"inline"`
	inverseMass        float64      `wire:"inverseMass"`
	inertia            geom.Tensor  `wire:"inertia"`
	traits             body.Traits  `wire:"traits"`
	options            body.Options `wire:"options"`
}

type savedLinks struct {
	joints  []savedJoint `wire:"joints"`
	ignored [][2]int32   `wire:"ignored"`
}

// savedJoint has a second body of 0 for the world.
type savedJoint struct {
	joint.Saved `wire:"inline"`
	bodies      [2]int32 `wire:"bodies"`
}

// Len returns the number of bodies, and of joints.
func (a *Assembly) Len() (bodies, joints int) {
	if a.links == nil {
		return len(a.bodies), 0
	}
	return len(a.bodies), len(a.links.joints)
}

// Motion returns that of one of the bodies, in a world with the given axes.
func (a *Assembly) Motion(space landblock.Space, index int) physics.Motion {
	b := &a.bodies[index]
	m := physics.Motion{Pose: physics.Pose{Position: space.Out(b.Pos), Rotation: space.OutQuat(b.Rot)}, Velocity: space.Out(b.Vel), Spin: space.Out(b.Spin)}
	if b.island != 0 {
		m.State = physics.Asleep
	}
	return m
}

// Capture returns some bodies as they are, and changes nothing. It also returns the joints that it took: those among the bodies,
// and between them and the world. A sleeper that leans on a dynamic body which is left out is captured awake.
func (s *Solver) Capture(bodies []physics.Body) (*Assembly, []Joint, error) {
	e := s.stepper
	c := &e.capture
	defer c.reset()
	for _, b := range bodies {
		i, err := s.find(b)
		if err != nil {
			return nil, nil, err
		}
		if !c.include(i) {
			return nil, nil, badArgument("a body is listed twice")
		}
	}
	a := &Assembly{bodies: make([]savedBody, len(bodies))}
	for k, i := range c.members {
		e.saveBody(i, &a.bodies[k])
	}
	e.saveIslands(a)
	return a, s.saveLinks(a), nil
}

// capture is the scratch of Capture.
type capture struct {
	// members lists the bodies, and place is by body where it is among them, counting from 1.
	members, place []int32
	ids            []uint64
	// last is the build of the last body, which the next is likely to share.
	last *savedBuild
}

func (c *capture) include(i int32) bool {
	for int(i) >= len(c.place) {
		c.place = append(c.place, 0)
	}
	if c.place[i] != 0 {
		return false
	}
	c.members = append(c.members, i)
	c.place[i] = int32(len(c.members))
	return true
}

// placeOf returns 0 for a body that is not included.
func (c *capture) placeOf(i int32) int32 {
	if uint(i) < uint(len(c.place)) {
		return c.place[i]
	}
	return 0
}

func (c *capture) reset() {
	for _, i := range c.members {
		c.place[i] = 0
	}
	c.members = c.members[:0]
}

func (s *stepper) saveBody(i int32, to *savedBody) {
	var build buildValue
	build.SavedBuild, to.SavedState = s.world.SaveBody(i)
	if f := s.carriers.Of(i); f != nil {
		to.frame = new(f.Volume)
	}
	switch b := s.bodies.At(i); build.Kind {
	case physics.DynamicBody:
		build.inverseMass, build.inertia, build.traits = b.InvMass, b.Inertia, b.Traits
		if int(i) < len(s.bodies.Extras) {
			build.options = s.bodies.Extras[i].Options
		}
		if s.freezer.Frozen.Has(i) {
			to.Vel, to.Spin = s.bodies.Extras[i].Vel, s.bodies.Extras[i].Spin
		}
		to.refinement, to.under, to.vehicle = b.Refinement, s.parking.Under.Has(i), s.vehicles.Save(i)
	case physics.CharacterBody:
		var platform int32
		to.character, platform = s.world.SaveCharacter(i)
		to.platform = s.capture.placeOf(platform)
	case physics.NoBody, physics.KinematicBody:
	}
	pieces := s.world.Owners.At(i).Pieces
	if last := s.capture.last; last == nil || last.buildValue != build || !slices.Equal(last.pieces, pieces) {
		s.capture.last = &savedBuild{pieces, build}
	}
	to.build = s.capture.last
}

// sleeps reports whether a body is at rest of its own accord, whether or not it waits for its ground.
func (s *stepper) sleeps(i int32) bool {
	state := s.world.Bodies[i].State
	return s.world.Kind(i) == physics.DynamicBody && !s.bodies.Awake.Has(i) && !s.bodies.Carried.Has(i) && !s.freezer.Frozen.Has(i) &&
		(state == physics.Asleep || state == physics.Parked && s.bodies.At(i).WasAsleep)
}

// saveIslands notes the islands that sleep, and that need nothing which the assembly lacks.
func (s *stepper) saveIslands(a *Assembly) {
	c := &s.capture
	for k, i := range c.members {
		if s.bodies.Marks[i] || !s.sleeps(i) {
			continue
		}
		whole := true
		s.islands.EachInRing(i, func(j int32) {
			s.bodies.Marks[j] = c.placeOf(j) != 0
			whole = whole && s.bodies.Marks[j] && s.sleeps(j) && !s.joinedToOutsider(j)
		})
		if whole {
			s.islands.EachInRing(i, func(j int32) {
				saved := &a.bodies[c.place[j]-1]
				saved.island, saved.support = int32(k+1), s.bodies.At(j).SupportHash+s.platformHash(j)
			})
		}
	}
	s.bodies.Unmark(c.members)
}

func (s *stepper) joinedToOutsider(i int32) bool {
	for at := s.bodies.At(i).FirstJoint; at != body.None; at = s.joints.At(at).Next(i) {
		if other := s.joints.At(at).Other(i); other != body.None && s.capture.placeOf(other) == 0 {
			return true
		}
	}
	return false
}

// saveLinks takes the joints and the ignored pairs, and returns the joints' handles.
func (s *Solver) saveLinks(a *Assembly) (joints []Joint) {
	e, c := s.stepper, &s.stepper.capture
	var links savedLinks
	for _, i := range c.members {
		c.ids = e.joints.AppendIDs(c.ids[:0], i)
		for _, id := range slices.Backward(c.ids) {
			if j, _ := e.joints.Find(id); j.Bodies[0] == i && (j.Bodies[1] == body.None || c.placeOf(j.Bodies[1]) != 0) {
				links.joints = append(links.joints, savedJoint{e.joints.Save(j), [2]int32{c.place[i], c.placeOf(j.Bodies[1])}})
				joints = append(joints, Joint{s, id})
			}
		}
		e.world.EachIgnored(i, func(j int32) {
			if c.placeOf(j) > c.place[i] {
				links.ignored = append(links.ignored, [2]int32{c.place[i], c.place[j]})
			}
		})
	}
	if links.joints != nil || links.ignored != nil {
		a.links = new(links)
	}
	return joints
}

// wheelReach is how far beyond a chassis AppendLinked looks for its wheels, in metres.
const wheelReach = 1

// AppendLinked appends, in no order and some more than once, the bodies that belong with one: those whose bounds it touches, that
// it is joined to, sleeps with or ignores, and its carrier and riders. A sensor touches nothing.
func (s *Solver) AppendLinked(to []physics.Body, b physics.Body) []physics.Body {
	i, err := s.find(b)
	if err != nil {
		return to
	}
	e, w := s.stepper, s.stepper.world
	link := func(j int32) {
		if j != i && j != body.None && w.Kind(j) != physics.NoBody {
			to = append(to, s.handle(j))
		}
	}
	if w.Owners.At(i).Kind == shadow.Solid {
		reach := e.reach(i)
		search := reach.Grow(body.Margin)
		if e.vehicles.Any() {
			search = search.Grow(wheelReach)
		}
		w.Owners.Each(search, func(j int32) {
			if w.Kind(j) != physics.NoBody && w.Owners.At(j).Kind == shadow.Solid && e.reach(j).Overlaps(reach) {
				link(j)
			}
		})
	}
	for at := e.bodies.At(i).FirstJoint; at != body.None; at = e.joints.At(at).Next(i) {
		link(e.joints.At(at).Other(i))
	}
	link(e.bodies.At(i).NextInIsland)
	link(w.Carrier(i))
	if e.carriers.Of(i) != nil {
		e.carriers.EachRider(i, link)
	}
	w.EachIgnored(i, link)
	return to
}

// reach returns the box in which a body and its wheels may touch another's.
func (s *stepper) reach(i int32) geom.Box {
	return s.vehicles.WithWheels(i, s.world.Owners.At(i).Bounds.Grow(body.Margin))
}
