package collision

import (
	"sync/atomic"

	"github.com/benbjohnson/immutable"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/column"

	"github.com/terrane/terrane/landblock"
)

// Residency is which landblocks are installed, and what is known of the others. It works in the inner axes.
type Residency struct {
	space   landblock.Space
	perSize float64
	table   column.Table
	// frozen stands in for the table in a view.
	frozen *immutable.Map[landblock.Square, *column.Column]

	// overhang and bounds are the layout's; bounds is endless if it gave none.
	overhang  float64
	bounds    geom.Box
	manifests landblock.Manifests
	sea       *landblock.Sea
	// placed counts the installed records that have placed layers.
	placed int
	// panicked is the first panic of a manifest in a query that nobody has taken. Views share it.
	panicked *atomic.Pointer[manifestPanic]
	// layers is read by workers.
	layers *atomic.Pointer[[]landblock.LayerDecoder]
	edits  editBoundsMap
	// extent holds bounds, and every record, edit and owner that there has been. Nothing is beyond it.
	extent geom.Box
}

// endless is beyond every position, and still safe to do arithmetic on.
const endless = 1e18

var everywhere = geom.Box{}.Grow(endless)

// init readies an empty table for a layout that has been checked. manifests may be nil.
func (s *Residency) init(layout landblock.Layout, manifests landblock.Manifests) {
	s.space = layout.Grid.Space()
	s.perSize = 1 / s.space.Size
	s.overhang, s.manifests, s.bounds = layout.Overhang, manifests, everywhere
	if layout.Bounds != (geom.Box{}) {
		s.bounds = s.space.InBox(layout.Bounds)
	}
	if layout.Sea != nil {
		s.sea = new(*layout.Sea)
	}
	s.extent, s.layers = s.bounds, new(atomic.Pointer[[]landblock.LayerDecoder])
	s.panicked = new(atomic.Pointer[manifestPanic])
	s.layers.Store(new([]landblock.LayerDecoder))
}

// Overhang returns how far, in metres, a landblock's content may reach beyond it unannounced.
func (s *Residency) Overhang() float64 { return s.overhang }

// Sea returns the layout's, which is in the game's axes and must not be changed, or nil.
func (s *Residency) Sea() *landblock.Sea { return s.sea }

// Space returns the world's grid as the inner axes have it.
func (s *Residency) Space() landblock.Space { return s.space }

// AnyPlacedLayers reports whether any installed record has a placed layer.
func (s *Residency) AnyPlacedLayers() bool { return s.placed > 0 }

func (s *Residency) include(box geom.Box) { s.extent = s.extent.Union(box) }

// column returns a landblock's column, or nil.
func (s *Residency) column(id landblock.Square) *column.Column {
	if s.frozen != nil {
		c, _ := s.frozen.Get(id)
		return c
	}
	return s.table.Get(id)
}

// fetch starts to bring a column's record into the cache, for a search about a local point.
func (s *Residency) fetch(c *column.Column, p geom.Vec3) { c.Fetch(p.X*s.perSize, p.Z*s.perSize) }

// Record returns what is installed for a landblock, or nil.
func (s *Residency) Record(id landblock.Square) *landblock.Record {
	if c := s.column(id); c != nil {
		return c.Record
	}
	return nil
}

// square returns a landblock's column, with no top or bottom.
func (s *Residency) square(id landblock.Square) geom.Box {
	low, high := s.space.Origin(id), s.space.Origin(landblock.Square{X: id.X + 1, Z: id.Z + 1})
	low.Y, high.Y = -endless, endless
	return geom.Box{Min: low, Max: high}
}

// EachRecord yields, once each, the records that are installed in a rectangle or reach into it.
func (s *Residency) EachRecord(rect landblock.Rect, yield func(*landblock.Record)) {
	for id := range rect.All {
		c := s.column(id)
		if c == nil {
			continue
		}
		if c.Record != nil {
			yield(c.Record)
		}
		for i := range c.Guests {
			if g := &c.Guests[i]; g.Takes(rect, id) {
				yield(g.Record)
			}
		}
	}
}
