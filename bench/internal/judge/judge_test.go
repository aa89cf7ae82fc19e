package judge_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/bench/internal/judge"
	"github.com/terrane/terrane/bench/internal/ours"
	"github.com/terrane/terrane/bench/internal/scene"
)

func answers(t *testing.T, s *scene.Scene, work func(*ours.World, int) (ours.Side, error)) judge.Answers {
	t.Helper()
	w, err := ours.Open(s)
	require.NoError(t, err)
	side, err := work(w, 1)
	require.NoError(t, err)
	_, err = side.Round()
	require.NoError(t, err)
	found, err := side.Answers()
	require.NoError(t, err)
	return judge.Answers{First: found, Last: found}
}

func TestARowIsVoidIfASideHasAnotherWorld(t *testing.T) {
	dropOneShape := func(l *scene.Landblock) {
		l.Statics = slices.DeleteFunc(l.Statics, func(p scene.Placement) bool { return p.Shape == 3 })
	}
	raiseBy := func(metres float32) func(*scene.Landblock) {
		return func(l *scene.Landblock) {
			for i := range l.Heights {
				l.Heights[i] += metres
			}
		}
	}
	for name, c := range map[string]struct {
		scene *scene.Scene
		work  func(*ours.World, int) (ours.Side, error)
		judge judge.Func
		spoil func(*scene.Landblock)
	}{
		"probes":   {scene.Ring(3, 3).WithProbes(2000), ours.Rays, judge.Rays, raiseBy(0.05)},
		"sights":   {scene.Ring(3, 3).WithSights(2000, 100), ours.Rays, judge.Rays, dropOneShape},
		"sweeps":   {scene.Ring(3, 3).WithSweeps(5000), ours.Sweeps, judge.Probes, dropOneShape},
		"overlaps": {scene.Ring(3, 3).WithOverlaps(5000), ours.Overlaps, judge.Probes, dropOneShape},
		"walkers":  {scene.Ring(3, 3).WithWalkers(20), ours.Walkers, judge.Walkers, raiseBy(-0.3)},
	} {
		t.Run(name, func(t *testing.T) {
			right := answers(t, c.scene, c.work)
			verdict, err := c.judge(c.scene, right, answers(t, c.scene, c.work))
			require.NoError(t, err)
			require.Zero(t, verdict.Differing)
			for i := range c.scene.Landblocks {
				c.spoil(&c.scene.Landblocks[i])
			}
			verdict, err = c.judge(c.scene, right, answers(t, c.scene, c.work))
			require.NoError(t, err)
			require.NotEmpty(t, verdict.Void)
		})
	}
}

func TestSinkingIsMeasuredAndAFallenStackIsVoid(t *testing.T) {
	s := scene.Pyramid()
	squashed := func(share float32) (poses []float32) {
		for _, b := range s.Bodies {
			poses = append(poses, b.Position.X, b.Position.Y*share, b.Position.Z, 0, 0, 0, 1)
		}
		return poses
	}
	still := judge.Answers{First: squashed(1), Last: squashed(1)}
	verdict, err := judge.Bodies(s, judge.Answers{First: squashed(1), Last: squashed(0.99)}, still)
	require.NoError(t, err)
	require.Empty(t, verdict.Void)
	require.InDelta(t, 0.01, verdict.OurQuality.Penetration, 1e-3)
	require.InDelta(t, 0, verdict.TheirQuality.Penetration, 1e-5)
	require.True(t, verdict.OurQuality.Worse(verdict.TheirQuality))

	verdict, err = judge.Bodies(s, judge.Answers{First: squashed(1), Last: squashed(0.8)}, still)
	require.NoError(t, err)
	require.NotEmpty(t, verdict.Void)
}

// atStart returns the poses in which a scene's bodies start.
func atStart(s *scene.Scene) judge.Answers {
	var poses []float32
	for _, b := range s.Bodies {
		poses = append(poses, b.Position.X, b.Position.Y, b.Position.Z, b.Rotation.X, b.Rotation.Y, b.Rotation.Z, b.Rotation.W)
	}
	return judge.Answers{First: poses, Last: poses}
}

func TestScenesStartWithNoOverlapAndNoGap(t *testing.T) {
	for name, s := range map[string]*scene.Scene{"net": scene.Net(), "ragdolls": scene.Ragdolls(), "compounds": scene.Compounds()} {
		verdict, err := judge.Bodies(s, atStart(s), atStart(s))
		require.NoError(t, err)
		require.Empty(t, verdict.Void, name)
		require.Zero(t, verdict.OurQuality.Deepest, name)
		require.Less(t, verdict.OurQuality.Widest, 1e-5, name)
	}
}

func TestAnOpenJointIsMeasuredAndALostBodyIsVoid(t *testing.T) {
	s := scene.Ragdolls()
	moved := atStart(s)
	lastShinY := &moved.Last[len(moved.Last)-6]
	*lastShinY += 0.2
	verdict, err := judge.Bodies(s, moved, atStart(s))
	require.NoError(t, err)
	require.Empty(t, verdict.Void)
	require.InDelta(t, 0.2, verdict.OurQuality.Widest, 1e-4)
	require.True(t, verdict.Worse)

	*lastShinY = -1
	verdict, err = judge.Bodies(s, atStart(s), moved)
	require.NoError(t, err)
	require.Equal(t, "0 bodies are lost against 1", verdict.Void)
}

func TestNormalsThatFaceTheWrongWayAreVoid(t *testing.T) {
	inverted := func(right judge.Answers) judge.Answers {
		wrong := slices.Clone(right.Last)
		for i := range wrong {
			if i%ours.AnswerSize >= 2 {
				wrong[i] = -wrong[i]
			}
		}
		return judge.Answers{Last: wrong}
	}
	void := func(verdict judge.Verdict, err error) string {
		require.NoError(t, err)
		return verdict.Void
	}
	s := scene.Ring(3, 3).WithProbes(200)
	right := answers(t, s, ours.Rays)
	require.NotEmpty(t, void(judge.Rays(s, inverted(right), right)))
	require.Empty(t, void(judge.Rays(s, right, inverted(right))))
	s = scene.Ring(3, 3).WithOverlaps(200)
	right = answers(t, s, ours.Overlaps)
	require.NotEmpty(t, void(judge.Probes(s, inverted(right), right)))
}

func TestWalkersThatStopAfterTheirFirstSecondAreVoid(t *testing.T) {
	s, start := scene.Ring(3, 3).WithWalkers(1), []float32{0, 0, 0}
	verdict, err := judge.Walkers(s, judge.Answers{First: start, Last: start}, judge.Answers{First: start, Last: []float32{9, 0, 0}})
	require.NoError(t, err)
	require.Equal(t, "the walkers got 0.0 m against 9.0 m", verdict.Void)
}
