package pack

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestABlockIsReadAgainOnlyForARunOfPieces(t *testing.T) {
	data := make([]byte, (blocksKept+1)*blockSize)
	for i := 0; i < len(data); i += 97 {
		data[i] = byte(i)
	}
	file := &counted{Reader: bytes.NewReader(data)}
	bulk, piece := newBulkReader(file, file.Size()), make([]byte, 1000)
	read := func(offset int64) {
		_, err := bulk.ReadAt(piece, offset)
		require.NoError(t, err)
		require.Equal(t, data[offset:][:len(piece)], piece)
	}
	for block := range int64(blocksKept) {
		read((block+1)*blockSize - 500)
	}
	assert.EqualValues(t, len(data), file.bytes.Swap(0))
	read(0)
	assert.EqualValues(t, len(piece), file.bytes.Swap(0))
	for i := range int64(100) {
		read(i * 1000)
	}
	assert.EqualValues(t, (piecesAlone-1)*len(piece)+blockSize, file.bytes.Load())
}
