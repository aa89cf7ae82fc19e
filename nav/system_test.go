package nav_test

import (
	"bytes"
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// meadow is a source of small landblocks of hills, each with a few boxes that may reach over its borders. Its terrain is as fine
// as edits make it, so that tiles which an edit leaves alone are still what would be built, to the bit.
type meadow struct {
	layers map[landblock.ID][]landblock.DataLayer
}

var (
	meadowGrid = landblock.Grid{Size: 32}
	crate      = shape.Box(geom.V(1, 1, 1.5))
)

func (meadow) Layout() landblock.Layout { return landblock.Layout{Grid: meadowGrid, Overhang: 2} }

func (m meadow) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	r, origin := rng.New(uint64(id.I), uint64(id.J)), meadowGrid.Origin(id)
	content := landblock.Content{Terrain: fixture.Terrain(meadowGrid, id, 32, fixture.Hills), DataLayers: m.layers[id]}
	for range 4 {
		x, z := r.Range(0, 32), r.Range(0, 32)
		content.Statics = append(content.Statics, landblock.Static{Shape: crate, Position: onHills(origin.X+x, origin.Z+z).Sub(origin), Rotation: yaw(x)})
	}
	return content, nil
}

func onHills(x, z float64) geom.Vec3 { return geom.V(x, fixture.Hills(x, z), z) }

func (l *lab) observe(at geom.Vec3, near int) *streamer.Observer {
	return fixture.Must(l.AddObserver(streamer.ObserverDef{Position: at, Near: near, Far: max(near, 1)}))
}

func (l *lab) has(at geom.Vec3) bool {
	return l.query.Nearest(l.people.Mesh(), at, 4).Status == nav.Found
}

func TestAnEditBuildsOnlyTheTilesThatItTouchesAndPathsLearnOfIt(t *testing.T) {
	l := yard(t, nav.MapDef{})
	crossing, apart := l.path(geom.V(18, 0, 24), geom.V(30, 0, 24)), l.path(geom.V(40, 0, 56), geom.V(60, 0, 56))
	before, built := l.people.Mesh(), l.system.Stats().Published
	l.build(1, box(23, 0, 21, 24, 3, 27))

	assert.True(t, l.people.Mesh().Stale(crossing))
	assert.False(t, l.people.Mesh().Stale(apart))
	doubtful := l.pathNow(crossing.Points[0], crossing.Points[1])
	assert.Equal(t, nav.Unknown, doubtful.Status, "until its tile is built again")
	assert.Equal(t, crossing.Points, doubtful.Points)
	assert.Equal(t, nav.Found, l.pathNow(apart.Points[0], apart.Points[1]).Status)

	l.step(2)
	assert.Equal(t, built+1, l.system.Stats().Published)
	assert.Greater(t, l.pathNow(crossing.Points[0], crossing.Points[1]).Length(), 13.5)
	assert.Equal(t, nav.Found, l.query.Line(before, crossing.Points[0], crossing.Points[1]).Status, "an old mesh never changes")

	require.NoError(t, l.Streamer().RemoveStatic(landblock.ID{}, 1))
	l.settle()
	assert.False(t, l.people.Mesh().Stale(crossing), "all is as it was")
}

func TestACommitDoesNotAllocateForNavigation(t *testing.T) {
	allocations := func(l *lab) float64 {
		records := [2]*landblock.Record{}
		for i := range records {
			records[i] = fixture.Must(landblock.Prepare(small, landblock.ID{}, landblock.Content{Statics: pen()[i : i+3]}))
		}
		turn := 0
		return testing.AllocsPerRun(20, func() {
			turn++
			fixture.Must(l.Streamer().Put(records[turn%2]))
			l.Root().TakeChanges()
		})
	}
	plain := &lab{World: fixture.Must(terrane.New(nil, synchronous(small)))}
	assert.LessOrEqual(t, allocations(yard(t, nav.MapDef{})), allocations(plain))
}

