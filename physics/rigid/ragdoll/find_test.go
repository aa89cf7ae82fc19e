package ragdoll_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/physics/rigid/ragdoll"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// newGame returns a stage in a whole world, as files need.
func newGame(t *testing.T) (*terrane.World, *stage) {
	w := fixture.Must(terrane.New(nil, terrane.Config{Streaming: streamer.Config{Synchronous: true}}))
	t.Cleanup(func() { assert.NoError(t, w.Close()) })
	fixture.Must(w.Streamer().Put(fixture.Must(landblock.Prepare(w.Grid(), landblock.ID{}, landblock.Content{Terrain: fixture.Flat(0)}))))
	return w, &stage{t, w.Grid(), w.Physics(), fixture.Must(rigid.Attach(w.Physics(), rigid.Config{})), fixture.Must(ragdoll.Human(w.Grid(), 0, 0))}
}

func TestARagdollIsFoundInASnapshotFileAndIsReplayed(t *testing.T) {
	world, s := newGame(t)
	var recording, file bytes.Buffer
	recorder := fixture.Must(replay.Record(world, &recording, replay.Config{}))
	gone := s.add(s.human, s.standing(9))
	child := fixture.Must(ragdoll.Human(s.grid, 1.2, 0))
	small := s.add(child, child.BindPose(physics.Pose{Position: s.v(60, 1, 60)}))
	require.NoError(t, gone.Remove()) // so the next has slots in another order
	r := s.add(s.human, s.striding(1, 2))
	sword := fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Sphere(0.1), Position: s.v(50, 2.4, 49.9), Mass: 2}))
	fixture.Must(s.solver.AddJoint(rigid.JointDef{Kind: rigid.Spherical, A: sword, B: r.Body(2), Anchor: s.v(50, 2.4, 50)}))
	require.NoError(t, r.SetIgnored(sword, true))
	require.NoError(t, small.Root().SetGroup(4))
	require.NoError(t, r.Drive(s.standing(1), full))
	s.run(20)
	var saved terrane.Snapshot
	require.NoError(t, world.Save(&saved))
	require.NoError(t, replay.WriteSnapshot(&file, &saved, world, ""))

	other, loaded := newGame(t)
	require.NoError(t, other.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), &file, other))))
	root, _ := loaded.Body(r.Root().Owner())
	found := fixture.Must(ragdoll.Find(loaded.solver, s.human, root))
	for i := range s.human {
		assert.Equal(t, r.Body(i).Owner(), found.Body(i).Owner())
		assert.Equal(t, r.Joint(i).ID(), found.Joint(i).ID())
	}
	for root, skeleton := range map[*ragdoll.Ragdoll]ragdoll.Skeleton{r: s.human, small: child} {
		all := fixture.Must(ragdoll.FindAll(loaded.solver, skeleton))
		require.Len(t, all, 1)
		assert.Equal(t, root.Root().Owner(), all[0].Root().Owner())
	}
	for each, r := range map[*stage]*ragdoll.Ragdoll{s: r, loaded: found} {
		require.NoError(t, r.Drive(s.striding(0.2, 5), ragdoll.Strength{Joints: 0.3}))
		each.run(60)
	}
	assert.Equal(t, s.hash(), loaded.hash())

	require.NoError(t, recorder.Close())
	player := fixture.Must(fixture.Must(replay.ReadRecording(&recording)).Play(t.Context(), nil))
	defer player.Close()
	assert.Equal(t, s.hash(), fixture.Must(player.Finish()))
}

func TestOnlyTheRootOfAWholeRagdollIsFound(t *testing.T) {
	s := newStage(t, landblock.YUp)
	r, maimed := s.add(s.human, s.standing(1)), s.add(s.human, s.standing(5))
	require.NoError(t, maimed.Joint(s.human.Index("left upper arm")).Remove())
	foreign := newStage(t, landblock.YUp).add(s.human, s.standing(1))
	for _, body := range []physics.Body{{}, r.Body(1), maimed.Root(), foreign.Root()} {
		_, err := ragdoll.Find(s.solver, s.human, body)
		assert.ErrorIs(t, err, ragdoll.ErrNotFound)
	}
	_, err := ragdoll.Find(s.solver, fixture.Must(ragdoll.Human(s.grid, 1.8, 90)), r.Root())
	assert.ErrorIs(t, err, ragdoll.ErrNotFound)
}
