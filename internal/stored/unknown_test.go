package stored

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/replay"
)

var compressor = fixture.Must(zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest)))

// misspelt returns a file, with good checksums, in which a field has another name of the same length.
func misspelt(name, field, as string) []byte {
	rename := func(compressed []byte) []byte {
		return compressor.EncodeAll(bytes.ReplaceAll(fixture.Must(expander.DecodeAll(compressed, nil)), []byte(field), []byte(as)), nil)
	}
	file, le := frozen(name), binary.LittleEndian
	magic, in := body(file)
	out := slices.Clone(file[:len(file)-len(in)])
	if magic == "terrane overlay" {
		renamed := rename(in[8:])
		return append(le.AppendUint64(out, xxh3.Hash(renamed)), renamed...)
	}
	for len(in) > 0 {
		head := in.take(chunkHead)
		renamed := rename(in.take(int(le.Uint32(head[9:]))))
		head = le.AppendUint32(le.AppendUint32(head[:9], uint32(len(renamed))), uint32(xxh3.Hash(renamed)))
		out = slices.Concat(out, le.AppendUint32(head, uint32(xxh3.Hash(head))), renamed)
	}
	return out
}

func TestASnapshotWithAnUnknownFieldIsRefused(t *testing.T) {
	const name = "lockstep-124.snapshot"
	// One each of the lock, a stored landblock, the streamer, the solver and destruction.
	for _, field := range []string{"Overhang", "Portals", "roomMade", "thrift", "PaidUntil"} {
		g, unknown := newGame(t, name), "X"+field[1:]
		_, err := replay.ReadSnapshot(t.Context(), bytes.NewReader(misspelt(name, field, unknown)), g.World)
		require.ErrorIs(t, err, replay.ErrFormat, field)
		require.ErrorContains(t, err, unknown)
	}
}

func TestARecordingWithAnUnknownFieldIsRefused(t *testing.T) {
	_, err := replay.ReadRecording(bytes.NewReader(misspelt(recordingFile, "Labels", "Xabels")))
	require.ErrorIs(t, err, replay.ErrFormat)
	require.ErrorContains(t, err, "Xabels")
}

func TestAnOverlayWithAnUnknownFieldIsRefused(t *testing.T) {
	var overlay destruction.Overlay
	err := overlay.UnmarshalBinary(misspelt("after.overlay", "Craters", "Xraters"))
	require.ErrorIs(t, err, destruction.ErrFormat)
	require.ErrorContains(t, err, "Xraters")
}
