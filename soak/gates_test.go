package soak

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

func TestWorkBeyondTheBaselineFails(t *testing.T) {
	config := upTo(2)
	config.WorkBaseline = plainReport(t)
	config.tamper = during(2, func(s *session, _ int) {
		for record := range s.world.Root().Records() {
			if record.Detail() == landblock.Near {
				require.NoError(t, s.world.Streamer().Reload(record.ID()))
				return
			}
		}
	})
	report := mustRun(t, &plain{}, config)
	assert.False(t, report.Passed)
	assert.Contains(t, failedGates(report.Checkpoints[1]), "counted work")
}

func TestAStreamerThatCannotKeepUpLeavesABacklog(t *testing.T) {
	config := upTo(1)
	config.Far, config.Streaming.Budget.Completions = 8, 1
	report := mustRun(t, &plain{}, config)
	assert.Equal(t, []string{"backlog", "loaded"}, failedGates(report.Checkpoints[0]))
	assert.Positive(t, report.Checkpoints[0].Streaming.FarBacklog)
	assert.Equal(t, dwellFrames, report.Checkpoints[0].Frames, "the checkpoint does not wait")
	assert.Equal(t, []string{"backlog", "loaded"}, failedGates(report.Reopened))
}

func TestLoadsThatFailHoldThePlayerAndNobodyFalls(t *testing.T) {
	config, broken := upTo(3), false
	config.tamper = during(3, func(_ *session, frame int) { broken = frame < dwellFrames-1 })
	report := mustRun(t, &plain{alter: func(landblock.ID, *landblock.Content) error {
		if broken {
			return errors.New("offline")
		}
		return nil
	}}, config)
	last := report.Checkpoints[2]
	assert.Subset(t, failedGates(last), []string{"loaded", "source", "wait cue"})
	assert.True(t, last.WaitCueShown)
	assert.Zero(t, report.Safety)
}

func TestAnObserverThatKeepsItsRingsDeepIndoorsLoadsTooMuch(t *testing.T) {
	config := upTo(4)
	config.tamper = during(4, func(s *session, _ int) {
		if crypt := s.world.Record(cryptID); crypt != nil {
			for i := range crypt.Rooms() {
				crypt.Rooms()[i].Depth = 0
			}
		}
	})
	assert.Equal(t, []string{"loaded"}, failedGates(mustRun(t, &plain{}, config).Checkpoints[3]))
}

func TestASlowPublisherFailsOnTime(t *testing.T) {
	config := upTo(1)
	config.Baseline = plainReport(t)
	slow := slowCommits{each: 13 * time.Millisecond}
	config.clock = slow.clock
	config.tamper = func(s *session, frame int) {
		if turn, ok := nth(frame-crateFrame, crateEvery, crateMoves); ok && turn < 3 {
			slow.watch(s, 1)
		}
	}
	assert.Equal(t, []string{"frame CPU", "baseline CPU"}, failedGates(mustRun(t, &plain{}, config).Checkpoints[0]))
}

// slowCommits is a clock on which the next few commits take long.
type slowCommits struct {
	each, added time.Duration
	root        *collision.Root
	seen        uint64
	left        int
}

func (c *slowCommits) watch(s *session, commits int) {
	c.root, c.seen, c.left = s.world.Root(), s.world.Root().Commits(), commits
}

func (c *slowCommits) clock() time.Duration {
	if c.left > 0 && c.root.Commits() != c.seen {
		c.seen, c.left, c.added = c.root.Commits(), c.left-1, c.added+c.each
	}
	return c.added
}

func TestFramesOverBudgetNameTheSlowestStage(t *testing.T) {
	config := upTo(1)
	slow := slowCommits{each: 20 * time.Millisecond}
	config.clock, config.unpaced, config.Streaming.Synchronous = slow.clock, true, false
	config.tamper = func(s *session, frame int) {
		if frame == 0 {
			slow.watch(s, 5)
		}
		if stats := s.world.Streamer().Stats(); stats.NearBacklog > 0 && slow.left > 0 {
			time.Sleep(time.Millisecond) // for the workers
		}
	}
	report := mustRun(t, &plain{}, config)
	assert.Regexp(t, `budget: \d+ of 240 frames went over .* slowest stage was commit`, strings.Join(report.Failures, "\n"))
	assert.GreaterOrEqual(t, report.Checkpoints[0].Streaming.Overruns, uint64(5))
}

