package tifftest

import (
	"bytes"
	"compress/zlib"

	"github.com/klauspost/compress/zstd"
)

// compress ignores errors, since writing to memory has none.
func compress(block []byte, compression int) []byte {
	switch compression {
	case LZW:
		return lzw(block)
	case PackBits:
		return packBits(block)
	case Deflate:
		var out bytes.Buffer
		w, _ := zlib.NewWriterLevel(&out, zlib.HuffmanOnly)
		_, _ = w.Write(block)
		_ = w.Close()
		return out.Bytes()
	case Zstd:
		w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<16))
		return w.EncodeAll(block, nil)
	}
	return block
}

// bitWriter packs numbers, highest bit first.
type bitWriter struct {
	bytes []byte
	count int
}

func (w *bitWriter) write(value uint64, bits int) {
	for bit := bits - 1; bit >= 0; bit-- {
		if w.count%8 == 0 {
			w.bytes = append(w.bytes, 0)
		}
		w.bytes[w.count/8] |= byte(value>>bit&1) << (7 - w.count%8)
		w.count++
	}
}

// lzw widens its codes one code earlier than compress/lzw does, as TIFF has it.
func lzw(data []byte) []byte {
	const clearCode, endCode, firstCode, lastCode = 256, 257, 258, 4093
	var out bitWriter
	codes, width, run := map[int]int{}, 9, int(data[0])
	out.write(clearCode, width)
	for _, b := range data[1:] {
		if longer, known := codes[run<<8|int(b)]; known {
			run = longer
			continue
		}
		out.write(uint64(run), width)
		code := firstCode + len(codes)
		codes[run<<8|int(b)], run = code, int(b)
		if code == lastCode {
			out.write(clearCode, width)
			codes, width = map[int]int{}, 9
		} else if code+1 == 1<<width {
			width++
		}
	}
	if out.write(uint64(run), width); firstCode+len(codes)+1 == 1<<width {
		width++
	}
	out.write(endCode, width)
	return out.bytes
}

func packBits(data []byte) []byte {
	const nothing = 0x80
	out := []byte{nothing}
	for len(data) > 0 {
		n := 1
		for n < min(128, len(data)) && data[n] == data[0] {
			n++
		}
		if n > 1 {
			out = append(out, byte(1-n), data[0])
		} else {
			n = min(5, len(data))
			out = append(append(out, byte(n-1)), data[:n]...)
		}
		data = data[n:]
	}
	return out
}
