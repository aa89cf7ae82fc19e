package rigid

import (
	"cmp"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/shadow"
)

// A dynamic body is slowed to MaxSpeed, in m/s, and to MaxSpin, in rad/s. A ball may spin faster, and so may a
// cylinder about its axis, until its surface goes at MaxSpeed.
const (
	MaxSpeed = body.MaxSpeed
	MaxSpin  = body.MaxSpin
)

// These keep the solver's single-precision numbers far from overflow.
const (
	minMass, maxMass       = 1e-6, 1e12
	minInertia, maxInertia = 1e-16, 1e22
	maxDamping             = 1e4
	maxGravityScale        = 1e3
)

// BodyDef describes a dynamic body. Only a shape is required.
type BodyDef struct {
	// Shape is a sphere, a capsule, a cylinder, a box or a hull. It may be nil if there are Parts.
	Shape *shape.Shape
	// Parts are further shapes. Where they overlap, both count toward the mass.
	Parts    []physics.Part
	Position geom.Vec3
	Rotation geom.Quat
	// Velocity is that of the centre of mass.
	Velocity, Spin geom.Vec3

	// Mass, in kg, is spread evenly through the shapes. If it is 0, it follows from Density, in kg/m³; and if that
	// is 0 too, the body is as dense as water.
	Mass, Density float64
	// CentreShift moves the centre of mass, in the body's own axes, from where the shapes put it.
	CentreShift geom.Vec3

	// A contact's friction is the geometric mean of the two surfaces'.
	landblock.Surface
	// Restitution is how much of its speed it keeps in a bounce, from 0 to 1. A contact takes the larger.
	Restitution float64
	// RollingResistance stops a body that rolls. The torque is this times the load times the radius. It is about 0.01
	// for a tyre on a road, and 0.1 for a ball on grass. A contact takes the larger torque.
	RollingResistance float64
	// Mask is the layers that it collides with. 0 means all.
	Mask landblock.Layers
	// Group, unless it is 0, is shared with the bodies that it passes through.
	Group physics.Group
	// TerrainOnly makes it ignore statics, buildings and cells, so that it needs only the far ring to move.
	TerrainOnly bool
	// Sensor makes it report the bodies that enter and leave it, and collide with nothing.
	Sensor bool

	// LinearDamping and AngularDamping are rates: velocity and spin decay as exp(-rate·seconds).
	LinearDamping, AngularDamping float64
	// GravityScale multiplies gravity, and may be negative. 0 means 1; see Weightless.
	GravityScale float64
	// Weightless turns gravity off.
	Weightless bool
	// SleepSpeed is the speed, in m/s, under which it may go to sleep. 0 means 0.05.
	SleepSpeed float64
	NeverSleep bool

	// DragArea, in m², is its area times its drag coefficient. With one, the air slows it and the wind carries it.
	DragArea float64
	// Model names its force model, among the solver's Models.
	Model string
	// Decimatable lets it take long steps under load, while it is far from every observer and high in clear air.
	// Never set it for a player.
	Decimatable bool
	// Expendable, for debris and props, has it slowed and put to sleep before other bodies, under load.
	Expendable bool
}

// AddBody adds a dynamic body. It starts awake.
func (s *Solver) AddBody(def BodyDef) (physics.Body, error) {
	c := &addBody{solver: s, def: def}
	err := apply(s, c)
	return c.added, err
}

type addBody struct {
	solver *Solver      `wire:"solver"`
	def    BodyDef      `wire:"def"`
	added  physics.Body `wire:"-"`
}

func (*addBody) Name() string { return "rigid.Solver.AddBody" }

func (c *addBody) Run() error {
	var err error
	c.added, err = c.solver.addBody(&c.def, nil)
	return err
}

