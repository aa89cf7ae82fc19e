package edit

import (
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Terrain is edited at the points of a lattice about a metre apart, which covers the world. The landblocks on both sides
// of a border hold the points on it, and get the same change there, so no crack opens.

// MaxPoints is the most lattice points in the rectangle around one call's region: about 2 km on a side.
const MaxPoints = 1 << 22

// Raise lifts the terrain of a region by some metres.
func (b *Batch) Raise(region Region, metres float64) {
	b.checkHeight(metres)
	b.reshape(region, site.weight, func(at site, weight float64) {
		at.point().Rise += int64(math.Round(float64(metres*weight) / landblock.RiseUnit))
	})
}

// Lower sinks the terrain of a region. It undoes the same Raise exactly.
func (b *Batch) Lower(region Region, metres float64) { b.Raise(region, -metres) }

// Flatten levels the terrain of a region at a height, whatever the source has there.
func (b *Batch) Flatten(region Region, height float64) {
	b.SetHeights(region, func(geom.Vec3) float64 { return height })
}

// SetHeights gives the terrain of a region the heights that a function returns. That is called once for each lattice
// point, with a position whose own height is 0.
func (b *Batch) SetHeights(region Region, heightAt func(geom.Vec3) float64) {
	if heightAt == nil {
		b.Fail(fmt.Errorf("%w: the function that gives the heights is nil", landblock.ErrInvalid))
	}
	borders := map[[2]float64]float64{}
	b.reshape(region, site.weight, func(at site, weight float64) {
		if b.err != nil {
			return
		}
		height, known := borders[[2]float64{at.a, at.b}]
		if !known {
			height = heightAt(b.grid.Point(at.a, at.b, 0))
			b.checkHeight(height)
		}
		if at.i%at.squares == 0 || at.j%at.squares == 0 {
			borders[[2]float64{at.a, at.b}] = height
		}
		// The new height is the old, which the point already describes, mixed with this one by the weight.
		mix := func(old, target float64) float64 { return math.Round(old + float64((target-old)*weight)) }
		p := at.point()
		p.Level, p.Rise = uint32(mix(float64(p.Level), landblock.FullLevel)), int64(mix(float64(p.Rise), float64(height/landblock.RiseUnit)))
	})
}

func (b *Batch) checkHeight(metres float64) {
	if !(math.Abs(metres) <= landblock.MaxHeight) {
		b.Fail(fmt.Errorf("%w: a height must be within %g m, not %v", landblock.ErrInvalid, float64(landblock.MaxHeight), metres))
	}
}

// Cut makes a hole of each lattice square whose middle is in a region. A feather is ignored.
func (b *Batch) Cut(region Region) { b.setHoles(region, landblock.Cut) }

// Fill closes the holes in a region, the source's too, wherever the terrain has heights.
func (b *Batch) Fill(region Region) { b.setHoles(region, landblock.Filled) }

func (b *Batch) setHoles(region Region, edit landblock.HoleEdit) {
	b.reshape(region.Feathered(0), site.squareWeight, func(at site, _ float64) {
		p := at.point()
		p.Hole = edit
		if at.resident != nil {
			if some, all := at.resident.SourceHoles(at.i, at.j); edit == landblock.Filled && !some || edit == landblock.Cut && all {
				p.Hole = landblock.Untouched // the source has it so already
			}
		}
	})
}

// RevertTerrain forgets what was done to the heights and the holes of a region. A feather is ignored.
func (b *Batch) RevertTerrain(region Region) {
	b.sculpt(region.Feathered(0), func(at site) {
		if at.weight() == 1 {
			at.point().Rise, at.point().Level = 0, 0
		}
		if at.squareWeight() == 1 {
			at.point().Hole = landblock.Untouched
		}
	})
}

// site is one lattice point of one landblock.
type site struct {
	*survey
	// i and j count within the landblock, and a and b are in metres from the world's origin.
	i, j int
	a, b float64
}

// survey is what the sites of one landblock share.
type survey struct {
	plan
	squares  int
	spacing  float64
	sculptor *landblock.Sculptor
	resident *landblock.Record // or nil
}

func (s site) point() *landblock.LatticePoint { return s.sculptor.At(s.i, s.j) }

func (s site) weight() float64 { return s.plan.weight(s.a, s.b) }

// squareWeight is that of the middle of the square whose lowest corner is the point, or 0 if another landblock has that.
func (s site) squareWeight() float64 {
	if half := float64(s.spacing / 2); s.i < s.squares && s.j < s.squares {
		return s.plan.weight(s.a+half, s.b+half)
	}
	return 0
}

// reshape visits the sites that have some weight. It fails if there are none, since nothing would happen.
func (b *Batch) reshape(region Region, weigh func(site) float64, visit func(at site, weight float64)) {
	missed := true
	b.sculpt(region, func(at site) {
		if weight := weigh(at); weight > 0 {
			missed = false
			visit(at, weight)
		}
	})
	if missed {
		b.Fail(fmt.Errorf("%w: the region is too small for the lattice, whose points are %g m apart", landblock.ErrInvalid, b.grid.LatticeSpacing()))
	}
}

// sculpt visits the lattice points around a region, in each landblock that has them.
func (b *Batch) sculpt(region Region, visit func(site)) {
	plan, ok := region.on(b.grid)
	if !ok {
		b.Fail(fmt.Errorf("%w: the region is empty, not finite, or outside the world", landblock.ErrInvalid))
	}
	if b.err != nil {
		return
	}
	s := &survey{plan: plan, squares: b.grid.LatticeSquares(), spacing: b.grid.LatticeSpacing()}
	firstI, lastI := plan.span(0, s.spacing)
	firstJ, lastJ := plan.span(1, s.spacing)
	if points := float64(lastI-firstI+1) * float64(lastJ-firstJ+1); points > MaxPoints {
		b.Fail(fmt.Errorf("%w: the region spans %.0f lattice points, and the most for one call is %d", landblock.ErrInvalid, points, MaxPoints))
		return
	}
	n := int64(s.squares)
	home := func(point int64) int64 { return (point - (point%n+n)%n) / n }
	for blockJ := home(firstJ - 1); blockJ <= home(lastJ); blockJ++ {
		for blockI := home(firstI - 1); blockI <= home(lastI); blockI++ {
			id := landblock.ID{I: int32(blockI), J: int32(blockJ)}
			if !id.InWorld() {
				continue
			}
			s.sculptor, s.resident = b.of(id).Sculpt(b.set.space), b.world.Record(id)
			for j := max(firstJ, blockJ*n); j <= min(lastJ, blockJ*n+n); j++ {
				for i := max(firstI, blockI*n); i <= min(lastI, blockI*n+n); i++ {
					visit(site{s, int(i - blockI*n), int(j - blockJ*n), float64(float64(i) * s.spacing), float64(float64(j) * s.spacing)})
				}
			}
			b.set.store(id, s.sculptor.Edits())
		}
	}
}
