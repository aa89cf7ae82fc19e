package scene

import "github.com/terrane/terrane/geom"

var down = geom.V(0, -1, 0)

// spots draws places evenly over a ring.
type spots struct {
	dice
	scene *Scene
	// margin keeps them from the borders of landblocks.
	margin float64
	// clearance keeps them out of the boxes of the landblock's statics, of every kind or else only the solid ones.
	clearance float64
	meshes    bool
	bounds    []geom.Box
}

func (s *Scene) spots(seed uint64) *spots {
	p := &spots{dice: seeded(seed), scene: s}
	for i := range s.Shapes {
		p.bounds = append(p.bounds, s.Shapes[i].Build().Bounds())
	}
	return p
}

// next returns a place between two heights above the ground. It is not inside a solid, which Embree takes for a shell.
func (p *spots) next(low, high float64) geom.Vec3f {
	for {
		l := &p.scene.Landblocks[p.IntN(len(p.scene.Landblocks))]
		x, z := p.between(p.margin, side-p.margin), p.between(p.margin, side-p.margin)
		if at := geom.V(x, l.ground(x, z)+p.between(low, high), z); p.free(l, at) {
			return at.Add(p.scene.Origin(l)).Narrow()
		}
	}
}

func (p *spots) free(l *Landblock, at geom.Vec3) bool {
	for i := range l.Statics {
		s := &l.Statics[i]
		offset := at.Sub(s.Position.Wide())
		if !offset.Within(2*Overhang) || !p.meshes && p.scene.Shapes[s.Shape].Kind == Mesh {
			continue
		}
		local := s.Rotation.Wide().Inverse().Rotate(offset).Scale(1 / float64(s.Scale))
		if p.bounds[s.Shape].Grow(p.clearance / float64(s.Scale)).Contains(geom.Box{Min: local, Max: local}) {
			return false
		}
	}
	return true
}

// open reports whether the first metres of a walk that is well within a landblock are free.
func (p *spots) open(walk Query, metres float64) bool {
	for i := range p.scene.Landblocks {
		l := &p.scene.Landblocks[i]
		from := walk.From.Wide().Sub(p.scene.Origin(l))
		for way := 0.5; way <= metres && min(from.X, from.Z) > 0 && max(from.X, from.Z) < side; way += 0.5 {
			at := from.AddScaled(walk.Dir.Wide(), way)
			if at.Y = l.ground(at.X, at.Z); !p.free(l, at) {
				return false
			}
		}
	}
	return true
}

func (s *Scene) ask(n int, next func() Query) *Scene {
	for range n {
		s.Queries = append(s.Queries, next())
	}
	return s
}

func (s *Scene) probeWith(shape Shape) {
	s.Probe, s.Shapes = uint32(len(s.Shapes)), append(s.Shapes, shape)
}

// WithChecks adds rays from the sky that show what is resident. They keep clear of what a neighbour overhangs.
func (s *Scene) WithChecks() *Scene {
	p := s.spots(3)
	p.margin = 2 * Overhang
	return s.ask(20_000, func() Query { return Query{p.next(20, 21), down.Narrow(), 30} })
}

// WithProbes adds rays of 2 m straight down, from 0.2 to 2.2 m above the ground.
func (s *Scene) WithProbes(n int) *Scene {
	p := s.spots(4)
	return s.ask(n, func() Query { return Query{p.next(0.2, 2.2), down.Narrow(), 2} })
}

// WithSights adds rays from head height, within 3° of level.
func (s *Scene) WithSights(n int, length float32) *Scene {
	p := s.spots(5)
	return s.ask(n, func() Query { return Query{p.next(1.6, 1.8), p.heading(0.05).Narrow(), length} })
}

// WithSweeps adds moves of 2 m by a character's capsule, from 5 to 30 cm above the ground, within 17° of level.
func (s *Scene) WithSweeps(n int) *Scene {
	p := s.spots(6)
	s.probeWith(capsule(0.4, 0.5))
	return s.ask(n, func() Query { return Query{p.next(0.95, 1.2), p.heading(0.3).Narrow(), 2} })
}

// WithOverlaps adds spheres of radius 1 m whose centres are 0.2 to 1.8 m above the ground.
func (s *Scene) WithOverlaps(n int) *Scene {
	p := s.spots(7)
	s.probeWith(sphere(1))
	return s.ask(n, func() Query { return Query{From: p.next(0.2, 1.8)} })
}

// WithWalkers adds characters that start in the open and walk at 3 m/s, for a second a round.
func (s *Scene) WithWalkers(n int) *Scene { return s.withWalkers(n, 0) }

// WithZigzaggers is WithWalkers among many statics, where a walker that held its heading would soon be at rest against
// one. They zigzag. Two controllers round an obstacle in their own ways, so the first second, after which their places are
// compared, is in the open.
func (s *Scene) WithZigzaggers(n int) *Scene {
	s.Zigzag = 1
	return s.withWalkers(n, 3)
}

// withWalkers adds walkers whose first metres are clear of statics.
func (s *Scene) withWalkers(n int, metres float64) *Scene {
	p := s.spots(8)
	p.margin, p.clearance, p.meshes = 2*Overhang, 0.6, true
	for len(s.Walkers) < n {
		w := Query{p.next(0.05, 0.06), p.heading(0).Narrow(), 3}
		// The ground ends at the rim, so none starts in its landblocks.
		if from := w.From.Wide(); geom.V(from.X-side/2, 0, from.Z-side/2).Within(float64(-s.Landblocks[0].I)*side-side/2) && p.open(w, metres) {
			s.Walkers = append(s.Walkers, w)
		}
	}
	s.Ticks = 60
	return s
}
