package destruction_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
)

// surveyed is a plain whose bounds and manifests are as tight as they can be. It ends at x = 384.
type surveyed struct{ plain }

func (p *surveyed) Layout() landblock.Layout {
	return landblock.Layout{Grid: p.grid, Bounds: geom.Box{Min: p.grid.Point(-5000, -5000, 0), Max: p.grid.Point(383, 5000, 0)}}
}

func (*surveyed) Manifest(landblock.ID) landblock.Manifest { return landblock.Manifest{} }

// alter adds what no manifest knows of, and returns boxes around it.
func (s *stage) alter() []geom.Box {
	p := s.world.Grid().Point
	s.box(1, p(8, 1, 10), p(190, 20, 10))  // over a border
	s.box(2, p(4, 4, 4), p(386, 100, 300)) // outside the bounds
	s.box(3, p(1, 1, 1), p(191.8, 60, 1.1))
	must(s.Recheck(geom.BoxAround(p(191.8, 60, 1), p(1, 1, 1))))
	must(s.Dig(destruction.Crater{Position: p(192, 100, 0), Radius: 9, Depth: -6}))
	must(s.Dig(destruction.Crater{Position: p(192, 150, 0), Radius: 9, Depth: 6}))
	s.rest()
	require.Equal(s.t, 1, s.Stats().Rubble)
	return []geom.Box{
		geom.BoxAround(p(190, 20, 12), p(12, 5, 10)), geom.BoxAround(p(386, 100, 300), p(8, 8, 8)), geom.BoxAround(p(192, 60, 2), p(3, 3, 1.5)),
		geom.BoxAround(p(192, 100, 4), p(9, 9, 3)), geom.BoxAround(p(192, 150, -4), p(9, 9, 3)),
	}
}

// survey asks many things in some boxes, from near and from afar.
func survey(in *collision.Querier, boxes []geom.Box) (all []collision.Answer) {
	r, ball := rng.New(7), shape.Sphere(0.3)
	each := 60
	if testing.Short() {
		each = 20
	}
	for _, box := range boxes {
		for range each {
			at, dir, fixed := r.In(box), r.Direction(), collision.Filter{Only: collision.Fixed}
			probe := collision.Probe{Shape: ball, Position: at}
			all = append(all, in.Raycast(at, dir, 3, fixed), in.Raycast(at.AddScaled(dir, -300), dir, 600, fixed), in.Sweep(probe, dir, 2, fixed),
				in.Overlap(probe, fixed), in.Raycast(at, dir, 3, collision.Filter{Only: collision.Terrain}))
		}
	}
	return all
}

func requireNoFalseClear(t *testing.T, truth, got []collision.Answer, when string) {
	for i, want := range truth {
		if want.Status == collision.Hit {
			require.NotEqual(t, collision.Clear, got[i].Status, "%s: query %d", when, i)
			require.LessOrEqual(t, got[i].Distance, max(0, want.Distance)+1e-4, "%s: query %d", when, i)
		}
	}
}

