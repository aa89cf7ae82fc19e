package streamer_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/streamer"
)

var crate = shape.Box(geom.V(0.5, 0.5, 0.5))

func TestAReloadLandsThoughItsLandblockIsEditedInEveryFrame(t *testing.T) {
	s, config := &source{}, inStep
	config.Budget = streamer.Budget{Time: 20 * time.Microsecond}
	r := open(t, s, config)
	r.watch(0, 0, streamer.None, streamer.None)
	r.settle()
	s.give(landblock.ID{}, fixture.Hamlet(3000))
	require.NoError(t, r.Reload(landblock.ID{}))
	for frame := range 5 {
		fixture.Must(r.PutStatic(landblock.ID{}, landblock.Static{Key: 9999, Shape: crate, Position: geom.V(9, float64(frame), 9)}))
		r.frame()
	}
	assert.Equal(t, 3002, r.root.Record(landblock.ID{}).Leaves())
}

func TestARollbackOfAnEditKeepsAPendingReload(t *testing.T) {
	s := &source{}
	w := fixture.Must(terrane.New(s, terrane.Config{}))
	defer w.Close()
	fixture.Must(w.AddObserver(streamer.ObserverDef{Near: 1, Far: 1}))
	var saved terrane.Snapshot
	require.NoError(t, errors.Join(w.Settle(t.Context()), w.Save(&saved)))
	s.give(landblock.ID{}, landblock.Content{Terrain: fixture.Flat(3)})
	require.NoError(t, w.Streamer().Reload(landblock.ID{}))
	fixture.Must(w.Streamer().PutStatic(landblock.ID{}, landblock.Static{Shape: crate}))
	require.NoError(t, errors.Join(w.Restore(&saved), w.Settle(t.Context())))
	assert.InDelta(t, 3, w.GroundHeight(geom.V(50, 0, 50)).Point.Y, 0)
}

func TestAFilledHoleIsUnknownAtAnyHeightWhileItIsAbsent(t *testing.T) {
	r := open(t, described{&source{}, func(landblock.ID) landblock.Manifest { return landblock.Manifest{} }}, inStep)
	down := func() collision.Status {
		return r.root.Raycast(geom.V(50, 90, 50), geom.V(0, -1, 0), 50, collision.Filter{}).Status
	}
	require.Equal(t, collision.Clear, down())
	require.NoError(t, r.Edit(func(b *edit.Batch) { b.Fill(edit.Circle(geom.V(50, 0, 50), 5)) }))
	assert.Equal(t, collision.Unknown, down())
}

func TestGroundThatChangesLiftsABodyInTheOpenAndNotOneInATunnel(t *testing.T) {
	w := fixture.Must(terrane.New(&source{}, terrane.Config{Streaming: inStep}))
	defer w.Close()
	solver := fixture.Must(rigid.Attach(w.Physics(), rigid.Config{}))
	fixture.Must(w.AddObserver(streamer.ObserverDef{Near: 1, Far: 1}))
	require.NoError(t, errors.Join(w.Settle(t.Context()), w.Edit(func(b *edit.Batch) {
		for _, at := range []geom.Vec3{geom.V(50, -5.5, 50), geom.V(50, -2, 50), geom.V(70, 0, 50)} {
			b.Put(landblock.Static{Shape: crate, Position: at, Scale: geom.V(9, 1, 9)})
		}
	})))
	var bodies []physics.Body
	for _, at := range []geom.Vec3{geom.V(50, -4.5, 50), geom.V(70, 1, 50)} {
		bodies = append(bodies, fixture.Must(solver.AddBody(rigid.BodyDef{Shape: crate, Position: at})))
	}
	for tick := range 90 {
		if tick == 60 {
			require.NoError(t, w.Edit(func(b *edit.Batch) { b.Raise(edit.Circle(geom.V(60, 0, 50), 30), 5) }))
		}
		require.NoError(t, w.Step())
	}
	assert.InDelta(t, -4.5, fixture.Must(bodies[0].Position()).Y, 0.05)
	assert.InDelta(t, 5.5, fixture.Must(bodies[1].Position()).Y, 0.05)
}
