package replay

import (
	"cmp"
	"maps"
	"slices"

	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/landblock"
)

// A landblock's edits are stored as the delta from those that were last stored for it, so each edit costs its own bytes.

// editsName names the edits of one landblock. With the hash 0 it is none.
type editsName struct {
	ID   landblock.ID `wire:"ID"`
	Hash uint64       `wire:"Hash"`
}

type editsAsset struct {
	Name editsName `wire:"Name"`
	// Delta is a landblock.Delta from the edits with the hash From. It is read only when it is needed.
	From   uint64            `wire:"From"`
	Delta  string            `wire:"Delta"`
	Visits []landblock.Visit `wire:"Visits"`
}

// overlaySlot is one overlay of one landblock.
type overlaySlot struct {
	id   landblock.ID
	name string
}

type editsWriter struct {
	written map[editsName]bool
	last    map[overlaySlot]*landblock.Edits
}

func newEditsWriter() editsWriter {
	return editsWriter{map[editsName]bool{}, map[overlaySlot]*landblock.Edits{}}
}

// appendFresh appends those of a record's edits that have not been written.
func (w *editsWriter) appendFresh(assets []editsAsset, b *landblock.Record, codec *wire.Codec) []editsAsset {
	for _, o := range b.Overlays() {
		slot, name := overlaySlot{b.ID(), o.Name}, editsName{b.ID(), o.Edits.Hash()}
		if last := w.last[slot]; !w.written[name] {
			delta := codec.Append(nil, o.Edits.Since(b.Space(), last))
			w.written[name], assets = true, append(assets, editsAsset{name, last.Hash(), string(delta), o.Edits.Visits()})
		}
		w.last[slot] = o.Edits
	}
	return assets
}

// keepOnly lets go of the edits of landblocks that are no longer resident.
func (w *editsWriter) keepOnly(resident []*landblock.Record) {
	ids := map[landblock.ID]bool{}
	for _, b := range resident {
		ids[b.ID()] = true
	}
	maps.DeleteFunc(w.last, func(slot overlaySlot, _ *landblock.Edits) bool { return !ids[slot.id] })
}

// builtEdits keeps the last few thousand edits that a decoder has built, so that undoing one does not start its
// landblock's history again.
type builtEdits struct {
	newer, older map[editsName]*landblock.Edits
}

const keptEdits = 2048

func (b *builtEdits) get(name editsName) *landblock.Edits {
	return cmp.Or(b.newer[name], b.older[name])
}

func (b *builtEdits) keep(name editsName, edits *landblock.Edits) {
	if b.newer == nil || len(b.newer) == keptEdits {
		b.newer, b.older = map[editsName]*landblock.Edits{}, b.newer
	}
	b.newer[name] = edits
}

// editsOf builds some edits. It starts from those at hand, or others that it has built, if they came before.
func (d *decoder) editsOf(name editsName, atHand *landblock.Edits) (edits *landblock.Edits, err error) {
	d.built.keep(editsName{name.ID, atHand.Hash()}, atHand)
	var chain []*editsAsset
	for ; name.Hash != 0 && d.built.get(name) == nil; name.Hash = chain[len(chain)-1].From {
		if chain = append(chain, d.edits[name]); d.edits[name] == nil || len(chain) > len(d.edits) {
			return nil, wire.ErrCorrupt
		}
	}
	edits = d.built.get(name)
	for _, asset := range slices.Backward(chain) {
		if edits, err = d.applyEdits(edits, asset); err != nil {
			return nil, err
		}
		d.built.keep(asset.Name, edits)
	}
	return edits, nil
}

func (d *decoder) applyEdits(edits *landblock.Edits, asset *editsAsset) (_ *landblock.Edits, err error) {
	var delta landblock.Delta
	r := d.codec.Reader([]byte(asset.Delta))
	if r.Read(&delta); r.Err() != nil {
		return nil, r.Err()
	}
	if edits, err = edits.Apply(d.root.Space(), &delta); err != nil {
		return nil, err
	}
	return edits.WithVisits(asset.Visits), nil
}
