package water_test

import (
	"bytes"
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake"
	"github.com/terrane/terrane/landblock/pack"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
	"github.com/terrane/terrane/water"
)

func (l *lab) status(x, y, z float64) collision.Status {
	return water.At(l.Querier, geom.V(x, y, z)).Status
}

// model is a source's volumes, and every edit that has been made over them. An edit with a negative density reverts.
type model struct{ source, edits []water.Volume }

func (m *model) at(p geom.Vec3) water.Volume {
	for _, list := range [...][]water.Volume{m.edits, m.source} {
		for _, v := range slices.Backward(list) {
			if !v.Bounds.Contains(geom.Box{Min: p, Max: p}) {
				continue
			} else if v.Density < 0 {
				break
			}
			return v
		}
	}
	return water.Volume{Dry: true}
}

func TestQueriesAndDisplacementAgreeWithAListOfAllTheEdits(t *testing.T) {
	for seed := range uint64(6) {
		r, grid := rng.New(seed), landblock.Grid{Size: 8, Up: landblock.Axis(seed % 2)}
		whole := func() geom.Vec3 { return geom.V(float64(r.Intn(14)), float64(r.Intn(14)), float64(r.Intn(14))) }
		volume := func() water.Volume {
			low := whole().Sub(geom.V(7, 7, 7))
			v := water.Volume{Bounds: geom.Box{Min: low, Max: low.Add(whole()).Add(geom.V(1, 1, 1))}, Dry: r.Intn(4) == 0}
			v.Density, v.Current = float64(500*(1+r.Intn(2))), grid.Point(float64(r.Intn(2)), 0, 0)
			return v
		}
		m := model{source: []water.Volume{volume(), volume(), volume()}}
		l := open(t, basin{landblock.Layout{Grid: grid}, m.source})
		l.pin(geom.Box{}.Grow(15), landblock.Near)
		replica := edit.Set{}
		for range 25 {
			v := volume()
			if r.Intn(4) == 0 {
				v.Density = -1
				l.edit(func(b *edit.Batch) { water.Revert(b, v.Bounds) })
			} else {
				l.fill(v)
			}
			m.edits = append(m.edits, v)

			b := replica.Begin(l.Root())
			b.Apply(l.Edits().Since(replica))
			replica = fixture.Must(b.End())
			require.Equal(t, l.Edits().Hash(), replica.Hash())

			for range 40 {
				p := whole().Sub(geom.V(5.5, 5.5, 5.5))
				want, depth := water.Sample{Status: collision.Clear}, 0.5
				if v := m.at(p); !v.Dry {
					for !m.at(p.Add(grid.Point(0, 0, depth+0.5))).Dry {
						depth++
					}
					_, _, height := grid.Split(p)
					want = water.Sample{Status: collision.Hit, Depth: depth, Surface: height + depth, Density: v.Density, Current: v.Current}
				}
				require.Equal(t, want, water.At(l.Querier, p), "at %v", p)
			}
			assertDisplacement(t, l, &m, whole().Sub(geom.V(5, 5, 5)))
		}
		l.edit(func(b *edit.Batch) { water.Revert(b, geom.Box{}.Grow(30)) })
		assert.Zero(t, l.Edits().Hash())
	}
}

// assertDisplacement compares a cube of 6 m with the sum of the cubes of 1 m in it.
func assertDisplacement(t *testing.T, l *lab, m *model, centre geom.Vec3) {
	want := 0.0
	for i := range 216 {
		if v := m.at(centre.Add(geom.V(float64(i%6)-2.5, float64(i/6%6)-2.5, float64(i/36)-2.5))); !v.Dry {
			want += v.Density
		}
	}
	table := l.Physics().Table()
	owner, _, err := table.Check(&physics.CommonDef{Shape: shape.Box(geom.V(3, 3, 3)), Position: centre})
	require.NoError(t, err)
	require.InDelta(t, want, table.Liquid.Displace(owner.Pieces, owner.Rot.Matrix(), owner.Pos, owner.Pos).Mass, 1e-6)
}

func TestATideLeavesNoMoreVolumesThanItNeeds(t *testing.T) {
	l := flooded(t, lake)
	for i := range 500 {
		level := 2 * math.Sin(float64(i)/20)
		l.edit(func(b *edit.Batch) {
			water.Fill(b, water.Volume{Bounds: box(0, bed, 0, 384, level, 384)})
			water.Drain(b, box(0, level, 0, 384, 5, 384))
		})
		require.InDelta(t, level, water.At(l.Querier, geom.V(9, -5, 9)).Surface, 1e-12)
		require.Len(t, water.Volumes(l.Record(landblock.ID{})), 3)
	}
}

