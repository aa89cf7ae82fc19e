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
	require.Equal(t, uint64(9*dwellFrames), recording.Ticks())
	player, err := recording.Play(t.Context(), ReplaySource(&plain{}))
	require.NoError(t, err)
	hash, err := player.Finish()
	require.NoError(t, err)
	require.Equal(t, recording.Hash(), hash)
}
