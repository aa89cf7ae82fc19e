package landblock

// noKey is after the key of every leaf that a cursor meets.
const noKey = TerrainKey

// cursor is how far a merge has got in a record's parts, its listed leaves and its runs.
type cursor struct {
	*Record
	part, leaf, run int
	// These are of the next part and the next listed leaf. A key is noKey at the end.
	row                *row
	partKey, listedKey Key
}

var ended = cursor{partKey: noKey, listedKey: noKey}

func (c *cursor) start() {
	c.moveTo(0)
	c.moveToLeaf(0)
}

func (c *cursor) moveTo(part int) {
	if c.part, c.partKey = part, noKey; part < c.parts.len() {
		c.row = c.parts.row(part)
		c.partKey = Key(c.parts.word(c.row, keyWord))
	}
}

func (c *cursor) moveToLeaf(leaf int) {
	if c.leaf, c.listedKey = leaf, noKey; leaf < len(c.listed) {
		c.listedKey = c.listed[leaf].Key
	}
}

// pass moves on from a key, if the cursor is at it.
func (c *cursor) pass(key Key) {
	if c.partKey == key {
		c.moveTo(c.part + 1)
	}
	if c.listedKey == key {
		c.moveToLeaf(c.leaf + 1)
	}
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
	if a, b := c.startsRun(), other.startsRun(); a != nil && b != nil && a.sum == b.sum &&
		a.end-c.part == b.end-other.part && c.parts.key(a.end-1) < limit && other.parts.key(b.end-1) < limit {
		return a.end - c.part
	}
	var p, q Part
	c.parts.read(c.part, &p)
	other.parts.read(other.part, &q)
	if p.Shape.Hash() == q.Shape.Hash() {
		p.Shape = q.Shape
	}
	return bit(p == q)
}
