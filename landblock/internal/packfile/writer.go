package packfile

import (
	"bufio"
	"cmp"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Writer writes a pack from front to back, and then its header. It is for one goroutine.
type Writer struct {
	// These go in the directory. Sea may be nil.
	Sea               *landblock.Sea
	Name, Fingerprint string

	file       io.WriterAt
	out        *bufio.Writer
	compressor Compressor
	offset     int64
	err        error
	// open holds the pages of the row of pages that is being added to.
	open  map[PageKey]*openPage
	row   PageKey
	pages []Page
}

type openPage struct {
	Page
	entries [PageSide][]Entry
	tiles   uint16 // a bit for each span that has been set
}

// NewWriter starts a pack in an empty file.
func NewWriter(file io.WriterAt, c Compressor) *Writer {
	out := bufio.NewWriterSize(io.NewOffsetWriter(file, HeaderSize), 1<<18)
	return &Writer{file: file, out: out, compressor: c, offset: HeaderSize, open: map[PageKey]*openPage{}}
}

// Err returns the first error in writing. After one, nothing more is written.
func (w *Writer) Err() error { return w.err }

// Put appends a blob.
func (w *Writer) Put(blob Blob) Ref {
	if len(blob) == 0 || w.err != nil {
		return Ref{}
	}
	ref := Ref{w.offset, len(blob), xxh3.Hash(blob)}
	_, w.err = w.out.Write(blob)
	w.offset = ref.End()
	return ref
}

func (w *Writer) compress(data []byte) Blob {
	blob, err := w.compressor.Blob(data)
	w.err = cmp.Or(w.err, err)
	return blob
}

// Add appends the far part of a landblock, which may be nil, and lists the landblock. Landblocks must come a row
// at a time, in rising I. The rows may rise or fall.
func (w *Writer) Add(id landblock.ID, far Blob, near Ref, low, high float64) {
	key := PageOf(id)
	if key>>32 != w.row {
		w.closePages()
		w.row = key >> 32
	}
	p := w.open[key]
	if p == nil {
		p = &openPage{Page: Page{Key: key}}
		w.open[key] = p
	}
	col, row := within(id)
	p.Rows[row] |= 1 << col
	p.entries[row] = append(p.entries[row], Entry{w.Put(far), near})

	s := Span{math.Nextafter32(float32(low), -math.MaxFloat32), math.Nextafter32(float32(high), math.MaxFloat32)}
	span, tile := p.Span(id), uint16(1)<<(row/tileSide*tilesPerSide+col/tileSide)
	if p.tiles&tile != 0 {
		s = Span{min(s.Low, span.Low), max(s.High, span.High)}
	}
	*span = s
	p.tiles |= tile
}

func (w *Writer) closePages() {
	for _, key := range slices.Sorted(maps.Keys(w.open)) {
		p := w.open[key]
		index := w.compress(EncodeIndex(slices.Concat(p.entries[:]...)))
		p.Index = w.Put(index)
		w.Put(index)
		w.pages = append(w.pages, p.Page)
	}
	clear(w.open)
}

// Finish writes the directory and the header, and returns the size of the pack.
func (w *Writer) Finish(grid landblock.Grid, bounds geom.Box, landmarks []landblock.ID) (int64, error) {
	w.closePages()
	slices.SortFunc(w.pages, func(a, b Page) int { return cmp.Compare(a.Key, b.Key) })
	dir := Directory{w.pages, landmarks[:min(len(landmarks), maxLandmarks)], w.Sea, w.Name, w.Fingerprint}
	h := Header{Version: Version, Grid: grid, Bounds: bounds, Directory: w.Put(w.compress(dir.Encode()))}
	h.Size = w.offset
	if err := cmp.Or(w.err, w.out.Flush()); err != nil {
		return 0, err
	}
	_, err := w.file.WriteAt(h.Encode(), 0)
	return h.Size, err
}
