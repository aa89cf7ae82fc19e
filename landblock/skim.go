package landblock

import (
	"math"
	"unsafe"

	"github.com/terrane/terrane/internal/kernel"
)

// A ray's height over terrain is straight in time, but for a bend wherever it crosses an edge. The edges lie on four
// families of evenly spaced lines, on which u, v, u-v or u+v is whole; the last only matters if a quad is flipped. So
// a ray that is on one side of the terrain at each crossing, and at its ends, is so all along. A skim looks at the
// next seven crossings of each family, in any order and with no branch.

// skimLanes is the crossings of one family in a skim, counting the one before its start.
const skimLanes = 8

// skimmer is a stretch of a ray that starts at time 0, in single precision. The kernel knows its layout.
type skimmer struct {
	u, v, y, du, dv, dy float32
	length              float32
	// well is the least height that rounding and the slack cannot account for.
	well float32

	// safe is the last time up to which the ray is certain to be on the side where it started, and doubt the first
	// crossing at which it may not be, or infinity.
	safe, doubt float32
}

// skim returns the skimmer's safe and doubt for the rest of a trace. With no doubt, safe is its end or some quads on.
func (g *Heightfield) skim(t *Trace) (safe, doubt float64) {
	var s skimmer
	r, near, far := &t.ray, t.near, t.far
	s.u, s.v, s.y = float32(r.u+float64(r.du*near)), float32(r.v+float64(r.dv*near)), float32(r.y+float64(r.dy*near))
	s.du, s.dv, s.dy, s.length, s.well = float32(r.du), float32(r.dv), float32(r.dy), float32(far-near), float32(t.well)
	if kernel.SIMD && g.sculpted == nil {
		skimSIMD(&s, &g.heights[0], unsafe.SliceData(g.quads), g.n)
	} else {
		s.skim(g)
	}
	at := func(t float32) float64 {
		if t == s.length {
			return far
		}
		return near + float64(t)
	}
	return at(s.safe), at(s.doubt)
}

// skim is the twin of the kernel that internal/kernel/asm/terrain generates.
func (s *skimmer) skim(g *Heightfield) {
	families := 4
	if g.plain {
		families = 3
	}
	var behind, period [4]float32
	end := s.length
	for i, line := range [4][2]float32{{s.u, s.du}, {s.v, s.dv}, {s.u - s.v, s.du - s.dv}, {s.u + s.v, s.du + s.dv}} {
		sign := math.Float32bits(line[1]) & (1 << 31)
		along, rate := math.Float32frombits(math.Float32bits(line[0])^sign), math.Float32frombits(math.Float32bits(line[1])^sign)
		behind[i], period[i] = along-float32(math.Floor(float64(along))), 1/(rate+0x1p-60)
		if last := float32((skimLanes - 1 - behind[i]) * period[i]); last < end {
			end = last
		}
	}

	start := s.height(g, 0)
	side := math.Float32frombits(math.Float32bits(1) | math.Float32bits(start)&(1<<31))
	if s.safe, s.doubt = 0, 0; !(start*side > s.well) {
		return
	}
	var passed [4 * skimLanes]float32
	count, doubt := 0, float32(math.Inf(1))
	for i := range families {
		for lane := float32(1); ; lane++ {
			t := float32((lane - behind[i]) * period[i])
			if t >= end || t >= doubt {
				break
			}
			if !(s.height(g, t)*side > s.well) {
				doubt = t
				break
			}
			passed[count] = t
			count++
		}
	}
	if s.doubt = doubt; doubt > end {
		if s.height(g, end)*side > s.well {
			s.safe = end
			return
		}
		s.doubt = end
	}
	for _, t := range passed[:count] {
		if t < s.doubt && t > s.safe {
			s.safe = t
		}
	}
}

// height returns that of the ray over the terrain at a time. A flipped quad is a plain one seen in a mirror.
func (s *skimmer) height(g *Heightfield, t float32) float32 {
	u, v := s.u+float32(s.du*t), s.v+float32(s.dv*t)
	col, row := min(int(u), g.n-1), min(int(v), g.n-1)
	u, v = u-float32(col), v-float32(row)
	h00, h10, h01, h11 := g.corners(col, row)
	if g.Quad(col, row).Flip {
		h00, h10, h01, h11, u = h10, h00, h11, h01, 1-u
	}
	// From the first corner it goes along the side that it is nearer, and then to the opposite corner.
	sides, shares := [2]float64{h01, h10}, [2]float32{v, u}
	long := bit(u > v) & 1
	a, b, c := float32(h00), float32(sides[long]), float32(h11)
	return s.y + float32(s.dy*t) - (a + float32(shares[long]*(b-a)) + float32(shares[long^1]*(c-b)))
}