// The model is a map that is added afterwards, and so is built from nothing.
func TestAMeshThatFollowedCommitsIsTheOneThatIsBuiltAfresh(t *testing.T) {
	t.Parallel()
	for seed := range eachSeed {
		r := rng.New(seed)
		l := open(t, meadow{}, synchronous(landblock.Grid{}), nav.MapDef{})
		observer := l.observe(geom.V(16, 0, 16), streamer.None)
		fixture.Must(l.Streamer().Pin(geom.Box{Min: geom.V(1, 0, 1), Max: geom.V(40, 0, 20)}, landblock.Near))
		l.settle()
		for i := range 12 {
			at := onHills(r.Range(-5, 70), r.Range(-5, 40))
			switch r.Intn(5) {
			case 0:
				require.NoError(t, observer.MoveTo(at))
			case 1:
				require.NoError(t, l.Edit(func(b *edit.Batch) {
					b.Put(landblock.Static{Key: landblock.Key(i + 1), Shape: shape.Box(geom.V(r.Range(0.1, 9), 1, 0.3)), Position: at, Rotation: yaw(at.X)})
				}))
			case 2:
				require.NoError(t, l.Edit(func(b *edit.Batch) { b.Raise(edit.Circle(at, r.Range(1, 6)), r.Range(0, 3)) }))
			case 3:
				fixture.Must(l.Streamer().Retire(l.Grid().At(at)))
			case 4:
				l.put(1, 0, landblock.Content{Terrain: fixture.Terrain(meadowGrid, landblock.ID{I: int32(r.Intn(3))}, 32, fixture.Hills)})
			}
			l.step(r.Intn(4))
		}
		l.settle()
		afresh := fixture.Must(l.system.AddMap(nav.MapDef{}))
		l.settle()
		require.Equal(t, afresh.Mesh().Hash(), l.people.Mesh().Hash(), "seed %d", seed)
	}
}

func TestTilesComeNearestFirstAndLeaveWithTheirLandblock(t *testing.T) {
	world := fixture.Must(terrane.New(meadow{}, synchronous(landblock.Grid{})))
	defer world.Close()
	l := &lab{World: world, t: t, system: fixture.Must(nav.Attach(world, nav.Config{}))}
	observer := l.observe(geom.V(16, 0, 16), 4)
	l.settle()
	resident := l.Streamer().Stats().ResidentBytes
	l.people = fixture.Must(l.system.AddMap(nav.MapDef{}))
	for l.system.Stats().Tiles == 0 {
		l.step(1)
	}
	assert.True(t, l.has(onHills(16, 16)))
	assert.False(t, l.has(onHills(-112, -112)))

	l.settle()
	stats := l.system.Stats()
	assert.Equal(t, 11*11*4, stats.Tiles)
	assert.Equal(t, resident+stats.Bytes, l.Streamer().Stats().ResidentBytes)

	require.NoError(t, observer.Remove())
	l.settle()
	assert.Equal(t, nav.Stats{Maps: 1, Published: stats.Published, Built: stats.Built}, l.system.Stats())
	assert.Zero(t, l.Streamer().Stats().ResidentBytes)
}

func TestTilesCountTowardTheCap(t *testing.T) {
	config := synchronous(landblock.Grid{})
	config.Streaming.MaxBytes = 1200 << 10
	l := open(t, meadow{}, config, nav.MapDef{Within: []geom.Box{}})
	l.observe(geom.V(16, 0, 16), 4)
	l.settle()
	require.Zero(t, l.Streamer().Stats().Starved)
	require.NoError(t, l.people.SetWithin(nil))
	l.step(200)
	commits := l.Streamer().Stats().Commits
	l.step(200)
	stats := l.Streamer().Stats()
	assert.LessOrEqual(t, stats.ResidentBytes, config.Streaming.MaxBytes)
	assert.Positive(t, stats.Starved)
	assert.Equal(t, commits, stats.Commits, "nothing is loaded and evicted by turns")
	assert.True(t, l.has(onHills(16, 16)))
}

