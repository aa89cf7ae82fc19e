package pngrows

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// chunk reads the body of one chunk, and checks it on reaching its end.
type chunk struct {
	kind      string
	body      *io.SectionReader
	end       int64
	sum, want uint32
}

func readChunk(file *io.SectionReader, at int64) (*chunk, error) {
	var header [8]byte
	var sum [4]byte
	_, err := file.ReadAt(header[:], at)
	size := int64(binary.BigEndian.Uint32(header[:]))
	if err == nil {
		_, err = file.ReadAt(sum[:], at+8+size)
	}
	if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("byte %d: truncated: a chunk runs past the end of the file", at)
	}
	return &chunk{
		kind: string(header[4:]), body: io.NewSectionReader(file, at+8, size), end: at + 12 + size,
		sum: crc32.ChecksumIEEE(header[4:]), want: binary.BigEndian.Uint32(sum[:]),
	}, err
}

func (c *chunk) Read(p []byte) (int, error) {
	n, err := c.body.Read(p)
	c.sum = crc32.Update(c.sum, crc32.IEEETable, p[:n])
	if errors.Is(err, io.EOF) && c.sum != c.want {
		err = fmt.Errorf("the %s chunk fails its checksum", c.kind)
	}
	return n, err
}

// parse hands over the body of a chunk that is no longer than a full palette.
func (c *chunk) parse(use func([]byte) error) error {
	if c.body.Size() > 3*256 {
		return fmt.Errorf("the %s chunk is too long", c.kind)
	}
	data, err := io.ReadAll(c)
	if err != nil {
		return err
	}
	return use(data)
}

// pixelData joins the bodies of consecutive IDAT chunks.
type pixelData struct {
	file    *io.SectionReader
	current *chunk
	next    int64
}

func (d *pixelData) Read(p []byte) (int, error) {
	for {
		if d.current == nil {
			c, err := readChunk(d.file, d.next)
			if err != nil {
				return 0, err
			}
			if c.kind != "IDAT" {
				return 0, io.EOF
			}
			d.current, d.next = c, c.end
		}
		n, err := d.current.Read(p)
		if errors.Is(err, io.EOF) {
			d.current, err = nil, nil
		}
		if n > 0 || err != nil || len(p) == 0 {
			return n, err
		}
	}
}
