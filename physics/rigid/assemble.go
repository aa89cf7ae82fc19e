package rigid

import (
	"slices"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/solver"
	"github.com/terrane/terrane/shadow"
)

// AddAssembly adds what [Solver.Capture] took from this world or another with the same up axis, all or nothing. It returns the
// bodies and the joints in the order that Capture had. Sleepers stay asleep if they find what they lay on as it was, and what the
// terrain has risen over is put on top.
func (s *Solver) AddAssembly(a *Assembly) ([]physics.Body, []Joint, error) {
	c := &addAssembly{solver: s, assembly: a}
	err := apply(s, c)
	return c.bodies, c.joints, err
}

type addAssembly struct {
	solver   *Solver        `wire:"solver"`
	assembly *Assembly      `wire:"assembly"`
	bodies   []physics.Body `wire:"-"`
	joints   []Joint        `wire:"-"`
}

func (*addAssembly) Name() string { return "rigid.Solver.AddAssembly" }

var errAssembly = badArgument("the assembly is not one that Capture gave")

// checkedBody is a saved body that the world can take.
type checkedBody struct {
	owner  shadow.Placement
	shared physics.BodyData
}

func (c *addAssembly) Run() error {
	s, a := c.solver, c.assembly
	if a == nil || !a.valid() {
		return errAssembly
	}
	checked := make([]checkedBody, len(a.bodies))
	for k := range a.bodies {
		if err := s.stepper.checkSaved(&a.bodies[k], &checked[k]); err != nil {
			return err
		}
	}
	added := s.stepper.addBodies(a, checked)
	c.bodies = make([]physics.Body, len(a.bodies))
	for k := range c.bodies {
		c.bodies[k] = s.handle(added[k+1])
	}
	if a.links != nil {
		c.joints = s.addLinks(a.links, added)
	}
	s.stepper.arrive(a, added)
	return nil
}

// valid reports whether the assembly's parts fit each other.
func (a *Assembly) valid() bool {
	kind := func(place int32) physics.BodyKind {
		if place < 1 || int(place) > len(a.bodies) || a.bodies[place-1].build == nil {
			return physics.NoBody
		}
		return a.bodies[place-1].build.Kind
	}
	for k := range a.bodies {
		b, own := &a.bodies[k], kind(int32(k+1))
		switch dynamic := own == physics.DynamicBody; {
		case own == physics.NoBody, (own == physics.CharacterBody) != (b.character != nil), b.refinement >= solver.Levels,
			b.frame != nil && (b.character != nil || !b.frame.Min.Within(MaxFrameReach) || !b.frame.Max.Within(MaxFrameReach)),
			b.vehicle != nil && (!dynamic || !b.vehicle.Valid()),
			b.island != 0 && (!dynamic || kind(b.island) != own || a.bodies[b.island-1].island != b.island),
			b.platform != 0 && kind(b.platform) == physics.NoBody,
			dynamic && !b.build.weighs():
			return false
		}
	}
	return a.links == nil || !slices.ContainsFunc(a.links.joints, func(j savedJoint) bool {
		first, second := kind(j.bodies[0]), kind(j.bodies[1])
		return !j.Valid() || j.bodies[0] == j.bodies[1] || first == physics.NoBody || second == physics.NoBody && j.bodies[1] != 0 ||
			first == physics.CharacterBody || second == physics.CharacterBody || first != physics.DynamicBody && second != physics.DynamicBody
	}) && !slices.ContainsFunc(a.links.ignored, func(pair [2]int32) bool {
		return pair[0] == pair[1] || kind(pair[0]) == physics.NoBody || kind(pair[1]) == physics.NoBody
	})
}

// weighs reports whether the mass and the inertia are about within what AddBody takes.
func (b *savedBuild) weighs() bool {
	inverse := b.inertia.Inverse()
	give := inverse.XX + inverse.YY + inverse.ZZ
	return b.inverseMass >= 0.5/maxMass && b.inverseMass <= 2/minMass && give >= 1/maxInertia && give <= 1/minInertia
}

func (s *stepper) checkSaved(b *savedBody, to *checkedBody) (err error) {
	if model := b.build.options.Model; model != 0 && s.air.Model(model) == nil {
		return badArgument("a body names a force model that the solver was not given")
	}
	to.owner, to.shared, err = s.world.CheckSaved(b.build.pieces, &b.build.SavedBuild, &b.SavedState)
	if err == nil && b.character != nil {
		err = s.world.CheckCharacter(b.character)
	}
	return err
}

// addBodies returns the index of each by its place in the assembly, and body.None at place 0. Characters go last, to find their
// platforms.
func (s *stepper) addBodies(a *Assembly, checked []checkedBody) (added []int32) {
	added = slices.Repeat([]int32{body.None}, len(a.bodies)+1)
	for k := range a.bodies {
		switch b, c := &a.bodies[k], &checked[k]; b.build.Kind {
		case physics.KinematicBody:
			added[k+1] = s.world.Add(c.owner, c.shared)
		case physics.DynamicBody:
			added[k+1] = s.addDynamic(b, c)
		case physics.NoBody, physics.CharacterBody:
		}
	}
	for k := range a.bodies {
		if b := &a.bodies[k]; b.character != nil {
			added[k+1] = s.world.AddSavedCharacter(checked[k].owner, checked[k].shared, b.character, added[b.platform])
		}
	}
	for k := range a.bodies {
		if frame := a.bodies[k].frame; frame != nil {
			s.carriers.Set(added[k+1], *frame)
		}
	}
	return added
}

func (s *stepper) addDynamic(saved *savedBody, c *checkedBody) int32 {
	build := saved.build
	i := s.add(c.owner, c.shared, shape.MassProperties{Mass: 1 / build.inverseMass, Centre: build.Centre, Inertia: build.inertia}, build.traits, build.options)
	b := s.bodies.At(i)
	b.InvMass, b.Refinement, b.Wanted = build.inverseMass, saved.refinement, saved.refinement
	if s.parking.Under.Remove(i); saved.under {
		s.parking.Under.Add(i)
	}
	if saved.vehicle != nil {
		s.vehicles.AddSaved(i, saved.vehicle)
	}
	return i
}

func (s *Solver) addLinks(links *savedLinks, added []int32) (joints []Joint) {
	e := s.stepper
	for k := range links.joints {
		saved := &links.joints[k]
		id := e.joints.AddSaved(&saved.Saved, added[saved.bodies[0]], added[saved.bodies[1]])
		j, _ := e.joints.Find(id)
		e.excludeJoined(j)
		joints = append(joints, Joint{s, id})
	}
	for _, pair := range links.ignored {
		e.world.Ignore(added[pair[0]], added[pair[1]])
	}
	return joints
}
