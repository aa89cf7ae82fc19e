package entity_test

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

// model is what a game should have: each entity's data, and the ids that have been removed.
type model struct {
	data    map[entity.ID]string
	removed []entity.ID
}

func (m model) clone() model { return model{maps.Clone(m.data), slices.Clone(m.removed)} }

// spot is on one of a few borders, so that things often touch, and across landblocks.
func spot(r *rng.Rand) geom.Vec3 {
	return geom.V(384+float64(r.Intn(3))*960+float64(r.Intn(4))-1.5, 0.5+float64(r.Intn(3)), 300)
}

// act makes one random change.
func (m *model) act(g *game, r *rng.Rand) {
	_ = g.await(func() error { m.change(g, r); return nil })
	for range r.Intn(6) {
		for err := g.world.Step(); err != nil; err = g.world.Step() {
			require.True(g.t, errors.Is(err, physics.ErrWaiting), err)
			time.Sleep(100 * time.Microsecond)
		}
	}
}

func (m *model) change(g *game, r *rng.Rand) {
	ids := slices.Sorted(maps.Keys(m.data))
	choice := r.Intn(10)
	if len(ids) < 2 {
		choice = 0
	}
	pick := func() entity.ID { return ids[r.Intn(len(ids))] }
	switch choice {
	case 0, 1:
		m.data[g.crate(spot(r))] = ""
	case 2:
		id := pick()
		if e := g.find(id); e.Live && r.Intn(2) == 0 {
			require.NoError(g.t, e.Bodies[0].Remove())
		} else {
			require.NoError(g.t, g.Remove(id))
		}
		delete(m.data, id)
		m.removed = append(m.removed, id)
	case 3:
		require.NoError(g.t, g.Move(pick(), physics.Pose{Position: spot(r)}))
	case 4:
		id, data := pick(), string(rune('a'+r.Intn(26)))
		require.NoError(g.t, g.SetData(id, []byte(data)))
		m.data[id] = data
	case 5:
		if a, b := fixture.Must(g.Fetch(pick())), fixture.Must(g.Fetch(pick())); a.ID != b.ID {
			fixture.Must(g.solver.AddJoint(rigid.JointDef{Kind: rigid.Rope, A: a.Bodies[0], B: b.Bodies[0], Anchor: a.Position, AnchorB: b.Position, Length: 5000}))
		}
	case 6, 7:
		g.look(spot(r))
	}
}

func (m *model) check(g *game) {
	live := 0
	for id, data := range m.data {
		e := g.find(id)
		if require.Equal(g.t, data, string(e.Data)); e.Live {
			live++
		}
	}
	require.Equal(g.t, live, g.solver.Stats().Bodies)
	for _, id := range m.removed {
		require.ErrorIs(g.t, g.await(func() error { _, err := g.Find(id); return err }), entity.ErrNotFound)
	}
	require.Zero(g.t, g.Stats().Failures)
}

// checkSettled also checks that what is near is live.
func (m *model) checkSettled(g *game) {
	require.NoError(g.t, g.world.Settle(context.Background()))
	m.check(g)
	for id := range m.data {
		if e := g.find(id); fixture.Must(g.Ready(e.Home)) {
			require.True(g.t, e.Live)
		}
	}
}

// slow lets about one group come or go in a tick.
var slow = entity.Config{Budget: 20 * time.Microsecond}

func TestNoEntityIsDoubledOrLostBySavesCrashesAndRollbacks(t *testing.T) {
	seeds := uint64(6)
	if testing.Short() {
		seeds = 2
	}
	for seed := range seeds {
		r, s := new(rng.New(seed)), setup{store: new(store.Memory), config: slow}
		if seed%2 == 1 {
			s.streaming = &streamer.Config{}
		}
		g, now := open(t, s), model{data: map[entity.ID]string{}}
		saved, then, snapshot := now.clone(), now.clone(), g.snapshot()
		var poses map[entity.ID]physics.Pose
		for range 300 {
			switch now.act(g, r); r.Intn(20) {
			case 0, 1, 2:
				g.save()
				saved, poses = now.clone(), map[entity.ID]physics.Pose{}
				for id := range saved.data {
					poses[id] = g.find(id).Pose
				}
			case 3:
				require.NoError(t, g.world.Close())
				g, now = open(t, s), saved.clone()
				then, snapshot = now.clone(), g.snapshot()
				for id, pose := range poses {
					require.Equal(t, pose, g.find(id).Pose)
				}
			case 4:
				then, snapshot = now.clone(), g.snapshot()
			case 5:
				require.NoError(t, g.world.Restore(snapshot))
				now = then.clone()
			case 6:
				now.checkSettled(g)
			case 7:
				now.check(g)
			}
		}
	}
}

