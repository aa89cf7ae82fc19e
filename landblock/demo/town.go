package demo

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

const (
	plotsPerSide = quads - 2
	// doorstep lifts a house's floor off the terrain.
	doorstep = 0.125
	// yard is the half side of the square around a house that stays free, so that no door is blocked.
	yard = 10
)

// house is a plan that many buildings share. Its first room has the front door, toward -z.
type house struct {
	shell  *shape.Shape
	rooms  floorPlan
	middle geom.Vec3
}

func newCottage(k *kit) house {
	p := newFloorPlan(tile{}, north)
	p.addRoom(0, east)
	return newHouse(k, p, tile{x: 1})
}

func newTownhouse(k *kit) house {
	p := newFloorPlan(tile{x: 1}, north)
	p.addRoom(p.addRoom(0, east), south)
	back := p.addRoom(p.addRoom(0, west), south)
	landing := p.addFlight(back, east, up, stairs)
	p.addRoom(p.addRoom(p.addRoom(landing, north), west), west)
	return newHouse(k, p, tile{x: 2, level: 1, z: 1})
}

// newHouse wraps a shell around the tiles from the origin to far.
func newHouse(k *kit, p floorPlan, far tile) house {
	margin := geom.V(k.half+wallThickness, 0, k.half+wallThickness)
	b := geom.Box{Min: margin.Neg(), Max: k.centre(far).Add(margin)}
	b.Min.Y, b.Max.Y = -2*doorstep, b.Max.Y+k.storey
	return house{k.shell(b, k.centre(p[0].tile).X), p, k.centre(far).Mul(geom.V(0.5, 0, 0.5))}
}

// addTown builds on some of the plateau's quads, and clutters the streets between.
func (s *site) addTown(objects int, plateau float64) {
	const plots = plotsPerSide * plotsPerSide
	houses := objects / 30
	s.Cells, s.Portals = make([]landblock.Cell, 0, 8*houses), make([]landblock.Portal, 0, 8*houses)
	for plot := range plots {
		if s.chance.Intn(plots-plot) < houses-len(s.Buildings) {
			centre := geom.V(float64((float64(plot%plotsPerSide)+1.5)*quad), plateau+doorstep, float64((float64(plot/plotsPerSide)+1.5)*quad))
			s.addHouse(&s.shapes.houses[s.chance.Intn(len(s.shapes.houses))], centre)
			s.reserve(geom.BoxAround(centre, geom.V(yard, 0, yard)))
		}
	}
	for s.objects() < objects {
		s.addClutter(s.freeGround(quad))
	}
}

func (s *site) addHouse(h *house, centre geom.Vec3) {
	key, turn := s.nextKey(), s.yaw()
	at := centre.Sub(turn.Rotate(h.middle))
	s.Buildings = append(s.Buildings, landblock.Static{Key: key, Shape: h.shell, Position: at, Rotation: turn, Surface: landblock.Surface{Material: Stone}})
	s.addInterior(s.shapes.home, h.rooms, key, at, turn)
}

func (s *site) addClutter(p geom.Vec3) {
	box := func(material uint16, half geom.Vec3) {
		s.addStatic(s.shapes.cube, material, p.Add(geom.V(0, half.Y, 0)), s.yaw(), half)
	}
	switch kind := s.chance.Intn(10); {
	case kind < 3:
		box(Wood, s.uniform(0.25, 0.6))
	case kind < 4:
		box(Wood, geom.V(1.25, 0.5, 0.0625))
	case kind < 5:
		box(Stone, geom.V(1, 0.125, 0.75))
	case kind < 8:
		s.addStatic(s.shapes.barrel, Wood, p, s.yaw(), s.uniform(0.8, 1.2))
	default:
		s.addStatic(s.shapes.trunk, Wood, p.Add(geom.V(0, 1.25, 0)), geom.Quat{}, s.uniform(0.4, 0.5))
	}
}
