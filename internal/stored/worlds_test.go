package stored

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// This file has the worlds that the frozen files were made on. Its numbers are as frozen as they are.

// plain is nearly level ground, with a few things on it and a dungeon under it.
type plain struct {
	grid landblock.Grid
	// hash is 0 for a source that does not vouch for its content, so that a snapshot stores all of it.
	hash uint64
}

var (
	yard, dungeon, beside = landblock.ID{I: 1, J: 2}, landblock.ID{I: -4, J: -5}, landblock.ID{I: 2, J: 2}
	unreadable            = landblock.ID{I: 7, J: -6}
	paving                = landblock.Surface{Tag: 11, Material: 12, Layers: 3, Friction: 0.75}
)

func (p plain) ContentHash() uint64 { return p.hash }

func (p plain) Layout() landblock.Layout {
	return landblock.Layout{Grid: p.grid, Overhang: 2, Bounds: geom.Box{Min: geom.V(-900, -800, -700), Max: geom.V(600, 500, 400)}}
}

func (p plain) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	at := p.grid.Point
	terrain := &landblock.Terrain{Heights: []float32{1, 1, 1, 1, 1.25, 1, 1, 1, 1}, Surface: paving}
	c := landblock.Content{Terrain: terrain, Bare: id.J > 3}
	switch id {
	case unreadable:
		return c, errors.New("this landblock never loads")
	case yard:
		c.Statics = []landblock.Static{
			{Key: 21, Shape: shape.Box(at(1, 0.25, 1)), Position: at(28, 4, 2), Surface: paving},
			{Key: 22, Shape: shape.Box(at(2, 2, 0.25)), Position: at(4, 28, 1.25), Surface: paving},
		}
		c.Destructibles = []landblock.Destructible{{Key: 21, Material: "brick", Voxel: 0.25}}
	case beside:
		c.Visitors = []landblock.Visitor{{Home: yard, Bounds: geom.Box{Min: at(-5, 3, 0.5), Max: at(1, 5, 3)}}}
	case dungeon:
		c.Cells = []landblock.Cell{{Key: 31, Volume: shape.Box(at(4, 4, 2)), Position: at(16, 16, -20)}}
	}
	return c, nil
}

var (
	yUp = landblock.Grid{Size: 32}
	zUp = landblock.Grid{Size: 32, Up: landblock.ZUp}
)

// setups has each world by the first word of its files' names.
var setups = map[string]struct {
	source      plain
	streaming   streamer.Config
	destruction bool
}{
	"bodies":   {plain{yUp, 41}, streamer.Config{Synchronous: true}, false},
	"ruins":    {plain{yUp, 41}, streamer.Config{Synchronous: true}, true},
	"loading":  {plain{yUp, 41}, streamer.Config{Synchronous: true, Budget: streamer.Budget{Time: 20 * time.Microsecond, HeldTime: 30 * time.Microsecond}}, false},
	"capped":   {plain{yUp, 41}, streamer.Config{Synchronous: true, MaxBytes: 1}, false},
	"lockstep": {plain{zUp, 0}, streamer.Config{Lockstep: 5, Workers: 1}, true},
}

const subSteps = 3

var models = map[string]rigid.ForceModel{
	"glider": func(f rigid.Flight) (force, torque geom.Vec3) { return f.Air.Sub(f.Velocity), f.Spin.Scale(-0.125) },
}

type game struct {
	*terrane.World
	name   string
	solver *rigid.Solver
	ruin   *destruction.System
}

// newGame opens an empty world for a file.
func newGame(t *testing.T, file string) *game {
	name := file[:strings.Index(file, "-")]
	require.Contains(t, setups, name)
	world, err := terrane.New(setups[name].source, terrane.Config{
		Streaming: setups[name].streaming,
		Physics:   physics.Config{Gravity: 9.5, Seed: 43, History: 8},
		Governor: governor.Config{
			Tier: governor.Tier{StepBudget: 5 * time.Millisecond}, InterestRadius: 24, MinAltitude: 10, MaxStride: 3,
			Rules: []governor.Rule{
				{Name: "skipped", Off: []string{"effects"}},
				{Name: "calm", Off: []string{governor.Turbulence}},
				{Name: "long steps", Set: map[string]float64{governor.StepTicks: 2}},
			},
		},
	})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, world.Close()) })
	g := &game{World: world, name: name}
	g.solver = fixture.Must(rigid.Attach(g.Physics(), rigid.Config{SubSteps: subSteps, Models: models}))
	if setups[g.name].destruction {
		g.ruin = fixture.Must(destruction.Attach(g.World, g.solver, destruction.Config{Synchronous: true, LimitBlasts: true}))
	}
	return g
}

func restored(t *testing.T, file string) *game {
	g := newGame(t, file)
	require.NoError(t, g.Restore(g.read(t, frozen(file))))
	return g
}

func (g *game) read(t *testing.T, file []byte) *terrane.Snapshot {
	snapshot, err := replay.ReadSnapshot(t.Context(), bytes.NewReader(file), g.World)
	require.NoError(t, err)
	return snapshot
}

func (g *game) write(t *testing.T, snapshot *terrane.Snapshot) []byte {
	var file bytes.Buffer
	require.NoError(t, replay.WriteSnapshot(&file, snapshot, g.World, g.name))
	return file.Bytes()
}

func (g *game) save(t *testing.T) []byte {
	var snapshot terrane.Snapshot
	require.NoError(t, g.Save(&snapshot))
	return g.write(t, &snapshot)
}

// step runs a frame of streaming and one tick, however long that must wait.
func (g *game) step(t *testing.T) {
	err := g.Step()
	for ; errors.Is(err, physics.ErrWaiting); err = g.Physics().Step() {
		runtime.Gosched()
	}
	require.NoError(t, err)
}

// goOn returns a line with the hash now, and after 1, 2, 4 and so on to 128 more ticks.
func (g *game) goOn(t *testing.T) (line string) {
	for ticks := range 129 {
		if ticks > 0 {
			g.step(t)
		}
		if ticks&(ticks-1) == 0 {
			line += fmt.Sprintf(" %016x", fixture.Must(g.Hash()))
		}
	}
	return line
}
