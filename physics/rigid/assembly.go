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
	owners := make([]shadow.Owner, len(bodies))
	for k, b := range bodies {
		if _, err := s.find(b); err != nil {
			return nil, nil, err
		}
		owners[k] = b.Owner()
	}
	a := new(Assembly)
	joints, err := s.CaptureInto(a, owners)
	if err != nil {
		return nil, nil, err
	}
	return a, joints, nil
}

// CaptureInto is Capture for a save. It reuses the memory of an assembly that nothing reads any more.
func (s *Solver) CaptureInto(a *Assembly, bodies []shadow.Owner) ([]Joint, error) {
	e := s.stepper
	c := &e.capture
	defer c.reset()
	if err := e.selectAll(&c.selection, bodies); err != nil {
		return nil, err
	}
	*a = Assembly{bodies: slices.Grow(a.bodies[:0], len(bodies))[:len(bodies)]}
	for k, i := range c.members {
		e.saveBody(i, &a.bodies[k])
	}
	e.saveIslands(a)
	return s.saveLinks(a), nil
}

// capture is the scratch of Capture.
type capture struct {
	selection
	ids []uint64
	// last is the build of the last body, which the next is likely to share.
	last *savedBuild
	// builds has, by body, the one that it was last captured with.
	builds []knownBuild
}

// knownBuild has pieces like a body's own, which start at some address and never change.
type knownBuild struct {
	*savedBuild
	own *shadow.Piece
}

// selection is some bodies.
type selection struct {
	// members lists them, and place is by body where it is among them, counting from 1.
	members, place []int32
}

func (s *stepper) selectAll(into *selection, bodies []shadow.Owner) error {
	for _, b := range bodies {
		if !s.isBody(b) {
			return physics.ErrRemoved
		}
		if !into.include(int32(b.Index)) {
			return badArgument("a body is listed twice")
		}
	}
	return nil
}

func (c *selection) include(i int32) bool {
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
func (c *selection) placeOf(i int32) int32 {
	if uint(i) < uint(len(c.place)) {
		return c.place[i]
	}
	return 0
}

func (c *selection) reset() {
	for _, i := range c.members {
		c.place[i] = 0
	}
	c.members = c.members[:0]
}

func (s *stepper) saveBody(i int32, to *savedBody) {
	var build buildValue
	*to = savedBody{}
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
			to.Vel, to.Spin = s.freezer.Motion(i)
		}
		to.refinement, to.under, to.vehicle = b.Refinement, s.parking.Under.Has(i), s.vehicles.Save(i)
	case physics.CharacterBody:
		var platform int32
		to.character, platform = s.world.SaveCharacter(i)
		to.platform = s.capture.placeOf(platform)
	case physics.NoBody, physics.KinematicBody:
	}
	to.build = s.capture.buildOf(i, &build, s.world.Owners.At(i).Pieces)
}

// buildOf returns a build that is shared with an earlier capture of a body, or with the last body, if it can be.
func (c *capture) buildOf(i int32, value *buildValue, pieces []shadow.Piece) *savedBuild {
	for int(i) >= len(c.builds) {
		c.builds = append(c.builds, knownBuild{})
	}
	if known := c.builds[i]; known.own == &pieces[0] && known.buildValue == *value {
		return known.savedBuild
	}
	if c.last == nil || c.last.buildValue != *value || !slices.Equal(c.last.pieces, pieces) {
		c.last = &savedBuild{pieces, *value}
	}
	c.builds[i] = knownBuild{c.last, &pieces[0]}
	return c.last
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
		if b := s.bodies.At(i); b.NextInIsland == i && b.FirstJoint == body.None {
			a.bodies[k].island, a.bodies[k].support = int32(k+1), b.SupportHash+s.platformHash(i)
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
