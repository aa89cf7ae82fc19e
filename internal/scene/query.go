package scene

import (
	"cmp"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// Kind is a set of kinds of thing. Its values are those of collision.Kind.
type Kind uint8

// The kinds of thing. The three kinds of part are in the order of block.Role.
const (
	StaticKind Kind = 1 << iota
	BuildingKind
	CellKind
	TerrainKind
	OwnerKind
	SensorKind

	// PartKinds is what a landblock has only at Near, and FixedKinds all that it can have.
	PartKinds  = StaticKind | BuildingKind | CellKind
	FixedKinds = PartKinds | TerrainKind
)

// Thing names what was touched: a leaf, or an owner by its index in Key.
type Thing struct {
	Key  uint64           `wire:"Key"`
	Home landblock.Square `wire:"Home"`
	Kind Kind             `wire:"Kind"`
}

func partThing(b *landblock.Record, p *landblock.Part) Thing {
	return Thing{uint64(p.Key), b.Square(), StaticKind << p.Role}
}
func terrainThing(b *landblock.Record) Thing {
	return Thing{uint64(landblock.TerrainKey), b.Square(), TerrainKind}
}

// formerThing names an owner that may since have been removed, so it carries its generation in Home.
func formerThing(index int32, o *Owner) Thing {
	return Thing{Key: uint64(index), Home: landblock.Square{X: int32(o.Generation)}, Kind: o.Kind}
}

func ownerThing(index int32, o *Owner) Thing { return Thing{Key: uint64(index), Kind: o.Kind} }

// OwnerOf returns the handle of a thing that is an owner.
func (s *Scene) OwnerOf(t Thing) shadow.Owner {
	if t.Home.X != 0 {
		return shadow.Owner{Index: uint32(t.Key), Generation: uint32(t.Home.X)}
	}
	return s.Handle(int32(t.Key))
}

// Compare orders things. It breaks ties, so that no answer depends on the order in which landblocks arrived.
func (a Thing) Compare(b Thing) int {
	if a.Kind&FixedKinds == 0 { // an owner has no home, and may carry its generation there
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Key, b.Key))
	}
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Home.Z, b.Home.Z), cmp.Compare(a.Home.X, b.Home.X), cmp.Compare(a.Key, b.Key))
}

// Hit is one result of a search.
type Hit struct {
	// Distance is along a ray or a sweep. For an overlap it is the gap, which is negative within.
	Distance float64
	// Point is on the thing, in the world, and Normal points from it toward the searcher.
	Point, Normal geom.Vec3
	Thing
	landblock.Surface
	// Triangle is the number of the triangle, or of an owner's piece; else -1.
	Triangle int32
}

// Before orders hits by distance, and then so that no two tie.
func (h *Hit) Before(other *Hit) bool {
	if h.Distance != other.Distance {
		return h.Distance < other.Distance
	}
	return cmp.Or(h.Compare(other.Thing), cmp.Compare(h.Triangle, other.Triangle)) < 0
}

// Query is a search's filter, and then its result.
type Query struct {
	Kinds  Kind
	Layers landblock.Layers
	// Accept, if it is set, may turn down a thing that Kinds and Layers let through.
	Accept func(Thing, landblock.Surface) bool
	// Each, if it is set, is given every hit in place of Best, perhaps several for one thing. It returns the
	// distance beyond which it wants no more.
	Each func(Hit) float64
	// Ago makes the search see the owners as they were that many ticks before the last. The history must have them.
	Ago uint64
	// Any stops the search at the first hit that it finds.
	Any bool

	Result
	limit float64
}

// Result is what a search found.
type Result struct {
	// Found is true if Best is a hit before anything unknown.
	Found bool
	Best  Hit
	// Unknown is the distance at which the search reached absent content, or Never.
	Unknown float64
}

// Never is the Unknown of a search that met nothing absent.
const Never = endless

// Tie is how far past the start of unknown space a hit still counts, so that the rim of known ground is solid.
const Tie = 1e-6

func (q *Query) begin(limit float64) {
	q.Found, q.Unknown, q.limit = false, Never, min(limit, endless/2)
}

func (q *Query) end() { q.Found = q.Found && q.Best.Distance <= q.Unknown+Tie }

func (q *Query) accepts(t Thing, s landblock.Surface) bool {
	return q.Kinds&t.Kind != 0 && q.Layers&s.Layers != 0 && (q.Accept == nil || q.Accept(t, s))
}

// offer takes a hit as its fields, which arrive in registers.
func (q *Query) offer(distance float64, point, normal geom.Vec3, thing Thing, surface landblock.Surface, triangle int32) {
	h := &q.Best
	if q.Found && (distance > h.Distance || distance == h.Distance && cmp.Or(thing.Compare(h.Thing), cmp.Compare(triangle, h.Triangle)) >= 0) {
		return
	}
	h.Distance, h.Point, h.Normal, h.Thing, h.Surface, h.Triangle = distance, point, normal, thing, surface, triangle
	if q.Each != nil {
		q.limit = min(q.limit, q.Each(*h))
	} else {
		q.Found, q.limit = true, distance
	}
}

// done reports whether a search for any hit has one.
func (q *Query) done() bool { return q.Any && q.Found && q.Best.Distance <= q.Unknown }

func (q *Query) unknownAt(t float64) {
	if t < q.Unknown {
		q.Unknown, q.limit = t, min(q.limit, t+Tie)
	}
}
