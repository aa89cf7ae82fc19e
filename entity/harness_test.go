package entity_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

var cube = shape.Box(geom.V(0.5, 0.5, 0.5))

// plain is level ground without end, with some markers.
type plain struct {
	grid    landblock.Grid
	level   float64
	markers []marker.Marker
}

func (p plain) Layout() landblock.Layout { return landblock.Layout{Grid: p.grid} }

func (p plain) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	layers, err := marker.LayerIn(p.grid, id, p.markers...)
	return landblock.Content{Terrain: fixture.Flat(p.level), DataLayers: layers}, err
}

// setup is how to open a game. The zero value streams synchronously, with no store.
type setup struct {
	plain
	store     store.Store
	streaming *streamer.Config
	config    entity.Config
	workers   int
}

// game is a world with entities and one observer, whose near ring has a radius of 1.
type game struct {
	*entity.System
	t      testing.TB
	world  *terrane.World
	solver *rigid.Solver
	eye    *streamer.Observer
}

// open leaves the observer at home, with all settled unless it is in lockstep. By default a marker spawns a crate, with its name as data.
func open(t testing.TB, s setup) *game {
	config := terrane.Config{Streaming: streamer.Config{Synchronous: true}}
	if s.streaming != nil {
		config.Streaming = *s.streaming
	}
	g := &game{t: t, world: fixture.Must(terrane.Open(s.plain, s.store, config))}
	t.Cleanup(func() { _ = g.world.Close() })
	g.solver = fixture.Must(rigid.Attach(g.world.Physics(), rigid.Config{Workers: s.workers}))
	if s.config.Spawn == nil {
		s.config.Spawn = g.spawnCrate
	}
	g.System = fixture.Must(entity.Attach(g.world, g.solver, s.config))
	g.eye = fixture.Must(g.world.AddObserver(streamer.ObserverDef{Position: g.home(), Near: 1, Far: 1}))
	if config.Streaming.Lockstep == 0 {
		_ = g.world.Settle(context.Background()) // some tests have a store that fails
	}
	return g
}

func (g *game) spawnCrate(m marker.Marker) (entity.Def, error) {
	if m.IsTrigger() {
		return entity.Def{Data: []byte(m.Name)}, nil
	}
	b, err := g.solver.AddBody(rigid.BodyDef{Shape: cube, Position: m.Position})
	return entity.Def{Bodies: []physics.Body{b}, Data: []byte(m.Name)}, err
}

// at returns a point by its place on the map and its height.
func (g *game) at(a, b, height float64) geom.Vec3 { return g.world.Grid().Point(a, b, height) }

func (g *game) home() geom.Vec3 { return g.at(288, 288, 0) }
func (g *game) away() geom.Vec3 { return g.at(4900, 4900, 0) }

func (g *game) look(at geom.Vec3) {
	require.NoError(g.t, g.eye.Redefine(streamer.ObserverDef{Position: at, Near: 1, Far: 1}))
}

func (g *game) visit(at geom.Vec3) {
	g.look(at)
	require.NoError(g.t, g.world.Settle(context.Background()))
}

func (g *game) roundTrip() {
	g.visit(g.away())
	require.Zero(g.t, g.world.Root().Owners().Count(), "bodies stayed")
	g.visit(g.home())
}

func (g *game) step(ticks int) {
	for range ticks {
		require.NoError(g.t, g.world.Step())
	}
}

func (g *game) save() { require.NoError(g.t, g.world.Saver().Save().Wait(context.Background())) }

func (g *game) keep(bodies ...physics.Body) entity.ID {
	return fixture.Must(g.Keep(entity.Def{Bodies: bodies}))
}

func (g *game) box(at geom.Vec3) physics.Body {
	return fixture.Must(g.solver.AddBody(rigid.BodyDef{Shape: cube, Position: at}))
}

func (g *game) crate(at geom.Vec3) entity.ID { return g.keep(g.box(at)) }

func (g *game) stack(a, b float64, crates int) (ids []entity.ID) {
	for k := range crates {
		ids = append(ids, g.crate(g.at(a, b, 0.5+float64(k))))
	}
	return ids
}

