package support

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// box is a geom.Box whose axes have numbers.
type box struct{ low, high [3]float64 }

func array(v geom.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }
func vec(a [3]float64) geom.Vec3   { return geom.V(a[0], a[1], a[2]) }

func boxOf(b geom.Box) box           { return box{array(b.Min), array(b.Max)} }
func (b *box) geom() geom.Box        { return geom.Box{Min: vec(b.low), Max: vec(b.high)} }
func (b *box) size(k int) float64    { return b.high[k] - b.low[k] }
func (b *box) middle(k int) float64  { return float64((b.low[k] + b.high[k]) / 2) }
func across(axis int) (first, _ int) { return (axis + 1) % 3, (axis + 2) % 3 }

// section is rectangles that face along one axis of a lattice.
type section struct {
	axis   int
	area   float64
	centre [3]float64
	// spread is the second moment of area along each other axis: the integral of the squared distance from the centre.
	spread [3]float64
	bounds box
}

// add takes in the face of a box that is across the axis.
func (s *section) add(b *box) {
	u, v := across(s.axis)
	area := float64(b.size(u) * b.size(v))
	if s.area == 0 {
		s.bounds = *b
	}
	share := area / (s.area + area)
	for k := range 3 {
		// By the parallel-axis theorem.
		d, size := b.middle(k)-s.centre[k], b.size(k)
		s.spread[k] += float64(area*size*size/12) + float64(s.area*share*d*d)
		s.centre[k] += float64(share * d)
		s.bounds.low[k], s.bounds.high[k] = min(s.bounds.low[k], b.low[k]), max(s.bounds.high[k], b.high[k])
	}
	s.area += area
}

// reach returns how far the farthest fibre is from the centre, along an axis.
func (s *section) reach(k int) float64 {
	return max(s.bounds.high[k]-s.centre[k], s.centre[k]-s.bounds.low[k])
}

// profile is a section as it resists bending.
type profile struct {
	// inertia is the second moment of area about each axis of the lattice, and about its own the torsion constant.
	// modulus is the moment about each that gives a stress of 1.
	inertia, modulus [3]float64
}

// profile is for a section of a member. If it has the whole height of the chunk, it is one of some layers of a beam. n
// layers that bend as one have n³ times the inertia of one and n² times its modulus, and each has its share of that.
func (s *section) profile(m *member, layers float64) (p profile) {
	u, v := across(s.axis)
	spread, reach := s.spread, [3]float64{s.reach(0), s.reach(1), s.reach(2)}
	if k := m.upright; k != s.axis && s.bounds.size(k) >= 0.999*float64(m.Chunk.Size[k])*array(m.Chunk.Step)[k] {
		spread[k], reach[k] = float64(spread[k]*layers*layers), float64(reach[k]*layers)
	}
	// The torsion constant is exact for an ellipse and for a thin strip, and within a fifth for a square.
	p.inertia[u], p.inertia[v], p.inertia[s.axis] = spread[v], spread[u], 4/(1/spread[u]+1/spread[v])
	p.modulus[u], p.modulus[v], p.modulus[s.axis] = spread[v]/reach[v], spread[u]/reach[u], p.inertia[s.axis]/(2*min(reach[u], reach[v]))
	return p
}

// stress is the worst in a section, in Pa.
type stress struct {
	// tension is the mean, and is negative in compression. bending is that of the farthest fibre.
	tension, bending, shear float64
}

// stress is for the force and the moment that the high side of a section puts on the low side.
func (s *section) stress(p *profile, force, moment geom.Vec3) stress {
	u, v := across(s.axis)
	f, m := array(force), array(moment.Abs())
	return stress{
		tension: f[s.axis] / s.area,
		bending: m[u]/p.modulus[u] + m[v]/p.modulus[v],
		shear:   math.Sqrt(float64(f[u]*f[u])+float64(f[v]*f[v]))/s.area + m[s.axis]/p.modulus[s.axis],
	}
}

// utilisation returns a stress as a share of what the member bears.
func (m *member) utilisation(s stress) float64 {
	crushing, tearing := m.Solid.Crushing, m.Solid.Tearing
	return max(s.bending/max(crushing, tearing)-s.tension/m.crushing, (s.bending+s.tension)/tearing, s.shear/min(crushing, tearing))
}
