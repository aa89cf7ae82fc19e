package tiff

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/image/tiff/lzw"
)

// The compressions that are read.
const (
	uncompressed = 1
	lzwCoded     = 5
	deflated     = 8
	packBits     = 32773
	oldDeflated  = 32946
	zstandard    = 50000
)

var otherCompressions = map[int]string{
	2: "CCITT", 3: "CCITT", 4: "CCITT", 6: "JPEG", 7: "JPEG", 34712: "JPEG 2000", 34887: "LERC", 34925: "LZMA", 50001: "WebP",
	50002: "JPEG XL", 52546: "JPEG XL",
}

// advice turns any TIFF that GDAL reads into one that this package does.
const advice = "convert it with gdal_translate -co TILED=YES -co COMPRESS=DEFLATE"

func (m *Image) readCompression() error {
	switch m.compression = m.integer(tagCompression, uncompressed); m.compression {
	case oldDeflated:
		m.compression = deflated
	case uncompressed, lzwCoded, deflated, packBits, zstandard:
	default:
		name := cmp.Or(otherCompressions[m.compression], fmt.Sprint("type ", m.compression))
		return fmt.Errorf("%s compression is not read, only LZW, Deflate, Zstandard and PackBits: %s", name, advice)
	}
	return nil
}

// decompressor reads blocks, one after another, with the same buffers.
type decompressor struct {
	io.Reader
	compression int
	// window is the most bytes of history that a Zstandard frame may ask for.
	window uint64

	in   bufio.Reader
	zlib io.Reader
	zstd *zstd.Decoder
}

func (d *decompressor) start(block io.Reader) (err error) {
	d.in.Reset(block)
	switch d.compression {
	case uncompressed:
		d.Reader = &d.in
	case packBits:
		d.Reader = &unpacker{in: &d.in}
	case lzwCoded:
		d.Reader = lzw.NewReader(&d.in, lzw.MSB, 8)
	case deflated:
		if used, ok := d.zlib.(zlib.Resetter); ok {
			err = used.Reset(&d.in, nil)
		} else {
			d.zlib, err = zlib.NewReader(&d.in)
		}
		d.Reader = d.zlib
	case zstandard:
		if d.zstd != nil {
			err = d.zstd.Reset(&d.in)
		} else { // with a concurrency of 1 it starts no goroutine, and needs no closing
			d.zstd, err = zstd.NewReader(&d.in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(d.window))
		}
		d.Reader = d.zstd
	}
	return err
}

// fill reads lines of a block. After the last it reads on, through at most spare bytes of padding, to the checksum.
func (d *decompressor) fill(lines []byte, last bool, spare int64) error {
	_, err := io.ReadFull(d, lines)
	if err != nil || !last || d.compression != deflated && d.compression != zstandard {
		return err
	}
	padding, err := io.Copy(io.Discard, io.LimitReader(d, spare+1))
	if padding > spare {
		return errors.New("it holds far more than its samples")
	}
	return err
}

// damaged never wraps io.EOF, which must not pass for the end of the rows.
func damaged(err error) error {
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("truncated: the data ends early")
	case errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return errors.New("its Zstandard window is over the limit on memory: " + advice)
	}
	return fmt.Errorf("the data is damaged: %w", err)
}

// unpacker undoes PackBits. A signed byte n comes before n+1 bytes to copy or, if it is negative, before one byte to
// repeat 1-n times. -128 means nothing.
type unpacker struct {
	in *bufio.Reader
	// One of copies and repeats is what is left of the current run.
	copies, repeats int
	repeated        byte
}

func (u *unpacker) Read(dst []byte) (n int, err error) {
	for u.copies+u.repeats == 0 {
		if err := u.startRun(); err != nil {
			return 0, err
		}
	}
	if u.copies > 0 {
		n, err = u.in.Read(dst[:min(len(dst), u.copies)])
		u.copies -= n
		return n, err
	}
	n = min(len(dst), u.repeats)
	for i := range n {
		dst[i] = u.repeated
	}
	u.repeats -= n
	return n, nil
}

func (u *unpacker) startRun() error {
	head, err := u.in.ReadByte()
	switch n := int(int8(head)); {
	case err != nil:
	case n >= 0:
		u.copies = n + 1
	case n > -128:
		if u.repeated, err = u.in.ReadByte(); err == nil {
			u.repeats = 1 - n
		}
	}
	return err
}