func TestOnlyWhatIsAskedForIsMapped(t *testing.T) {
	l := open(t, meadow{}, synchronous(landblock.Grid{}), nav.MapDef{Within: []geom.Box{{Min: geom.V(1, 0, 1), Max: geom.V(40, 0, 2)}}})
	l.observe(geom.V(16, 0, 16), 2)
	l.settle()
	assert.Equal(t, 2*4, l.system.Stats().Tiles)
	assert.Equal(t, nav.Unknown, l.path(onHills(16, 16), onHills(16, 48)).Status)
	require.NoError(t, l.people.SetWithin([]geom.Box{{Min: geom.V(1, 0, 1), Max: geom.V(2, 0, 40)}}))
	assert.Equal(t, nav.Found, l.path(onHills(16, 16), onHills(16, 48)).Status)
	assert.Equal(t, 2*4, l.system.Stats().Tiles)
}

// fair is a world in which walkers cross landblocks that are still arriving, among links, volumes and edits.
func fair(t testing.TB, streaming streamer.Config, config nav.Config) *lab {
	world := fixture.Must(terrane.New(meadow{}, terrane.Config{Streaming: streaming}))
	t.Cleanup(func() { require.NoError(t, world.Close()) })
	l := &lab{World: world, t: t, system: fixture.Must(nav.Attach(world, config))}
	l.people = fixture.Must(l.system.AddMap(nav.MapDef{MaxDrop: 2}))
	l.observe(geom.V(16, 0, 16), 1)
	require.NoError(t, l.people.PutLink(nav.Link{ID: 1, From: onHills(10, 10), To: onHills(13, 10), Kind: nav.Jump, Cost: 0.1}))
	require.NoError(t, l.people.PutVolume(nav.Volume{ID: 1, Position: onHills(16, 22), Half: geom.V(1, 3, 3), Cost: nav.Forbidden}))
	for i := range 8 {
		side, z := float64(i%2*2-1), 6+2.5*float64(i)
		l.send(onHills(16+9*side, z), onHills(16-30*side, z))
	}
	return l
}

// play runs some ticks of a fair, and returns the hash after each.
func (l *lab) play(ticks int) (hashes []uint64) {
	for len(hashes) < ticks {
		tick := l.Physics().Tick()
		if key := landblock.Key(1000 + tick); tick%25 == 0 {
			l.build(key, box(14, -4, float64(tick%27), 15, 4, float64(tick%27)+2))
		}
		err := l.Step()
		for ; err != nil; err = l.Step() {
			require.ErrorIs(l.t, err, physics.ErrWaiting)
			time.Sleep(time.Millisecond)
		}
		hashes = append(hashes, fixture.Must(l.Hash()))
	}
	return hashes
}

func TestWorkersAndLookingChangeNoBit(t *testing.T) {
	want := fair(t, streamer.Config{Lockstep: 3}, nav.Config{Workers: 1}).play(150)
	l := fair(t, streamer.Config{Lockstep: 3, Workers: 3}, nav.Config{Workers: 4})
	for tick := range want {
		l.pathNow(onHills(5, 5), onHills(40, 20))
		require.Equal(t, want[tick], l.play(1)[0], "tick %d", tick)
	}
	assert.Equal(t, 8, l.system.Stats().Walkers-l.system.Stats().Waiting)
}

