package destruction_test

import (
	"bytes"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// withPillar has a marked static, object 9.
func withPillar() *plain {
	pillar := fixture.Box(v(20, 0, 20), v(21, 6, 21))
	pillar.Key = 9
	return &plain{grid: landblock.Grid{Size: 96}, home: landblock.Content{Statics: []landblock.Static{pillar}, Destructibles: []landblock.Destructible{{Key: 9, Material: "brick"}}}}
}

// battleHut breaks into fewer pieces in a short run.
var battleHut = sync.OnceValue(func() *destruction.Model {
	if !testing.Short() {
		return hut()
	}
	return fixture.Must(destruction.NewModel(destruction.ModelDef{Parts: hut().Parts()[:3], Voxel: 0.5}))
})

// battle runs on to a tick, with what happens in each following from the tick alone.
func (s *stage) battle(until uint64) (hashes []uint64) {
	for tick := s.world.Physics().Tick(); tick < until; tick++ {
		switch tick {
		case 0:
			s.wall()
			s.table()
			must(s.Add(destruction.Object{ID: 4, Model: battleHut(), Position: v(60, 0, 70)}))
		case 10:
			must(s.Blast(destruction.Blast{Position: v(80, 1, 50), Radius: 1.2, Speed: 4}))
			must(s.Blast(destruction.Blast{Position: v(60, 1, 70), Radius: 3.7, Speed: 4}))
		case 12:
			must(s.Blast(destruction.Blast{Position: v(20, 1, 20), Radius: 1.2}))
			must(s.Dig(destruction.Crater{Position: v(0, 0, 30), Radius: 6, Depth: 2}))
		case 200:
			must(s.Reset(9))
			s.blast(v(50, 4, 50), 1.5)
		}
		hashes = append(hashes, s.run(1)...)
	}
	return hashes
}

const battleTicks = 300

func TestRollbackAcrossBlastsGivesTheSameBits(t *testing.T) {
	for _, streaming := range []streamer.Config{{Synchronous: true}, {Workers: 2}} {
		s := open(t, withPillar(), terrane.Config{Streaming: streaming, Governor: governor.Config{Off: true}}, destruction.Config{}).watch()
		var hashes []uint64
		ticks := []uint64{0, 11, 13, 16, 150}
		snapshots := make([]terrane.Snapshot, len(ticks))
		for i, tick := range ticks {
			hashes = append(hashes, s.battle(tick)...)
			must(s.world.Save(&snapshots[i]))
		}
		hashes = append(hashes, s.battle(battleTicks)...)
		require.Positive(t, s.Stats().Rubble)
		overlay := s.Overlay().Hash()
		for _, i := range []int{2, 0, 4, 1, 3} {
			must(s.world.Restore(&snapshots[i]))
			require.Equal(t, hashes[ticks[i]:], s.battle(battleTicks), "from tick %d", ticks[i])
			assert.Equal(t, overlay, s.Overlay().Hash())
			s.requireAccounted(1, 2, 3, 4, 9)
		}
	}
}

func TestASnapshotFileCarriesTheDamageAndTheWorkInHand(t *testing.T) {
	for _, tick := range []uint64{13, 150} {
		s, other := open(t, withPillar(), counted, destruction.Config{}).watch(), open(t, withPillar(), counted, destruction.Config{})
		s.battle(tick)
		var snapshot terrane.Snapshot
		var file bytes.Buffer
		must(s.world.Save(&snapshot))
		must(replay.WriteSnapshot(&file, &snapshot, s.world, "plain"))
		must(other.world.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), bytes.NewReader(file.Bytes()), other.world))))
		require.Equal(t, s.battle(battleTicks), other.battle(battleTicks))
		must(other.Load(destruction.Overlay{}))
		assert.InDelta(t, 0, other.ground(0, 30), 0, "it knows what was there before")

		bare := fixture.Must(terrane.New(withPillar(), counted))
		fixture.Must(rigid.Attach(bare.Physics(), rigid.Config{}))
		_, err := replay.ReadSnapshot(t.Context(), &file, bare)
		assert.ErrorIs(t, err, replay.ErrWrongWorld)
		assert.ErrorIs(t, bare.Restore(&snapshot), collision.ErrArgument)
	}
}

func TestARecordingOfBlastsPlaysAgain(t *testing.T) {
	s := open(t, withPillar(), counted, destruction.Config{}).watch()
	var file bytes.Buffer
	var snapshot terrane.Snapshot
	recorder := fixture.Must(replay.Record(s.world, &file, replay.Config{KeyframeTicks: 100}))
	s.battle(13)
	must(s.world.Save(&snapshot))
	s.battle(60)
	must(s.world.Restore(&snapshot))
	s.battle(battleTicks)
	must(recorder.Close())

	player := fixture.Must(fixture.Must(replay.ReadRecording(&file)).Play(t.Context(), withPillar()))
	assert.Equal(t, fixture.Must(s.world.Hash()), fixture.Must(player.Finish()))
	assert.Equal(t, collision.Clear, player.Root().Raycast(v(50, 4, 40), v(0, 0, 1), 20, collision.Filter{}).Status)
	require.NoError(t, player.Seek(150))
	assert.Equal(t, collision.Hit, player.Root().Raycast(v(50, 4, 40), v(0, 0, 1), 20, collision.Filter{}).Status)
}

func TestTheHashCoversDamageThatIsNotResident(t *testing.T) {
	s := newStage(t, destruction.Config{})
	must(s.Add(destruction.Object{ID: 1, Model: hut(), Position: v(9000, 0, 0)}))
	before := fixture.Must(s.world.Hash())
	s.blast(v(9000, 3.1, 0), 1)
	assert.NotEqual(t, before, fixture.Must(s.world.Hash()))
	must(s.Reset(1))
	assert.NotEqual(t, before, fixture.Must(s.world.Hash()), "the blast waits for any marked statics there")
	must(s.Load(destruction.Overlay{}))
	assert.Equal(t, before, fixture.Must(s.world.Hash()))
}
