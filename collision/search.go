package collision

import (
	"cmp"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// Searcher runs the searches that queries, characters and the rigid-body solver are built on. It works in the inner
// axes, where Y is up, and trusts its arguments, so a game uses a [Querier] instead. Searches only read: any number may
// run at once while nothing is changing the root.
type Searcher struct {
	Residency
	// owners is empty in a view.
	owners shadow.Owners
}

// SearchHit is one result of a search.
type SearchHit struct {
	// Distance is along a ray or a sweep. For an overlap it is the separation, negative if they penetrate.
	Distance float64
	// Point is on the thing, in the world, and Normal points from it toward the searcher.
	Point, Normal geom.Vec3
	Ref
	landblock.Surface
	// Triangle is the number of the triangle, or of an owner's piece; else -1.
	Triangle int32
}

// Before orders hits by distance, and then so that no two tie.
func (h *SearchHit) Before(other *SearchHit) bool {
	if h.Distance != other.Distance {
		return h.Distance < other.Distance
	}
	return cmp.Or(h.Compare(other.Ref), cmp.Compare(h.Triangle, other.Triangle)) < 0
}

// Search is a search's filter, and then its result.
type Search struct {
	Kinds  Kind
	Layers landblock.Layers
	// Accept, if it is set, may turn down a thing that Kinds and Layers let through.
	Accept func(Ref, landblock.Surface) bool
	// Each, if it is set, is given every hit in place of Best, perhaps several for one thing. It returns the
	// distance beyond which it wants no more.
	Each func(SearchHit) float64
	// Ago makes the search see the owners as they were that many ticks before the last. The history must have them.
	Ago uint64
	// Any stops the search at the first hit that it finds.
	Any bool

	SearchResult
	// limit is the distance beyond which no hit can matter any more.
	limit float64
}

// SearchResult is what a search found.
type SearchResult struct {
	// Found is true if Best is a hit before anything unknown.
	Found bool
	Best  SearchHit
	// Unknown is the distance at which the search reached absent content, or Never.
	Unknown float64
}

// Never is the Unknown of a search that met nothing absent.
const Never = endless

// Tie is how far past the start of unknown space a hit still counts, so that the very edge of known ground is solid.
const Tie = 1e-6

func (q *Search) begin(limit float64) {
	q.Found, q.Unknown, q.limit = false, Never, min(limit, endless/2)
}

func (q *Search) end() { q.Found = q.Found && q.Best.Distance <= q.Unknown+Tie }

func (q *Search) accepts(t Ref, s landblock.Surface) bool {
	return q.Kinds&t.Kind != 0 && q.Layers&s.Layers != 0 && (q.Accept == nil || q.Accept(t, s))
}

// offer keeps a hit if it is the best so far, or passes it to Each. It takes separate fields so that they travel in
// registers.
func (q *Search) offer(distance float64, point, normal geom.Vec3, thing Ref, surface landblock.Surface, triangle int32) {
	h := &q.Best
	if q.Found && (distance > h.Distance || distance == h.Distance && cmp.Or(thing.Compare(h.Ref), cmp.Compare(triangle, h.Triangle)) >= 0) {
		return
	}
	h.Distance, h.Point, h.Normal, h.Ref, h.Surface, h.Triangle = distance, point, normal, thing, surface, triangle
	if q.Each != nil {
		q.limit = min(q.limit, q.Each(*h))
	} else {
		q.Found, q.limit = true, distance
	}
}

// done reports whether a search for any hit has one.
func (q *Search) done() bool { return q.Any && q.Found && q.Best.Distance <= q.Unknown }

func (q *Search) unknownAt(t float64) {
	if t < q.Unknown {
		q.Unknown, q.limit = t, min(q.limit, t+Tie)
	}
}