// play makes some random changes, and returns the hash after each.
func play(g *game, m *model, seed uint64, between func()) (hashes []uint64) {
	r := new(rng.New(seed))
	for range 150 {
		m.act(g, r)
		between()
		hashes = append(hashes, g.hash())
	}
	return hashes
}

func busy() setup {
	return setup{config: slow, plain: plain{markers: []marker.Marker{mark("a", 1340, 250), mark("b", 1350, 250), mark("c", 2300, 250)}}}
}

func TestPeersInLockstepAgreeWhetherOrNotTheySave(t *testing.T) {
	s := busy()
	s.streaming = &streamer.Config{Lockstep: 3}
	first := open(t, s)
	want := play(first, &model{data: map[entity.ID]string{}}, 1, func() {})
	require.NotZero(t, first.Stats().Arrived*first.Stats().Left*first.Stats().Spawned)
	s.store, s.workers = new(store.Memory), 3
	second := open(t, s)
	assert.Equal(t, want, play(second, &model{data: map[entity.ID]string{}}, 1, second.save))
}

func TestARestoredWorldRunsAlikeAndARecordingReplays(t *testing.T) {
	g, m := open(t, busy()), model{data: map[entity.ID]string{}}
	var recorded, file bytes.Buffer
	recorder := fixture.Must(replay.Record(g.world, &recorded, replay.Config{KeyframeTicks: 50}))
	g.furnish()
	play(g, &m, 2, func() {})
	for g.look(geom.V(1344, 0, 300)); g.Stats().Pending == 0; {
		g.step(1)
	}
	snapshot := g.snapshot()
	require.NoError(t, replay.WriteSnapshot(&file, snapshot, g.world, ""))
	want := play(g, new(m.clone()), 3, func() {})
	require.NoError(t, g.world.Restore(snapshot))
	assert.Equal(t, want, play(g, new(m.clone()), 3, func() {}))

	other := open(t, busy())
	require.NoError(t, other.world.Restore(fixture.Must(replay.ReadSnapshot(context.Background(), &file, other.world))))
	other.eye = other.world.Streamer().Observers()[0]
	assert.Equal(t, want, play(other, new(m.clone()), 3, func() {}))

	require.NoError(t, recorder.Close())
	player := fixture.Must(fixture.Must(replay.ReadRecording(&recorded)).Play(context.Background(), busy().plain))
	assert.Equal(t, g.hash(), fixture.Must(player.Finish()))
}

func TestTicksThatAreUndoneSeeTheSameArrivalsWithWorkers(t *testing.T) {
	s := busy()
	s.streaming = &streamer.Config{}
	g := open(t, s)
	for k := range 10 {
		g.stack(1300+3*float64(k), 300, 2)
		g.stack(300+3*float64(k), 300, 2)
	}
	require.NoError(t, g.Release())
	g.look(geom.V(1344, 0, 300))
	var snapshot terrane.Snapshot
	for frame := 0; g.Stats().Arrived < 20 || g.Stats().Pending > 0 || g.Stats().Live != 22; frame++ {
		require.Less(t, frame, 5000)
		require.NoError(t, g.world.Save(&snapshot))
		var hashes [2][4]uint64
		for k := range hashes[0] {
			g.step(1)
			hashes[0][k] = g.hash()
			time.Sleep(200 * time.Microsecond)
		}
		require.NoError(t, g.world.Restore(&snapshot))
		for k := range hashes[1] {
			require.NoError(t, g.world.Physics().Step())
			hashes[1][k] = g.hash()
		}
		require.Equal(t, hashes[0], hashes[1], "frame %d", frame)
	}
}

func TestTheHashCoversWhatIsStored(t *testing.T) {
	g := open(t, setup{})
	id := g.crate(g.away())
	require.NoError(t, g.Release())
	first := g.hash()
	require.NoError(t, g.SetData(id, []byte("gold")))
	assert.NotEqual(t, first, g.hash())
	require.NoError(t, g.SetData(id, nil))
	assert.Equal(t, first, g.hash())
	require.NoError(t, g.Move(id, physics.Pose{Position: g.at(4900, 4901, 0)}))
	assert.NotEqual(t, first, g.hash())
}