func TestBadVolumesAreRefusedAndChangeNothing(t *testing.T) {
	l := flooded(t, lake)
	for _, v := range []water.Volume{
		{}, {Bounds: box(0, 0, 0, 1, -1, 1)}, {Bounds: box(0, 0, 0, math.NaN(), 1, 1)}, {Bounds: box(0, 0, 0, math.Inf(1), 1, 1)},
		{Bounds: lake.Bounds, Density: -1}, {Bounds: lake.Bounds, Density: math.NaN()}, {Bounds: lake.Bounds, Current: geom.V(1e9, 0, 0)},
		{Bounds: box(0, 0, 0, 1, 1e8, 1)},
	} {
		assert.ErrorIs(t, l.Edit(func(b *edit.Batch) { water.Fill(b, lake); water.Fill(b, v) }), landblock.ErrInvalid, "%v", v)
		layers, err := water.Layer(v)
		if err == nil {
			_, err = landblock.Prepare(l.Grid(), landblock.ID{}, landblock.Content{DataLayers: layers})
		}
		assert.ErrorIs(t, err, landblock.ErrInvalid, "%v", v)
	}
	assert.ErrorContains(t, l.Edit(func(b *edit.Batch) { water.Drain(b, box(0, 0, 0, 1e6, 1, 1e6)) }), "use a sea")
	assert.ErrorContains(t, l.Edit(func(b *edit.Batch) {
		for i := range 36 { // which cut a lake into a grid
			at := float64(5 + 5*i)
			if i == 0 {
				water.Fill(b, lake)
			}
			water.Revert(b, box(at, bed, 0, at+1, 0, 192))
			water.Revert(b, box(0, bed, at, 192, 0, at+1))
		}
	}), "1024 volumes")
	assert.Zero(t, l.Edits().Hash())
	assert.Equal(t, collision.Refused, l.status(math.NaN(), 0, 0))
	assert.ErrorIs(t, water.Attach(l.Physics()), water.ErrAttached)
	assert.ErrorIs(t, water.Attach(nil), collision.ErrArgument)
}

func TestAViewKeepsItsWaterAndAbsentWaterIsUnknown(t *testing.T) {
	l := open(t, basin{volumes: []water.Volume{lake}})
	at := geom.V(50, -2, 50)
	assert.Equal(t, collision.Unknown, water.At(l.Querier, at).Status)
	l.pin(geom.Box{Min: at, Max: at}, landblock.Near)
	view := fixture.Must(l.Root().View())
	l.edit(func(b *edit.Batch) { water.Drain(b, lake.Bounds) })
	assert.Equal(t, collision.Clear, water.At(l.Querier, at).Status)
	assert.Equal(t, water.Sample{Status: collision.Hit, Depth: 2, Density: 1000}, water.At(view, at))
	assert.InDelta(t, 15, view.Raycast(geom.V(50, 5, 50), geom.V(0, -1, 0), 99, collision.Filter{}).Distance, 1e-6)
}

func TestSleepersWakeOnlyIfTheirOwnWaterChanges(t *testing.T) {
	l := openDry(t, basin{volumes: []water.Volume{lake}}, 1)
	l.pin(lake.Bounds, landblock.Near)
	boat := l.add(rigid.BodyDef{Shape: raft, Position: geom.V(50, bed+0.5, 50), Density: 500})
	l.rest(2)
	expect := func(want float64) {
		t.Helper()
		l.rest(30)
		assert.InDelta(t, want, height(boat), 0.003)
	}
	require.NoError(t, water.Attach(l.Physics()))
	expect(0)
	l.fill(water.Volume{Bounds: box(0, 0, 0, 99, 2, 99)})
	expect(2)
	l.fill(water.Volume{Bounds: box(150, 0, 150, 160, 3, 160)})
	l.step(1)
	assert.Equal(t, physics.Asleep, motion(boat).State)
	l.edit(func(b *edit.Batch) { water.Drain(b, box(0, bed, 0, 99, 9, 99)) })
	expect(bed + 0.5)
	l.edit(func(b *edit.Batch) { b.Revert(landblock.ID{}) })
	expect(0)
	l.put(landblock.ID{}, water.Volume{Bounds: box(0, bed, 0, 99, -3, 99)})
	expect(-3)
	l.put(landblock.ID{I: -1}, water.Volume{Bounds: box(0, -3, 0, 300, -1, 99)}) // from a neighbour
	expect(-1)
	assert.Equal(t, []physics.EventKind{physics.WaterEntered, physics.WaterLeft, physics.WaterEntered, physics.WaterLeft, physics.WaterEntered}, l.kinds())
}

