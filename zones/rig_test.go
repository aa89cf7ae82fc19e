package zones_test

import (
	"context"
	"errors"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/pgstore"
	"github.com/terrane/terrane/streamer"
	"github.com/terrane/terrane/zones"
)

// The world is three zones in a row along x, each of two landblocks by two.
const zoneSide, zoneCount, landblocks = 64, 3, 12

var (
	grid       = landblock.Grid{Size: zoneSide / 2}
	everywhere = geom.Box{Min: geom.V(1, -20, 1), Max: geom.V(zoneCount*zoneSide-1, 200, zoneSide-1)}
	ball, cube = shape.Sphere(0.2), shape.Box(geom.V(0.5, 0.5, 0.5))
)

// plain is flat ground, with markers.
type plain []marker.Marker

func (plain) Layout() landblock.Layout { return landblock.Layout{Grid: grid, Bounds: everywhere} }

func (p plain) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	layers, err := marker.LayerIn(grid, id, p...)
	return landblock.Content{Terrain: fixture.Flat(0), DataLayers: layers}, err
}

// game is a world that has all the land near, so that it can take over any.
type game struct {
	store    store.Store
	world    *terrane.World
	pin      *streamer.Pin
	solver   *rigid.Solver
	entities *entity.System
	damage   *destruction.System
	// Server is nil in a game that has its store to itself.
	*zones.Server
}

func open(s store.Store, source landblock.Source) (g *game, err error) {
	g = &game{store: s}
	if g.world, err = terrane.Open(source, s, terrane.Config{}); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	g.solver = fixture.Must(rigid.Attach(g.world.Physics(), rigid.Config{}))
	g.pin = fixture.Must(g.world.Streamer().Pin(everywhere, landblock.Near))
	if g.entities, err = entity.Attach(g.world, g.solver, entity.Config{Spawn: g.spawn}); err == nil {
		g.damage, err = destruction.Attach(g.world, g.solver, destruction.Config{})
	}
	if err != nil {
		return nil, errors.Join(err, g.close())
	}
	return g, nil
}

// join does not settle.
func join(url string, number int, source plain, config pgstore.Config, interval time.Duration) (*game, error) {
	shared, err := pgstore.Join(context.Background(), url, config)
	if err != nil {
		return nil, err
	}
	return serve(shared, number, source, interval)
}

func serve(shared store.Shared, number int, source landblock.Source, interval time.Duration) (*game, error) {
	g, err := open(shared, source)
	if err != nil {
		return nil, err
	}
	low := float64(number * zoneSide)
	g.Server, err = zones.Attach(g.world, zones.Config{Zone: geom.Box{Min: geom.V(low, 0, 0), Max: geom.V(low+zoneSide, 0, zoneSide)}, Interval: interval})
	return g, err
}

func (g *game) spawn(m marker.Marker) (entity.Def, error) {
	speed := 12 + float64(m.ID%13)
	if m.ID%2 == 0 {
		speed = -speed
	}
	def := entity.Def{Data: make([]byte, 8)}
	if m.Kind == "walker" {
		walker := fixture.Must(g.world.AddCharacter(physics.CharacterDef{Position: m.Position}))
		def.Bodies = []physics.Body{walker.Body}
		return def, walker.Move(geom.V(speed, 0, 0))
	}
	add := func(at geom.Vec3) physics.Body {
		return fixture.Must(g.solver.AddBody(rigid.BodyDef{Shape: ball, Position: at, Velocity: geom.V(speed, 0, 0), Weightless: true}))
	}
	if def.Bodies = []physics.Body{add(m.Position)}; m.Kind == "pair" {
		def.Bodies = append(def.Bodies, add(m.Position.Add(geom.V(2, 0, 0))))
		def.Joints = []rigid.Joint{fixture.Must(g.solver.AddJoint(rigid.JointDef{Kind: rigid.Revolute, A: def.Bodies[0], B: def.Bodies[1], Anchor: m.Position, Axis: geom.V(0, 1, 0)}))}
	}
	return def, nil
}

func (g *game) close() (err error) {
	if g.Server != nil {
		err = g.Close()
	}
	return errors.Join(err, g.world.Close(), g.store.Close())
}

// herd returns markers that each have a lane of their own along x.
func herd(entities int) (markers plain) {
	for k := range entities {
		markers = append(markers, marker.Marker{ID: uint64(k + 1), Position: geom.V(float64(16+k*37%160), float64(5+k/60), float64(2+k%60))})
	}
	return markers
}

// kill ends a game with no last save.
func (g *game) kill() {
	_ = g.store.Close()
	_ = g.close() // its save fails
}
