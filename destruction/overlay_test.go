package destruction_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake"
	"github.com/terrane/terrane/landblock/pack"
	"github.com/terrane/terrane/staging"
	"github.com/terrane/terrane/streamer"
)

func furnished(t *testing.T) *stage {
	s := newStage(t, destruction.Config{})
	s.wall()
	s.table()
	return s
}

func TestASavedOverlayGivesTheSameAnswers(t *testing.T) {
	s, path := furnished(t), filepath.Join(t.TempDir(), "damage")
	intact := s.answers(yard)
	s.ruin()
	require.NotEqual(t, intact, s.answers(yard))
	require.NoError(t, s.Overlay().WriteFile(path))

	after, before := furnished(t), open(t, &plain{}, counted, destruction.Config{})
	must(after.Load(fixture.Must(destruction.ReadFile(path))))
	must(before.Load(fixture.Must(destruction.ReadFile(path))))
	before.wall()
	before.table()
	for _, other := range []*stage{after, before.watch()} {
		assert.Equal(t, s.answers(yard), other.answers(yard))
		assert.Equal(t, s.world.Record(landblock.ID{}).Hash(), other.world.Record(landblock.ID{}).Hash())
		other.requireAccounted(1, 2, 3)
	}
	must(s.Load(destruction.Overlay{}))
	assert.Equal(t, intact, s.answers(yard))
}

// The file was written by the first release of its version, and must open in every later one.
func TestAnOverlayOfVersion1StillLoads(t *testing.T) {
	s := furnished(t)
	must(s.Load(fixture.Must(destruction.ReadFile("../testdata/v1/small.overlay"))))
	assert.InDelta(t, 20, s.through(50, 4), 0)
	assert.InDelta(t, -2, s.ground(65, 58), 1e-3)
	assert.Positive(t, s.volumes(3).Rubble)
	s.requireAccounted(1, 2, 3)
}

func TestAnOverlaySavedDuringAFallGoesOnFalling(t *testing.T) {
	s, other := furnished(t), furnished(t)
	s.blast(v(80, 1, 50), 1.2)
	s.run(20)
	var overlay destruction.Overlay
	must(overlay.UnmarshalBinary(fixture.Must(s.Overlay().MarshalBinary())))
	must(other.Load(overlay))
	assert.Equal(t, s.Stats().Pieces, other.Stats().Pieces)
	assert.InDelta(t, s.top(81, 51), other.top(81, 51), 1e-9)
	other.rest()
	other.requireAccounted(2, 3)
}

func TestDeltasAreSmallAndKeepAReplicaInStep(t *testing.T) {
	s, replica := furnished(t), furnished(t)
	var sent destruction.Overlay
	send := func() []byte {
		delta := s.Overlay().Since(sent)
		sent = s.Overlay()
		require.NoError(t, replica.Apply(delta))
		require.Equal(t, s.answers(yard), replica.answers(yard))
		return delta
	}
	s.ruin()
	first := send()
	s.blast(v(45, 3, 50), 0.6)
	assert.Less(t, len(send()), 500)
	s.blast(v(80, 0, 50), 3)
	s.rest()
	send()
	must(s.Reset(1))
	assert.InDelta(t, 9.8, s.through(50, 4), 1e-5)
	s.blast(v(55, 3, 50), 0.6)
	send()
	assert.ErrorIs(t, replica.Apply(first), destruction.ErrOutOfStep)
	must(s.Load(destruction.Overlay{}))
	send()
}

func TestResettingOneObjectTakesItsRubbleAndLeavesTheRest(t *testing.T) {
	s := furnished(t)
	s.ruin()
	must(s.Reset(3))
	assert.Equal(t, destruction.Volumes{Standing: 8}, s.volumes(3))
	assert.InDelta(t, 20, s.through(50, 4), 0)
	s.rest()
	s.requireAccounted(1, 2, 3)
}