func TestWaterThatArrivesInTheWayOfABallisticBodyStopsIt(t *testing.T) {
	l := flooded(t)
	ball := l.add(rigid.BodyDef{Shape: cube, Position: geom.V(20, 30, 50), Velocity: geom.V(10, 0, 0), Density: 1000, Weightless: true})
	l.step(60)
	l.fill(water.Volume{Bounds: box(31, 0, 0, 99, 50, 99)})
	l.step(120)
	assert.Less(t, motion(ball).Velocity.X, 1.0)
}

// bounded is a basin whose manifest has only the ground.
type bounded struct{ basin }

func (bounded) Manifest(landblock.ID) landblock.Manifest {
	return landblock.Manifest{Low: bed - 1, High: bed + 1}
}

func TestNothingSinksWhileItsWaterIsAbsentOrFar(t *testing.T) {
	for name, source := range map[string]landblock.Source{"the source's": basin{volumes: []water.Volume{lake}}, "an edit's": bounded{}} {
		t.Run(name, func(t *testing.T) {
			l := open(t, source)
			if name == "an edit's" {
				l.fill(lake)
			}
			near := l.add(rigid.BodyDef{Shape: raft, Position: geom.V(50, 0, 50), Density: 500})
			far := l.add(rigid.BodyDef{Shape: raft, Position: geom.V(60, 0, 50), Density: 500, TerrainOnly: true})
			expect := func(states ...physics.State) {
				t.Helper()
				l.step(200)
				assert.Equal(t, states, []physics.State{motion(near).State, motion(far).State})
				assert.InDelta(t, 0, math.Abs(height(near))+math.Abs(height(far)), 0.003)
			}
			expect(physics.Parked, physics.Parked)
			assert.Equal(t, collision.Unknown, l.status(50, -1, 50))
			farPin := l.pin(box(9, 0, 9, 99, 0, 99), landblock.Far)
			l.step(1)
			assert.Equal(t, physics.Awake, motion(far).State)
			nearPin := l.pin(box(9, 0, 9, 99, 0, 99), landblock.Near)
			expect(physics.Asleep, physics.Asleep)
			require.NoError(t, nearPin.Release())
			l.step(600)
			require.Equal(t, landblock.Far, l.Record(landblock.ID{}).Detail())
			assert.Equal(t, physics.Asleep, motion(far).State)
			require.NoError(t, farPin.Release())
			l.step(600)
			expect(physics.Parked, physics.Parked)
			l.pin(box(9, 0, 9, 99, 0, 99), landblock.Near)
			expect(physics.Asleep, physics.Asleep)
			assert.Equal(t, []physics.EventKind{physics.WaterEntered, physics.WaterEntered}, l.kinds())
		})
	}
}

func TestNothingSinksWhileWaterThatReachesInIsAbsent(t *testing.T) {
	l := open(t, nil)
	pool := box(150, bed, 0, 250, 0, 192)
	visitor := landblock.Visitor{Bounds: pool.Shift(geom.V(-192, 0, 0))}
	host := landblock.Content{Terrain: fixture.Flat(bed), Visitors: []landblock.Visitor{visitor}}
	fixture.Must(l.Streamer().Put(fixture.Must(landblock.Prepare(l.Grid(), landblock.ID{I: 1}, host))))
	near := l.add(rigid.BodyDef{Shape: raft, Position: geom.V(220, 0, 50), Density: 500})
	far := l.add(rigid.BodyDef{Shape: raft, Position: geom.V(230, 0, 50), Density: 500, TerrainOnly: true})
	for range 2 {
		l.step(100)
		assert.Equal(t, []physics.State{physics.Parked, physics.Parked}, []physics.State{motion(near).State, motion(far).State})
		assert.Equal(t, collision.Unknown, l.status(220, -1, 50))
		l.put(landblock.ID{}, water.Volume{Bounds: pool})
		l.rest(5)
		assert.InDelta(t, 0, math.Abs(height(near))+math.Abs(height(far)), 0.003)
		assert.Equal(t, physics.Asleep, motion(far).State)
		fixture.Must(l.Streamer().Retire(landblock.ID{}))
	}
}

