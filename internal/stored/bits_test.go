package stored

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/replay"
)

// The tests in this file hold for version 1 of the simulation only. Those in the others hold for good.

func skipInALaterSimulation(t *testing.T) {
	if !(replay.Lock{Simulation: 1}).Verifiable() {
		t.Skip("a later version of the simulation gives other bits")
	}
}

func TestARestoredSnapshotGoesOnAsItFirstDid(t *testing.T) {
	skipInALaterSimulation(t)
	for _, line := range strings.Split(strings.TrimSpace(string(frozen("hashes.txt"))), "\n") {
		want := strings.Fields(line)
		t.Run(want[0], func(t *testing.T) {
			assert.Equal(t, want[1:], strings.Fields(restored(t, want[0]).goOn(t)))
		})
	}
}

func TestARecordingReplaysBitForBit(t *testing.T) {
	skipInALaterSimulation(t)
	recording := readRecording(t)
	player, err := recording.Play(t.Context(), recordedOn)
	require.NoError(t, err)
	hash, err := player.Finish()
	require.NoError(t, err)
	assert.Equal(t, recording.Hash(), hash)
	assert.Equal(t, uint64(60), player.Tick())
}
