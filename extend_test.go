package terrane_test

// This file is a game's own layer and system. It imports nothing internal.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake"
	"github.com/terrane/terrane/landblock/pack"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// ore is how much a landblock yields in a tick.
var ore = &landblock.LayerDef[uint32]{
	Name:   "ore",
	Encode: func(yield uint32) []byte { return binary.LittleEndian.AppendUint32(nil, yield) },
	Decode: func(data []byte) (yield uint32, err error) {
		_, err = binary.Decode(data, binary.LittleEndian, &yield)
		return yield, err
	},
	Size: func(uint32) int { return 1 << 20 },
}

// mine digs the ore of one landblock, and stacks a crate for each hundred.
type mine struct {
	world *physics.World
	state mineState
}

type mineState struct {
	site landblock.ID `wire:"site"`
	dug  uint32       `wire:"dug"`
}

func (m *mine) step() error {
	yield, _, err := ore.Of(m.world.Root().Record(m.state.site))
	m.state.dug += yield
	if yield > 0 && m.state.dug%100 == 0 {
		_, err = m.world.AddKinematic(physics.KinematicDef{Shape: shape.Box(geom.V(1, 1, 1)), Position: geom.V(0, float64(m.state.dug), 0)})
	}
	return err
}

type moveMine struct {
	mine *mine        `wire:"-"`
	to   landblock.ID `wire:"to"`
}

func (moveMine) Name() string { return "mine.move" }

func (c moveMine) Run() error {
	c.mine.state.site = c.to
	_, err := c.mine.world.AddCharacter(physics.CharacterDef{})
	return err
}

func addMine(world *physics.World) error {
	m := &mine{world: world}
	world.Root().AddLayer(ore)
	return physics.AddSystem(world, physics.SystemDef[mineState]{
		Name: "mine", Value: m, Step: m.step, Commands: []collision.Command{moveMine{mine: m}},
		Save: func(into *mineState) { *into = m.state },
		Load: func(from *mineState) { m.state = *from },
		Hash: func() uint64 { return uint64(m.state.dug)<<32 | uint64(uint32(m.state.site.I)) },
	})
}

type mining struct {
	*terrane.World
	t *testing.T
}

var richSite = landblock.ID{I: 1}

func bakeOre(t *testing.T, layers ...landblock.DataLayer) landblock.Source {
	path := filepath.Join(t.TempDir(), "ore.pack")
	scene := bake.Scene{DataLayers: map[landblock.ID][]landblock.DataLayer{{}: {ore.New(10)}, richSite: layers}}
	_, err := scene.Bake(t.Context(), path, bake.Config{})
	require.NoError(t, err)
	source, err := pack.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { _ = source.Close() })
	return source
}

func openMining(t *testing.T, source landblock.Source) mining {
	w, err := terrane.New(source, terrane.Config{Streaming: streamer.Config{Synchronous: true}})
	require.NoError(t, err)
	t.Cleanup(func() { _ = w.Close() })
	_, err = w.AddObserver(streamer.ObserverDef{Near: 1, Far: 1})
	require.NoError(t, err)
	return mining{w, t}
}

func (m mining) mine() *mine { return m.Physics().System("mine").(*mine) }

func (m mining) run(ticks int) uint64 {
	for range ticks {
		require.NoError(m.t, m.Step())
	}
	hash, err := m.Hash()
	require.NoError(m.t, err)
	return hash
}

func TestAGamesLayerIsStreamedHashedAndCounted(t *testing.T) {
	var hashes []uint64
	for _, yield := range []uint32{25, 26} {
		w := openMining(t, bakeOre(t, ore.New(yield)))
		w.Root().AddLayer(ore)
		require.NoError(t, w.Settle(t.Context()))
		view, err := w.Root().View()
		require.NoError(t, err)
		assert.Zero(t, testing.AllocsPerRun(5, func() {
			if got, ok, _ := ore.Of(view.Record(richSite)); !ok || got != yield {
				t.Errorf("the ore is %d, %v", got, ok)
			}
		}))
		assert.Greater(t, w.Streamer().Stats().ResidentBytes, int64(2<<20))
		hashes = append(hashes, w.run(0))
	}
	assert.NotEqual(t, hashes[0], hashes[1])

	w := openMining(t, bakeOre(t, landblock.DataLayer{Name: "ore", Encoded: "x"}))
	w.Root().AddLayer(ore)
	assert.ErrorContains(t, w.Settle(t.Context()), `[1,0]: layer "ore"`)
}