func TestADamagedFileIsRefused(t *testing.T) {
	s := furnished(t)
	s.ruin()
	data := fixture.Must(s.Overlay().MarshalBinary())
	for i := range data {
		spoilt := bytes.Clone(data)
		spoilt[i] ^= 0x10
		want := destruction.ErrFormat
		if i >= 16 && i < 20 {
			want = destruction.ErrVersion
		}
		require.ErrorIs(t, new(destruction.Overlay).UnmarshalBinary(spoilt), want)
		require.ErrorIs(t, s.Apply(data[:i]), destruction.ErrFormat)
	}
	folder := t.TempDir()
	require.Error(t, s.Overlay().WriteFile(filepath.Join(folder, "absent", "damage")))
	assert.Empty(t, fixture.Must(os.ReadDir(folder)))
	small := open(t, &plain{grid: landblock.Grid{Size: 64}}, counted, destruction.Config{})
	assert.ErrorContains(t, small.Load(s.Overlay()), "another grid")
}

func TestDamageSurvivesUnloadingInEveryModeOfStreaming(t *testing.T) {
	for _, streaming := range []streamer.Config{{Synchronous: true}, {Workers: 2}, {Lockstep: 3}} {
		s := open(t, &plain{}, terrane.Config{Streaming: streaming}, destruction.Config{})
		s.observer = fixture.Must(s.world.AddObserver(streamer.ObserverDef{Near: 1, Far: 1}))
		s.wall()
		s.table()
		// From its first tick back, the landblock must have its damage.
		travel := func(to geom.Vec3, resident bool) {
			must(s.observer.MoveTo(to))
			for s.run(1); (s.world.Record(landblock.ID{}) != nil) != resident; s.run(1) {
			}
		}
		travel(geom.Vec3{}, true)
		s.ruin()
		want := s.answers(yard)
		travel(v(9000, 0, 0), false)
		s.run(300)
		travel(geom.Vec3{}, true)
		assert.Equal(t, want, s.answers(yard))
		assert.Less(t, s.world.Streamer().Stats().Wanted, 10, "damage pins nothing")
	}
}

func TestDamageThatChangesDuringASealIsInWhatIsCommitted(t *testing.T) {
	slow := fixture.Village(10) // each visitor takes a unit of the seal
	slow.Visitors = slices.Repeat([]landblock.Visitor{{Home: landblock.ID{I: -1}, Bounds: geom.Box{Max: geom.V(1, 1, 1)}}}, 3000)
	for frames := range 12 {
		s := open(t, &plain{home: slow}, terrane.Config{Streaming: streamer.Config{Synchronous: true, Budget: streamer.Budget{Time: 30_000}}}, destruction.Config{})
		s.box(1, v(8, 4, 0.2), v(50, 14, 50))
		fixture.Must(s.world.AddObserver(streamer.ObserverDef{Position: v(50, 0, 50), Near: streamer.None, Far: streamer.None}))
		must(s.world.Configure(terrane.Config{Streaming: streamer.Config{Budget: streamer.Budget{Time: 30_000, HeldTime: 30_000}}}))
		s.run(frames)
		s.box(2, v(1, 1, 1), v(70, 14, 50))
		s.settle()
		assert.InDelta(t, 9, s.through(70, 14), 1e-5)
	}
}

func TestWhatTheGameCommitsItselfHasTheDamage(t *testing.T) {
	s := furnished(t)
	s.ruin()
	want, streamer := s.answers(yard), s.world.Streamer()
	record := fixture.Must(landblock.Prepare(landblock.Grid{}, landblock.ID{}, landblock.Content{Terrain: fixture.Flat(0)}))
	var p staging.Publication
	must(p.Admit(s.world.Root(), record))
	fixture.Must(p.Seal(1 << 20))
	fixture.Must(streamer.Commit(&p))
	assert.Equal(t, want, s.answers(yard))
	assert.Zero(t, fixture.Must(streamer.Put(record)).Installed)
	assert.Zero(t, fixture.Must(streamer.Put(s.world.Record(landblock.ID{}))).Installed)
}

func TestAnObjectOverABorderIsNeverTakenForClear(t *testing.T) {
	s := open(t, nil, counted, destruction.Config{})
	s.box(1, v(8, 4, 0.2), v(195, 4, 50))
	fixture.Must(s.world.Streamer().Put(fixture.Must(landblock.Prepare(landblock.Grid{}, landblock.ID{}, landblock.Content{}))))
	assert.Equal(t, collision.Unknown, s.world.Raycast(v(190, 4, 40), v(0, 0, 1), 20, collision.Filter{}).Status)
	assert.Zero(t, s.blast(v(190, 4, 50), 1), "what may hold it up is not known")
	must(s.Remove(1))
	assert.Equal(t, collision.Clear, s.world.Raycast(v(190, 4, 40), v(0, 0, 1), 20, collision.Filter{}).Status)
}

