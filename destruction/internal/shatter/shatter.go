// Package shatter turns voxels that have come loose into convex pieces.
package shatter

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
)

const (
	// A fragment is split until it fills leastFill of its bounds, and two are merged only if they fill mergedFill.
	leastFill, mergedFill = 0.5, 0.7
	// mergeRounds lets a piece be made of up to 16 fragments.
	mergeRounds = 4
	// clearance is how far a piece is shrunk, in metres, so that neighbours that fall together are farther apart than
	// the solver makes contacts.
	clearance = 0.025
)

// Fragment is some voxels of one chunk.
type Fragment struct {
	Chunk *voxel.Chunk
	Bits  voxel.Bits
	// Number and Material are the caller's. Fragments of different materials are never merged.
	Number   int32
	Material int
}

// Piece is fragments that fall as one.
type Piece struct {
	Fragments []Fragment
	Bounds    geom.Box
	Volume    float64
}

// Split appends the nearly convex pieces of a fragment.
func Split(pieces []Piece, f Fragment) []Piece {
	r, count := f.Bits.Bounds(), f.Bits.Count()
	if float64(count) >= leastFill*float64(r.Count()) {
		return append(pieces, Piece{[]Fragment{f}, f.Chunk.Bounds(&f.Bits), float64(float64(count) * f.Chunk.Voxel())})
	}
	longest := 0
	for k := range 3 {
		if r.High[k]-r.Low[k] > r.High[longest]-r.Low[longest] {
			longest = k
		}
	}
	r.High[longest] = (r.Low[longest] + r.High[longest]) / 2
	for _, half := range [...]voxel.Bits{f.Bits.And(r.Bits()), f.Bits.Without(r.Bits())} {
		for island := range half.Islands {
			pieces = Split(pieces, Fragment{f.Chunk, island, f.Number, f.Material})
		}
	}
	return pieces
}

// Merge joins neighbours into larger pieces until there are only so many, or no two would be nearly convex.
func Merge(pieces []Piece, target int) []Piece {
	type match struct {
		pair [2]int32
		// size is that of the two together, so that compact pieces come first.
		size float64
	}
	for round := 0; round < mergeRounds && len(pieces) > target; round++ {
		boxes := make([]geom.Box, len(pieces))
		for i := range pieces {
			boxes[i] = pieces[i].Bounds
		}
		var matches []match
		for _, pair := range voxel.Pairs(boxes, voxel.Gap) {
			a, b := &pieces[pair[0]], &pieces[pair[1]]
			both := a.Bounds.Union(b.Bounds)
			if a.Fragments[0].Material == b.Fragments[0].Material && a.Volume+b.Volume >= mergedFill*voxel.Volume(both) {
				matches = append(matches, match{pair, both.Half().LenSq()})
			}
		}
		slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.size, b.size) })
		taken, left := make([]bool, len(pieces)), len(pieces)
		for _, m := range matches {
			if i, j := m.pair[0], m.pair[1]; !taken[i] && !taken[j] && left > target {
				a, b := &pieces[i], &pieces[j]
				*a, *b = Piece{append(a.Fragments, b.Fragments...), a.Bounds.Union(b.Bounds), a.Volume + b.Volume}, Piece{}
				taken[i], taken[j], left = true, true, left-1
			}
		}
		if left == len(pieces) {
			break
		}
		pieces = slices.DeleteFunc(pieces, func(p Piece) bool { return p.Fragments == nil })
	}
	return pieces
}

// Outline returns the piece's shape about the centre of its bounds. If it fills those it is a box, and there are no
// points. Otherwise it is the hull of at most 14 points of its smoothed surface: the farthest toward each face and
// corner of its bounds. More would make its contacts dear.
func (p *Piece) Outline() (half geom.Vec3, points []geom.Vec3f) {
	full, centre := p.Bounds.Half(), p.Bounds.Centre()
	half = full.Sub(geom.V(clearance, clearance, clearance)).Max(full.Scale(0.9))
	if p.Volume >= 0.999*voxel.Volume(p.Bounds) {
		return half, nil
	}
	var surface []geom.Vec3 // with the bounds at ±1
	for i := range p.Fragments {
		for _, v := range p.Fragments[i].Chunk.Net(&p.Fragments[i].Bits).Vertices {
			d := v.Wide().Sub(centre)
			surface = append(surface, geom.V(d.X/full.X, d.Y/full.Y, d.Z/full.Z))
		}
	}
	for i := range 27 {
		// The lean makes a whole face or edge give one of its corners.
		toward := geom.V(float64(i%3-1), float64(i/3%3-1), float64(i/9-1))
		if n := toward.LenSq(); n == 1 || n == 3 {
			toward = toward.Add(geom.V(0.011, 0.013, 0.017))
			farthest := slices.MaxFunc(surface, func(a, b geom.Vec3) int { return cmp.Compare(a.Dot(toward), b.Dot(toward)) })
			if point := farthest.Mul(half).Narrow(); !slices.Contains(points, point) {
				points = append(points, point)
			}
		}
	}
	return half, points
}
