package build

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav/internal/tile"
)

// anyHeight is beyond all content.
const anyHeight = 4 * landblock.MaxHeight

// scene is the part of the world that one tile is built from.
type scene struct {
	Job
	origin geom.Vec3
	// box holds all that can change the tile, and heights those of the statics in it.
	box, heights geom.Box

	gathered, seam collision.Gathered
	// triangles has those of meshes, and of terrain where two landblocks do not meet.
	triangles []collision.Triangle
	patches   []patch
	// unknown has the places where the agent's feet would put it in absent content.
	unknown []geom.Box
	water   waterCells
}

// survey finds the things in and around a tile, and returns a hash of them. It looks at no triangle.
func (s *scene) survey(job Job) uint64 {
	s.Job, s.origin = job, job.Agent.Grid.Origin(job.ID)
	side, margin := job.Agent.Grid.Side(), job.Agent.Margin()
	s.box = geom.Box{Min: geom.V(-margin, -anyHeight, -margin), Max: geom.V(side+margin, anyHeight, side+margin)}
	h := rng.Hash(job.Agent.Hash, s.surveyStatics(), s.surveyTerrain(), s.surveyUnknown(), s.surveyWater())
	for _, v := range job.Volumes {
		h = rng.Hash(h, v.Hash())
	}
	return h
}

func (s *scene) surveyStatics() (h uint64) {
	s.World.Survey(&s.gathered, &collision.Search{Kinds: collision.Parts, Layers: s.Agent.Mask}, s.origin, s.box)
	s.heights = geom.EmptyBox()
	meshes, convex := s.gathered.Surveyed()
	for _, things := range [...][]collision.PlacedShape{meshes, convex} {
		for i := range things {
			p := &things[i]
			if bounds := p.Shape.BoundsIn(&p.Frame); bounds.Overlaps(s.box) {
				s.heights = s.heights.Union(bounds)
				h = rng.Hash(h, p.Shape.Hash(), uint64(p.Material), tile.HashOf(p.Frame.Pos), tile.HashOf(p.Frame.Scale), hashAxes(&p.Frame.Rot))
			}
		}
	}
	return h
}

func (s *scene) surveyUnknown() (h uint64) {
	s.unknown = s.unknown[:0]
	// The controller makes a wall of absent content a little before it touches that.
	room := geom.V(s.Agent.reach, 0, s.Agent.reach)
	s.World.EachUnknown(s.box.Shift(s.origin), collision.Fixed, func(absent geom.Box) {
		absent = absent.Shift(s.origin.Neg())
		absent.Min.Y -= s.Agent.Build.Height + s.Agent.Build.StepUp + s.Agent.reach
		absent = geom.Box{Min: absent.Min.Sub(room).Max(s.box.Min), Max: absent.Max.Add(room).Min(s.box.Max)}
		absent.Max.Y = anyHeight
		s.unknown, h = append(s.unknown, absent), rng.Hash(h, hashBox(absent))
	})
	return h
}

// gather picks the triangles of what was surveyed.
func (s *scene) gather() {
	s.gathered.Triangles, s.gathered.Shapes = s.gathered.Triangles[:0], s.gathered.Shapes[:0]
	if !s.heights.Empty() {
		box := s.box
		box.Min.Y, box.Max.Y = s.heights.Min.Y-1, s.heights.Max.Y+1
		s.gathered.Select(&box)
	}
	for i := range s.patches {
		for k := range s.patches[:i] {
			s.gatherSeam(&s.patches[k], &s.patches[i])
		}
	}
	s.triangles = s.gathered.Triangles
}

// gatherSeam takes the triangles along the border of two terrains as a mesh, if the two do not meet there.
func (s *scene) gatherSeam(a, b *patch) {
	const gap = 0.02
	var along geom.Vec3
	switch {
	case a.home.Z == b.home.Z && a.home.X+1 == b.home.X:
		along.Z = 1
	case a.home.X == b.home.X && a.home.Z+1 == b.home.Z:
		along.X = 1
	default:
		return
	}
	end := b.offset.AddScaled(along, s.Agent.Grid.Space.Size)
	line := geom.Box{Min: b.offset.Max(s.box.Min), Max: end.Min(s.box.Max)}
	size, cell := s.Agent.Grid.Space.Size, s.Agent.Grid.Cell
	for t := 0.0; t <= line.Max.Sub(line.Min).Dot(along); t += cell {
		there := line.Min.AddScaled(along, t).Sub(b.offset).Mul(along)
		low, lowOK := a.field.Height(there.X+float64(size*along.Z), there.Z+float64(size*along.X))
		high, highOK := b.field.Height(there.X, there.Z)
		if lowOK && highOK && math.Abs(low.Distance-high.Distance) > gap {
			line.Min.Y, line.Max.Y = -anyHeight, anyHeight
			s.World.Gather(&s.seam, &collision.Search{Kinds: collision.Terrain, Layers: s.Agent.Mask}, s.origin, line.Grow(s.Agent.reach))
			s.gathered.Triangles = append(s.gathered.Triangles, s.seam.Triangles...)
			return
		}
	}
}

// release lets go of the world.
func (s *scene) release() {
	s.gathered.Release()
	clear(s.patches)
	s.Job = Job{}
}
