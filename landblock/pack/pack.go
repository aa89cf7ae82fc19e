package pack

import (
	"slices"
	"sync/atomic"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// margin pads bounds and manifests, in metres, since a query may hit a little outside a surface.
const margin = 1e-3

// Pack is an open pack. Any number of goroutines and worlds may use it at once.
type Pack struct {
	name      string
	file      file
	directory packfile.Directory
	keys      []packfile.PageKey // of directory.Pages, apart so that a search stays in cache
	closed    atomic.Bool

	indexes lru[packfile.PageKey, []packfile.Entry]
	rows    lru[[2]int64, run]
	shapes  shapeCache
}

var (
	_ landblock.Source    = (*Pack)(nil)
	_ landblock.Manifests = (*Pack)(nil)
)

// Layout returns the grid that the pack was baked on, the bounds of its content and its sea. Nothing overhangs:
// whatever crosses a border is listed as a visitor.
func (p *Pack) Layout() landblock.Layout {
	bounds := p.file.header.Bounds
	if bounds.Empty() {
		bounds = geom.Box{}
	}
	layout := landblock.Layout{Grid: p.file.header.Grid, Bounds: bounds.Grow(margin)}
	if sea := p.directory.Sea; sea != nil {
		layout.Sea = new(*sea)
	}
	return layout
}

// Manifest says whether a landblock's column is empty. The heights are those of the 8×8 landblocks around it.
// It does not read, lock or allocate.
func (p *Pack) Manifest(id landblock.ID) landblock.Manifest {
	page := p.page(id)
	if page == nil {
		return landblock.Manifest{Empty: true}
	}
	span := page.Span(id)
	return landblock.Manifest{Low: float64(span.Low) - margin, High: float64(span.High) + margin}
}

// page returns the page that lists a landblock, or nil if the landblock is empty.
func (p *Pack) page(id landblock.ID) *packfile.Page {
	if i, ok := slices.BinarySearch(p.keys, packfile.PageOf(id)); ok && p.directory.Pages[i].Has(id) {
		return &p.directory.Pages[i]
	}
	return nil
}

// Landmarks returns places worth a visit: up to 32 landblocks with the most leaves, busiest first, and then up to
// 32 others with the most indoor cells. A pack of terrain alone has none.
func (p *Pack) Landmarks() []landblock.ID { return slices.Clone(p.directory.Landmarks) }
