package water_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/streamer"
	"github.com/terrane/terrane/water"
)

const bed = -10

var (
	raft = shape.Box(geom.V(2, 0.5, 1.5))
	cube = shape.Box(geom.V(0.5, 0.5, 0.5))
	// lake covers the landblocks from [0,0] to [1,1], and has its surface at 0.
	lake = water.Volume{Bounds: box(0, bed, 0, 384, 0, 384)}
)

func box(x0, y0, z0, x1, y1, z1 float64) geom.Box {
	return geom.Box{Min: geom.V(x0, y0, z0), Max: geom.V(x1, y1, z1)}
}

// basin is a source of level ground, with some volumes over it and a rock in each landblock, so that far detail is not all.
type basin struct {
	layout  landblock.Layout
	volumes []water.Volume
}

func (b basin) Layout() landblock.Layout { return b.layout }

func (b basin) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	grid := b.layout.Grid
	layers, err := water.LayerIn(grid, id, b.volumes...)
	rock := landblock.Static{Shape: cube, Position: grid.Point(3, 3, bed)}
	return landblock.Content{Terrain: fixture.Flat(bed), Statics: []landblock.Static{rock}, DataLayers: layers}, err
}

// lab is a world with the solver and water.
type lab struct {
	*terrane.World
	t      testing.TB
	solver *rigid.Solver
	// events are those of water, since the start.
	events []physics.Event
}

func openDry(t testing.TB, source landblock.Source, workers int) *lab {
	world := fixture.Must(terrane.New(source, terrane.Config{Streaming: streamer.Config{Synchronous: true}}))
	t.Cleanup(func() { require.NoError(t, world.Close()) })
	return &lab{World: world, t: t, solver: fixture.Must(rigid.Attach(world.Physics(), rigid.Config{Workers: workers}))}
}

func open(t testing.TB, source landblock.Source) *lab {
	l := openDry(t, source, 1)
	require.NoError(t, water.Attach(l.Physics()))
	return l
}

// flooded opens a basin whose landblocks from [0,0] to [1,1] are resident.
func flooded(t testing.TB, volumes ...water.Volume) *lab {
	l := open(t, basin{volumes: volumes})
	l.pin(lake.Bounds.Grow(-1), landblock.Near)
	return l
}

func (l *lab) pin(box geom.Box, detail landblock.Detail) *streamer.Pin {
	pin := fixture.Must(l.Streamer().Pin(box, detail))
	require.NoError(l.t, l.Settle(context.Background()))
	return pin
}

// put commits level ground with volumes that are relative to the landblock.
func (l *lab) put(id landblock.ID, volumes ...water.Volume) {
	content := landblock.Content{Terrain: fixture.Flat(bed), DataLayers: fixture.Must(water.Layer(volumes...))}
	fixture.Must(l.Streamer().Put(fixture.Must(landblock.Prepare(l.Grid(), id, content))))
}

// saving takes the simulation from the governor, which would put its own savings in the place of these.
func (l *lab) saving(savings physics.Savings, observer geom.Vec3) *physics.World {
	w := l.Physics()
	w.SetPacer(nil)
	require.NoError(l.t, w.SetSavings(savings))
	require.NoError(l.t, w.SetObservers([]geom.Vec3{observer}))
	return w
}

func (l *lab) edit(change func(*edit.Batch)) { require.NoError(l.t, l.Edit(change)) }

func (l *lab) fill(volume water.Volume) { l.edit(func(b *edit.Batch) { water.Fill(b, volume) }) }

func (l *lab) add(def rigid.BodyDef) physics.Body { return fixture.Must(l.solver.AddBody(def)) }

func (l *lab) step(ticks int) {
	for range ticks {
		if err := l.Step(); err != nil {
			l.t.Fatal(err)
		}
		for _, e := range l.Events() {
			if e.Kind == physics.WaterEntered || e.Kind == physics.WaterLeft {
				l.events = append(l.events, e)
			}
		}
	}
}

// rest steps until every body sleeps, which must be within some seconds.
func (l *lab) rest(seconds int) {
	l.t.Helper()
	l.step(1)
	for tick := 0; l.solver.Stats().Awake > 0; tick++ {
		require.Less(l.t, tick, seconds*physics.TickRate, "%d bodies are still awake", l.solver.Stats().Awake)
		l.step(1)
	}
}

func (l *lab) kinds() (kinds []physics.EventKind) {
	for _, e := range l.events {
		kinds = append(kinds, e.Kind)
	}
	return kinds
}

func motion(b physics.Body) physics.Motion { return fixture.Must(b.Motion()) }

func height(b physics.Body) float64 { return motion(b).Position.Y }

// upness is 1 for a body that is upright.
func upness(b physics.Body) float64 { return motion(b).Rotation.Rotate(geom.V(0, 1, 0)).Y }

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for many bodies to settle")
	}
}
