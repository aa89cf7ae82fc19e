package landblock

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/persist"
)

const (
	// patchQuads is the side of a patch, in quads.
	patchQuads = 2 * tileQuads
	// mostRefined bounds refined terrain. Past it, the samples are as fine as the lattice but not all on it.
	mostRefined = 1024
)

// sculpted is terrain with edits in it. The source's quads are each split so that there is a sample at every lattice
// point, which keeps the surface. Only the patches that edits touch are stored: elsewhere a sample is worked out from
// the source when it is read. So an edit costs its region, and [Record.Folded] later makes plain arrays.
type sculpted struct {
	source *Heightfield
	// n is the quads along a side, split of them to each of the source's, and squares that of the lattice.
	n, split, squares int
	// patches has the boxes of their heights, along Y.
	patches persist.Map[tileKey, *patch]
	// holed counts the patches that have quads of their own.
	holed int
}

type patch struct {
	heights [(patchQuads + 1) * (patchQuads + 1)]float32
	quads   *[patchQuads * patchQuads]Quad // nil if they are the source's
	heightRange
}

func (p *patch) holed() int { return bit(p != nil && p.quads != nil) }

func newSculpted(source *Heightfield, squares int) *sculpted {
	split := 1
	for source.n*split%squares != 0 {
		split++
	}
	if source.n*split > mostRefined {
		split = (squares + source.n - 1) / source.n
	}
	return &sculpted{source: source, n: source.n * split, split: split, squares: squares}
}

// plain reports whether no quad is special.
func (s *sculpted) plain() bool { return s.source.quads == nil && s.holed == 0 }

// unedited returns the source's height at a sample.
func (s *sculpted) unedited(col, row int) float32 {
	g, split := s.source, s.split
	if split == 1 {
		return g.heights[row*(g.n+1)+col]
	}
	c, r := min(col/split, g.n-1), min(row/split, g.n-1)
	u, v := col-c*split, row-r*split
	// The weight of the corner across the diagonal, and from that the other three.
	last := min(u, v)
	if g.Quad(c, r).Flip {
		last = max(0, u+v-split)
	}
	h00, h10, h01, h11 := g.corners(c, r)
	sum := 0 + weigh(split-u-v+last, h00) + weigh(u-last, h10) + weigh(v-last, h01) + weigh(last, h11)
	return narrowHeight(sum / float64(split))
}

// weigh leaves out a height with no weight, which may be NaN.
func weigh(weight int, h float64) float64 {
	if weight == 0 {
		return 0
	}
	return float64(float64(weight) * h)
}

func narrowHeight(h float64) float32 {
	if math.IsNaN(h) {
		return math.Float32frombits(noData)
	}
	return float32(max(-MaxHeight, min(h, MaxHeight)))
}

func (s *sculpted) patchOf(col, row int) *patch {
	return s.patches.Get(tileAt(col/patchQuads, row/patchQuads))
}

func (s *sculpted) corners(col, row int) (h00, h10, h01, h11 float64) {
	p := s.patchOf(col, row)
	if p == nil {
		return float64(s.unedited(col, row)), float64(s.unedited(col+1, row)), float64(s.unedited(col, row+1)), float64(s.unedited(col+1, row+1))
	}
	h := p.heights[row%patchQuads*(patchQuads+1)+col%patchQuads:]
	return float64(h[0]), float64(h[1]), float64(h[patchQuads+1]), float64(h[patchQuads+2])
}

func (s *sculpted) quad(col, row int) Quad {
	if s.holed > 0 {
		if p := s.patchOf(col, row); p.holed() > 0 {
			return p.quads[row%patchQuads*patchQuads+col%patchQuads]
		}
	}
	return s.source.Quad(col/s.split, row/s.split)
}

// tileRange returns a range that holds the heights of a tile.
func (s *sculpted) tileRange(col, row int) heightRange {
	switch p := s.patchOf(col*tileQuads, row*tileQuads); {
	case p != nil:
		return p.heightRange
	case s.split == 1 && s.source.tiles != nil:
		return s.source.tiles[row*s.source.tilesPerSide()+col]
	}
	return s.source.heightRange
}

