package destruction

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/internal/persist"

	"github.com/terrane/terrane/destruction/internal/crater"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// damage is how a world differs from what was authored. Copying it is cheap, and changing a copy changes no other:
// what it points to is immutable. The exported fields of the types here are those of the file.
type damage struct {
	wounds persist.Map[ID, *wound]
	sites  persist.Map[place, *site]
	// dust is the volume of each object that has been vaporised.
	dust persist.Map[ID, float64]
	// hash covers the wounds and the sites.
	hash uint64
	// records has the whole of those that are only outlines. It is nil with no store.
	records store.Reader
}

// wound is what one object has lost.
type wound struct {
	// Layout is that of the model. On another, the wound has no effect.
	Layout uint64
	// Scars are in the order of their chunks.
	Scars []scar
	hash  uint64
	// page is set in an outline, which has no Scars.
	page *page[wound]
}

type scar struct {
	Chunk int32      `wire:"Chunk"`
	Left  voxel.Bits `wire:"Left"`
}

// fits is also true of a wound that is lost, since that may.
func (w *wound) fits(m *Model) bool {
	return w != nil && (w.Layout == m.layout || w.Layout == m.pattern || w.page != nil && w.page.lost)
}

func (w *wound) mark() uint64 {
	if w == nil {
		return 0
	}
	return w.hash
}

// setWound gives an object a wound, or with no scars heals it.
func (d *damage) setWound(id ID, layout uint64, scars []scar) {
	d.hash -= d.wounds.Get(id).mark()
	w := &wound{Layout: layout, Scars: scars}
	for i := range scars {
		w.hash += rng.Hash(uint64(id), layout, uint64(scars[i].Chunk), rng.Hash(scars[i].Left[:]...))
	}
	if d.hash += w.hash; len(scars) == 0 {
		w = nil
	}
	d.wounds.Set(id, w)
}

func (d *damage) addDust(id ID, volume float64) {
	if volume > 0 {
		d.dust.Set(id, d.dust.Get(id)+volume)
	}
}

// place is a landblock's id as a key.
type place uint64

func placeOf(id landblock.ID) place { return place(uint32(id.J))<<32 | place(uint32(id.I)) }
func (p place) id() landblock.ID    { return landblock.ID{I: int32(p), J: int32(p >> 32)} }

// under yields the landblocks under a box.
func under(grid landblock.Grid, box geom.Box) func(func(landblock.ID) bool) {
	return func(yield func(landblock.ID) bool) {
		low, high := grid.At(box.Min), grid.At(box.Max)
		for j := low.J; j <= high.J; j++ {
			for i := low.I; i <= high.I; i++ {
				if !yield(landblock.ID{I: i, J: j}) {
					return
				}
			}
		}
	}
}

// site is what lies in one landblock.
type site struct {
	// rubble is in the order of its ids.
	rubble  []*lump
	craters []crater.Crater
	// hash covers both, and ground the craters.
	hash, ground uint64
	// bounds holds the rubble. The craters move the terrain at most sunk down, and raised up.
	bounds       geom.Box
	sunk, raised float64
	// page and heaps are set in an outline, which has no rubble or craters.
	page  *page[site]
	heaps []heap
}

var noSite = &site{bounds: geom.EmptyBox()}

// rubbleSince returns the rubble that an earlier site has and this one lacks, and the other way round. It reads only the lumps
// that the two do not share.
func (s *site) rubbleSince(earlier *site) (gone, added []*lump) {
	was, now := earlier.rubble, s.rubble
	for len(was) > 0 && len(now) > 0 {
		switch a, b := was[0], now[0]; {
		case a == b || a.ID == b.ID && a.hash == b.hash:
			was, now = was[1:], now[1:]
		case a.ID <= b.ID:
			gone, was = append(gone, a), was[1:]
		default:
			added, now = append(added, b), now[1:]
		}
	}
	return append(gone, was...), append(added, now...)
}

// findLump returns where an id is or belongs in some rubble, and whether it is there.
func findLump(rubble []*lump, id uint64) (int, bool) {
	return slices.BinarySearchFunc(rubble, id, func(l *lump, id uint64) int { return cmp.Compare(l.ID, id) })
}

// sharedCraters returns how many craters two sites begin with in common.
func sharedCraters(a, b *site) (n int) {
	for n < min(len(a.craters), len(b.craters)) && a.craters[n] == b.craters[n] {
		n++
	}
	return n
}

// site returns a copy, which is empty if there is none.
func (d *damage) site(at place) site {
	if s := d.sites.Get(at); s != nil {
		return *s
	}
	return *noSite
}

// setSite takes slices that nothing else will change.
func (d *damage) setSite(at place, rubble []*lump, craters []crater.Crater) {
	s, bits := &site{rubble: rubble, craters: craters, bounds: geom.EmptyBox()}, math.Float64bits
	for _, c := range craters {
		s.ground += rng.Hash(uint64(at), bits(c.A), bits(c.B), bits(c.Radius), bits(c.Depth))
		if c.Depth > 0 {
			s.sunk += c.Most()
		} else {
			s.raised += c.Most()
		}
	}
	s.hash = s.ground
	for _, l := range rubble {
		s.hash, s.bounds = s.hash+l.hash, s.bounds.Union(l.bounds)
	}
	d.hash += s.hash - d.site(at).hash
	if len(rubble)+len(craters) == 0 {
		s = nil
	}
	d.sites.Set(at, s)
}

// changeRubble takes some out of a site, and then puts some in. To an outline it can do neither.
func (d *damage) changeRubble(at place, gone func(*lump) bool, added []*lump) {
	was := d.site(at)
	kept := slices.DeleteFunc(slices.Clone(was.rubble), gone)
	if len(kept) == len(was.rubble) && len(added) == 0 {
		return
	}
	added = slices.SortedStableFunc(slices.Values(added), func(a, b *lump) int { return cmp.Compare(a.ID, b.ID) })
	rubble := make([]*lump, 0, len(kept)+len(added))
	for _, l := range slices.CompactFunc(added, func(a, b *lump) bool { return a.ID == b.ID }) {
		before, there := findLump(kept, l.ID)
		if rubble, kept = append(rubble, kept[:before]...), kept[before:]; !there {
			rubble = append(rubble, l)
		}
	}
	d.setSite(at, append(rubble, kept...), was.craters)
}
