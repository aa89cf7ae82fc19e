package staging

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/guard"
)

// Seal does at most the given units of work, and reports whether the publication is ready to commit. A unit
// compares one key or one run of unchanged statics, compares one row of edited terrain, or reserves room in one landblock or for one owner.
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
	left := units
	if !p.started {
		p.start()
		left -= min(1, p.diff.Visited) // the terrain
	}
	for ; left > 0 && !p.diff.Done(); left-- {
		p.change.Edited = p.diff.Step(p.change.Edited)
	}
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
	p.count(units - left)
	return p.state == Sealed, nil
}

func (p *Publication) start() {
	p.started = true
	p.diff.Start(p.change.Old, p.change.New)
	if p.diff.TerrainDiffers() {
		p.terrainDiffers()
	}
}

// count brings the result up to date after some units of work.
func (p *Publication) count(units int) {
	r := &p.result
	r.Units, r.Visited = r.Units+units, p.diff.Visited
	if p.diff.Done() {
		r.Unchanged = p.diff.Unchanged
		r.Installed, r.Removed = r.Staged-r.Unchanged, r.Held-r.Unchanged
	}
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
