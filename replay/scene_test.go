package replay_test

import (
	"context"
	"errors"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/streamer"
)

var v = geom.V

func must(err error) { fixture.Must(0, err) }

// downs is endless low hills, with rocks beside a road that runs along z.
type downs struct {
	lift  float64
	rocks []*shape.Shape
}

var grid = landblock.Grid{Size: 32}

func newDowns(lift float64) *downs {
	r := rng.New(1)
	return &downs{lift, fixture.Shapes(&r)}
}

func (*downs) Layout() landblock.Layout { return landblock.Layout{Grid: grid, Overhang: 3} }

func (d *downs) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	c := landblock.Content{Terrain: fixture.Terrain(grid, id, 8, func(x, z float64) float64 { return d.lift + float64(0.1*fixture.Hills(x, z)) })}
	for r, k := rng.New(uint64(id.I), uint64(id.J)), 0; k < len(d.rocks) && id.I != 0; k++ {
		c.Statics = append(c.Statics, landblock.Static{Shape: d.rocks[k], Position: v(r.Range(0, 32), 0, r.Range(0, 32)), Rotation: r.Rotation()})
	}
	return c, nil
}

// game is the golden scene: ground that streams under a vehicle, which drives through a wall of 56 boxes; a chain,
// a motorised door, a slider, a crate in a moving frame, characters, seeded impulses, and a shed that is
// shelled.
type game struct {
	*terrane.World
	solver  *rigid.Solver
	ruin    *destruction.System
	car     rigid.Vehicle
	boxes   []physics.Body
	door    rigid.Joint
	walkers []physics.Character
	// froze is true once there has been rubble.
	froze bool
}

var lockstep = streamer.Config{Lockstep: 12, Workers: 2}

func emptyGame(t testing.TB, streaming streamer.Config, workers int) *game {
	g := &game{World: fixture.Must(terrane.New(newDowns(0), terrane.Config{Streaming: streaming, Physics: physics.Config{Seed: 7}}))}
	g.solver = fixture.Must(rigid.Attach(g.Physics(), rigid.Config{Workers: workers}))
	g.ruin = fixture.Must(destruction.Attach(g.World, g.solver, destruction.Config{}))
	t.Cleanup(func() { assert.NoError(t, errors.Join(g.ruin.Close(), g.solver.Close(), g.Close())) })
	return g
}

func newGame(t testing.TB, streaming streamer.Config, workers int) *game {
	g := emptyGame(t, streaming, workers)
	g.build()
	return g
}

func (g *game) body(s *shape.Shape, at geom.Vec3, mass float64) physics.Body {
	return fixture.Must(g.solver.AddBody(rigid.BodyDef{Shape: s, Position: at, Mass: mass}))
}

// The shed stands over a border. It is a timber roof with a rock on it, on two walls.
var (
	shedAt = v(31, -0.3, 24)
	shed   = fixture.Must(destruction.NewModel(destruction.ModelDef{Voxel: 0.2, Parts: []destruction.Part{
		{Shape: shape.Box(v(0.2, 2, 2)), Position: v(-2.5, 2, 0), Material: destruction.Brick()},
		{Shape: shape.Box(v(0.2, 2, 2)), Position: v(2.5, 2, 0)},
		{Shape: shape.Box(v(3, 0.1, 2)), Position: v(0, 4.1, 0), Material: destruction.Timber()},
		{Shape: newDowns(0).rocks[3], Position: v(0, 4.9, 0), Material: destruction.Stone()},
	}}))
)

// shell blasts the shed and the ground by it, and at times builds it again. Some are under way when a snapshot is taken.
func (g *game) shell(tick uint64) {
	g.froze = g.froze || g.ruin.Stats().Rubble > 0
	random := g.Physics().Random("shelling", physics.Deterministic)
	switch {
	case tick%1000 == 420:
		must(g.ruin.Reset(1))
	case tick%250 == 248:
		for _, wall := range []geom.Vec3{v(-2.3, 1, 1), v(2.3, 1, -1)} {
			must(g.ruin.Blast(destruction.Blast{Position: shedAt.Add(wall), Radius: random.Range(2.1, 2.5), Speed: 3}))
		}
	case tick%700 == 450:
		must(g.ruin.Dig(destruction.Crater{Position: shedAt, Radius: 4, Depth: random.Range(-0.5, 1)}))
	}
}

