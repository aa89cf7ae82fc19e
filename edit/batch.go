package edit

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// ErrNotResident is wrapped by the error for moving a static of the source's whose landblock is not resident at Near.
var ErrNotResident = errors.New("not resident")

// World is what a batch reads of a world. A collision.Root is one.
type World interface {
	Grid() landblock.Grid
	// Record returns what is resident, or nil.
	Record(landblock.ID) *landblock.Record
}

// Batch is edits that take effect together. Each call sees those before it. The first that fails spoils the batch, and
// the later ones do nothing, so only the end need be checked. Positions are in the world, unless a call says otherwise.
type Batch struct {
	set   Set
	world World
	grid  landblock.Grid
	err   error
	// pending is set once edits were still in the store. The batch goes on, to ask for all that it needs, but counts for nothing.
	pending error
}

// Ref names a static. A hit has both parts.
type Ref struct {
	Landblock landblock.ID
	Key       landblock.Key
}

// Begin starts a batch from some edits of a world. A game lets the streamer's Edit do that.
func (s Set) Begin(world World) Batch {
	b := Batch{world: world, grid: world.Grid()}
	b.set = b.onGrid(s)
	return b
}

// of returns a landblock's edits as the batch has left them. If they cannot be read, that spoils it.
func (b *Batch) of(id landblock.ID) *landblock.Edits {
	edits, err := b.set.Read(b.set.NoWait(), id)
	b.Fail(err)
	return edits
}

// End returns the edits as the batch leaves them, or its first error. That is [store.ErrPending] if some had yet to be read.
func (b *Batch) End() (Set, error) {
	if err := cmp.Or(b.pending, b.err); err != nil {
		return Set{}, err
	}
	return b.set, nil
}

// Fail spoils the batch with an error of the game's own, unless that is nil.
func (b *Batch) Fail(err error) {
	if b.err == nil && errors.Is(err, store.ErrPending) {
		b.pending = err
	} else {
		b.err = cmp.Or(b.err, err)
	}
}

func (b *Batch) invalid(id landblock.ID, format string, args ...any) {
	b.Fail(fmt.Errorf("%w %v: %w", landblock.ErrInvalid, id, fmt.Errorf(format, args...)))
}

// Load puts a set in place of all edits. The zero Set reverts the whole world.
func (b *Batch) Load(s Set) {
	if s = b.onGrid(s); s.records == nil && b.set.records == nil {
		b.set = s
		return
	}
	// What is in one store cannot stand for what is in another, or in the same one at another time.
	for _, id := range s.AppendChanged(nil, b.set) {
		edits, err := s.Read(b.set.NoWait(), id)
		if b.Fail(err); b.err != nil {
			return
		}
		edits.EachShapeSince(b.set.blocks.Get(placeOf(id)), b.set.countShape)
		b.set.store(id, edits)
	}
}

func (b *Batch) onGrid(s Set) Set {
	if s.blocks.Len()+s.pages.Len() > 0 && s.space != b.grid.Space() {
		b.Fail(fmt.Errorf("%w: they are of a world with another grid", ErrOutOfStep))
	}
	s.space = b.grid.Space()
	return s
}

// Put adds a static to the landblock under its position, in place of any with its key there. With no key it gets one.
func (b *Batch) Put(static landblock.Static) Ref {
	if space := b.set.space; !space.Holds(space.In(static.Position)) {
		b.Fail(fmt.Errorf("%w: the position %v is not finite, or is outside the world", landblock.ErrInvalid, static.Position))
		return Ref{}
	}
	id := b.grid.At(static.Position)
	static.Position = static.Position.Sub(b.grid.Origin(id))
	return b.PutIn(id, static)
}

// whole returns a landblock as its source gave it, or nil if that is not resident with its statics.
func (b *Batch) whole(id landblock.ID) *landblock.Record {
	if base := b.world.Record(id).Base(); base.Detail() == landblock.Near {
		return base
	}
	return nil
}

// holds reports whether the batch may go on with a landblock.
func (b *Batch) holds(id landblock.ID) bool {
	if !id.InWorld() {
		b.invalid(id, "indices go up to ±%d", landblock.MaxIndex)
	}
	return b.err == nil
}

// PutIn is Put for a static of a given landblock, whose position is relative to that landblock's low corner.
func (b *Batch) PutIn(id landblock.ID, static landblock.Static) Ref {
	if !b.holds(id) {
		return Ref{}
	}
	edits, err := b.with(id, &static)
	if err != nil {
		b.invalid(id, "static: %w", err)
		return Ref{}
	}
	b.Fail(b.set.put(id, edits))
	return Ref{id, static.Key}
}

