package replay_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/streamer"
)

func TestWithWorkersUndoneFramesRepeatAfterRestoresInAnyOrder(t *testing.T) {
	g := emptyGame(t, streamer.Config{Budget: streamer.Budget{Completions: 2}}, 1)
	observer := fixture.Must(g.AddObserver(streamer.ObserverDef{Near: 1, Far: 4}))
	frame := func() uint64 {
		time.Sleep(200 * time.Microsecond)
		must(g.Streamer().Update())
		must(g.Physics().Step())
		return fixture.Must(g.Hash())
	}
	var snapshots [30]terrane.Snapshot
	var hashes []uint64
	for k := range snapshots {
		must(g.Save(&snapshots[k]))
		if k < 20 {
			hashes = append(hashes, frame())
		} else {
			must(g.Physics().Step())
			hashes = append(hashes, fixture.Must(g.Hash()))
		}
	}
	must(observer.MoveTo(v(900, 0, 0)))
	for _, from := range []int{22, 10, 15} {
		must(g.Restore(&snapshots[2]))
		must(g.Restore(&snapshots[from]))
		for k := from; k < len(hashes); k++ {
			require.Equal(t, hashes[k], frame(), "tick %d from %d", k, from)
		}
	}
}

func TestStreamingGoesOnAfterARestoreThoughNoTickRuns(t *testing.T) {
	g := emptyGame(t, streamer.Config{}, 1)
	fill := func() {
		for limit := time.Now().Add(10 * time.Second); g.Root().Resident() < 25; {
			require.True(t, time.Now().Before(limit), "streaming has stalled")
			must(g.Update(0))
			time.Sleep(time.Millisecond)
		}
	}
	var snapshot terrane.Snapshot
	must(g.Save(&snapshot))
	fixture.Must(g.AddObserver(streamer.ObserverDef{Near: 1, Far: 1}))
	fill()
	must(g.Restore(&snapshot))
	fill()
}
