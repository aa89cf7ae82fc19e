package tiff

import (
	"fmt"
	"io"
	"slices"
)

const (
	// maxHeldBlock is the size of the largest block that is decoded at once. A larger one is decoded as its rows
	// are read, by a decompressor of its own that is counted as this much.
	maxHeldBlock = 4 << 20
	// maxWindow is what Zstandard's highest level uses.
	maxWindow = 128 << 20
)

// Reading says what to read of an image.
type Reading struct {
	Bands []int
	// Backward starts at the last stored row.
	Backward bool
	// Absent is the value of the samples in a block that the file leaves out.
	Absent float64
}

// Rows reads the rows of an image in turn, and holds at most one row of blocks.
type Rows struct {
	image   *Image
	reading Reading
	// offsets and sizes say where each block is stored.
	offsets, sizes []uint64
	// open has the current row of blocks, for each plane that is needed.
	open [][]block
	// held is set if blocks are decoded at once, and so share a decompressor.
	held  bool
	count int
	line  []byte
	words []uint64
}

// block is a strip or a tile that is being read.
type block struct {
	source *decompressor
	absent bool
	lines  []byte
}

// Rows starts at the first row.
func (m *Image) Rows(reading Reading) (*Rows, error) {
	r := &Rows{image: m, reading: reading, open: make([][]block, m.planes)}
	blockBytes := m.blockBytes()
	r.held = blockBytes <= maxHeldBlock || reading.Backward
	if !r.held {
		blockBytes = maxHeldBlock
	}
	const overhead = 64 // of a block
	count := int64(m.across) * int64(min(m.planes, len(reading.Bands)))
	if need := count*(blockBytes+overhead) + m.lineBytes(); need > maxMemory {
		return nil, fmt.Errorf("reading a row of its strips or tiles takes %d MiB, over the limit of %d: %s, or cut it in parts",
			need>>20, maxMemory>>20, advice)
	}
	if err := r.locateBlocks(); err != nil {
		return nil, err
	}
	shared := &decompressor{compression: m.compression, window: maxWindow}
	for _, band := range reading.Bands {
		for plane := band / m.stride; len(r.open[plane]) < m.across; {
			source := shared
			if !r.held {
				source = &decompressor{compression: m.compression, window: uint64(min(maxWindow, maxMemory/count))}
			}
			r.open[plane] = append(r.open[plane], block{source: source})
		}
	}
	r.line, r.words = make([]byte, m.lineBytes()), make([]uint64, min(m.blockWidth, m.Width))
	return r, nil
}

func (r *Rows) locateBlocks() error {
	m := r.image
	r.offsets, _ = m.words(m.offsets, maxBlocks)
	r.sizes, _ = m.words(m.sizes, maxBlocks)
	if err := m.Err(); err != nil {
		return err
	}
	count := m.across * m.down * m.planes
	if listed := min(len(r.offsets), len(r.sizes)); listed < count {
		return fmt.Errorf("it has %d strips or tiles, and says where only %d are", count, listed)
	}
	const maxShared = 1 << 30 // bytes that are read again, for blocks that share them
	var total uint64
	for i, size := range r.sizes[:count] {
		if !m.file.holds(r.offsets[i], size) {
			return fmt.Errorf("truncated: %s, of %d bytes at byte %d, is past the end of the file", m.blockName(i), size, r.offsets[i])
		}
		if total += size; total > uint64(m.file.Size())+maxShared {
			return fmt.Errorf("its strips or tiles overlap by over the limit of %d bytes", maxShared)
		}
	}
	return nil
}

func (m *Image) blockName(index int) string {
	if m.offsets == tagTileOffsets {
		return fmt.Sprint("tile ", index)
	}
	return fmt.Sprint("strip ", index)
}

// Next reads a row. It fills each slice of dst, of the image's width, with one of the reading's bands.
func (r *Rows) Next(dst [][]float64) error {
	m, y := r.image, r.count
	if r.reading.Backward {
		y = m.Height - 1 - y
	}
	for plane, blocks := range r.open {
		for i := range blocks {
			index := (plane*m.down+y/m.blockHeight)*m.across + i
			if err := r.readLine(&blocks[i], index, y); err != nil {
				return fmt.Errorf("row %d, %s: %w", y, m.blockName(index), damaged(err))
			}
			left := i * m.blockWidth
			for n, band := range r.reading.Bands {
				if band/m.stride == plane {
					r.convert(dst[n][left:min(left+m.blockWidth, m.Width)], &blocks[i], band%m.stride)
				}
			}
		}
	}
	r.count++
	return nil
}

// readLine decodes into r.line the part of a row that is in a block.
func (r *Rows) readLine(b *block, index, y int) error {
	m := r.image
	line := y % m.blockHeight
	first, last := 0, min(m.blockHeight, m.Height-(y-line))-1
	if r.reading.Backward {
		first = last
	}
	if line == first {
		if err := r.enter(b, index, last+1); err != nil {
			return err
		}
	}
	switch {
	case b.absent:
		return nil
	case r.held:
		copy(r.line, b.lines[line*len(r.line):])
	default:
		if err := b.source.fill(r.line, line == last, m.blockBytes()); err != nil {
			return err
		}
	}
	if m.predictor == floatPredictor {
		sumBytes(r.line, m.stride)
	}
	return nil
}

// enter starts on a block that has the given number of lines within the image.
func (r *Rows) enter(b *block, index, lines int) error {
	if b.absent = r.sizes[index] == 0; b.absent {
		return nil
	}
	err := b.source.start(io.NewSectionReader(r.image.file, int64(r.offsets[index]), int64(r.sizes[index])))
	if err != nil || !r.held {
		return err
	}
	size := lines * len(r.line)
	b.lines = slices.Grow(b.lines[:0], size)[:size]
	return b.source.fill(b.lines, true, r.image.blockBytes())
}

func (r *Rows) convert(dst []float64, b *block, band int) {
	if b.absent {
		for i := range dst {
			dst[i] = r.reading.Absent
		}
		return
	}
	words := r.words[:len(dst)]
	r.image.unpack(words, r.line, band)
	r.image.Sample.convert(dst, words)
}