// with returns a landblock's edits with one more static. It gives that a key if it has none.
func (b *Batch) with(id landblock.ID, static *landblock.Static) (_ *landblock.Edits, err error) {
	space, edits, source := b.set.space, b.of(id), b.whole(id)
	if err := static.Shape.Err(); err != nil {
		return nil, err
	}
	was, _, edited := edits.Static(space, static.Key)
	added := edited && was.Added || static.Key == 0
	if static.Key == 0 {
		static.Key, err = landblock.FreeKey(space, *static, func(key landblock.Key) bool {
			_, _, taken := edits.Static(space, key)
			return taken || source != nil && source.Has(key)
		})
	}
	switch {
	case err != nil:
		return nil, err
	case source == nil:
	case !source.Editable(static.Key):
		return nil, fmt.Errorf("key %d is not a static's", static.Key)
	case source.HasStatic(*static):
		return edits.Without(static.Key), nil
	default:
		added = !source.Has(static.Key)
	}
	return edits.With(space, landblock.StaticEdit{Static: *static, Added: added})
}

// Static returns a static as the batch has left it, with its position in the world. It reports false if there is none,
// or if it is the source's and is not resident.
func (b *Batch) Static(ref Ref) (static landblock.Static, ok bool) {
	if edit, _, edited := b.of(ref.Landblock).Static(b.set.space, ref.Key); edited {
		static, ok = edit.Static, edit.Shape != nil
	} else if source := b.whole(ref.Landblock); source != nil && source.Editable(ref.Key) {
		static, ok = source.Static(ref.Key)
	}
	if ok {
		static.Position = static.Position.Add(b.grid.Origin(ref.Landblock))
	}
	return static, ok
}

// Move gives a static another position and rotation. It keeps its Ref, and still belongs to that landblock if it leaves
// it. To carry one far, Remove it and Put it.
func (b *Batch) Move(ref Ref, position geom.Vec3, rotation geom.Quat) {
	static, ok := b.Static(ref)
	if !ok {
		b.missing(ref)
	}
	static.Position, static.Rotation = position.Sub(b.grid.Origin(ref.Landblock)), rotation
	b.PutIn(ref.Landblock, static)
}

func (b *Batch) missing(ref Ref) {
	if _, _, edited := b.of(ref.Landblock).Static(b.set.space, ref.Key); !edited && b.whole(ref.Landblock) == nil {
		b.Fail(fmt.Errorf("landblock %v is %w with its statics", ref.Landblock, ErrNotResident))
	}
	b.invalid(ref.Landblock, "no static has the key %d", ref.Key)
}

// Remove takes a static away. If its landblock is resident, it must be there.
func (b *Batch) Remove(ref Ref) {
	if !b.holds(ref.Landblock) {
		return
	}
	edits, source := b.of(ref.Landblock), b.whole(ref.Landblock)
	was, _, _ := edits.Static(b.set.space, ref.Key)
	if _, there := b.Static(ref); !there && source != nil {
		b.missing(ref)
		return
	}
	if source != nil && !source.Has(ref.Key) || source == nil && was.Added {
		b.Restore(ref)
		return
	}
	edits, err := edits.With(b.set.space, landblock.StaticEdit{Static: landblock.Static{Key: ref.Key}})
	if err != nil {
		b.invalid(ref.Landblock, "static: %w", err)
		return
	}
	b.Fail(b.set.put(ref.Landblock, edits))
}

// Restore forgets what was done to one static, so that it is as the source has it, or is gone if the source has none.
func (b *Batch) Restore(ref Ref) {
	if b.holds(ref.Landblock) {
		b.Fail(b.set.put(ref.Landblock, b.of(ref.Landblock).Without(ref.Key)))
	}
}

// Revert forgets all that was done to a landblock. Its neighbours' terrain goes back too along its border, so that no
// crack opens.
func (b *Batch) Revert(id landblock.ID) {
	if !b.holds(id) {
		return
	}
	if b.of(id).Sculpted() {
		origin, side := b.grid.Origin(id), b.grid.Side()
		b.RevertTerrain(Rect(geom.Box{Min: origin, Max: origin.Add(b.grid.Point(side, side, 0))}.Grow(float64(b.grid.LatticeSpacing() / 4))))
	}
	b.Fail(b.set.put(id, b.of(id).WithoutStatics().WithoutLayers()))
}
