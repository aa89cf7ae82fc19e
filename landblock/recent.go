package landblock

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/internal/rng"
)

// foldAfter is how many recent edits of statics make a record worth folding, and foldAtOnce how many make that urgent.
const foldAfter, foldAtOnce = 16, 256

// recent is the statics that have changed since a record's arrays and tree were built. nil is none.
type recent struct {
	// byKey hides the stored parts with its keys.
	byKey persist.Map[Key, *placed]
	// byPlace has the same, in an order that keeps neighbours together.
	byPlace persist.Map[uint64, *chain]
}

// chain is the parts that share a key of byPlace. It is nearly always one.
type chain struct {
	*placed
	next *chain
}

func (c *recent) find(key Key) *placed {
	if c == nil {
		return nil
	}
	return c.byKey.Get(key)
}

// with returns the changes with p in place of was, which is what they have for its key, or nil.
// stored says that the arrays have it as it is.
func (c *recent) with(space Space, was, p *placed, stored bool) *recent {
	var next recent
	if c != nil {
		next = *c
	}
	if was != nil && was.Shape != nil {
		next.relink(was.order(space), p.Key, nil)
	}
	if stored {
		next.byKey.Set(p.Key, nil)
	} else if next.byKey.Set(p.Key, p); p.Shape != nil {
		next.relink(p.order(space), p.Key, p)
	}
	if next.byKey.Len() == 0 {
		return nil
	}
	return &next
}

// relink puts p, which may be nil, in place of the part with a key in one chain.
func (c *recent) relink(order uint64, key Key, p *placed) {
	var first *chain
	box := geom.EmptyBox()
	if p != nil {
		first, box = &chain{placed: p}, p.box
	}
	for other := c.byPlace.Get(order); other != nil; other = other.next {
		if other.Key != key {
			first, box = &chain{other.placed, first}, box.Union(other.box)
		}
	}
	c.byPlace.Place(order, first, box)
}

// order is the Morton code of the part's square in a grid of 256×256, and then a hash of its key.
func (p *placed) order(space Space) uint64 {
	spread := func(at float64) (bits uint64) {
		bits = uint64(max(0, min(255, at/space.Size*256)))
		bits = (bits | bits<<4) & 0x0f0f
		bits = (bits | bits<<2) & 0x3333
		return (bits | bits<<1) & 0x5555
	}
	middle := p.box.Centre()
	return (spread(middle.X)|spread(middle.Z)<<1)<<48 | rng.Hash(uint64(p.Key))>>16
}

func (c *recent) mayTouch(box *geom.Box) bool {
	return c.byPlace.Search(func(b *geom.Box) bool { return Overlap(b, box) }, nil)
}

// appendKeys appends the keys that have changed. c may be nil.
func (c *recent) appendKeys(keys []Key) []Key {
	if c != nil {
		for key := range c.byKey.All {
			keys = append(keys, key)
		}
	}
	return keys
}

// HasRecent reports whether some of r's statics differ from those in its Tree. A search must then look through
// [Record.EachRecent] too.
func (r *Record) HasRecent() bool { return r.recent != nil }

// EachRecent yields the parts that are not in r's Tree, and whose local boxes are wanted. So must be any box around one.
func (r *Record) EachRecent(wanted func(*geom.Box) bool, yield func(*Part)) {
	r.recent.byPlace.Search(wanted, func(c *chain) {
		for ; c != nil; c = c.next {
			yield(&c.Part)
		}
	})
}

// Unfolded reports whether r has enough recent edits that its queries would be faster after [Record.Folded].
func (r *Record) Unfolded() bool { return r != nil && (r.recent.many() || r.terrain.sculpted != nil) }

// Overgrown reports whether r has so many recent edits that it should be folded without waiting for them to pause.
func (r *Record) Overgrown() bool { return r.recent != nil && r.recent.byKey.Len() >= foldAtOnce }

func (c *recent) many() bool { return c != nil && c.byKey.Len() >= foldAfter }

// Folded returns r with its edits built into its tree and its terrain, if it is Unfolded. It has the same hash, and
// gives the same answers to the last bit. Folding costs about what preparing does, and any goroutine may do it.
func (r *Record) Folded() *Record {
	if !r.Unfolded() {
		return r
	}
	folded := new(*r)
	if folded.terrain = r.terrain.folded(); r.recent.many() {
		revision{folded}.foldParts()
		folded.bounds = r.bounds
	}
	return folded
}
