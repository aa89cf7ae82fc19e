package staging

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
)

// sealProgress is how far a seal has got. It holds only positions in the two records, which are immutable, so the root
// may change between steps.
type sealProgress struct {
	nextStaged, nextHeld int
	inStaged, inHeld     landblock.Cursor
	rowsLeft             int // of two terrains that are being compared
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

// compare merges the staged leaves with the ledger, both sorted by key, and returns the units that are left.
func (p *Publication) compare(units int) int {
	staged, held := p.change.New.Ledger(), p.change.Old.Ledger()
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
	c := &p.change
	if c.Old != nil && c.New != nil && c.Old.Heightfield().Side() == c.New.Heightfield().Side() && c.Old.Heightfield().Surface() == c.New.Heightfield().Surface() {
		p.rowsLeft = c.New.Heightfield().Side()
	} else {
		c.Ground = p.wholeGround()
	}
}

// compareRow widens the changed ground by the quads of one row that differ.
func (p *Publication) compareRow(row int) {
	c := &p.change
	before, after := c.Old.Heightfield(), c.New.Heightfield()
	differs := func(col int) bool {
		for _, i := range [...]int{row*(after.Side()+1) + col, (row+1)*(after.Side()+1) + col} {
			if math.Float32bits(before.Heights()[i]) != math.Float32bits(after.Heights()[i]) ||
				math.Float32bits(before.Heights()[i+1]) != math.Float32bits(after.Heights()[i+1]) {
				return true
			}
		}
		return before.Quad(col, row) != after.Quad(col, row)
	}
	first, last := 0, after.Side()-1
	for first <= last && !differs(first) {
		first++
	}
	for last > first && !differs(last) {
		last--
	}
	if first <= last {
		whole := p.wholeGround()
		c.Ground = c.Ground.Union(geom.Box{
			Min: geom.V(float64(float64(first)*after.Step()), whole.Min.Y, float64(float64(row)*after.Step())),
			Max: geom.V(float64(float64(last+1)*after.Step()), whole.Max.Y, float64(float64(row+1)*after.Step())),
		})
	}
}

// wholeGround returns a local box that holds any terrain of the landblock.
func (p *Publication) wholeGround() geom.Box {
	size := p.root.Space().Size
	return geom.Box{Min: geom.V(0, -math.MaxInt32, 0), Max: geom.V(size, math.MaxInt32, size)}
}