// heightfield returns the terrain that reads from s.
func (s *sculpted) heightfield(size float64) Heightfield {
	g := Heightfield{
		sculpted: s, n: s.n, step: size / float64(s.n), perStep: float64(s.n) / size,
		heightRange: s.source.heightRange, surface: s.source.surface, plain: s.plain(), frictions: s.source.frictions,
	}
	if edited := s.patches.Bounds(); !edited.Empty() {
		g.low, g.high = min(g.low, float32(edited.Min.Y)), max(g.high, float32(edited.Max.Y))
	}
	return g
}

// quadsAround returns the quads that some lattice points can change.
func (s *sculpted) quadsAround(points latticeRect) Rect {
	first := func(point int32) int32 { return int32(max(0, (int(point)-1)*s.n/s.squares)) }
	last := func(point int32) int32 { return int32(min(s.n, ((int(point)+1)*s.n+s.squares-1)/s.squares) - 1) }
	return Rect{Square{first(points.Min.X), first(points.Min.Z)}, Square{last(points.Max.X), last(points.Max.Z)}}
}

// with returns the terrain once the lattice of one overlay has changed, from was to now. overlays has them all, as they
// are now.
func (s *sculpted) with(overlays []Overlaid, was, now *Edits) *sculpted {
	next, done := *s, map[Square]bool{}
	now.latticeSince(was, func(points latticeRect) {
		quads := s.quadsAround(points)
		low, high := Square{quads.Min.X / patchQuads, quads.Min.Z / patchQuads}, Square{quads.Max.X / patchQuads, quads.Max.Z / patchQuads}
		for at := range (Rect{low, high}).All {
			if !done[at] {
				done[at] = true
				next.remake(int(at.X), int(at.Z), overlays)
			}
		}
	})
	return &next
}

// remake works out one patch from the source and the overlays.
func (s *sculpted) remake(col, row int, overlays []Overlaid) {
	p := &patchDraft{sculpted: s, col: col * patchQuads, row: row * patchQuads, patch: new(patch)}
	p.cols, p.rows = min(patchQuads, s.n-p.col), min(patchQuads, s.n-p.row)
	p.eachSample(func(h *float32, x, z int) { *h = s.unedited(p.col+x, p.row+z) })
	touched := false
	for _, o := range overlays {
		if o.Edits.Sculpted() && p.readLattice(o.Edits) {
			touched = true
			p.moveHeights()
			p.cutHoles()
		}
	}
	key, box := tileAt(col, row), geom.EmptyBox()
	if p.heightRange = noHeights; touched {
		p.eachSample(func(h *float32, _, _ int) { p.include(*h) })
		box = geom.Box{Min: geom.V(0, float64(p.low), 0), Max: geom.V(0, float64(p.high), 0)}
	} else {
		p.patch = nil
	}
	s.holed += p.patch.holed() - s.patches.Get(key).holed()
	s.patches.Place(key, p.patch, box)
}

// patchDraft is a patch that is being worked out. Its first quad is at col and row, and it has cols by rows.
type patchDraft struct {
	*sculpted
	*patch
	col, row, cols, rows int
	// window has the lattice points around it. There are no more of those than samples, and one on each side.
	window [patchQuads + 3][patchQuads + 3]LatticePoint
}

func (p *patchDraft) eachSample(yield func(h *float32, x, z int)) {
	for z := range p.rows + 1 {
		for x := range p.cols + 1 {
			yield(&p.heights[z*(patchQuads+1)+x], x, z)
		}
	}
}

// onLattice returns the place in the window of a sample, and how far it is toward the next point.
func (p *patchDraft) onLattice(first, offset int) (index int, share float64) {
	at := (first + offset) * p.squares
	return at/p.n - first*p.squares/p.n, float64(at%p.n) / float64(p.n)
}

