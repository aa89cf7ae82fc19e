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
	// keys[next:] are still to be looked up. If it is merging, so is every key that either record stores.
	keys    []Key
	next    int
	merging bool
	// edited is true if every leaf but those of keys is the same, and located if Step says where leaves differ.
	edited, located bool
	// lost is the key of the last step, if the earlier record has a leaf there that the later does not.
	lost Key
}

// Start begins to compare two records, of which either may be nil. It costs what their edits do.
func (d *Diff) Start(was, now *Record) {
	*d = Diff{was: cursor{Record: was}, now: cursor{Record: now}, keys: d.keys[:0]}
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
		d.merging, d.located = true, true
		d.keys = now.recent.appendKeys(was.recent.appendKeys(d.keys))
	}
	slices.Sort(d.keys)
	d.keys = slices.Compact(d.keys)
	d.countTerrain()
}

// Stop lets go of the records.
func (d *Diff) Stop() { *d = Diff{keys: d.keys[:0]} }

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
func (d *Diff) Done() bool {
	return d.next == len(d.keys) && (!d.merging || d.was.done() && d.now.done())
}

// Step compares one key or one run. If a leaf differs between records of the same detail, it appends the local boxes of
// where that was and where it is now.
func (d *Diff) Step(boxes []geom.Box) []geom.Box {
	key := noKey
	if d.lost = 0; d.next < len(d.keys) {
		key = d.keys[d.next]
	}
	if d.merging {
		key = min(key, d.was.listedKey(), d.now.listedKey())
		if before, after := d.was.partKey(), d.now.partKey(); min(before, after) < key {
			return d.stepStored(boxes, before, after, key)
		}
		d.was.pass(key)
		d.now.pass(key)
	}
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

// stepStored is Step for a static or a building that no recent edit hides. before and after are the keys of the next
// stored parts, and limit is the next key of any other leaf.
func (d *Diff) stepStored(boxes []geom.Box, before, after, limit Key) []geom.Box {
	was, now := &d.was, &d.now
	if before == after {
		if same := was.sameParts(now, limit); same > 0 {
			was.part, now.part = was.part+same, now.part+same
			d.Unchanged, d.Visited = d.Unchanged+same, d.Visited+2
			return boxes
		}
	}
	if before <= after {
		boxes = append(boxes, was.storedBounds(was.part))
		was.part, d.lost = was.part+1, before
		d.Visited++
	}
	if after <= before {
		boxes = append(boxes, now.storedBounds(now.part))
		now.part++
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

// noKey is after the key of every leaf that a cursor meets.
const noKey = TerrainKey

// cursor is how far a merge has got in a record's parts, its listed leaves and its runs.
type cursor struct {
	*Record
	part, leaf, run int
}

func (c *cursor) done() bool { return c.part == c.parts.len() && c.leaf == len(c.listed) }

func (c *cursor) partKey() Key {
	if c.part == c.parts.len() {
		return noKey
	}
	return c.parts.key(c.part)
}

func (c *cursor) listedKey() Key {
	if c.leaf == len(c.listed) {
		return noKey
	}
	return c.listed[c.leaf].Key
}

// pass moves on from a key, if the cursor is at it.
func (c *cursor) pass(key Key) {
	c.part += bit(c.partKey() == key)
	c.leaf += bit(c.listedKey() == key)
}

// startsRun returns the run whose first part is the next one, or nil.
func (c *cursor) startsRun() *run {
	for c.runs[c.run].end <= c.part {
		c.run++
	}
	if c.part == 0 || c.run > 0 && c.runs[c.run-1].end == c.part {
		return &c.runs[c.run]
	}
	return nil
}

// sameParts returns how many of the next parts it can tell at once to be the same as another cursor's: a run whose keys
// are all below a limit, one, or none.
func (c *cursor) sameParts(other *cursor, limit Key) int {
	if c.parts.row(c.part).position() != other.parts.row(other.part).position() {
		return 0
	}
	if a, b := c.startsRun(), other.startsRun(); a != nil && b != nil && a.sum == b.sum &&
		a.end-c.part == b.end-other.part && c.parts.key(a.end-1) < limit && other.parts.key(b.end-1) < limit {
		return a.end - c.part
	}
	var p, q Part
	c.parts.read(c.part, &p)
	other.parts.read(other.part, &q)
	return bit(hashPart(&p) == hashPart(&q))
}

// storedBounds returns the box of a stored part.
func (r *Record) storedBounds(i int) geom.Box {
	if r.base == nil {
		return bvh.BoxAt(r.tree, r.parts.place(i))
	}
	var p Part // the box must not depend on whether an edit has been folded into the tree
	r.parts.read(i, &p)
	return p.Bounds()
}

// appendBounds appends the box of the part and that of the cell with a key, if there are such.
func (r *Record) appendBounds(boxes []geom.Box, key Key) []geom.Box {
	if p := r.recent.find(key); p == nil {
		if i, ok := r.parts.find(key); ok {
			boxes = append(boxes, r.storedBounds(i))
		}
	} else if p.Shape != nil {
		boxes = append(boxes, p.box)
	}
	if i := r.FindRoom(key); i >= 0 {
		boxes = append(boxes, r.rooms[i].Bounds)
	}
	return boxes
}
