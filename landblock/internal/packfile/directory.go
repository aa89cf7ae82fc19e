package packfile

import (
	"iter"
	"math"
	"math/bits"

	"github.com/terrane/terrane/landblock"
)

const (
	pageShift = 5
	// PageSide is the number of landblocks along a page.
	PageSide = 1 << pageShift
	// tileSide is the number of landblocks along a square that shares one range of heights.
	tileSide     = 8
	tilesPerSide = PageSide / tileSide
	maxLandmarks = 64
	// noSea stands in place of the bits of the sea's level.
	noSea = math.MaxUint64
)

// PageKey names a page. Keys sort by row and then by column.
type PageKey int64

// PageOf returns the page that a landblock is in.
func PageOf(id landblock.ID) PageKey {
	return PageKey(id.J>>pageShift)<<32 + PageKey(id.I>>pageShift) + 1<<31
}

// Corner returns the page's landblock of least indices.
func (k PageKey) Corner() landblock.ID {
	return landblock.ID{I: int32(k-1<<31) << pageShift, J: int32(k>>32) << pageShift}
}

func within(id landblock.ID) (col, row int) {
	return int(id.I & (PageSide - 1)), int(id.J & (PageSide - 1))
}

// Span is a range of heights.
type Span struct{ Low, High float32 }

// Page is what stays in memory of a square of landblocks.
type Page struct {
	Key PageKey
	// Index refers to the first of two copies of the page's index. The second follows it.
	Index Ref
	// Rows has a bit for each landblock that is not empty.
	Rows  [PageSide]uint32
	Spans [tilesPerSide * tilesPerSide]Span
}

// Spare returns the reference to the second copy of the index.
func (p *Page) Spare() Ref { return Ref{p.Index.End(), p.Index.Size, p.Index.Sum} }

// Has reports whether a landblock of this page holds anything.
func (p *Page) Has(id landblock.ID) bool {
	col, row := within(id)
	return p.Rows[row]>>col&1 != 0
}

// Span returns the heights around a landblock of this page.
func (p *Page) Span(id landblock.ID) *Span {
	col, row := within(id)
	return &p.Spans[row/tileSide*tilesPerSide+col/tileSide]
}

// Rank returns where in the index a landblock's row starts, where the landblock is, and where its row ends.
func (p *Page) Rank(id landblock.ID) (start, at, end int) {
	col, row := within(id)
	for _, r := range p.Rows[:row] {
		start += bits.OnesCount32(r)
	}
	return start, start + bits.OnesCount32(p.Rows[row]&(1<<col-1)), start + bits.OnesCount32(p.Rows[row])
}

// Count returns the number of landblocks that hold anything.
func (p *Page) Count() int {
	_, _, end := p.Rank(landblock.ID{J: PageSide - 1})
	return end
}

// All yields the landblocks that hold anything, in the order of the index.
func (p *Page) All() iter.Seq[landblock.ID] {
	return func(yield func(landblock.ID) bool) {
		corner := p.Key.Corner()
		for row, r := range p.Rows {
			for ; r != 0; r &= r - 1 {
				if !yield(landblock.ID{I: corner.I + int32(bits.TrailingZeros32(r)), J: corner.J + int32(row)}) {
					return
				}
			}
		}
	}
}

// Directory is all that opening a pack reads after the header.
type Directory struct {
	// Pages is sorted by key.
	Pages     []Page
	Landmarks []landblock.ID
	Sea       *landblock.Sea
	// Name may be empty. Fingerprint is from package fingerprint, and is empty before version 4.
	Name, Fingerprint string
}

// Encode returns the directory's bytes.
func (dir *Directory) Encode() []byte {
	var e encoder
	var end int64
	e.count(len(dir.Pages))
	for i := range dir.Pages {
		p := &dir.Pages[i]
		e.id(p.Key.Corner())
		e.ref(p.Index, &end)
		for _, r := range p.Rows {
			e.u32(r)
		}
		for _, s := range p.Spans {
			e.f32(s.Low)
			e.f32(s.High)
		}
	}
	e.count(len(dir.Landmarks))
	for _, id := range dir.Landmarks {
		e.id(id)
	}
	identified := dir.Name+dir.Fingerprint != ""
	if sea := dir.Sea; sea != nil {
		e.f64(sea.Level)
		e.f64(sea.Density)
		e.vec(sea.Current)
	} else if identified {
		e.u64(noSea)
	}
	if identified {
		e.text(dir.Name)
		e.text(dir.Fingerprint)
	}
	return e
}

// DecodeDirectory undoes [Directory.Encode].
func DecodeDirectory(data []byte) (Directory, error) {
	d := decoder{data: data}
	var end int64
	dir := Directory{Pages: make([]Page, d.count(256))}
	for i := range dir.Pages {
		p, corner := &dir.Pages[i], d.id()
		p.Key, p.Index = PageOf(corner), d.ref(&end)
		if p.Key.Corner() != corner || i > 0 && p.Key <= dir.Pages[i-1].Key {
			d.fail("its pages are out of order")
		}
		for row := range p.Rows {
			p.Rows[row] = d.u32()
		}
		for tile := range p.Spans {
			s := Span{d.f32(), d.f32()}
			if p.Spans[tile] = s; !(-math.MaxFloat32 <= s.Low && s.Low <= s.High && s.High <= math.MaxFloat32) {
				d.fail("a range of heights is not one")
			}
		}
	}
	for range d.upTo(maxLandmarks) {
		dir.Landmarks = append(dir.Landmarks, d.id())
	}
	if len(d.data) > 0 {
		if level := d.u64(); level != noSea {
			dir.Sea = &landblock.Sea{Level: math.Float64frombits(level), Density: d.f64(), Current: d.vec()}
		}
	}
	if len(d.data) > 0 {
		dir.Name, dir.Fingerprint = d.text(), d.text()
	}
	if dir.Sea.Err() != nil {
		d.fail("its sea is out of range")
	}
	return dir, d.finish()
}

// Entry locates the two parts of a landblock. Either may be missing.
type Entry struct{ Far, Near Ref }

// EncodeIndex returns the bytes of a page's index.
func EncodeIndex(entries []Entry) []byte {
	var e encoder
	var far, near int64
	for _, entry := range entries {
		e.ref(entry.Far, &far)
		e.ref(entry.Near, &near)
	}
	return e
}

// DecodeIndex returns an entry for each landblock that the page has.
func (p *Page) DecodeIndex(data []byte) ([]Entry, error) {
	d := decoder{data: data}
	var far, near int64
	entries := make([]Entry, p.Count())
	for i := range entries {
		entries[i] = Entry{d.ref(&far), d.ref(&near)}
	}
	return entries, d.finish()
}
