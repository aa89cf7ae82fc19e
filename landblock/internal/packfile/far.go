package packfile

import (
	"math"
	"math/bits"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// noData is the one NaN that a pack holds.
const noData = 0x7fc00000

const (
	quadHole = 1 << iota
	quadFlip
)

// hasFrictions is added to the number of quads along a side.
const hasFrictions = 2 * landblock.MaxTerrainQuads

// EncodeFar returns the part of a landblock that the far ring reads. The terrain may be nil.
func EncodeFar(t *landblock.Terrain, visitors []landblock.Visitor, placed ...landblock.DataLayer) []byte {
	var e encoder
	if t == nil {
		e.count(0)
	} else {
		side := int(math.Sqrt(float64(len(t.Heights))))
		e = make(encoder, 0, 32+3*len(t.Heights))
		e.count(side - 1 + min(len(t.Frictions), 1)*hasFrictions)
		e.surface(t.Surface)
		e.heights(t.Heights, side)
		e.quads(t.Quads)
		if len(t.Frictions) > 0 {
			e.frictions(t.Frictions)
		}
	}
	e.count(len(visitors))
	for _, v := range visitors {
		e.id(v.Home)
		e.box(v.Bounds)
	}
	for _, l := range placed {
		e.text(l.Name)
		e.text(l.Encoded)
		e.box(l.Bounds)
	}
	return e
}

// DecodeFar undoes [EncodeFar] into c.
func DecodeFar(data []byte, c *landblock.Content) error {
	d := decoder{data: data}
	head := int(d.upTo(hasFrictions + landblock.MaxTerrainQuads))
	switch n := head % hasFrictions; {
	case n > landblock.MaxTerrainQuads || head == hasFrictions:
		d.fail("the size of its terrain is out of range")
	case n > 0:
		c.Terrain = &landblock.Terrain{Surface: d.surface(), Heights: d.heights(n + 1)}
		c.Terrain.Quads = d.quads(n * n)
		if head >= hasFrictions {
			c.Terrain.Frictions = d.frictions()
		}
	}
	for range d.count(50) {
		c.Visitors = append(c.Visitors, landblock.Visitor{Home: d.id(), Bounds: d.box()})
	}
	for len(d.data) > 0 && len(c.DataLayers) < MaxLayers {
		c.DataLayers = append(c.DataLayers, landblock.DataLayer{Name: d.text(), Encoded: d.text(), Bounds: d.box()})
	}
	return d.finish()
}

// predict guesses a sample from those before it, as if the ground were a plane there.
func predict(words []uint32, col, row, side int) uint32 {
	switch i := row*side + col; {
	case col > 0 && row > 0:
		return words[i-1] + words[i-side] - words[i-side-1]
	case col > 0:
		return words[i-1]
	case row > 0:
		return words[i-side]
	}
	return 0
}

// heights works on the bits of the samples, so it loses nothing. Whole numbers end in zeros, which it leaves out.
func (e *encoder) heights(heights []float32, side int) {
	words, all := make([]uint32, len(heights)), uint32(1<<31)
	for i, h := range heights {
		if words[i] = math.Float32bits(h + 0); math.IsNaN(float64(h)) {
			words[i] = noData
		}
		all |= words[i]
	}
	shift := bits.TrailingZeros32(all)
	e.count(shift)
	for row := range side {
		for col := range side {
			e.varint(int64(int32(words[row*side+col]-predict(words, col, row, side)) >> shift))
		}
	}
}

func (d *decoder) heights(side int) []float32 {
	shift := d.upTo(31)
	if len(d.data) < side*side {
		d.fail("its heights end early")
		return nil
	}
	words, heights := make([]uint32, side*side), make([]float32, side*side)
	for row := range side {
		for col := range side {
			word := predict(words, col, row, side) + uint32(d.varint32())<<shift
			words[row*side+col], heights[row*side+col] = word, math.Float32frombits(word)
		}
	}
	return heights
}

// quads writes runs of equal quads, and then a run of none.
func (e *encoder) quads(quads []landblock.Quad) {
	for len(quads) > 0 {
		q, run, flags := quads[0], 1, byte(0)
		for run < len(quads) && quads[run] == q {
			run++
		}
		if q.Hole {
			flags |= quadHole
		}
		if q.Flip {
			flags |= quadFlip
		}
		e.count(run)
		e.u8(flags)
		e.uvarint(uint64(q.Material))
		quads = quads[run:]
	}
	e.count(0)
}

func (d *decoder) quads(count int) []landblock.Quad {
	var quads []landblock.Quad
	for {
		run := d.upTo(uint64(count - len(quads)))
		if run == 0 {
			break
		}
		flags := d.upTo(quadHole | quadFlip)
		q := landblock.Quad{Hole: flags&quadHole != 0, Flip: flags&quadFlip != 0, Material: uint16(d.upTo(math.MaxUint16))}
		if quads == nil {
			quads = make([]landblock.Quad, 0, count)
		}
		for range run {
			quads = append(quads, q)
		}
	}
	if len(quads) != 0 && len(quads) != count {
		d.fail("its quads end early")
	}
	return quads
}

func (e *encoder) frictions(frictions []shape.Friction) {
	e.count(len(frictions))
	for _, f := range frictions {
		e.uvarint(uint64(f.Material))
		e.f32(f.Coefficient)
	}
}

func (d *decoder) frictions() []shape.Friction {
	frictions := make([]shape.Friction, d.count(5))
	for i := range frictions {
		frictions[i] = shape.Friction{Material: uint16(d.upTo(math.MaxUint16)), Coefficient: d.f32()}
	}
	return frictions
}