func (g *game) build() {
	g.car = fixture.Must(g.solver.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(16, 1, 0)}, TopSpeed: 14}))
	crate := shape.Box(v(0.4, 0.4, 0.4))
	for k := range 56 {
		g.boxes = append(g.boxes, g.body(crate, v(13+float64(0.85*float64(k%8)), 0.7+float64(0.81*float64(k/8)), 40), 4))
	}
	var above physics.Body
	for k := range 6 {
		link := g.body(shape.Capsule(0.1, 0.2), v(6+float64(0.6*float64(k)), 6, 10), 2)
		fixture.Must(g.solver.AddJoint(rigid.JointDef{Kind: rigid.Spherical, A: link, B: above, Anchor: v(5.7+float64(0.6*float64(k)), 6, 10)}))
		above = link
	}
	g.door = fixture.Must(g.solver.AddJoint(rigid.JointDef{
		Kind: rigid.Revolute, A: g.body(shape.Box(v(1, 1, 0.05)), v(27, 1.5, 10), 30), Anchor: v(26, 1.5, 10), Axis: v(0, 1, 0),
		Limits: &rigid.Limits{Low: -1.5, High: 1.5}, Motor: rigid.Motor{Speed: 1, Max: 500},
	}))
	fixture.Must(g.solver.AddJoint(rigid.JointDef{
		Kind: rigid.Prismatic, A: g.body(crate, v(5, 4, 20), 10), Anchor: v(5, 4, 20), Axis: v(1, 1, 0), Limits: &rigid.Limits{Low: -2, High: 2},
	}))
	for k := range 6 {
		g.walkers = append(g.walkers, fixture.Must(g.AddCharacter(physics.CharacterDef{Position: v(float64(22+2*k), 0, 12)})))
	}
	roof := shape.Mesh([]geom.Vec3f{{X: -2, Y: 4}, {X: 2, Y: 4}, {Y: 3.9, Z: 2}, {Y: 3.9, Z: -2}}, [][3]uint32{{0, 2, 3}, {1, 3, 2}})
	ferry := fixture.Must(g.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Box(v(2, 0.2, 2)), Parts: []physics.Part{{Shape: roof}}, Position: v(2, 8, 2), Velocity: v(0, 0, 0.3)}))
	must(g.solver.SetFrame(ferry, geom.Box{Min: v(-2, 0, -2), Max: v(2, 3, 2)}))
	g.body(crate, v(2, 9, 2), 5)
	g.body(shape.Cylinder(0.3, 0.4), v(2.1, 13, 2.2), 5)
	if g.ruin == nil {
		g.ruin = fixture.Must(destruction.Attach(g.World, g.solver, destruction.Config{Synchronous: true}))
	}
	must(g.ruin.Add(destruction.Object{ID: 1, Model: shed, Position: shedAt, Rotation: geom.AxisAngle(v(0, 1, 0), 0.4)}))
	fixture.Must(g.AddObserver(streamer.ObserverDef{Follow: g.car, Near: 1, Far: 3}))
	fixture.Must(g.AddObserver(streamer.ObserverDef{Follow: g.walkers[0], Near: 1, Far: 1}))
}

// follow gives the observers their bodies again, which a snapshot in a file does not hold.
func (g *game) follow() {
	observers := g.Streamer().Observers()
	must(errors.Join(observers[0].Follow(g.car), observers[1].Follow(g.walkers[0])))
}

// play gives the next tick its inputs, which follow from the world's state alone.
func (g *game) play() {
	tick, random := g.Physics().Tick(), g.Physics().Random("mischief", physics.Deterministic)
	car := fixture.Must(g.car.Motion())
	must(g.car.Drive(rigid.Controls{Throttle: 1, Steer: max(-1, min(1, float64((16-car.Position.X-car.Velocity.X)/10)))}))
	if tick%20 == 0 {
		must(g.solver.AddImpulse(g.boxes[random.Uint64()%56], v(random.Range(-9, 9), random.Range(0, 9), random.Range(-9, 9))))
		walker := g.walkers[random.Uint64()%6]
		must(walker.Move(v(random.Range(-4, 4), 0, random.Range(-4, 4))))
		must(walker.Jump(random.Range(0, 4)))
	}
	if g.shell(tick); tick%200 == 0 {
		must(g.door.SetMotor(rigid.Motor{Speed: random.Range(-2, 2), Max: 500}))
	}
}

// step runs a frame of streaming and one tick, however long that must wait.
func (g *game) step() {
	must(g.Streamer().Update())
	for err := g.Physics().Step(); err != nil; err = g.Physics().Step() {
		if !errors.Is(err, physics.ErrWaiting) {
			panic(err)
		}
		runtime.Gosched()
	}
}

// run plays some ticks, and returns the hash after each.
func (g *game) run(ticks int) (hashes []uint64) {
	for range ticks {
		g.play()
		g.step()
		hashes = append(hashes, fixture.Must(g.Hash()))
	}
	return hashes
}
