package replay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"
)

// formatVersion is that of recordings and of snapshot files.
const formatVersion = 2

// A file starts with one of these, and then the version in 4 bytes.
const (
	recordingMagic = "terrane recording\n"
	snapshotMagic  = "terrane snapshot\n"
)

// ErrFormat is wrapped by the error for a file that is damaged, newer than this program, or of another kind.
var ErrFormat = errors.New("unreadable")

type chunkKind byte

const (
	lockChunk chunkKind = iota + 1
	assetChunk
	// jumpChunk is a state that the world was put in: the first, or one that was restored. keyChunk is one that it
	// came to, for seeking.
	jumpChunk
	keyChunk
	logChunk
	endChunk
)

// chunk is one piece of a file. Its head is the kind, the tick in 8 bytes, the length of the compressed body in 4,
// a checksum of the body in 4, and one of all those in 4.
type chunk struct {
	kind chunkKind
	// tick is how many ticks had been recorded before it.
	tick uint64
	body []byte
}

const (
	headBytes = 21
	// maxBody bounds what one chunk may expand to.
	maxBody = math.MaxInt32
)

var le = binary.LittleEndian

func checksum(data []byte) uint32 { return uint32(xxh3.Hash(data)) }

type chunkWriter struct {
	out      io.Writer
	compress *zstd.Encoder
}

func newChunkWriter(out io.Writer, magic string) (*chunkWriter, error) {
	compress, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true))
	if err == nil {
		_, err = out.Write(le.AppendUint32([]byte(magic), formatVersion))
	}
	return &chunkWriter{out, compress}, err
}

func (w *chunkWriter) write(kind chunkKind, tick uint64, plain []byte) error {
	if len(plain) > maxBody {
		return fmt.Errorf("a part of the file would be over %d bytes", maxBody)
	}
	body := w.compress.EncodeAll(plain, nil)
	head := le.AppendUint32(le.AppendUint32(le.AppendUint64([]byte{byte(kind)}, tick), uint32(len(body))), checksum(body))
	_, err := w.out.Write(append(le.AppendUint32(head, checksum(head)), body...))
	return err
}

// readChunks returns the whole chunks of a file, and its format. One that the file ends within is left out, and is no error.
func readChunks(in io.Reader, magic string) (chunks []chunk, version uint32, err error) {
	head := make([]byte, max(headBytes, len(magic)+4))
	n, err := io.ReadFull(in, head[:len(magic)+4])
	if n < len(magic)+4 || !bytes.HasPrefix(head, []byte(magic)) {
		if err == nil || cutShort(err) {
			err = fmt.Errorf("%w: it is not a %s", ErrFormat, magic[:len(magic)-1])
		}
		return nil, 0, err
	}
	if version = le.Uint32(head[len(magic):]); version > formatVersion {
		return nil, 0, fmt.Errorf("%w: its format is version %d, and this program reads up to %d", ErrFormat, version, formatVersion)
	}
	for at := int64(n); ; {
		var body bytes.Buffer
		if _, err = io.ReadFull(in, head[:headBytes]); err == nil && checksum(head[:17]) == le.Uint32(head[17:]) {
			_, err = io.CopyN(&body, in, int64(le.Uint32(head[9:])))
		}
		switch {
		case cutShort(err):
			return chunks, version, nil
		case err != nil:
			return nil, 0, err
		case checksum(head[:17]) != le.Uint32(head[17:]) || checksum(body.Bytes()) != le.Uint32(head[13:]):
			return nil, 0, fmt.Errorf("%w: the part at byte %d is damaged", ErrFormat, at)
		}
		chunks, at = append(chunks, chunk{chunkKind(head[0]), le.Uint64(head[1:]), body.Bytes()}), at+headBytes+int64(body.Len())
	}
}

func cutShort(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

type expander struct{ *zstd.Decoder }

func newExpander() (expander, error) {
	d, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxBody))
	return expander{d}, err
}

func (e expander) plain(c *chunk) ([]byte, error) {
	plain, err := e.DecodeAll(c.body, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrFormat, err)
	}
	return plain, nil
}
