package landblock

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
)

// Diff compares the ledgers of two versions of a landblock, a step at a time. It looks at no more than it must:
//
//   - If there is only one version, there is nothing to compare.
//   - If one is Far, they can share only its layers and its terrain.
//   - If they have one Base, they differ only in the keys of their edits.
//   - Otherwise it merges the two, and skips each run of statics that has the same hash in both.
//
// It can be started again, and then reuses its memory. A game uses package staging, which is built on it.
type Diff struct {
	// Unchanged counts the leaves that are the same in both, and is right once the diff is Done. Visited counts the
	// leaves, or runs of them, that it has looked at in either.
	Unchanged, Visited int

	was, now cursor
	// keys[next:] are still to be looked up, besides those that the cursors have yet to pass.
	keys []Key
	next int
	// edited is true if every leaf but those of keys is the same, and located if Step says where leaves differ.
	edited, located bool
	// lost is the key of the last step, if the earlier record has a leaf there that the later does not.
	lost Key
}

// Start begins to compare two records, of which either may be nil. It costs what their edits do.
func (d *Diff) Start(was, now *Record) {
	d.Stop()
	d.was.Record, d.now.Record = was, now
	switch {
	case was == nil || now == nil:
	case was.complete != now.complete:
		far := was
		if was.complete {
			far = now
		}
		for _, leaf := range far.listed {
			d.keys = append(d.keys, leaf.Key)
		}
	case was.Base() == now.Base():
		d.edited, d.located, d.Unchanged = true, true, was.leaves-bit(was.terrain.n > 0)
		eachOverlayChange(now, was, func(a, b *Edits) {
			b.read().statics.Since(a.read().statics, func(key Key, _, _ *placed) { d.keys = append(d.keys, key) })
		})
	default:
		d.located = true
		d.was.start()
		d.now.start()
		d.keys = now.recent.appendKeys(was.recent.appendKeys(d.keys))
	}
	slices.Sort(d.keys)
	d.keys = slices.Compact(d.keys)
	d.countTerrain()
}

// Stop lets go of the records.
func (d *Diff) Stop() { *d = Diff{was: ended, now: ended, keys: d.keys[:0]} }

func (d *Diff) countTerrain() {
	before, after := d.was.groundHash(), d.now.groundHash()
	if before != after || !d.edited {
		d.Visited += bit(before != 0) + bit(after != 0)
	}
	d.Unchanged += bit(before == after && before != 0)
}

// groundHash returns the hash of r's terrain, or 0. r may be nil.
func (r *Record) groundHash() uint64 {
	if r == nil {
		return 0
	}
	return r.terrainHash
}

// TerrainDiffers reports whether the terrain does. It takes no step.
func (d *Diff) TerrainDiffers() bool { return d.was.groundHash() != d.now.groundHash() }

// Done reports whether there is no step left to take.
func (d *Diff) Done() bool { return min(d.was.partKey, d.now.partKey, d.otherKey()) == noKey }

// otherKey returns the next key that must be looked up, since it is not just that of a stored static or building.
func (d *Diff) otherKey() Key {
	key := min(d.was.listedKey, d.now.listedKey)
	if d.next < len(d.keys) {
		return min(key, d.keys[d.next])
	}
	return key
}

// Step compares one key or one run. If a leaf differs between records of the same detail, it appends the local boxes of
// where that was and where it is now.
func (d *Diff) Step(boxes []geom.Box) []geom.Box {
	key := d.otherKey()
	if d.lost = 0; min(d.was.partKey, d.now.partKey) < key {
		return d.stepStored(boxes, key)
	}
	d.was.pass(key)
	d.now.pass(key)
	if d.next < len(d.keys) && d.keys[d.next] == key {
		d.next++
	}
	before, after := d.was.leafHash(key), d.now.leafHash(key)
	d.Visited += bit(before != 0) + bit(after != 0)
	if d.edited {
		d.Unchanged -= bit(before != 0)
	}
	if before == after {
		d.Unchanged += bit(before != 0)
		return boxes
	}
	if before != 0 {
		d.lost = key
	}
	if d.located {
		boxes = d.now.appendBounds(d.was.appendBounds(boxes, key), key)
	}
	return boxes
}

// stepStored is Step for a static or a building that no recent edit hides. limit is the next key of any other leaf.
func (d *Diff) stepStored(boxes []geom.Box, limit Key) []geom.Box {
	was, now := &d.was, &d.now
	before, after := was.partKey, now.partKey
	if before == after && was.row.position() == now.row.position() {
		if same := was.sameParts(now, limit); same > 0 {
			was.moveTo(was.part + same)
			now.moveTo(now.part + same)
			d.Unchanged, d.Visited = d.Unchanged+same, d.Visited+2
			return boxes
		}
	}
	if before <= after {
		boxes = was.appendStoredBounds(boxes, was.part)
		was.moveTo(was.part + 1)
		d.Visited, d.lost = d.Visited+1, before
	}
	if after <= before {
		boxes = now.appendStoredBounds(boxes, now.part)
		now.moveTo(now.part + 1)
		d.Visited++
	}
	return boxes
}

// AppendLost compares two records at once. It appends, in order, the keys of the leaves of was that now lacks or has
// changed. Neither may be nil, and they must have the same detail.
func (d *Diff) AppendLost(keys []Key, was, now *Record) []Key {
	var room [4]geom.Box
	for d.Start(was, now); !d.Done(); {
		if d.Step(room[:0]); d.lost != 0 {
			keys = append(keys, d.lost)
		}
	}
	if d.TerrainDiffers() && was.terrain.n > 0 {
		keys = append(keys, TerrainKey)
	}
	d.Stop()
	return keys
}

// appendStoredBounds appends the box of a stored part.
func (r *Record) appendStoredBounds(boxes []geom.Box, i int) []geom.Box {
	if r.base == nil {
		return append(boxes, bvh.BoxAt(r.tree, r.parts.place(i)))
	}
	var p Part // the box must not depend on whether an edit has been folded into the tree
	r.parts.read(i, &p)
	return append(boxes, p.Bounds())
}

// appendBounds appends the box of the part and that of the cell with a key, if there are such.
func (r *Record) appendBounds(boxes []geom.Box, key Key) []geom.Box {
	if p := r.recent.find(key); p == nil {
		if i, ok := r.parts.find(key); ok {
			boxes = r.appendStoredBounds(boxes, i)
		}
	} else if p.Shape != nil {
		boxes = append(boxes, p.box)
	}
	if i := r.FindRoom(key); i >= 0 {
		boxes = append(boxes, r.rooms[i].Bounds)
	}
	return boxes
}
