package collision

import (
	"fmt"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Filter chooses what a query sees. The zero value sees everything but sensors.
type Filter struct {
	// Only limits the kinds, unless it is 0. A query for Terrain alone is answered by the far ring.
	Only Kind
	// Layers limits the query to things on any of these layers, unless it is 0.
	Layers landblock.Layers
	// Ago makes the query see the owners where they were that many ticks before the last, for lag compensation.
	// Landblocks are seen as they are. The simulation's History must go back that far.
	Ago uint16
	// Ignore lists things to pass through.
	Ignore []Thing
	// Accept, if it is set, is asked about what the rest lets through, perhaps more than once. It must be pure. It
	// is given the surface of the whole thing, and not that of a triangle or a quad.
	Accept func(Thing, landblock.Surface) bool
}

var errAgo = fmt.Errorf("%w: the history does not go back as far as the filter asks", ErrArgument)

// search runs a checked query in the inner axes: a ray, a sweep if it also has a probe, or a search around the
// probe if it has no direction.
func search(s *Searcher, q *Search, probe *SearchShape, from, dir geom.Vec3, distance float64) {
	switch {
	case probe == nil:
		s.Raycast(q, from, dir, distance)
	case dir == geom.Vec3{}:
		s.Closest(q, probe, distance)
	default:
		s.Sweep(q, probe, dir, distance)
	}
}

// onlyMasks reports whether kinds and layers are all that the filter has.
func (f *Filter) onlyMasks() bool { return f.Ago == 0 && f.Accept == nil && len(f.Ignore) == 0 }

// setMasks gives a query the filter's kinds and layers.
func (f *Filter) setMasks(q *Search) {
	if q.Kinds = f.Only; q.Kinds == 0 {
		q.Kinds = Fixed | Owner
	}
	if q.Layers = f.Layers; q.Layers == 0 {
		q.Layers = ^landblock.Layers(0)
	}
}

// run is search through the filter.
func (f *Filter) run(s *Searcher, q *Search, probe *SearchShape, from, dir geom.Vec3, distance float64) error {
	if q.Ago = uint64(f.Ago); q.Ago > 0 && q.Ago > s.owners.HistoryTicks() {
		return errAgo
	}
	if f.setMasks(q); f.Accept == nil && len(f.Ignore) == 0 {
		search(s, q, probe, from, dir, distance)
		return nil
	}
	// The closure goes in a copy, since storing it through q would send it to the heap.
	filtered := *q
	filtered.Accept = func(t Ref, surface landblock.Surface) bool {
		thing := s.Thing(t)
		return !slices.Contains(f.Ignore, thing) && (f.Accept == nil || f.Accept(thing, surface))
	}
	search(s, &filtered, probe, from, dir, distance)
	q.SearchResult = filtered.SearchResult
	return nil
}
