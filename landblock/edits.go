package landblock

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/internal/rng"
)

// Edits is how one landblock differs from whatever its source gives: statics by key, changes to the terrain, layers, and the
// edits of other landblocks that reach in. It is immutable, and nil is no edits. A change returns new Edits, which share
// the rest with the old. A game makes them through package edit.
type Edits struct {
	statics persist.Map[Key, *placed]
	// reaching is those of the statics that cross a border.
	reaching persist.Map[Key, *placed]
	// lattice has the boxes of its tiles' ranges: Level along X, Rise along Y, and Hole along Z.
	lattice persist.Map[tileKey, *latticeTile]
	visits  []Visit
	layers  []DataLayer

	staticsHash, latticeHash, layersHash uint64

	memo      any
	memoBytes int
}

// StaticEdit puts a static in place of any with its key. With no Shape, it removes that one.
type StaticEdit struct {
	Static `wire:"Static"`
	// Added says that the source had no static with the key, so that removing this one leaves nothing to remember.
	Added bool `wire:"Added"`
}

// placed is a part outside a record's own arrays. With no Shape, it stands for the absence of one.
type placed struct {
	Part
	hash  uint64
	box   geom.Box
	added bool
}

func placedOf(p *Part) *placed { return &placed{Part: *p, hash: hashPart(p), box: p.Bounds()} }

func absent(key Key) *placed { return &placed{Part: Part{Key: key}, box: geom.EmptyBox()} }

// share is what p adds to a hash of edits. p may be nil.
func (p *placed) share() uint64 {
	if p == nil {
		return 0
	}
	return rng.Hash(uint64(p.Key), p.hash)
}

var noEdits Edits

// read returns e, or an empty stand-in for nil.
func (e *Edits) read() *Edits {
	if e == nil {
		return &noEdits
	}
	return e
}

// draft returns a copy to change. It has no memo, since that would no longer be true.
func (e *Edits) draft() Edits {
	next := *e.read()
	next.memo, next.memoBytes = nil, 0
	return next
}

// orNil returns e unless it changes nothing.
func (e *Edits) orNil() *Edits {
	if e.statics.Len()+e.lattice.Len()+len(e.visits)+len(e.layers) == 0 {
		return nil
	}
	return e
}

// Hash identifies the edits, the same in every process. That of nil is 0.
func (e *Edits) Hash() uint64 {
	if e == nil {
		return 0
	}
	return rng.Hash(e.staticsHash+e.layersHash, e.latticeHash, hashVisits(e.visits)) | 1
}

// With returns the edits with one more, in place of any for its key, which must not be 0.
func (e *Edits) With(space Space, edit StaticEdit) (*Edits, error) {
	if edit.Key == Outside || edit.Key == TerrainKey {
		return e, errors.New("its key is 0, or that of the terrain")
	}
	p := absent(edit.Key)
	if edit.Shape != nil {
		if err := place(&p.Part, space, &edit.Static, StaticRole); err != nil {
			return e, err
		}
		p.hash, p.box, p.added = hashPart(&p.Part), p.Bounds(), edit.Added
		if err := checkReach(space, p.box.Union(e.read().statics.Bounds())); err != nil {
			return e, err
		}
	}
	if was := e.read().statics.Get(edit.Key); was.share() == p.share() && was.added == p.added {
		return e, nil
	}
	crosses := p.Shape != nil && space.Under(p.box.Grow(reachMargin)) != Rect{}
	return e.withPlaced(edit.Key, p, p.box, crosses), nil
}

// checkReach refuses local bounds that a record and the visitors of its neighbours could not describe.
func checkReach(space Space, bounds geom.Box) error {
	reach := space.Under(bounds)
	if reach.Count() > MaxReach || max(-reach.Min.X, -reach.Min.Z, reach.Max.X, reach.Max.Z) > maxVisit || max(-bounds.Min.Y, bounds.Max.Y) > 10*MaxHeight {
		return fmt.Errorf("with it, the edits would cover over %d landblocks, or reach over %d from their own", MaxReach, maxVisit)
	}
	return nil
}

// Without returns the edits less the one for a key.
func (e *Edits) Without(key Key) *Edits {
	if e.read().statics.Get(key) == nil {
		return e
	}
	return e.withPlaced(key, nil, geom.Box{}, false)
}

// WithoutStatics returns the edits less all those of statics.
func (e *Edits) WithoutStatics() *Edits {
	if e.read().statics.Len() == 0 {
		return e
	}
	next := e.draft()
	next.statics, next.reaching, next.staticsHash = noEdits.statics, noEdits.reaching, 0
	return next.orNil()
}

// WithoutTerrain returns the edits less all those of the terrain.
func (e *Edits) WithoutTerrain() *Edits {
	next := e.draft()
	next.lattice, next.latticeHash = noEdits.lattice, 0
	return next.orNil()
}

// EachShapeSince yields the shape, before and after, of each static that differs from earlier edits. One may be nil.
func (e *Edits) EachShapeSince(earlier *Edits, yield func(was, now *shape.Shape)) {
	shapeOf := func(p *placed) *shape.Shape {
		if p == nil {
			return nil
		}
		return p.Shape
	}
	e.read().statics.Since(earlier.read().statics, func(_ Key, was, now *placed) { yield(shapeOf(was), shapeOf(now)) })
}

func (e *Edits) withPlaced(key Key, p *placed, box geom.Box, crosses bool) *Edits {
	next := e.draft()
	next.staticsHash += p.share() - next.statics.Get(key).share()
	next.statics.Place(key, p, box)
	if crosses {
		next.reaching.Place(key, p, box)
	} else {
		next.reaching.Set(key, nil)
	}
	return next.orNil()
}

