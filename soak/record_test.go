package soak

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/replay"
)

func TestARecordedSoakReplays(t *testing.T) {
	var file bytes.Buffer
	config := quick()
	config.Record = &file
	mustRun(t, &plain{}, config)

	recording, err := replay.ReadRecording(&file)
	require.NoError(t, err)
	require.Greater(t, recording.Ticks(), uint64(9*dwellFrames), "each stop has its overtime")
	player, err := recording.Play(t.Context(), ReplaySource(&plain{}))
	require.NoError(t, err)
	hash, err := player.Finish()
	require.NoError(t, err)
	require.Equal(t, recording.Hash(), hash)
}
