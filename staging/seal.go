package staging

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
)

// sealProgress is how far a seal has got. It holds only positions in two immutable lists, so the root may change
// between steps.
type sealProgress struct {
	// These are the leaves to compare, once listed is true.
	stagedLeaves, heldLeaves []landblock.Leaf
	listed                   bool
	nextStaged, nextHeld     int
	inStaged, inHeld         landblock.Cursor
	rowsLeft                 int // of two terrains that are being compared
}

// Seal does at most the given units of work, and reports whether the publication is ready to commit. A unit
// compares one key, compares one row of edited terrain, or reserves room in one landblock or for one owner.
func (p *Publication) Seal(units int) (sealed bool, err error) {
	if !p.open() {
		return false, p.wrongState("seal")
	}
	root := p.root
	if err := root.Guard().Enter(guard.Seal); err != nil {
		return false, err
	}
	defer root.Guard().Leave()
	if p.state == Sealed || units <= 0 {
		return p.state == Sealed, nil
	}
	if !p.listed {
		p.list()
	}
	left := p.compare(units)
	for ; left > 0 && p.rowsLeft > 0; left-- {
		p.rowsLeft--
		p.compareRow(p.rowsLeft)
	}
	for ; left > 0; left-- {
		if !p.change.Reserve() {
			p.state = Sealed
			break
		}
	}
	p.result.Units += units - left
	p.result.Visited = p.nextHeld + p.nextStaged
	return p.state == Sealed, nil
}

// list finds the leaves to compare. If only the edits differ, they are just those that the edits change.
func (p *Publication) list() {
	c := &p.change
	if p.listed = true; !c.OnlyEdits() {
		p.stagedLeaves, p.heldLeaves = c.New.Ledger(), c.Old.Ledger()
		return
	}
	p.changes[0], p.changes[1] = c.New.AppendChanges(p.changes[0][:0], p.changes[1][:0], c.Old)
	p.heldLeaves, p.stagedLeaves = p.changes[0], p.changes[1]
	p.result.Unchanged = p.result.Held - len(p.heldLeaves)
}

// compare merges the staged leaves with the ledger, both sorted by key, and returns the units that are left.
func (p *Publication) compare(units int) int {
	staged, held := p.stagedLeaves, p.heldLeaves
	r, edit := &p.result, !p.change.ReplacesAll()
	for ; units > 0; units-- {
		moreStaged, moreHeld := p.nextStaged < len(staged), p.nextHeld < len(held)
		var before, after landblock.Leaf
		if moreStaged && (!moreHeld || staged[p.nextStaged].Key <= held[p.nextHeld].Key) {
			after = staged[p.nextStaged]
			p.nextStaged++
		}
		if moreHeld && (after.Key == 0 || after.Key == held[p.nextHeld].Key) {
			before = held[p.nextHeld]
			p.nextHeld++
		}
		key := before.Key | after.Key
		if key == 0 {
			break
		}
		if before == after {
			r.Unchanged++
			continue
		}
		if before.Key != 0 {
			r.Removed++
		}
		if after.Key != 0 {
			r.Installed++
		}
		if key == landblock.TerrainKey {
			p.terrainDiffers()
		} else if edit {
			p.leafDiffers(key)
		}
	}
	return units
}

// leafDiffers notes where a leaf was and where it will be.
func (p *Publication) leafDiffers(key landblock.Key) {
	c := &p.change
	c.Edited = p.inStaged.AppendBounds(p.inHeld.AppendBounds(c.Edited, c.Old, key), c.New, key)
}

func (p *Publication) terrainDiffers() {
	c, size := &p.change, p.root.Space().Size
	switch {
	case c.OnlyEdits():
		c.Ground = c.New.AppendResculpted(c.Ground, c.Old)
	case c.Old != nil && c.New != nil && c.Old.Heightfield().Side() == c.New.Heightfield().Side() && c.Old.Heightfield().Surface() == c.New.Heightfield().Surface():
		p.rowsLeft = c.New.Heightfield().Side()
	default:
		c.Ground = append(c.Ground, geom.Box{Max: geom.V(size, 0, size)})
	}
}

// compareRow widens the changed ground by the quads of one row that differ.
func (p *Publication) compareRow(row int) {
	c := &p.change
	before, after := c.Old.Heightfield(), c.New.Heightfield()
	first, last := 0, after.Side()-1
	for first <= last && before.SameQuad(after, first, row) {
		first++
	}
	for last > first && before.SameQuad(after, last, row) {
		last--
	}
	if first > last {
		return
	}
	corner := func(col, row int) geom.Vec3 {
		return geom.V(float64(float64(col)*after.Step()), 0, float64(float64(row)*after.Step()))
	}
	box := geom.Box{Min: corner(first, row), Max: corner(last+1, row+1)}
	if len(c.Ground) > 0 {
		box = box.Union(c.Ground[0])
	}
	c.Ground = append(c.Ground[:0], box)
}