func TestASourceWhoseManifestLeavesOutItsWaterFailsToLoad(t *testing.T) {
	l := open(t, bounded{basin{volumes: []water.Volume{lake}}})
	fixture.Must(l.Streamer().Pin(box(9, 0, 9, 99, 0, 99), landblock.Near))
	assert.ErrorContains(t, l.Settle(context.Background()), `its layer "water" reaches`)
}

const island = `
[terrain]
file = "ground.asc"

[sea]
level = 2
density = 1025

[[hole]]
position = [40, 40]
radius = 2

[[cell]]
name = "bell"
position = [150, -5, 50]
box = [3, 3, 3]

[[water]] # a tarn over two landblocks, high above all else
position = [192, 95, 150]
box = [20, 5, 20]
current = [0, 0, 1]

[[water]] # in the bell
position = [150, -7.5, 50]
box = [3, 0.5, 3]

[[water]] # a polder
position = [150, -4, 100]
box = [10, 6, 10]
dry = true
`

// bakeIsland has land at 20 m up to x = 64, and a sea bed at -10 m from x = 128.
func bakeIsland(t *testing.T) *pack.Pack {
	path := func(folder string) func(string) string {
		return func(name string) string { return filepath.Join(folder, name) }
	}(t.TempDir())
	ground := "ncols 4\nnrows 4\nxllcorner 0\nyllcorner 0\ncellsize 64\n" + string(bytes.Repeat([]byte("20 20 -10 -10\n"), 4))
	require.NoError(t, os.WriteFile(path("ground.asc"), []byte(ground), 0o600))
	require.NoError(t, os.WriteFile(path("island.toml"), []byte(island), 0o600))
	scene := fixture.Must(bake.Gather([]string{path("island.toml")}, bake.Reading{}))
	fixture.Must(scene.Bake(context.Background(), path("island.pack"), bake.Config{}))
	p := fixture.Must(pack.Open(path("island.pack")))
	t.Cleanup(func() { require.NoError(t, p.Close()) })
	return p
}

func TestABakedSeaFillsTheOutdoorsAndHasNoEnd(t *testing.T) {
	p := bakeIsland(t)
	summary := fixture.Must(p.Verify(context.Background()))
	assert.Equal(t, int64(4), summary.Water)
	l := open(t, p)
	assert.Equal(t, collision.Unknown, l.status(200, 99, 150))
	assert.Equal(t, collision.Unknown, l.status(30, -500, 150), "it may be under the ground")
	assert.Equal(t, water.Sample{Status: collision.Hit, Depth: 5, Surface: 2, Density: 1025}, water.At(l.Querier, geom.V(-9000, -3, 5e5)))

	l.pin(box(0, 0, 0, 300, 0, 190), landblock.Near)
	for where, c := range map[string]struct {
		at    geom.Vec3
		depth float64
	}{
		"the sea": {geom.V(150, -3, 20), 5}, "above it": {geom.V(150, 3, 20), 0}, "a cave": {geom.V(30, -3, 150), 0}, "a shaft": {geom.V(40, -3, 40), 0},
		"a cell": {geom.V(150, -5, 50), 0}, "its pool": {geom.V(150, -7.5, 50), 0.5}, "the polder": {geom.V(150, -3, 100), 0}, "the tarn": {geom.V(200, 99, 150), 1},
	} {
		got := water.At(l.Querier, c.at)
		assert.Equal(t, c.depth, got.Depth, where)
		assert.NotEqual(t, collision.Unknown, got.Status, where)
	}

	add := func(at geom.Vec3) physics.Body {
		return l.add(rigid.BodyDef{Shape: raft, Position: at, Density: 512.5})
	}
	offshore, inBell := add(geom.V(-9000, 9, 5e5)), add(geom.V(150, -4, 50))
	l.rest(20)
	assert.InDelta(t, 2, height(offshore), 0.003)
	assert.InDelta(t, -7.0125, height(inBell), 0.003)

	l.edit(func(b *edit.Batch) { water.Drain(b, geom.BoxAround(geom.V(-9000, 0, 5e5), geom.V(9, 4, 9))) })
	assert.Equal(t, collision.Unknown, l.status(-9000, -3, 5e5))
	l.pin(geom.BoxAround(geom.V(-9000, 0, 5e5), geom.V(9, 4, 9)), landblock.Near)
	l.rest(20)
	assert.InDelta(t, -4, height(offshore), 0.003)
}