func TestWhatTheOverlayAddsIsUnknownWhileItIsAbsent(t *testing.T) {
	for _, grid := range []landblock.Grid{{}, {Up: landblock.ZUp}} {
		source, p := &surveyed{plain{grid: grid}}, grid.Point
		s := open(t, source, counted, destruction.Config{}).watch()
		s.goTo(p(200, 0, 0))
		var before, after terrane.Snapshot
		var recording, file bytes.Buffer
		must(s.world.Save(&before))
		recorder := fixture.Must(replay.Record(s.world, &recording, replay.Config{}))
		boxes := s.alter()
		truth := survey(s.world.Querier, boxes)
		// The landblocks of the changes go one column at a time, to the far ring and then away.
		for a := 300.0; a < 2000; a += 192 {
			s.goTo(p(a, 0, 0))
			requireNoFalseClear(t, truth, survey(s.world.Querier, boxes), "leaving")
		}
		absent := survey(s.world.Querier, boxes)
		assert.Equal(t, absent, survey(fixture.Must(s.world.Root().View()), boxes), "in a view")
		assert.Equal(t, collision.Clear, s.world.Raycast(p(100, 20, 30), p(1, 0, 0), 150, collision.Filter{}).Status, "the sky is still clear")
		s.run(1)
		must(s.world.Save(&after))
		must(recorder.Close())

		player := fixture.Must(fixture.Must(replay.ReadRecording(&recording)).Play(t.Context(), source))
		fixture.Must(player.Finish())
		assert.Equal(t, absent, survey(&player.Root().Querier, boxes), "in a replay")

		other := open(t, source, counted, destruction.Config{})
		must(replay.WriteSnapshot(&file, &after, s.world, "surveyed"))
		must(other.world.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), &file, other.world))))
		assert.Equal(t, absent, survey(other.world.Querier, boxes), "from a file")
		must(errors.Join(other.Remove(1), other.Remove(2), other.Remove(3), other.Load(destruction.Overlay{})))
		bare := open(t, source, counted, destruction.Config{})
		assert.Equal(t, survey(bare.world.Querier, boxes), survey(other.world.Querier, boxes), "once it is all undone")

		must(s.world.Restore(&before))
		s.goTo(p(2000, 0, 0))
		assert.Equal(t, survey(bare.world.Querier, boxes), survey(s.world.Querier, boxes), "restored to before")
		must(s.world.Restore(&after))
		assert.Equal(t, absent, survey(s.world.Querier, boxes), "restored to after")
	}
}

func TestABodyWaitsOverAnObjectThatIsAbsent(t *testing.T) {
	s := open(t, &surveyed{}, counted, destruction.Config{})
	view := fixture.Must(s.world.Root().View())
	s.box(1, v(4, 0.5, 4), v(50, 20, 50))
	s.box(2, v(4, 0.5, 4), v(80, 20, 50))
	down := func(in *collision.Querier) collision.Status {
		return in.Raycast(v(50, 25, 50), v(0, -1, 0), 10, collision.Filter{}).Status
	}
	assert.Equal(t, collision.Clear, down(view), "a view is frozen")
	assert.Equal(t, collision.Unknown, down(fixture.Must(s.world.Root().View())))

	ball := fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Sphere(0.5), Position: v(50, 25, 50)}))
	s.run(120)
	assert.Equal(t, physics.Parked, fixture.Must(ball.Motion()).State)
	s.watch().run(60)
	assert.InDelta(t, 21, fixture.Must(ball.Motion()).Position.Y, 0.02)

	s.goTo(v(3000, 0, 0))
	other := fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Sphere(0.5), Position: v(80, 22, 50)}))
	s.run(60)
	must(errors.Join(s.Remove(1), s.Remove(2)))
	s.run(60)
	assert.Less(t, fixture.Must(other.Motion()).Position.Y, 19.0, "it goes on when there is nothing to wait for")
}

func TestWhatIsAbsentCostsQueriesAndRollbackNoAllocation(t *testing.T) {
	s := open(t, &surveyed{}, counted, destruction.Config{})
	var snapshots [2]terrane.Snapshot
	for i := range snapshots {
		s.box(destruction.ID(i+1), v(4, 0.5, 4), v(50, 20, float64(50+200*i)))
		s.dig(100, float64(100+200*i), 5, -2)
		must(s.world.Save(&snapshots[i]))
	}
	var again terrane.Snapshot
	probe := collision.Probe{Shape: shape.Sphere(1), Position: v(50, 25, 50)}
	assert.Zero(t, testing.AllocsPerRun(20, func() {
		for i := range snapshots {
			must(s.world.Restore(&snapshots[i]))
			must(s.world.Save(&again))
			ray, sweep := s.world.Raycast(v(100, 1, 0), v(0, 0, 1), 500, collision.Filter{}), s.world.Sweep(probe, v(0, -1, 0), 9, collision.Filter{})
			if ray.Status != collision.Unknown || sweep.Status != collision.Unknown {
				t.Error(ray.Status, sweep.Status)
			}
		}
	}))
}
