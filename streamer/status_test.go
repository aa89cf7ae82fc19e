package streamer_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

var hamlet, ruin = landblock.ID{I: 4, J: 6}, landblock.ID{I: 6, J: 4}

// countryside is flat but for a hamlet, and a ruin that cannot be read.
type countryside struct{}

func (countryside) Layout() landblock.Layout { return landblock.Layout{} }

func (countryside) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	switch id {
	case ruin:
		return landblock.Content{}, errors.New("unreadable")
	case hamlet:
		return slowToSeal(fixture.Hamlet(200), landblock.ID{I: 5, J: 5}, 200), nil
	}
	return landblock.Content{Terrain: fixture.Flat(0)}, nil
}

func TestStatusFollowsALoadAndTheSlowestOperationNamesItsLandblock(t *testing.T) {
	root := fixture.Must(collision.NewRoot(landblock.Layout{}, nil))
	s := fixture.Must(streamer.New(root, countryside{}, streamer.Config{Synchronous: true, Budget: streamer.Budget{Completions: 1}}))
	defer s.Close()
	fixture.Must(s.AddObserver(streamer.ObserverDef{Position: geom.V(5.5*192, 0, 5.5*192), Near: 1, Far: 1}))
	status := func(id landblock.ID) streamer.Status {
		status, ok := s.Status(id)
		require.True(t, ok)
		return status
	}
	require.NoError(t, s.Update())
	require.NoError(t, s.Update())
	assert.Equal(t, streamer.Status{Wanted: landblock.Near, Progress: streamer.Queued, Waited: time.Second / 60}, status(hamlet))
	var slowest []landblock.ID
	for range 10 {
		require.NoError(t, s.Update())
		if frame := s.Stats().LastFrame; frame.SlowestStage == streamer.Sealing && frame.SlowestTime > time.Microsecond {
			slowest = append(slowest, frame.SlowestLandblock)
		}
	}
	loaded, failed := status(hamlet), status(ruin)
	assert.Equal(t, []any{streamer.Settled, landblock.Near, 201}, []any{loaded.Progress, loaded.Resident, loaded.Last.Work.Installed})
	assert.Equal(t, time.Duration(loaded.Last.Frame-1)*(time.Second/60), loaded.Last.Loading+loaded.Last.Deferred)
	assert.Equal(t, []any{streamer.Retrying, 1}, []any{failed.Progress, failed.Failures})
	assert.ErrorContains(t, failed.Err, "unreadable")
	assert.Equal(t, []landblock.ID{hamlet}, slowest)
	assert.Equal(t, streamer.Planning, s.Stats().SlowestFrame.SlowestStage)
	_, known := s.Status(landblock.ID{I: 99})
	assert.False(t, known)
}