func TestAGamesSystemIsSavedAndRestored(t *testing.T) {
	source := bakeOre(t, ore.New(25))
	w := openMining(t, source)
	require.NoError(t, errors.Join(addMine(w.Physics()), w.Settle(t.Context())))
	record, err := landblock.Prepare(w.Grid(), landblock.ID{}, landblock.Content{DataLayers: []landblock.DataLayer{ore.New(20)}})
	require.NoError(t, err)
	_, err = w.Streamer().Put(record)
	require.NoError(t, err)
	w.run(7)
	var snapshot terrane.Snapshot
	var file bytes.Buffer
	require.NoError(t, errors.Join(w.Save(&snapshot), replay.WriteSnapshot(&file, &snapshot, w.World, "ore")))
	want := w.run(20)

	require.NoError(t, w.Restore(&snapshot))
	assert.Equal(t, uint32(140), w.mine().state.dug)
	assert.Equal(t, want, w.run(20))
	w.mine().state.dug++
	assert.NotEqual(t, want, w.run(0))

	other := openMining(t, source)
	_, err = replay.ReadSnapshot(t.Context(), bytes.NewReader(file.Bytes()), other.World)
	require.ErrorContains(t, err, "has mine, which is not attached")
	require.ErrorContains(t, other.Restore(&snapshot), "has mine, which is not attached")
	require.NoError(t, addMine(other.Physics()))
	read, err := replay.ReadSnapshot(t.Context(), &file, other.World)
	require.NoError(t, err)
	require.NoError(t, other.Restore(read))
	assert.Equal(t, want, other.run(20))
}

func TestAGamesSystemsAreReplayed(t *testing.T) {
	source := bakeOre(t, ore.New(25))
	w := openMining(t, source)
	var file bytes.Buffer
	recorder, err := replay.Record(w.World, &file, replay.Config{KeyframeTicks: 10})
	require.NoError(t, err)
	w.run(5)
	// A replay does without an authoritative system, and still has its hash and what it did.
	var storms uint64
	require.NoError(t, physics.AddSystem(w.Physics(), physics.SystemDef[struct{}]{
		Name: "weather", Class: physics.Authoritative, Hash: func() uint64 { return storms },
		Step: func() error {
			storms++
			_, err := w.Root().AddOwner(collision.OwnerDef{Shape: shape.Sphere(1)})
			return err
		},
	}))
	require.NoError(t, addMine(w.Physics()))
	w.run(20)
	require.NoError(t, w.Physics().Apply(moveMine{w.mine(), richSite}))
	want := w.run(20)
	require.NoError(t, recorder.Close())

	recording, err := replay.ReadRecording(&file)
	require.NoError(t, err)
	player, err := recording.Play(t.Context(), source)
	require.NoError(t, err)
	_, err = player.Finish()
	require.ErrorContains(t, err, `needs the game's system "mine"`)

	recording.Systems = map[string]func(*physics.World) error{"mine": addMine}
	player, err = recording.Play(t.Context(), source)
	require.NoError(t, err)
	for _, tick := range []uint64{33, 2, 12} {
		require.NoError(t, player.Seek(tick))
	}
	got, err := player.Finish()
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.Equal(t, w.mine().state, player.Physics().System("mine").(*mine).state)
}

func TestAFieldWithNoStoredNameFailsTheFile(t *testing.T) {
	type unnamed struct{ count int }
	w := openMining(t, nil)
	require.NoError(t, physics.AddSystem(w.Physics(), physics.SystemDef[unnamed]{
		Name: "counter", Save: func(into *unnamed) { into.count = 1 }, Load: func(*unnamed) {},
	}))
	var snapshot terrane.Snapshot
	require.NoError(t, w.Save(&snapshot))
	assert.ErrorContains(t, replay.WriteSnapshot(new(bytes.Buffer), &snapshot, w.World, ""), `needs a stored name, as in wire:"count"`)
}