// Static returns the edit for a key, and the local box around its static, in the inner axes.
func (e *Edits) Static(space Space, key Key) (edit StaticEdit, bounds geom.Box, ok bool) {
	p := e.read().statics.Get(key)
	if p == nil {
		return edit, geom.EmptyBox(), false
	}
	return p.edit(space), p.box, true
}

func (p *placed) edit(space Space) StaticEdit {
	if p.Shape == nil {
		return StaticEdit{Static: Static{Key: p.Key}}
	}
	return StaticEdit{staticOf(space, &p.Part), p.added}
}

// Bounds returns the local box around the statics, in the inner axes.
func (e *Edits) Bounds() geom.Box { return e.read().statics.Bounds() }

// Reaching is Bounds for only the statics that cross a border.
func (e *Edits) Reaching() geom.Box { return e.read().reaching.Bounds() }

// Visits returns the edits of other landblocks that reach into this one.
func (e *Edits) Visits() []Visit { return e.read().visits }

// WithVisit returns the edits with a visit in place of any from its home. Empty bounds are no visit.
func (e *Edits) WithVisit(v Visit) *Edits {
	if slices.Contains(e.Visits(), v) || v.Bounds.Empty() && e == nil {
		return e
	}
	next := e.draft()
	next.visits = slices.DeleteFunc(slices.Clone(next.visits), func(other Visit) bool { return other.Home == v.Home })
	if !v.Bounds.Empty() {
		next.visits = append(next.visits, v)
		slices.SortFunc(next.visits, compareVisits)
	}
	return next.orNil()
}

// WithVisits returns the edits with some visits, in place of all that they have.
func (e *Edits) WithVisits(visits []Visit) *Edits {
	if slices.Equal(e.Visits(), visits) {
		return e
	}
	next := e.draft()
	next.visits = slices.SortedFunc(slices.Values(visits), compareVisits)
	return next.orNil()
}

// Memo returns what [Edits.WithMemo] was given, or nil. It is not hashed or stored.
func (e *Edits) Memo() any { return e.read().memo }

// WithMemo returns the edits with a note of what they were worked out from, so that the next can build on them. Such
// edits last only as long as their record, so they count toward its memory, with some more bytes that they hold.
func (e *Edits) WithMemo(memo any, bytes int) *Edits {
	next := e.draft()
	next.memo, next.memoBytes = memo, bytes+next.lattice.Len()*int(unsafe.Sizeof(latticeTile{}))+next.statics.Len()*int(unsafe.Sizeof(placed{}))
	return next.orNil()
}

// Delta takes one landblock's edits to others.
type Delta struct {
	Statics []StaticEdit `wire:"Statics"`
	// Dropped is the keys that no longer have an edit.
	Dropped []Key `wire:"Dropped"`
	// Lattice is the points that have changed, packed.
	Lattice string `wire:"Lattice"`
	// Layers is those that have changed, and DroppedLayers the names that no longer have an edit.
	Layers        []DataLayer `wire:"Layers"`
	DroppedLayers []string    `wire:"DroppedLayers"`
}

// Since returns how the statics, the terrain and the layers have changed from earlier edits. It costs what has.
func (e *Edits) Since(space Space, earlier *Edits) (d Delta) {
	e.read().statics.Since(earlier.read().statics, func(key Key, was, now *placed) {
		if now == nil {
			d.Dropped = append(d.Dropped, key)
		} else if was.share() != now.share() {
			d.Statics = append(d.Statics, now.edit(space))
		}
	})
	d.Lattice = string(e.packLattice(earlier))
	d.Layers, d.DroppedLayers = e.layersSince(earlier)
	return d
}

// Differences returns the keys whose edits are not those of earlier edits, and a local box, with no height, around the
// terrain that is not. That is empty if there is none.
func (e *Edits) Differences(space Space, earlier *Edits) (keys []Key, terrain geom.Box) {
	e.read().statics.Since(earlier.read().statics, func(key Key, was, now *placed) {
		if was.share() != now.share() {
			keys = append(keys, key)
		}
	})
	terrain, step := geom.EmptyBox(), space.Grid().LatticeSpacing()
	corner := func(x, z int32) geom.Vec3 { return geom.V(float64(float64(x)*step), 0, float64(float64(z)*step)) }
	e.latticeSince(earlier, func(points latticeRect) {
		terrain = terrain.Include(corner(points.Min.X-1, points.Min.Z-1)).Include(corner(points.Max.X+1, points.Max.Z+1))
	})
	return keys, terrain
}

// Apply returns the edits with a delta from them applied. It leaves the visits as they are.
func (e *Edits) Apply(space Space, d *Delta) (_ *Edits, err error) {
	for _, key := range d.Dropped {
		e = e.Without(key)
	}
	// All go before any comes, so that the reach is never more than at the start or the end.
	for i := range d.Statics {
		e = e.Without(d.Statics[i].Key)
	}
	for i := 0; i < len(d.Statics) && err == nil; i++ {
		e, err = e.With(space, d.Statics[i])
	}
	for _, name := range d.DroppedLayers {
		e = e.WithoutLayer(name)
	}
	for i := 0; i < len(d.Layers) && err == nil; i++ {
		e, err = e.WithLayer(space, d.Layers[i])
	}
	if err != nil {
		return nil, err
	}
	return e.unpackLattice(space, []byte(d.Lattice))
}