func (g *game) await(calls func() error) error { return g.world.Saver().Await(g.t.Context(), calls) }

func (g *game) find(id entity.ID) (e entity.Entity) {
	require.NoError(g.t, g.await(func() (err error) {
		e, err = g.Find(id)
		return err
	}))
	return e
}

func (g *game) height(id entity.ID) float64 {
	_, _, height := g.world.Grid().Split(g.find(id).Position)
	return height
}

func (g *game) hash() uint64 { return fixture.Must(g.world.Hash()) }

// furnish keeps one of everything, and returns their ids: a ship with a frame, a character and a crate on it, a car that is being driven,
// a compound on a six-axis joint, a hinge of its own, and a hull that ignores the crate.
func (g *game) furnish() (ids []entity.ID) {
	ship := fixture.Must(g.world.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Box(g.at(4, 4, 0.5)), Position: g.at(250, 250, 1)}))
	require.NoError(g.t, g.solver.SetFrame(ship, geom.Box{Min: g.at(-4, -4, 0), Max: g.at(4, 4, 4)}))
	sailor := fixture.Must(g.world.AddCharacter(physics.CharacterDef{Position: g.at(252, 250, 1.52)}))
	cargo := g.box(g.at(248, 250, 2))
	car := fixture.Must(g.solver.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: g.at(270, 230, 0.65)}, Grips: []rigid.Grip{{Material: 3, Scale: 0.5}}}))
	require.NoError(g.t, car.Drive(rigid.Controls{Throttle: 0.3, Steer: 0.5}))
	lamp := fixture.Must(g.solver.AddBody(rigid.BodyDef{
		Shape: shape.Sphere(0.3), Parts: []physics.Part{{Shape: shape.Capsule(0.1, 0.3), Position: g.at(0, 0, 0.5)}}, Position: g.at(300, 300, 4), DragArea: 0.1,
	}))
	fixture.Must(g.solver.AddJoint(rigid.JointDef{Kind: rigid.SixAxis, A: lamp, Anchor: g.at(301, 300, 5), Axes: &[6]rigid.JointAxis{3: {Free: true}, 4: {Free: true}, 5: {Free: true}}}))
	wheel := g.box(g.at(310, 300, 3))
	axle := fixture.Must(g.solver.AddJoint(rigid.JointDef{Kind: rigid.Revolute, A: wheel, Anchor: g.at(310, 300, 3), Axis: g.at(1, 0, 0), Motor: rigid.Motor{Speed: 4, Max: 1e5}}))
	rock := fixture.Must(g.solver.AddBody(rigid.BodyDef{
		Shape: shape.Hull([]geom.Vec3f{{X: -1}, {X: 1}, {Y: 1}, {Z: 1}, {Z: -1}}), Position: g.at(320, 300, 1.5), Surface: landblock.Surface{Tag: 77, Friction: 0.9},
	}))
	require.NoError(g.t, rock.SetIgnored(cargo, true))
	for _, b := range []physics.Body{ship, sailor.Body, cargo, car.Body, lamp, wheel, rock} {
		ids = append(ids, fixture.Must(g.Keep(entity.Def{Bodies: []physics.Body{b}, Data: []byte{byte(len(ids))}})))
	}
	return append(ids, fixture.Must(g.Keep(entity.Def{Joints: []rigid.Joint{axle}})))
}

// The places in what furnish returns.
const (
	ship = iota
	sailor
	cargo
	car
	lamp
	wheel
	rock
	axle
)

func bothAxes(t *testing.T, test func(*testing.T, setup)) {
	t.Run("Y up", func(t *testing.T) { test(t, setup{}) })
	t.Run("Z up", func(t *testing.T) { test(t, setup{plain: plain{grid: landblock.Grid{Up: landblock.ZUp}}}) })
}

func (g *game) snapshot() *terrane.Snapshot {
	s := new(terrane.Snapshot)
	require.NoError(g.t, g.world.Save(s))
	return s
}
