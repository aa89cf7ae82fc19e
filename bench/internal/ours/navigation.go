package ours

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/bench/internal/scene"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
)

// mapped is a scene with its navigation mesh, which is built on the calling goroutine.
type mapped struct {
	*World
	world  *terrane.World
	system *nav.System
	people nav.Map
	query  nav.Query
	path   nav.Path
	// steering is the time that the system has taken of the ticks.
	steering time.Duration
}

// sceneSource gives the landblocks of a scene.
type sceneSource struct{ *World }

func (s sceneSource) Layout() landblock.Layout { return s.layout }

func (s sceneSource) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	if i := slices.IndexFunc(s.scene.Landblocks, func(l scene.Landblock) bool { return id == landblock.ID{I: l.I, J: l.J} }); i >= 0 {
		return s.contents[i], nil
	}
	return landblock.Content{}, nil
}

// openMapped also writes the sizes of our cells and tiles in the scene, for the peer.
func openMapped(w *World) (m *mapped, err error) {
	m = &mapped{World: w}
	if m.world, err = terrane.New(sceneSource{w}, terrane.Config{Streaming: streamer.Config{Synchronous: true}}); err != nil {
		return nil, err
	}
	// Systems step in the order in which they were added, so two of them can time a third.
	var start time.Time
	stopwatch := func(name string, step func()) error {
		return physics.AddSystem(m.world.Physics(), physics.SystemDef[struct{}]{Name: name, Class: physics.Authoritative, Step: func() error { step(); return nil }})
	}
	before := stopwatch("before", func() { start = time.Now() })
	m.system, err = nav.Attach(m.world, nav.Config{})
	after := stopwatch("after", func() { m.steering += time.Since(start) })
	_, pinning := m.world.Streamer().Pin(w.layout.Bounds, landblock.Near)
	if err := cmp.Or(before, err, after, pinning, m.settle()); err != nil {
		return nil, err
	}
	if err := m.addMap(); err != nil {
		return nil, err
	}
	cell, tile := m.people.Mesh().Sizes()
	w.scene.Cell, w.scene.TileCells = float32(cell), uint32(tile/cell+0.5)
	return m, nil
}

func (m *mapped) settle() error { return m.world.Settle(context.Background()) }

func (m *mapped) addMap() (err error) {
	m.people, err = m.system.AddMap(nav.MapDef{})
	return cmp.Or(err, m.settle())
}

// Answers returns the length in plan of each query's path, or 0 where none is found.
func (m *mapped) Answers() (lengths []float32, err error) {
	for _, q := range m.scene.Queries {
		length, found := 0.0, m.query.Path(m.people.Mesh(), q.From.Wide(), q.End(), &m.path) == nav.Found
		for i := 1; found && i < len(m.path.Points); i++ {
			length += m.path.Points[i].Sub(m.path.Points[i-1]).Mul(geom.V(1, 0, 1)).Len()
		}
		lengths, err = append(lengths, float32(length)), cmp.Or(err, m.path.Err)
	}
	return lengths, err
}

func (m *mapped) Close() error { return m.world.Close() }

type maps struct{ *mapped }

// Maps builds all the tiles of a scene.
func Maps(w *World, _ int) (Side, error) {
	m, err := openMapped(w)
	return maps{m}, err
}

func (m maps) Round() (float64, error) {
	start := time.Now()
	err := cmp.Or(m.people.Remove(), m.addMap())
	return float64(time.Since(start)), err
}

type remaps struct{ *mapped }

// Remaps puts each of the scene's bodies in as a static, and waits for its tiles. Taking it away again is not timed.
func Remaps(w *World, _ int) (Side, error) {
	m, err := openMapped(w)
	return remaps{m}, err
}

func (m remaps) Round() (float64, error) {
	var total time.Duration
	for _, p := range m.scene.Bodies {
		start := time.Now()
		key, err := m.world.Streamer().PutStatic(m.id(0), landblock.Static{Shape: m.Shapes[p.Shape], Position: p.Position.Wide(), Rotation: p.Rotation.Wide()})
		err = cmp.Or(err, m.settle())
		total += time.Since(start)
		if err = cmp.Or(err, m.world.Streamer().RemoveStatic(m.id(0), key), m.settle()); err != nil {
			return 0, err
		}
	}
	return float64(total) / float64(len(m.scene.Bodies)), nil
}

type paths struct{ *mapped }

// Paths finds those of the scene's queries.
func Paths(w *World, _ int) (Side, error) {
	m, err := openMapped(w)
	return paths{m}, err
}

func (p paths) Round() (float64, error) {
	mesh, start := p.people.Mesh(), time.Now()
	for i := range p.scene.Queries {
		q := &p.scene.Queries[i]
		p.query.Path(mesh, q.From.Wide(), q.End(), &p.path)
	}
	return float64(time.Since(start)) / float64(len(p.scene.Queries)), nil
}

type crowd struct {
	*mapped
	walkers
}

// Crowd sends each of the scene's walkers to its end. The system's part of a tick is timed, and not the characters' own.
func Crowd(w *World, _ int) (Side, error) {
	m, err := openMapped(w)
	side := &crowd{mapped: m}
	for i := 0; err == nil && i < len(w.scene.Walkers); i++ {
		var c physics.Character
		trip := &w.scene.Walkers[i]
		if c, err = m.world.AddCharacter(physics.CharacterDef{Position: trip.From.Wide()}); err == nil {
			side.characters, err = append(side.characters, c), m.people.Send(c, nav.Goal{Position: trip.End()})
		}
	}
	return side, err
}

func (c *crowd) Round() (_ float64, err error) {
	c.steering = 0
	ticks := c.mapped.scene.Ticks
	for range ticks {
		err = cmp.Or(err, c.world.Step())
	}
	return float64(c.steering) / float64(ticks), err
}

func (c *crowd) Answers() ([]float32, error) { return c.walkers.Answers() }
