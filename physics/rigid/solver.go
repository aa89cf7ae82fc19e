package rigid

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"

	"github.com/terrane/terrane/physics"
)

const (
	// SystemName is the solver's among the systems of its world.
	SystemName  = "rigid"
	maxWorkers  = 256
	maxSubSteps = 64
)

// ErrAttached is the error for attaching a second solver to a world.
var ErrAttached = errors.New("the world already has a rigid-body solver")

// Config sets up a solver. The zero value works.
type Config struct {
	// Workers is how many goroutines share a step, counting the caller's. With 0 or 1 none is started. It changes
	// speed and nothing else.
	Workers int
	// SubSteps is the least number of times that the solver runs in a tick. 0 means 4. An island that bears a heavy
	// load takes more by itself.
	SubSteps int
	// Models are the force models that bodies may name. A world that restores or replays another needs the same.
	Models map[string]ForceModel
}

// Solver steps the dynamic bodies of one world. Its methods belong to the goroutine that may change the world.
type Solver struct {
	world   *physics.World
	stepper *stepper
}

// Attach gives a world its solver. If config asks for workers, they last until the terrane.World or the solver is
// closed.
func Attach(world *physics.World, config Config) (*Solver, error) {
	if world == nil {
		return nil, badArgument("there is no world to attach to")
	}
	if config.Workers < 0 || config.Workers > maxWorkers || config.SubSteps < 0 || config.SubSteps > maxSubSteps {
		return nil, badArgument("workers must be from 0 to %d and sub-steps from 0 to %d, not %d and %d",
			maxWorkers, maxSubSteps, config.Workers, config.SubSteps)
	}
	if world.System(SystemName) != nil {
		return nil, ErrAttached
	}
	s, subSteps := &Solver{world: world}, cmp.Or(config.SubSteps, 4)
	def := physics.SystemDef[state]{
		Name: SystemName, Value: s, Commands: commands, Close: s.Close,
		Save:   func(into *state) { s.stepper.save(into) },
		Load:   func(from *state) { s.stepper.load(from) },
		Encode: func(from *state) any { return from }, Decode: decodeState,
	}
	if err := world.Root().Unrecorded(func() error { return physics.AddSystem(world, def) }); err != nil {
		return nil, err
	}
	s.stepper = newStepper(world.Table(), config.Workers, subSteps)
	for name, model := range config.Models {
		if name != "" && model != nil {
			s.stepper.air.AddModel(name, model)
		}
	}
	if j := world.Root().Journal(); j != nil {
		j.Applied(AttachCommand{SubSteps: subSteps})
	}
	return s, nil
}

// AttachCommand is [Attach] in a recording. A player gives it the World and the Models.
type AttachCommand struct {
	World    *physics.World        `wire:"-"`
	Models   map[string]ForceModel `wire:"-"`
	SubSteps int
}

// Name implements collision.Command.
func (AttachCommand) Name() string { return "rigid.Attach" }

// Run implements collision.Command.
func (c AttachCommand) Run() error {
	_, err := Attach(c.World, Config{SubSteps: c.SubSteps, Models: c.Models})
	return err
}

// commands has one of each of the solver's.
var commands = []collision.Command{
	&addBody{}, wake{}, setDamping{}, setGravityScale{}, setSleepSpeed{}, setRollingResistance{}, setWind{}, setFrame{}, removeFrame{}, &addVehicle{}, drive{},
	push{kind: addForce}, push{kind: addTorque}, push{kind: addImpulse}, push{kind: addAngularImpulse}, pushAt{}, pushAt{impulse: true},
	&addJoint{}, setMotor{}, setLimits{}, setLength{}, removeJoint{},
	setSpring{}, setFriction{}, setTarget{}, setTargetPose{}, setAxis{}, &addAssembly{}, &take{},
}

// Of returns the solver that is attached to a world, or nil.
func Of(world *physics.World) *Solver {
	if world == nil {
		return nil
	}
	s, _ := world.System(SystemName).(*Solver)
	return s
}

// World returns the world that the solver is attached to.
func (s *Solver) World() *physics.World { return s.world }

// Close ends the solver's workers, as closing a terrane.World does. The world can still be stepped, on one goroutine.
func (s *Solver) Close() error {
	g := s.world.Root().Guard()
	if err := g.Enter(guard.Close); err != nil {
		return err
	}
	defer g.Leave()
	s.stepper.bodies.Pool.Close()
	return nil
}

// Stats counts what a solver holds and what its last step did.
type Stats struct {
	// Bodies is the dynamic bodies. Those that are neither Awake nor Parked are asleep.
	Bodies, Awake, Parked int
	Joints                int
	// Contacts is the manifolds, of up to four points each, that the last step solved.
	Contacts int
	// Refined is the bodies to which the last step gave more sub-steps, because their islands bear heavy loads.
	Refined int
	// Floating is the bodies that the last step found in or about to enter water.
	Floating int
	// Collided is how often the last step tested a body against another or against the static world.
	Collided int
	// Examined is the bodies that the last step looked at because of commits.
	Examined int
	// Reduced is the awake bodies that are at the reduced rate, and Slowed those that take turns. Frozen is the sleeping ones that
	// the governor froze.
	Reduced, Slowed, Frozen int
}

// Stats returns the counts.
func (s *Solver) Stats() Stats {
	e := s.stepper
	return Stats{
		Bodies: e.bodies.Dynamic, Awake: e.countAwake(), Parked: e.bodies.Parked, Joints: e.joints.Count,
		Contacts: e.work.contacts, Refined: e.work.refined, Collided: e.work.collided, Examined: e.work.examined,
		Reduced: e.ballistic.Reduced.Count(), Slowed: e.freezer.Waiting(), Frozen: e.freezer.Frozen.Count(), Floating: e.floats.Count(),
	}
}

func apply[C collision.Command](s *Solver, command C) error {
	return collision.Apply(s.world.Root(), command)
}

// find returns the index of a live body of this world.
func (s *Solver) find(b physics.Body) (int32, error) {
	if b.World() != nil && b.World() != s.world {
		return 0, badArgument("the body belongs to another world")
	}
	if _, ok := s.world.Body(b.Owner()); !ok {
		return 0, physics.ErrRemoved
	}
	return int32(b.Owner().Index), nil
}

func (s *Solver) findDynamic(b physics.Body) (int32, error) {
	i, err := s.find(b)
	if err == nil && s.stepper.world.Kind(i) != physics.DynamicBody {
		err = badArgument("the body is not dynamic")
	}
	return i, err
}

func badArgument(format string, args ...any) error {
	return fmt.Errorf("%w: %s", collision.ErrArgument, fmt.Sprintf(format, args...))
}
