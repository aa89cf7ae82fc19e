package tile

import (
	"math"
	"slices"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

// index is what searches need of a tile, beyond what is stored.
type index struct {
	// first has the first portal of each rectangle, and then the number of portals.
	first []uint32
	// borders has the Border portals of each side, in the order of their Low.
	borders [Sides][]Portal
	// region has that of each rectangle. A region is the rectangles of one area that are joined within the tile. Regions
	// and their exits are the coarse graph.
	region    []uint16
	exits     []Portal
	firstExit []uint32
	hash      uint64
	bytes     int
}

// PortalsOf returns those of a rectangle.
func (t *Tile) PortalsOf(rect int) []Portal { return t.Portals[t.first[rect]:t.first[rect+1]] }

// Borders returns the portals that lead out over a side, in the order of their Low.
func (t *Tile) Borders(side Side) []Portal { return t.borders[side] }

// Region returns that of a rectangle: the same number for all those of one area that are joined within the tile.
func (t *Tile) Region(rect int) int { return int(t.region[rect]) }

// Regions returns how many there are.
func (t *Tile) Regions() int { return len(t.firstExit) - 1 }

// ExitsOf returns the portals out of a region, with only one for each other region of the tile.
func (t *Tile) ExitsOf(region int) []Portal {
	return t.exits[t.firstExit[region]:t.firstExit[region+1]]
}

// Hash identifies all of the tile that a search reads.
func (t *Tile) Hash() uint64 { return t.hash }

// Bytes returns about how much memory the tile holds. That of nil is 0, and so is that of an empty one, which is shared.
func (t *Tile) Bytes() int {
	if t == nil || len(t.Rects)+len(t.Unknown) == 0 {
		return 0
	}
	return t.bytes
}

// Index finishes a tile that has been built, or read and checked.
func (t *Tile) Index() {
	t.index = index{first: make([]uint32, len(t.Rects)+1)}
	for _, p := range t.Portals {
		if t.first[int(p.From)+1]++; p.Kind == Border {
			t.borders[p.Side] = append(t.borders[p.Side], p)
		}
	}
	for i := range t.Rects {
		t.first[i+1] += t.first[i]
	}
	for _, border := range t.borders {
		slices.SortStableFunc(border, func(a, b Portal) int { return int(a.Low) - int(b.Low) })
		t.bytes += sizeOf(border)
	}
	t.findRegions()
	t.hash = t.digest()
	t.bytes += int(unsafe.Sizeof(*t)) + sizeOf(t.Rects) + sizeOf(t.Portals) + sizeOf(t.Areas) + sizeOf(t.Drops) + sizeOf(t.Unknown) +
		sizeOf(t.Terrain.Heights) + sizeOf(t.Terrain.Flips) + sizeOf(t.first) + sizeOf(t.region) + sizeOf(t.exits) + sizeOf(t.firstExit)
}

func sizeOf[T any](list []T) int { return len(list) * int(unsafe.Sizeof(*new(T))) }

// findRegions floods each region, and then lists its exits.
func (t *Tile) findRegions() {
	const unseen = Most
	t.region, t.firstExit = slices.Repeat([]uint16{unseen}, len(t.Rects)), []uint32{0}
	// order has the rectangles region by region, and each region ends at its entry in ends.
	order, ends := make([]uint16, 0, len(t.Rects)), []int{}
	for seed := range t.Rects {
		if t.region[seed] != unseen {
			continue
		}
		t.region[seed] = uint16(len(ends))
		order = append(order, uint16(seed))
		for next := len(order) - 1; next < len(order); next++ {
			for _, p := range t.PortalsOf(int(order[next])) {
				if p.Kind == Inner && t.region[p.To] == unseen && t.Rects[p.To].Area == t.Rects[seed].Area {
					t.region[p.To], order = t.region[seed], append(order, p.To)
				}
			}
		}
		ends = append(ends, len(order))
	}
	start := 0
	for _, end := range ends {
		t.addExits(order[start:end])
		start = end
	}
	t.exits = slices.Clone(t.exits)
}

// addExits lists those of a region. Of its portals to another region of the tile, it takes the widest.
func (t *Tile) addExits(rects []uint16) {
	first := len(t.exits)
	for _, rect := range rects {
		for _, p := range t.PortalsOf(int(rect)) {
			if p.Kind != Inner {
				t.exits = append(t.exits, p)
				continue
			}
			if t.region[p.To] == t.region[rect] {
				continue
			}
			exits := t.exits[first:]
			if i := slices.IndexFunc(exits, func(e Portal) bool { return e.Kind == Inner && t.region[e.To] == t.region[p.To] }); i < 0 {
				t.exits = append(t.exits, p)
			} else if p.High-p.Low > exits[i].High-exits[i].Low {
				exits[i] = p
			}
		}
	}
	t.firstExit = append(t.firstExit, uint32(len(t.exits)))
}

func (t *Tile) digest() (h uint64) {
	pair := func(a, b float32) uint64 { return uint64(math.Float32bits(a))<<32 | uint64(math.Float32bits(b)) }
	for i := range t.Rects {
		r := &t.Rects[i]
		cells := uint64(r.X0) | uint64(r.Z0)<<8 | uint64(r.X1)<<16 | uint64(r.Z1)<<24
		h = rng.Hash(h^cells, pair(r.SlopeX, r.SlopeZ), pair(r.Y, float32(r.Area)))
	}
	for _, p := range t.Portals {
		h = rng.Hash(h ^ (uint64(p.From) | uint64(p.To)<<16 | uint64(p.Kind)<<32 | uint64(p.Side)<<40 | uint64(p.Low)<<48 | uint64(p.High)<<56))
	}
	for _, a := range t.Areas {
		h = rng.Hash(h, math.Float64bits(a.Cost), rng.Hash(a.Volumes...))
	}
	for _, d := range t.Drops {
		h = rng.Hash(h, HashOf(d.From.Wide()), HashOf(d.To.Wide()))
	}
	for _, box := range t.Unknown {
		h = rng.Hash(h, HashOf(box.Min), HashOf(box.Max))
	}
	for _, y := range t.Terrain.Heights {
		h = h*31 + uint64(math.Float32bits(y))
	}
	return rng.Hash(h, uint64(t.Ledges))
}

// HashOf returns a hash of a vector's bits.
func HashOf(v geom.Vec3) uint64 {
	return rng.Hash(math.Float64bits(v.X), math.Float64bits(v.Y), math.Float64bits(v.Z))
}