// addBody adds a body, unless it is wrong or vet, if there is one, refuses it.
func (s *Solver) addBody(def *BodyDef, vet func(*shape.MassProperties, *body.Traits) error) (added physics.Body, err error) {
	w := s.stepper.world
	if err := w.Admit(physics.SolverLine); err != nil {
		return added, err
	}
	owner, shared, err := w.Check(&physics.CommonDef{
		Kind: physics.DynamicBody, Shape: def.Shape, Parts: def.Parts, Position: def.Position, Rotation: def.Rotation, Velocity: def.Velocity, Spin: def.Spin,
		Surface: def.Surface, Mask: def.Mask, Group: def.Group, Restitution: def.Restitution, Sensor: def.Sensor,
	})
	if err != nil {
		return added, err
	}
	mass, err := def.weigh(owner.Pieces)
	if err != nil {
		return added, err
	}
	mass.Centre = mass.Centre.Add(w.Space.In(def.CentreShift))
	traits, err := def.traits()
	if err == nil && vet != nil {
		err = vet(&mass, &traits)
	}
	if err != nil {
		return added, err
	}
	options, err := s.options(def)
	if err != nil {
		return added, err
	}
	return s.handle(s.stepper.add(owner, shared, mass, traits, options)), nil
}

func (def *BodyDef) weigh(pieces []shadow.Piece) (shape.MassProperties, error) {
	m := body.Measure(pieces)
	if !(def.Density >= 0 && def.Density <= math.MaxFloat64) {
		return m, badArgument("a density must be finite and not negative, not %g", def.Density)
	}
	if !def.CentreShift.Within(shape.MaxSize) {
		return m, badArgument("the centre of mass is shifted by %v", def.CentreShift)
	}
	total := cmp.Or(def.Mass, float64(m.Mass*cmp.Or(def.Density, 1000)))
	if !(total >= minMass && total <= maxMass) {
		return m, badArgument("a body's mass must be from %g to %g kg, not %g", minMass, maxMass, total)
	}
	m = m.Scale(total / m.Mass)
	m.Mass = total
	inverse := m.Inertia.Inverse()
	if give := inverse.XX + inverse.YY + inverse.ZZ; !(give >= 1/maxInertia && give <= 1/minInertia) {
		return m, badArgument("the body is too small, too thin or too large for its mass of %g kg", total)
	}
	return m, nil
}

func (def *BodyDef) traits() (body.Traits, error) {
	t := body.Traits{
		LinearDamping: def.LinearDamping, AngularDamping: def.AngularDamping, GravityScale: cmp.Or(def.GravityScale, 1),
		Kinds: collision.Fixed, NeverSleep: def.NeverSleep, SleepSpeed: def.SleepSpeed, RollingResistance: def.RollingResistance,
	}
	if def.Weightless {
		t.GravityScale = 0
	}
	if def.TerrainOnly {
		t.Kinds = collision.Terrain
	}
	return t, cmp.Or(checkDamping(def.LinearDamping, def.AngularDamping), checkGravityScale(def.GravityScale),
		checkSleepSpeed(def.SleepSpeed), checkRollingResistance(def.RollingResistance))
}

// Mass is how a dynamic body's matter is spread.
type Mass struct {
	Mass float64
	// Centre is the centre of mass, and Inertia the tensor about it, both in the body's own axes.
	Centre  geom.Vec3
	Inertia geom.Mat3
}

// Mass returns the mass of a dynamic body.
func (s *Solver) Mass(body physics.Body) (Mass, error) {
	i, err := s.findDynamic(body)
	if err != nil {
		return Mass{}, err
	}
	total, inertia := 1/s.stepper.bodies.At(i).InvMass, s.stepper.bodies.At(i).Inertia
	space := s.stepper.world.Space
	column := func(x, y, z float64) geom.Vec3 { return space.Out(inertia.Apply(space.In(geom.V(x, y, z)))) }
	return Mass{total, space.Out(s.stepper.world.Bodies[i].Centre), geom.Mat3{X: column(1, 0, 0), Y: column(0, 1, 0), Z: column(0, 0, 1)}}, nil
}

// wake wakes a dynamic body that is about to be changed, and returns its index. It does nothing if refusal is an error.
func (s *Solver) wake(body physics.Body, refusal error) (int32, error) {
	i, err := s.findDynamic(body)
	if err = cmp.Or(err, refusal); err == nil {
		s.stepper.Wake(i)
	}
	return i, err
}

// Wake wakes a dynamic body and all that rests with it.
func (s *Solver) Wake(body physics.Body) error { return apply(s, wake{s, body}) }

type wake struct {
	solver *Solver      `wire:"solver"`
	body   physics.Body `wire:"body"`
}

func (wake) Name() string { return "rigid.Solver.Wake" }

func (c wake) Run() error {
	_, err := c.solver.wake(c.body, nil)
	return err
}
