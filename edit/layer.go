package edit

import "github.com/terrane/terrane/landblock"

// Grid returns the world's.
func (b *Batch) Grid() landblock.Grid { return b.grid }

// PutLayer gives a landblock a layer, in place of any with its name. A placed one may not reach beyond the landblock.
func (b *Batch) PutLayer(id landblock.ID, layer landblock.DataLayer) {
	if !b.holds(id) {
		return
	}
	edits, err := b.of(id).WithLayer(b.set.space, layer)
	if err != nil {
		b.invalid(id, "%w", err)
		return
	}
	b.Fail(b.set.put(id, edits))
}

// Layer returns what PutLayer last gave a landblock under a name. It reports false if that is nothing.
func (b *Batch) Layer(id landblock.ID, name string) (landblock.DataLayer, bool) {
	if l := b.of(id).Layer(name); l != nil {
		return *l, true
	}
	return landblock.DataLayer{}, false
}

// RestoreLayer undoes PutLayer, so that the layer is as the source has it, or is gone if the source has none.
func (b *Batch) RestoreLayer(id landblock.ID, name string) {
	if b.holds(id) {
		b.Fail(b.set.put(id, b.of(id).WithoutLayer(name)))
	}
}