// readLattice fills the window, and reports whether any of it is edited.
func (p *patchDraft) readLattice(e *Edits) (touched bool) {
	col, row := p.col*p.squares/p.n, p.row*p.squares/p.n
	cols, _ := p.onLattice(p.col, p.cols)
	rows, _ := p.onLattice(p.row, p.rows)
	tile, held := &blankTile, ^tileKey(0)
	for z := range rows + 2 {
		for x := range cols + 2 {
			key, point := locate(col+x, row+z)
			if key != held {
				tile, held = e.lattice.Get(key).read(), key
			}
			p.window[z][x] = tile.points[point]
			touched = touched || tile.points[point] != LatticePoint{}
		}
	}
	return touched
}

func (p *patchDraft) moveHeights() {
	var cols [patchQuads + 1]int
	var shares [patchQuads + 1]float64
	for x := range p.cols + 1 {
		cols[x], shares[x] = p.onLattice(p.col, x)
	}
	mix := func(a, b, t float64) float64 { return a + float64((b-a)*t) }
	for z := range p.rows + 1 {
		j, v := p.onLattice(p.row, z)
		for x := range p.cols + 1 {
			near, far, u := p.window[j][cols[x]:], p.window[j+1][cols[x]:], shares[x]
			rise := mix(mix(float64(near[0].Rise), float64(near[1].Rise), u), mix(float64(far[0].Rise), float64(far[1].Rise), u), v)
			level := mix(mix(float64(near[0].Level), float64(near[1].Level), u), mix(float64(far[0].Level), float64(far[1].Level), u), v)
			h, kept := &p.heights[z*(patchQuads+1)+x], 0.0
			if level < FullLevel { // otherwise even a sample with no data gets a height
				kept = float64(float64(*h) * (1 - float64(level/FullLevel)))
			}
			*h = narrowHeight(kept + float64(rise*RiseUnit))
		}
	}
}

// cutHoles gives each quad the edit of the lattice square that holds its middle.
func (p *patchDraft) cutHoles() {
	var cols [patchQuads]int
	square := func(first, offset int) int { return (2*(first+offset)+1)*p.squares/(2*p.n) - first*p.squares/p.n }
	for x := range p.cols {
		cols[x] = square(p.col, x)
	}
	for z := range p.rows {
		points := &p.window[square(p.row, z)]
		for x := range p.cols {
			if edit := points[cols[x]].Hole; edit != Untouched {
				h := p.heights[z*(patchQuads+1)+x:]
				p.ownQuads()[z*patchQuads+x].Hole = edit == Cut || math.IsNaN(float64(h[0]+h[1]+h[patchQuads+1]+h[patchQuads+2]))
			}
		}
	}
}

func (p *patchDraft) ownQuads() *[patchQuads * patchQuads]Quad {
	if p.quads == nil {
		p.quads = new([patchQuads * patchQuads]Quad)
		for z := range p.rows {
			for x := range p.cols {
				p.quads[z*patchQuads+x] = p.source.Quad((p.col+x)/p.split, (p.row+z)/p.split)
			}
		}
	}
	return p.quads
}

// folded returns the same terrain in plain arrays.
func (g *Heightfield) folded() Heightfield {
	s, flat := g.sculpted, *g
	if s == nil {
		return flat
	}
	flat.sculpted, flat.heights = nil, make([]float32, (s.n+1)*(s.n+1))
	for row := range s.n + 1 {
		for col := 0; col <= s.n; {
			x, z := min(col, s.n-1)/patchQuads*patchQuads, min(row, s.n-1)/patchQuads*patchQuads
			run := flat.heights[row*(s.n+1)+col : row*(s.n+1)+min(s.n, x+patchQuads)+1]
			if p := s.patchOf(x, z); p != nil {
				copy(run, p.heights[(row-z)*(patchQuads+1)+col-x:])
			} else {
				for i := range run {
					run[i] = s.unedited(col+i, row)
				}
			}
			col += len(run)
		}
	}
	if !s.plain() {
		flat.quads = make([]Quad, s.n*s.n)
		for i := range flat.quads {
			flat.quads[i] = s.quad(i%s.n, i/s.n)
		}
	}
	flat.index()
	flat.heightRange = g.heightRange // which results may depend on, in their last bits
	return flat
}
