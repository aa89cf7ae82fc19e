package terrane_test

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake"
	"github.com/terrane/terrane/landblock/pack"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

// avenue is a floor in each of 8 landblocks of 32 m, with a hut 4 m high on it. In the second version, the hut has moved
// from [1,0] to the border of [2,0] and [3,0], and a tower stands far beyond the old bounds.
type avenue struct {
	*terrane.World
	t        *testing.T
	grid     landblock.Grid
	versions [2]*pack.Pack
	observer *streamer.Observer
}

func bakeScene(t *testing.T, scene bake.Scene) *pack.Pack {
	path := filepath.Join(t.TempDir(), "avenue.pack")
	fixture.Must(scene.Bake(t.Context(), path, bake.Config{}))
	p := fixture.Must(pack.Open(path))
	t.Cleanup(func() { assert.NoError(t, p.Close()) })
	return p
}

func newAvenue(t *testing.T, up landblock.Axis, streaming streamer.Config, saves store.Store) *avenue {
	g := landblock.Grid{Size: 32, Up: up}
	a := &avenue{t: t, grid: g}
	for version, hut := range [...]float64{48, 96} {
		scene := bake.Scene{Grid: g, Instances: []bake.Instance{{Box: g.Point(3, 3, 2), Position: g.Point(hut, 16, 2)}}}
		for i := range 8 {
			scene.Instances = append(scene.Instances, bake.Instance{Box: g.Point(15, 15, 1), Position: g.Point(float64(32*i+16), 16, -1)})
		}
		if version == 1 {
			scene.Instances = append(scene.Instances, bake.Instance{Box: g.Point(3, 3, 20), Position: g.Point(912, 16, 20)})
		}
		a.versions[version] = bakeScene(t, scene)
	}
	a.World = fixture.Must(terrane.Open(a.versions[0], saves, terrane.Config{Streaming: streaming}))
	t.Cleanup(func() { assert.NoError(t, a.Close()) })
	a.observer = fixture.Must(a.AddObserver(streamer.ObserverDef{Position: g.Point(80, 16, 0), Near: 2, Far: 3}))
	return a
}

func (a *avenue) steps(n int) {
	for n > 0 {
		if err := a.Step(); !errors.Is(err, physics.ErrWaiting) {
			require.NoError(a.t, err)
			n--
		}
	}
}

func (a *avenue) down(in *collision.Querier, along float64) collision.Answer {
	return in.Raycast(a.grid.Point(along, 16, 50), a.grid.Point(0, 0, -1), 99, collision.Filter{Only: collision.Fixed})
}

func (a *avenue) height(along float64) float64 { return 50 - a.down(a.Querier, along).Distance }

func (a *avenue) crate(along, height float64) physics.Body {
	solver := fixture.Must(rigid.Attach(a.Physics(), rigid.Config{}))
	return fixture.Must(solver.AddBody(rigid.BodyDef{Shape: shape.Box(geom.V(0.5, 0.5, 0.5)), Position: a.grid.Point(along, 16, height)}))
}

func TestASwitchReplacesOnlyWhatDiffersAndAllAtOnce(t *testing.T) {
	for up, streaming := range []streamer.Config{{Synchronous: true}, {Workers: 2}} {
		a := newAvenue(t, landblock.Axis(up), streaming, nil)
		require.NoError(t, a.Settle(t.Context()))
		crate := a.crate(48, 4.5)
		a.steps(90)
		kept, before := a.Record(landblock.ID{}), fixture.Must(a.Root().View())

		change := fixture.Must(a.BeginSwitch(a.versions[1]))
		require.NoError(t, a.Edit(func(b *edit.Batch) {
			b.Put(landblock.Static{Shape: shape.Sphere(1), Position: a.grid.Point(70, 16, 1)})
		}))
		for !change.Ready() {
			a.steps(1)
			require.InDelta(t, 4, a.height(48), 1e-6)
		}
		assert.Equal(t, []landblock.ID{{I: 1}, {I: 2}, {I: 3}}, fixture.Must(change.Commit(t.Context())))
		assert.InDeltaSlice(t, []float64{0, 2, 4, 4}, []float64{a.height(48), a.height(70), a.height(94), a.height(98)}, 1e-6)
		assert.Same(t, kept, a.Record(landblock.ID{}))
		assert.Same(t, a.versions[1], a.Source())
		assert.Equal(t, collision.Clear, a.down(before, 912).Status)
		assert.Equal(t, collision.Unknown, a.down(a.Querier, 912).Status)
		assert.Equal(t, collision.Unknown, a.down(fixture.Must(a.Root().View()), 912).Status)
		_, err := change.Commit(t.Context())
		assert.ErrorIs(t, err, collision.ErrStale)

		a.steps(120)
		_, _, height := a.grid.Split(fixture.Must(crate.Motion()).Position)
		assert.InDelta(t, 0.5, height, 0.05, "the crate slept on the hut's roof")
		require.NoError(t, a.observer.MoveTo(a.grid.Point(912, 16, 0)))
		require.NoError(t, a.Settle(t.Context()))
		assert.InDelta(t, 40, a.height(912), 1e-6)
	}
}

func TestLoadsThatAreUnderWayComeFromTheNextSource(t *testing.T) {
	for frames := range 12 {
		a := newAvenue(t, landblock.YUp, streamer.Config{Synchronous: true, Budget: streamer.Budget{Completions: 3}}, nil)
		change := fixture.Must(a.BeginSwitch(a.versions[1]))
		a.steps(frames)
		fixture.Must(change.Commit(t.Context()))
		require.NoError(t, a.Settle(t.Context()))
		assert.InDeltaSlice(t, []float64{0, 4, 4}, []float64{a.height(48), a.height(94), a.height(98)}, 1e-6)
		assert.Zero(t, a.Streamer().Stats().Failures)
	}
}

