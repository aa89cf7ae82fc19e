package collision

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// seam is the border between two terrains of different resolution. They agree at its ends and not between, so
// they leave thin vertical gaps, the slivers. Searches close those, as part of the higher terrain.
type seam struct {
	sides   [2]*landblock.Record
	origins [2]geom.Vec3
	// The border runs from start along a unit axis, and across points from the first side to the second.
	start, along, across geom.Vec3
}

// findSeam reports whether the border of two landblocks is a seam, and writes it to m.
func (s *Searcher) findSeam(m *seam, from, to landblock.Square) bool {
	a, b := s.Record(from), s.Record(to)
	if a == nil || b == nil || a.Heightfield().Side() == b.Heightfield().Side() || from.X != to.X && from.Z != to.Z {
		return false
	}
	across := geom.V(float64(to.X-from.X), 0, float64(to.Z-from.Z))
	*m = seam{[2]*landblock.Record{a, b}, [2]geom.Vec3{s.space.Origin(from), s.space.Origin(to)}, geom.Vec3{}, geom.V(across.Z, 0, across.X).Abs(), across}
	m.start = m.origins[0].Max(m.origins[1])
	for _, end := range [...]float64{0, s.space.Size} {
		if h, ok := m.heights(end); ok && math.Abs(h[0].Distance-h[1].Distance) > 0.01 {
			return false // the terrains do not join, so the gap is real
		}
	}
	return true
}

// heights returns the heights of both sides at a distance along the border, and false if either has a hole there.
func (m *seam) heights(t float64) (h [2]landblock.TerrainHit, ok bool) {
	for i, side := range m.sides {
		p := m.start.Sub(m.origins[i]).AddScaled(m.along, t)
		if h[i], ok = side.Heightfield().Height(p.X, p.Z); !ok {
			break
		}
	}
	return h, ok
}

// seamFeature returns the feature of the higher side, which the sliver belongs to, and whether q accepts it.
func (s *Searcher) seamFeature(q *Search, m *seam, h *[2]landblock.TerrainHit) (f Feature, higher int, accepted bool) {
	if h[1].Distance > h[0].Distance {
		higher = 1
	}
	f.Ref = terrainRef(m.sides[higher])
	f.Surface, f.Number = s.groundFeature(m.sides[higher], &h[higher])
	return f, higher, q.accepts(f.Ref, m.sides[higher].Heightfield().Surface())
}

// raySeam stops a ray that crosses a seam above one side and below the other.
func (s *Searcher) raySeam(q *Search, r *raySearch, from, to landblock.Square) {
	var m seam
	if q.Kinds&Terrain == 0 || r.Far > q.limit || !s.findSeam(&m, from, to) {
		return
	}
	p := r.at(r.Far)
	if h, ok := m.heights(p.Sub(m.start).Dot(m.along)); ok && (p.Y > h[0].Distance) != (p.Y > h[1].Distance) {
		if f, _, accepted := s.seamFeature(q, &m, &h); accepted {
			q.offer(r.Far, p, m.across.Neg(), f.Ref, f.Surface, f.Number)
		}
	}
}

// castSeams gives a cast the slivers within a box of the world.
func (s *Searcher) castSeams(b *boxCast, q *Search, rect landblock.Rect, box *geom.Box) {
	var m seam
	for id := range rect.All {
		for _, next := range [...]landblock.Square{{X: id.X + 1, Z: id.Z}, {X: id.X, Z: id.Z + 1}} {
			if !rect.Has(next) || !s.findSeam(&m, id, next) {
				continue
			}
			// Both sides are straight from one sample of either to the next.
			stepA, stepB := m.sides[0].Heightfield().Step(), m.sides[1].Heightfield().Step()
			from, to := max(0, box.Min.Sub(m.start).Dot(m.along)), min(s.space.Size-shape.Slack, box.Max.Sub(m.start).Dot(m.along))
			i, j := math.Floor(from/stepA), math.Floor(from/stepB)
			for t := max(i*stepA, j*stepB); t <= to; {
				endA, endB := float64((i+1)*stepA), float64((j+1)*stepB)
				end := min(endA, endB)
				s.castSliver(b, q, &m, t, end)
				if t = end; endA == end {
					i++
				}
				if endB == end {
					j++
				}
			}
		}
	}
}

// castSliver gives a cast the two triangles between two distances along a seam. They meet where the sides cross,
// if they do, and each faces the lower side.
func (s *Searcher) castSliver(b *boxCast, q *Search, m *seam, from, to float64) {
	first, okFirst := m.heights(from)
	last, okLast := m.heights(to)
	if _, ok := m.heights(float64((from + to) / 2)); !ok || !okFirst || !okLast {
		return
	}
	at := func(t, height float64) geom.Vec3 {
		return m.start.Sub(b.origin).AddScaled(m.along, t).Add(geom.V(0, height, 0))
	}
	gapFirst, gapLast := first[0].Distance-first[1].Distance, last[0].Distance-last[1].Distance
	tips := [2]geom.Vec3{at(to, last[0].Distance), at(from, first[1].Distance)}
	if gapFirst*gapLast < 0 {
		k := gapFirst / (gapFirst - gapLast)
		tips[0] = at(from+float64(k*(to-from)), first[0].Distance+float64(k*(last[0].Distance-first[0].Distance)))
		tips[1] = tips[0]
	}
	for end, h := range [...]*[2]landblock.TerrainHit{&first, &last} {
		t := [...]float64{from, to}[end]
		f, higher, accepted := s.seamFeature(q, m, h)
		if !accepted || h[higher].Distance-h[1-higher].Distance < shape.Slack {
			continue
		}
		corners := [3]geom.Vec3{at(t, h[0].Distance), at(t, h[1].Distance), tips[end]}
		if facing := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Dot(m.across); (facing > 0) != (higher == 0) {
			corners[0], corners[1] = corners[1], corners[0]
		}
		b.visitTriangle(q, &corners, &f)
	}
}