func TestCountedWorkFailsOnAnyOneCountEitherWay(t *testing.T) {
	for now, figure := range map[Work]string{{89, 1000, 500}: "89 published", {100, 1101, 500}: "1101 sealed", {105, 1050, 449}: "449 applied"} {
		g := now.gate(Work{100, 1000, 500})
		assert.Equal(t, []any{false, figure}, []any{g.Passed, g.Figure})
	}
	assert.True(t, Work{90, 1100, 450}.gate(Work{100, 1000, 500}).Passed)
	assert.False(t, Work{1, 1000, 500}.gate(Work{0, 1000, 500}).Passed)
}

func TestASourceThatLeaksFailsOnTheHeap(t *testing.T) {
	var leaked [][]byte
	report := mustRun(t, &plain{alter: func(landblock.ID, *landblock.Content) error {
		leaked = append(leaked, make([]byte, 64<<10))
		return nil
	}}, quick())
	assert.Equal(t, []string{"heap"}, failedGates(report.Checkpoints[8]))
	assert.Len(t, report.Failures, 1)
}

func TestALostOrStaleShadowIsAMismatch(t *testing.T) {
	for name, spoil := range map[string]func(s *session, owner uint32){
		"lost":  func(s *session, owner uint32) { s.world.Root().Owners().Padded(int32(owner)).Max.X += 30 },
		"stale": func(s *session, owner uint32) { s.world.Root().Owners().Padded(int32(owner)).Min.X -= 30 },
	} {
		config := upTo(4)
		config.tamper = during(4, func(s *session, frame int) {
			for _, m := range s.crowd.members {
				if frame == dwellFrames-1 {
					spoil(s, m.body.Owner().Index)
				}
			}
		})
		report := mustRun(t, &plain{}, config)
		assert.Equal(t, []string{"shadows"}, failedGates(report.Checkpoints[3]), name)
		assert.Positive(t, report.Safety.ShadowMismatches, name)
	}
}

// lateLevel can be taken offline. Unless it is honest, its manifest then says that nothing is there.
type lateLevel struct {
	level
	honest, offline bool
}

func (l *lateLevel) Layout() landblock.Layout {
	return landblock.Layout{Bounds: l.level.Layout().Bounds.Grow(100)}
}

func (l *lateLevel) Manifest(id landblock.ID) landblock.Manifest {
	if l.honest || !l.offline {
		return l.level.Manifest(id)
	}
	return landblock.Manifest{Empty: true}
}

func (l *lateLevel) Load(ctx context.Context, id landblock.ID, detail landblock.Detail) (landblock.Content, error) {
	if l.offline {
		return landblock.Content{}, errors.New("offline")
	}
	return l.level.Load(ctx, id, detail)
}

func TestFallingPastAFloorThatHasNotLoadedIsAFallThrough(t *testing.T) {
	for _, honest := range []bool{true, false} {
		config, source := upTo(1), &lateLevel{level: newLevel(), honest: honest}
		config.tamper = during(1, func(_ *session, frame int) { source.offline = frame < 40 })
		report := mustRun(t, source, config)
		if honest {
			assert.Zero(t, report.Safety.FallThroughs)
			continue
		}
		assert.Contains(t, failedGates(report.Checkpoints[0]), "fall-through")
		assert.GreaterOrEqual(t, report.Safety.FallThroughs, 8)
	}
}

func TestLeavingTheWorldIsAFallThrough(t *testing.T) {
	for cause, c := range map[string]struct {
		stop int
		by   geom.Vec3
	}{"through a surface": {1, geom.V(0, -4, 0)}, "outside every cell": {4, geom.V(0, 0, 30)}} {
		config := upTo(c.stop)
		config.Wander = true // those that have fallen would not arrive either
		config.tamper = during(c.stop, func(s *session, frame int) {
			for _, m := range s.crowd.members {
				if at, _ := m.body.Position(); frame == dwellFrames-20 && (m.deep || c.stop == 1) {
					if c.stop == 1 { // with no floor under it, it would be put back on top
						cellar := landblock.Static{Shape: shape.Box(geom.V(0.3, 0.1, 0.3)), Position: at.Add(c.by.Scale(2))}
						require.NoError(t, s.world.Edit(func(b *edit.Batch) { b.Put(cellar) }))
					}
					require.NoError(t, m.body.SetPose(physics.Pose{Position: at.Add(c.by)}))
				}
			}
		})
		report := mustRun(t, &plain{}, config)
		assert.Equal(t, []string{"fall-through"}, failedGates(report.Checkpoints[c.stop-1]), cause)
		assert.Contains(t, strings.Join(report.Failures, "\n"), cause)
	}
}
