package stored

import (
	"bytes"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/replay"
)

const recordingFile = "calls.recording"

var recordedOn = plain{zUp, 42}

func readRecording(t *testing.T) *replay.Recording {
	recording, err := replay.ReadRecording(bytes.NewReader(frozen(recordingFile)))
	require.NoError(t, err)
	recording.Models = models
	return recording
}

func TestARecordingOpensWhole(t *testing.T) {
	recording := readRecording(t)
	assert.Equal(t, replay.Lock{World: "recording", Sourced: true, Layout: recordedOn.Layout(), Content: 42, Simulation: 1}, recording.Lock())
	assert.Equal(t, uint64(60), recording.Ticks())
	assert.True(t, recording.Whole())
	assert.Equal(t, flatten(frozen(recordingFile))["end"][0].text, strconv.FormatUint(recording.Hash(), 10))
}
