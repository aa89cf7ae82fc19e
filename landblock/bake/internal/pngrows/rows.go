package pngrows

import (
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// lattice is the pixels that one pass holds: from x, y, in steps of dx, dy.
type lattice struct{ x, y, dx, dy int }

var adam7 = []lattice{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}

// pass reads the scan lines of one lattice. Each pass inflates the data for itself and skips those
// before it, which doubles the time for an interlaced image and lets it be read in row order.
type pass struct {
	lattice
	width    int
	data     *pixelData
	inflated io.Reader
	// line and above start with the filter byte.
	line, above []byte
}

// Rows reads the rows of an image, from the top.
type Rows struct {
	image  *Image
	passes []pass
	y      int
}

// Rows starts at the first row.
func (m *Image) Rows() (*Rows, error) {
	lattices := []lattice{{0, 0, 1, 1}}
	if m.interlaced {
		lattices = adam7
	}
	r := &Rows{image: m}
	var before int64
	for _, l := range lattices {
		width, height := (m.Width-l.x+l.dx-1)/l.dx, (m.Height-l.y+l.dy-1)/l.dy
		if width == 0 || height == 0 {
			continue
		}
		size := 1 + m.rowBytes(width)
		p := pass{lattice: l, width: width, data: &pixelData{file: m.file, next: m.dataAt}, line: make([]byte, size), above: make([]byte, size)}
		var err error
		if p.inflated, err = zlib.NewReader(p.data); err == nil {
			_, err = io.CopyN(io.Discard, p.inflated, before)
		}
		if err != nil {
			return nil, damaged(err)
		}
		r.passes = append(r.passes, p)
		before += size * int64(height)
	}
	return r, nil
}

func damaged(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("truncated: the pixels end early")
	}
	return fmt.Errorf("the pixels are damaged: %w", err)
}

// Next fills dst, of the image's width, with the next row. The last row also verifies the checksums.
func (r *Rows) Next(dst []Pixel) error {
	if err := r.read(dst); err != nil {
		return fmt.Errorf("row %d: %w", r.y, damaged(err))
	}
	r.y++
	return nil
}

func (r *Rows) read(dst []Pixel) error {
	m := r.image
	for i := range r.passes {
		p := &r.passes[i]
		if r.y%p.dy != p.y {
			continue
		}
		p.line, p.above = p.above, p.line
		if _, err := io.ReadFull(p.inflated, p.line); err != nil {
			return err
		}
		if err := unfilter(p.line[0], p.line[1:], p.above[1:], int(m.rowBytes(1))); err != nil {
			return err
		}
		if err := m.unpack(dst, p); err != nil {
			return err
		}
	}
	if r.y == m.Height-1 {
		return r.passes[len(r.passes)-1].finish()
	}
	return nil
}

func (p *pass) finish() error {
	switch _, err := io.CopyN(io.Discard, p.inflated, 1); {
	case err == nil:
		return errors.New("there are more than the header says")
	case !errors.Is(err, io.EOF):
		return err
	}
	_, err := io.Copy(io.Discard, p.data)
	return err
}

// unfilter adds back what each byte was predicted to be, from those to its left and above.
func unfilter(filter byte, line, above []byte, pixelBytes int) error {
	const none, sub, up, average, paeth = 0, 1, 2, 3, 4
	switch {
	case filter == none:
		return nil
	case filter > paeth:
		return fmt.Errorf("filter %d is unknown", filter)
	}
	for i, top := range above {
		var left, corner byte
		if i >= pixelBytes {
			left, corner = line[i-pixelBytes], above[i-pixelBytes]
		}
		switch filter {
		case sub:
			line[i] += left
		case up:
			line[i] += top
		case average:
			line[i] += byte((int(left) + int(top)) / 2)
		default:
			line[i] += nearestToGradient(left, top, corner)
		}
	}
	return nil
}

func nearestToGradient(left, top, corner byte) byte {
	guess := int(left) + int(top) - int(corner)
	miss := func(b byte) int { return max(guess-int(b), int(b)-guess) }
	switch {
	case miss(left) <= miss(top) && miss(left) <= miss(corner):
		return left
	case miss(top) <= miss(corner):
		return top
	}
	return corner
}

func (m *Image) unpack(dst []Pixel, p *pass) error {
	line := p.line[1:]
	for i := range p.width {
		at := i * m.channels
		first := m.sample(line, at)
		pixel := Pixel{R: first, G: first, B: first}
		switch m.colourType {
		case rgb, rgba:
			pixel.G, pixel.B = m.sample(line, at+1), m.sample(line, at+2)
		case indexed:
			if int(first) >= len(m.palette) {
				return fmt.Errorf("colour %d is not in the palette of %d", first, len(m.palette))
			}
			pixel = m.palette[first]
		}
		if m.colourType == greyAlpha || m.colourType == rgba {
			pixel.Clear = m.sample(line, at+m.channels-1) == 0
		} else if m.key != nil {
			pixel.Clear = pixel == *m.key
		}
		dst[p.x+i*p.dx] = pixel
	}
	return nil
}

func (m *Image) sample(line []byte, i int) uint16 {
	if m.depth == 16 {
		return binary.BigEndian.Uint16(line[2*i:])
	}
	bit := i * m.depth
	return uint16(line[bit/8]>>(8-m.depth-bit%8)) & (1<<m.depth - 1)
}
