package destruction

import (
	"math"

	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// leastSinking is how far terrain must sink, in metres, for that to count. Less is rounding.
const leastSinking = 1e-3

// deepestFooting is how far down, in metres, ground that has gone counts as having held anything.
const deepestFooting = MaxRadius

// formerGround is some of a landblock's terrain as it was: at most as high as the sculpting takes a record's.
type formerGround struct {
	record *landblock.Record
	sculpting
}

// groundOf returns a record's terrain in a local area.
func groundOf(record *landblock.Record, area geom.Box) formerGround {
	return formerGround{record, sculpting{Area: area}}
}

// before returns the ground from before the edit, for a landblock that has arrived.
func (s sculpting) before(record *landblock.Record) formerGround {
	return formerGround{record.Base(), s}
}

func wholeArea(space landblock.Space) geom.Box {
	return geom.Box{Max: geom.V(space.Size, 0, space.Size)}
}

func (g formerGround) lift(height float64) float64 {
	if g.Levelled {
		height = max(height, 0)
	}
	return height + g.Raised
}

// bounds returns a box of the world that holds the ground, and all that was buried in it.
func (g formerGround) bounds() geom.Box {
	const depth = landblock.MaxHeight / 2
	space, box := g.record.Space(), g.Area
	_, high := g.record.Heightfield().Range()
	box.Min.Y, box.Max.Y = -depth, max(-depth, min(depth, g.lift(high)))
	return space.OutBox(box.Shift(space.Origin(g.record.Square())))
}

// appendUnder appends a box of the world around the ground that is under another, if any is. It samples the height.
func (g formerGround) appendUnder(boxes []geom.Box, over geom.Box) []geom.Box {
	const samples = 9
	space, top := g.record.Space(), -math.MaxFloat64
	origin := space.Origin(g.record.Square())
	under := common(space.InBox(over).Shift(origin.Neg()), space.InBox(g.bounds()).Shift(origin.Neg()))
	for n := 0; n < samples*samples && !under.Empty(); n++ {
		at := under.Min.Add(under.Half().Mul(geom.V(float64(n%samples), 0, float64(n/samples))).Scale(2.0 / (samples - 1)))
		top = max(top, heightAt(g.record, at.X, at.Z))
	}
	if top == -math.MaxFloat64 {
		return boxes
	}
	under.Max.Y = g.lift(top)
	under.Min.Y = under.Max.Y - deepestFooting
	return append(boxes, space.OutBox(under.Shift(origin)))
}

// sankUnder reports whether the ground reached up to a box of the world anywhere that it is now lower, or gone. now may
// be nil, for no ground at all.
func (g formerGround) sankUnder(box geom.Box, now *landblock.Record) bool {
	space, terrain := g.record.Space(), g.record.Heightfield()
	box = space.InBox(box).Shift(space.Origin(g.record.Square()).Neg()).Grow(voxel.Gap)
	if _, high := terrain.Range(); terrain.Side() == 0 || g.lift(high) < box.Min.Y {
		return false
	}
	// Half a quad apart, some samples are inside each hole.
	step, under := float64(min(terrain.Step(), space.Grid().LatticeSpacing())/2), common(box, g.Area)
	for row := math.Floor(under.Min.Z / step); row <= math.Ceil(under.Max.Z/step); row++ {
		for col := math.Floor(under.Min.X / step); col <= math.Ceil(under.Max.X/step); col++ {
			x, z := max(0, min(space.Size, float64(col*step))), max(0, min(space.Size, float64(row*step)))
			if was := heightAt(g.record, x, z); was > -math.MaxFloat64 && g.lift(was) >= box.Min.Y && heightAt(now, x, z) < g.lift(was)-leastSinking {
				return true
			}
		}
	}
	return false
}

// heightAt returns that of a record's terrain at a local place, or the least number if there is none.
func heightAt(record *landblock.Record, x, z float64) float64 {
	if record != nil && record.Heightfield().Side() > 0 {
		if hit, ok := record.Heightfield().Height(x, z); ok {
			return hit.Distance
		}
	}
	return -math.MaxFloat64
}