const cubeOBJ = "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n" +
	"f 1 5 7 3\nf 2 4 8 6\nf 1 2 6 5\nf 3 7 8 4\nf 1 3 4 2\n"

func baked(t *testing.T, scene string) (*pack.Pack, error) {
	folder := t.TempDir()
	for name, text := range map[string]string{"scene.toml": scene, "open.obj": cubeOBJ, "cube.obj": cubeOBJ + "f 5 6 8 7\n"} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
	}
	gathered, err := bake.Gather([]string{filepath.Join(folder, "scene.toml")}, bake.Reading{})
	if err == nil {
		_, err = gathered.Bake(t.Context(), filepath.Join(folder, "world.pack"), bake.Config{})
	}
	if err != nil {
		return nil, err
	}
	source := fixture.Must(pack.Open(filepath.Join(folder, "world.pack")))
	t.Cleanup(func() { assert.NoError(t, source.Close()) })
	return source, nil
}

func TestBakedDestructiblesBreakAndStayBroken(t *testing.T) {
	source := fixture.Must(baked(t, `instance = [
		{box = [150, 1, 50], position = [100, -1, 50]},
		{box = [8, 4, 0.2], position = [50, 4, 50], destructible = "concrete", id = 1},
		{file = "cube.obj", scale = [0.5, 3, 0.5], position = [191, 3, 50], destructible = "stone", id = 2},
		{file = "cube.obj", scale = [2, 0.25, 2], position = [192.5, 6.25, 50], destructible = "", id = 3, voxel = 0.5},
		{box = [1, 1, 1], position = [20, 1, 50], destructible = "cheese"}]`))
	s := open(t, source, counted, destruction.Config{}).watch()
	assert.Equal(t, 5, s.world.Record(landblock.ID{}).Leaves()+s.world.Record(landblock.ID{I: 1}).Leaves())
	s.blast(v(50, 4, 50), 1.5)
	assert.Positive(t, s.blast(v(191, 1, 50), 1.5))
	assert.Zero(t, s.volumes(3).Standing, "it was held from the next landblock")
	s.rest()
	s.requireAccounted(1, 2, 3)
	assert.InDelta(t, 20, s.through(50, 4), 0)
	id, _ := s.ObjectOf(s.world.Raycast(v(44, 4, 40), v(0, 0, 1), 20, collision.Filter{}).Thing)
	assert.EqualValues(t, 1, id)

	box := geom.Box{Min: v(40, 0.5, 45), Max: v(200, 8, 55)}
	want := s.answers(box)
	s.goTo(v(9000, 0, 0))
	s.goTo(geom.Vec3{})
	assert.Equal(t, want, s.answers(box))
	other := open(t, source, counted, destruction.Config{})
	must(other.Load(s.Overlay()))
	assert.Equal(t, want, other.watch().answers(box))

	s.blast(v(20, 1, 50), 3)
	assert.ErrorContains(t, s.Stats().Unbreakable, `"cheese" is not a material`)
	assert.InDelta(t, 2, s.top(20, 50), 1e-5)
}

func TestBakeRefusesADestructibleThatCouldNotWork(t *testing.T) {
	for want, instances := range map[string]string{
		"not closed":          `{file = "open.obj", destructible = "brick"}`,
		"wider than":          `{file = "cube.obj", scale = 300, destructible = "brick"}`,
		"an id of its own":    `{box = [1, 1, 1], destructible = "brick", id = 4}, {box = [1, 2, 1], position = [900, 0, 0], destructible = "brick", id = 4}`,
		"needs destructible":  `{box = [1, 1, 1], voxel = 4}`,
		"only one of":         `{file = "cube.obj", box = [1, 1, 1]}`,
		"must be above 0":     `{box = [1, -1, 1]}`,
		"voxel must be from ": `{box = [1, 1, 1], destructible = "brick", voxel = -1}`,
	} {
		_, err := baked(t, "instance = ["+instances+"]")
		assert.ErrorContains(t, err, want)
	}
}