func TestARestoredWorldGoesOnAsItDid(t *testing.T) {
	for name, streaming := range map[string]streamer.Config{"workers": {}, "synchronous": {Synchronous: true}, "lockstep": {Lockstep: 3}} {
		t.Run(name, func(t *testing.T) {
			// So little work a tick leaves searches in hand.
			config := nav.Config{PathWork: 5}
			l := fair(t, streaming, config)
			var snapshot terrane.Snapshot
			for round := range 8 {
				l.play(1 + 3*round)
				require.NoError(t, l.Save(&snapshot))
				var file bytes.Buffer
				require.NoError(t, replay.WriteSnapshot(&file, &snapshot, l.World, ""))
				want, bytes := l.play(30), l.Streamer().Stats().ResidentBytes
				require.NoError(t, l.Restore(&snapshot))
				if name == "workers" {
					require.NoError(t, l.Streamer().Observers()[0].MoveTo(geom.V(3+3*float64(round), 0, 16)))
				}
				require.Equal(t, want, l.play(30), "round %d", round)
				if name == "workers" {
					time.Sleep(5 * time.Millisecond)
					continue
				}
				assert.Equal(t, bytes, l.Streamer().Stats().ResidentBytes)
				world := fixture.Must(terrane.New(meadow{}, terrane.Config{Streaming: streaming}))
				other := &lab{World: world, t: t, system: fixture.Must(nav.Attach(world, config))}
				require.NoError(t, other.Restore(fixture.Must(replay.ReadSnapshot(context.Background(), &file, world))))
				require.Equal(t, want, other.play(30), "round %d, from a file", round)
				require.Len(t, other.system.Maps(), 1)
				require.NoError(t, other.Close())
			}
		})
	}
}

func TestSavingAndRestoringDoNotAllocate(t *testing.T) {
	l := fair(t, streamer.Config{Synchronous: true}, nav.Config{})
	l.settle()
	l.step(30)
	var snapshot terrane.Snapshot
	assert.Zero(t, testing.AllocsPerRun(5, func() { _, _ = l.Save(&snapshot), l.Restore(&snapshot) }))
}

func TestARecordingPlaysWithoutNavigation(t *testing.T) {
	l := fair(t, streamer.Config{}, nav.Config{})
	l.settle()
	var file bytes.Buffer
	recorder := fixture.Must(replay.Record(l.World, &file, replay.Config{}))
	hashes := l.play(90)
	require.NoError(t, recorder.Close())
	player := fixture.Must(fixture.Must(replay.ReadRecording(&file)).Play(context.Background(), meadow{}))
	assert.Equal(t, hashes[len(hashes)-1], fixture.Must(player.Finish()))
}

func TestBakedTilesAreUsedWhereTheWorldIsAsItWas(t *testing.T) {
	baker, baked := fixture.Must(nav.NewBaker(meadow{}, nav.MapDef{})), meadow{map[landblock.ID][]landblock.DataLayer{}}
	for id := range (landblock.Rect{Min: landblock.Square{X: -1, Z: -1}, Max: landblock.Square{X: 1, Z: 1}}).All {
		layers := fixture.Must(baker.Layers(context.Background(), landblock.ID{I: id.X, J: id.Z}))
		baked.layers[landblock.ID{I: id.X, J: id.Z}] = []landblock.DataLayer{{Name: layers[0].Name, Encoded: layers[0].Encoded}}
	}
	require.NoError(t, baker.Close())
	var stats [2]nav.Stats
	var hashes [2]uint64
	for i, source := range []meadow{{}, baked} {
		l := open(t, source, synchronous(landblock.Grid{}), nav.MapDef{})
		l.build(900, box(6, -4, 6, 7, 4, 9))
		l.observe(geom.V(16, 0, 16), 1)
		l.settle()
		stats[i], hashes[i] = l.system.Stats(), l.people.Mesh().Hash()
	}
	assert.Equal(t, hashes[0], hashes[1])
	// A ring of landblocks that were not baked is loaded too, since it may overhang. Of the others, only the edited tile is built.
	assert.Equal(t, [2]uint64{25 * 4, 16*4 + 1}, [2]uint64{stats[0].Built, stats[1].Built})
}

func TestClosingAWorldStopsItsBuilders(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	l := open(t, meadow{}, terrane.Config{}, nav.MapDef{Within: []geom.Box{}})
	l.observe(geom.V(16, 0, 16), 3)
	l.settle()
	require.NoError(t, l.people.SetWithin(nil))
	l.step(1)
	require.NoError(t, l.Close())
	assert.ErrorIs(t, l.people.SetWithin(nil), collision.ErrClosed)
	assert.ErrorIs(t, l.system.Settle(context.Background()), collision.ErrClosed)
	assert.Empty(t, slices.Collect(l.system.Walkers))
}
