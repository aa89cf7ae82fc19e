package demo

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

// The materials that hits report.
const (
	Grass = iota + 1
	Stone
	Wood
)

// clearing is the radius of the open ground at a landblock's centre.
const clearing = 8

// site is a landblock that is being filled.
type site struct {
	landblock.Content
	id     landblock.ID
	shapes *shapes
	chance rng.Rand
	keys   landblock.Key
	// reserved holds the positions at which nothing more may stand.
	reserved []geom.Box
}

func (s *site) nextKey() landblock.Key {
	s.keys++
	return s.keys
}

func (s *site) objects() int { return len(s.Statics) + len(s.Buildings) }

func (s *site) addStatic(of *shape.Shape, material uint16, position geom.Vec3, rotation geom.Quat, scale geom.Vec3) {
	s.Statics = append(s.Statics, landblock.Static{
		Key: s.nextKey(), Shape: of, Position: position, Rotation: rotation, Scale: scale, Surface: landblock.Surface{Material: material},
	})
}

// reserve keeps the ground under a local box free.
func (s *site) reserve(b geom.Box) {
	s.reserved = append(s.reserved, b)
}

// freeGround returns a point of the terrain that is not reserved, at least inset from the borders.
func (s *site) freeGround(inset float64) geom.Vec3 {
search:
	for {
		p := geom.V(s.chance.Range(inset, size-inset), 0, s.chance.Range(inset, size-inset))
		if p.Sub(geom.V(size/2, 0, size/2)).LenSq() < clearing*clearing {
			continue
		}
		for i := range s.reserved {
			if b := &s.reserved[i]; p.X >= b.Min.X && p.X <= b.Max.X && p.Z >= b.Min.Z && p.Z <= b.Max.Z {
				continue search
			}
		}
		p.Y = heightAt(s.Terrain, p.X, p.Z)
		return p
	}
}

// yaw returns some turn about the vertical.
func (s *site) yaw() geom.Quat {
	return geom.Quat{Y: s.chance.Range(-1, 1), W: s.chance.Range(-1, 1)}.Unit()
}

func (s *site) uniform(low, high float64) geom.Vec3 {
	k := s.chance.Range(low, high)
	return geom.V(k, k, k)
}
