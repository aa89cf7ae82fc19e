package scene

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// trip returns the query whose end is a goal.
func trip(from, to geom.Vec3f) Query {
	way := to.Wide().Sub(from.Wide())
	return Query{from, way.Unit().Narrow(), float32(way.Len())}
}

// End returns where the query ends.
func (q *Query) End() geom.Vec3 { return q.From.Wide().AddScaled(q.Dir.Wide(), float64(q.Length)) }

// Rough returns one landblock of 1 m terrain and 100 statics. Its Bodies are 20 more to put in.
func Rough() *Scene {
	s := Land{shapes: scenery, quads: side, height: bumps}.Ring(1, 1)
	l, d := &s.Landblocks[0], seeded(11)
	for range Sparse.statics + 20 {
		x, z := d.between(Overhang, side-Overhang), d.between(Overhang, side-Overhang)
		l.Statics = append(l.Statics, place(d.IntN(len(s.Shapes)), geom.V(x, l.ground(x, z)+0.3, z), d.turn(0.1)))
	}
	l.Statics, s.Bodies = l.Statics[:Sparse.statics], l.Statics[Sparse.statics:]
	return s
}

// trips returns pairs of places on open ground that are within a tenth of some distance of each other.
func (s *Scene) trips(n int, distance float64) (list []Query) {
	p := s.spots(12)
	p.margin, p.clearance, p.meshes = Overhang, 0.8, true
	for len(list) < n {
		if q := trip(p.next(0.05, 0.06), p.next(0.05, 0.06)); math.Abs(float64(q.Length)-distance) < distance/10 {
			list = append(list, q)
		}
	}
	return list
}

// WithPaths adds queries for paths of about some length.
func (s *Scene) WithPaths(n int, length float64) *Scene {
	s.Queries = s.trips(n, length)
	return s
}

// WithCrowd adds walkers, each with a goal 150 m away, for a second a round.
func (s *Scene) WithCrowd(n int) *Scene {
	s.Walkers, s.Ticks = s.trips(n, 150), 60
	return s
}

// Explored returns a level, with queries for paths between places on its triangles that face up.
func Explored(mesh Shape, paths int) *Scene {
	s, d := Level(mesh, 0), seeded(13)
	onFloor := func() geom.Vec3f {
		for {
			t := mesh.Triangles[d.IntN(len(mesh.Triangles))]
			a, b, c := mesh.Vertices[t[0]].Wide(), mesh.Vertices[t[1]].Wide(), mesh.Vertices[t[2]].Wide()
			// One under a square metre is more often the top of something than a floor.
			if normal := b.Sub(a).Cross(c.Sub(a)); normal.Unit().Y > 0.9 && (normal.Len() > 2 || d.IntN(100) == 0) {
				return a.Add(b).Add(c).Scale(1.0 / 3).Add(s.Landblocks[0].Statics[0].Position.Wide()).Narrow()
			}
		}
	}
	return s.ask(paths, func() Query { return trip(onFloor(), onFloor()) })
}