// troubled is a pack that fails to load one landblock.
type troubled struct {
	*pack.Pack
}

var errTroubled = errors.New("troubled")

func (p *troubled) Load(ctx context.Context, id landblock.ID, detail landblock.Detail) (landblock.Content, error) {
	if id == (landblock.ID{I: 4}) {
		return landblock.Content{}, errTroubled
	}
	return p.Pack.Load(ctx, id, detail)
}

func TestASwitchThatFailsChangesNothing(t *testing.T) {
	a := newAvenue(t, landblock.YUp, streamer.Config{}, new(store.Memory))
	require.NoError(t, a.Settle(t.Context()))
	hash := fixture.Must(a.Hash())
	elsewhere := bakeScene(t, bake.Scene{Grid: a.grid, Instances: []bake.Instance{{Box: geom.V(1, 1, 1), Position: geom.V(-500, 0, 0)}}})
	for next, want := range map[landblock.Source]error{
		&troubled{Pack: a.versions[1]}: errTroubled, elsewhere: terrane.ErrOtherWorld, (*pack.Pack)(nil): collision.ErrArgument,
	} {
		_, err := a.Switch(t.Context(), next)
		assert.ErrorIs(t, err, want)
	}
	assert.Equal(t, hash, fixture.Must(a.Hash()))
	assert.Same(t, a.versions[0], a.Source())
	fixture.Must(a.BeginSwitch(a.versions[1])) // closing the world ends it
}

func TestTheStoreFollowsASwitch(t *testing.T) {
	saves := new(store.Memory)
	a := newAvenue(t, landblock.YUp, streamer.Config{}, saves)
	require.NoError(t, a.Saver().Save().Wait(t.Context()))
	fixture.Must(a.Switch(t.Context(), a.versions[1]))
	require.NoError(t, a.Saver().Save().Wait(t.Context()))
	assert.EqualValues(t, 28, fixture.Must(terrane.ReadIdentity(t.Context(), saves)).Span[2])
}

func TestASnapshotBelongsToItsVersion(t *testing.T) {
	a := newAvenue(t, landblock.YUp, streamer.Config{Synchronous: true}, nil)
	require.NoError(t, a.Settle(t.Context()))
	var saved terrane.Snapshot
	require.NoError(t, a.Save(&saved))
	fixture.Must(a.Switch(t.Context(), a.versions[1]))
	assert.ErrorContains(t, a.Restore(&saved), "another version of the source")
	var file bytes.Buffer
	require.NoError(t, replay.WriteSnapshot(&file, &saved, a.World, ""))

	fixture.Must(a.Switch(t.Context(), a.versions[0]))
	require.NoError(t, a.Restore(&saved))
	require.NoError(t, a.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), &file, a.World))))
	assert.InDelta(t, 4, a.height(48), 1e-6)
}

func TestPeersAndReplaysAgreeAcrossASwitch(t *testing.T) {
	var hashes [2]uint64
	for peer := range hashes {
		a := newAvenue(t, landblock.YUp, streamer.Config{Lockstep: 6, Workers: 1 + peer}, nil)
		a.crate(48, 6)
		var file bytes.Buffer
		recorder := fixture.Must(replay.Record(a.World, &file, replay.Config{KeyframeTicks: 25}))
		var change *streamer.Switch
		if peer == 0 {
			change = fixture.Must(a.BeginSwitch(a.versions[1]))
		}
		a.steps(40)
		require.NoError(t, a.observer.MoveTo(a.grid.Point(120, 16, 0)))
		if a.steps(3); peer == 1 {
			change = fixture.Must(a.BeginSwitch(a.versions[1]))
		}
		fixture.Must(change.Commit(t.Context()))
		a.steps(60)
		require.NoError(t, recorder.Close())
		hashes[peer] = fixture.Must(a.Hash())

		recording := fixture.Must(replay.ReadRecording(&file))
		for _, wrong := range [][]landblock.Source{nil, {a.versions[0]}} {
			recording.Next = wrong
			_, err := fixture.Must(recording.Play(t.Context(), a.versions[0])).Finish()
			assert.ErrorIs(t, err, replay.ErrWrongWorld)
		}
		recording.Next = []landblock.Source{a.versions[1]}
		player := fixture.Must(recording.Play(t.Context(), a.versions[0]))
		assert.Equal(t, hashes[peer], fixture.Must(player.Finish()))
		assert.NoError(t, errors.Join(player.Seek(30), player.Seek(80), player.Seek(45)))
	}
	assert.Equal(t, hashes[0], hashes[1])
}

func TestPacksTellWhatIsTheSameWithoutLoadingIt(t *testing.T) {
	a := newAvenue(t, landblock.YUp, streamer.Config{}, nil)
	var differ []int32
	for i := range int32(30) {
		if !a.versions[1].Same(t.Context(), a.versions[0], landblock.ID{I: i}, landblock.Far) {
			differ = append(differ, i)
		}
	}
	assert.Subset(t, []int32{2, 3, 28}, differ)
	assert.Contains(t, differ, int32(28))
	assert.True(t, a.versions[1].Same(t.Context(), a.versions[0], landblock.ID{I: 5}, landblock.Near))
	assert.False(t, a.versions[1].Same(t.Context(), a.versions[0], landblock.ID{I: 1}, landblock.Near))
}