func TestABodyEntersTheSeaInTheTickThatItComesOutdoors(t *testing.T) {
	l := open(t, bakeIsland(t))
	l.pin(box(0, 0, 0, 300, 0, 190), landblock.Near)
	diver := l.add(rigid.BodyDef{Shape: cube, Position: geom.V(152, -4, 50), Velocity: geom.V(7, 0, 0), Weightless: true})
	for motion(diver).Position.X < 153 {
		require.False(t, fixture.Must(diver.InWater()))
		l.step(1)
	}
	assert.Equal(t, []physics.EventKind{physics.WaterEntered}, l.kinds())
}

func TestAPackWithWaterOpensWithoutThePackage(t *testing.T) {
	l := openDry(t, bakeIsland(t), 1)
	l.pin(box(0, 0, 0, 300, 0, 190), landblock.Near)
	crate := l.add(rigid.BodyDef{Shape: cube, Position: geom.V(150, 5, 20), Density: 100})
	l.rest(10)
	assert.InDelta(t, -9.5, height(crate), 0.01)
	assert.Equal(t, collision.Clear, l.Raycast(geom.V(150, 95, 150), geom.V(1, 0, 0), 99, collision.Filter{}).Status)
}

func TestSnapshotsRecordingsAndSavedEditsHaveTheWater(t *testing.T) {
	p, ctx := bakeIsland(t), context.Background()
	l := openDry(t, p, 1)
	fixture.Must(l.AddObserver(streamer.ObserverDef{Position: geom.V(150, 0, 50), Near: 1, Far: 2}))
	require.NoError(t, l.Settle(ctx))
	var recording, file bytes.Buffer
	recorder := fixture.Must(replay.Record(l.World, &recording, replay.Config{}))
	require.NoError(t, water.Attach(l.Physics()))
	for _, at := range []geom.Vec3{{X: 150, Y: 3, Z: 20}, {X: 190, Y: 101, Z: 150}, {X: 20, Y: 24, Z: 150}} {
		l.add(rigid.BodyDef{Shape: cube, Position: at, Spin: geom.V(1, 2, 0), Density: 400})
	}
	pond, distant := water.Volume{Bounds: box(10, 20, 140, 30, 24, 160)}, water.Volume{Bounds: box(9000, 20, 0, 9100, 24, 9)}
	l.fill(pond)
	l.fill(distant)
	l.step(30)
	var saved terrane.Snapshot
	require.NoError(t, l.Save(&saved))
	require.NoError(t, replay.WriteSnapshot(&file, &saved, l.World, ""))
	edits := fixture.Must(l.Edits().MarshalBinary())
	future := func(l *lab) uint64 {
		l.step(30)
		l.edit(func(b *edit.Batch) { water.Drain(b, box(10, 23, 140, 30, 24, 160)) })
		l.step(30)
		return fixture.Must(l.Hash())
	}
	want := future(l)
	require.NoError(t, l.Restore(&saved))
	assert.Equal(t, want, future(l))
	require.NoError(t, recorder.Close())
	assert.Equal(t, want, fixture.Must(fixture.Must(fixture.Must(replay.ReadRecording(&recording)).Play(ctx, p)).Finish()))

	other := openDry(t, p, 1)
	_, err := replay.ReadSnapshot(ctx, bytes.NewReader(file.Bytes()), other.World)
	require.ErrorContains(t, err, "has water, which is not attached")
	require.NoError(t, water.Attach(other.Physics()))
	require.NoError(t, other.Restore(fixture.Must(replay.ReadSnapshot(ctx, &file, other.World))))
	assert.Equal(t, want, future(other))

	fresh := open(t, p)
	fresh.edit(func(b *edit.Batch) { b.Apply(edits) })
	fresh.pin(distant.Bounds, landblock.Near)
	assert.Equal(t, 3.0, water.At(fresh.Querier, geom.V(9050, 21, 5)).Depth)
}

func TestPuttingBackEditedContentDoesNotKeepTheEdits(t *testing.T) {
	l := flooded(t, lake)
	l.edit(func(b *edit.Batch) { water.Drain(b, lake.Bounds) })
	edited := l.Record(landblock.ID{})
	copied := fixture.Must(landblock.Prepare(l.Grid(), landblock.ID{}, edited.Content()))
	assert.Equal(t, edited.Hash(), copied.Hash())
	fixture.Must(l.Streamer().Put(copied))
	assert.Equal(t, collision.Clear, l.status(50, -1, 50))
	l.edit(func(b *edit.Batch) { b.Load(edit.Set{}) })
	assert.Equal(t, collision.Hit, l.status(50, -1, 50))
}
