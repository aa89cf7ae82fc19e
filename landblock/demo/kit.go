package demo

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

const (
	// wallThickness is the gap between a building's shell and the walls of its rooms.
	wallThickness = 0.25
	riser         = 0.25
)

// measures are the sizes of an interior's tiles. A room is lower than a storey, so cells on two levels never touch.
type measures struct {
	half, storey, height float64
	doorHalf, doorHeight float64
}

// kit is the shapes that all interiors of one style share. A piece's origin is the middle of its floor.
type kit struct {
	measures
	material                 uint16
	roomVolume, flightVolume *shape.Shape
	rooms                    [16]*shape.Shape // by doors
	flights                  [2]*shape.Shape  // a ramp and stairs, which climb toward +z
}

func newKit(m measures, material uint16) *kit {
	k := &kit{measures: m, material: material, roomVolume: m.volume(0), flightVolume: m.volume(m.storey)}
	for doors := range k.rooms {
		k.rooms[doors] = m.room(doors)
	}
	k.flights = [2]*shape.Shape{m.flight(ramp), m.flight(stairs)}
	return k
}

func (m *measures) centre(t tile) geom.Vec3 {
	return geom.V(float64(2*m.half*float64(t.x)), float64(m.storey*float64(t.level)), float64(2*m.half*float64(t.z)))
}

// doorway returns the opening in one side of a tile, reaching depth beyond it.
func (m *measures) doorway(t tile, h heading, depth float64) geom.Box {
	a, b := turned(geom.V(-m.doorHalf, 0, m.half), h), turned(geom.V(m.doorHalf, m.doorHeight, m.half+depth), h)
	return geom.Box{Min: a.Min(b), Max: a.Max(b)}.Shift(m.centre(t))
}

// turned takes a point on the south side to the side h, exactly.
func turned(p geom.Vec3, h heading) geom.Vec3 {
	for range h {
		p.X, p.Z = p.Z, -p.X
	}
	return p
}

// volume has a level ceiling, and a floor that rises toward +z.
func (m *measures) volume(rise float64) *shape.Shape {
	var points []geom.Vec3f
	for _, x := range []float64{-m.half, m.half} {
		top := rise + m.height
		points = append(points, geom.V(x, 0, -m.half).Narrow(), geom.V(x, rise, m.half).Narrow(),
			geom.V(x, top, -m.half).Narrow(), geom.V(x, top, m.half).Narrow())
	}
	return shape.Hull(points)
}

// wall adds the side h of a tile from bottom to top, with a door whose sill is at bottom if one is wanted.
func (m *measures) wall(s *sheet, h heading, bottom, top float64, door bool) {
	panel := func(x0, x1, y0 float64) {
		s.quad(turned(geom.V(x0, y0, m.half), h), turned(geom.V(x1, y0, m.half), h), turned(geom.V(x1, top, m.half), h), turned(geom.V(x0, top, m.half), h))
	}
	if !door {
		panel(-m.half, m.half, bottom)
		return
	}
	panel(-m.half, -m.doorHalf, bottom)
	panel(-m.doorHalf, m.doorHalf, bottom+m.doorHeight)
	panel(m.doorHalf, m.half, bottom)
}

// strip adds a surface that spans the tile along x.
func (m *measures) strip(s *sheet, y0, z0, y1, z1 float64) {
	s.quad(geom.V(-m.half, y0, z0), geom.V(-m.half, y1, z1), geom.V(m.half, y1, z1), geom.V(m.half, y0, z0))
}

func (m *measures) room(doors int) *shape.Shape {
	var s sheet
	m.strip(&s, 0, -m.half, 0, m.half)
	m.strip(&s, m.height, m.half, m.height, -m.half)
	for h := range heading(4) {
		m.wall(&s, h, 0, m.height, doors>>h&1 != 0)
	}
	return s.shape()
}

func (m *measures) flight(of floor) *shape.Shape {
	var s sheet
	top := m.storey + m.height
	if of == ramp {
		m.strip(&s, 0, -m.half, m.storey, m.half)
	} else {
		for y := 0.0; y < m.storey; y += riser {
			z0, z1 := lerp(-m.half, m.half, y/m.storey), lerp(-m.half, m.half, (y+riser)/m.storey)
			m.strip(&s, y, z0, y+riser, z0)
			m.strip(&s, y+riser, z0, y+riser, z1)
		}
	}
	m.strip(&s, top, m.half, top, -m.half)
	m.wall(&s, north, 0, top, true)
	m.wall(&s, south, m.storey, top, true)
	m.wall(&s, east, 0, top, false)
	m.wall(&s, west, 0, top, false)
	return s.shape()
}

// shell returns the outside of a house that fills b up to its eaves, with a doorway at x = door in its north wall.
func (m *measures) shell(b geom.Box, door float64) *shape.Shape {
	var s sheet
	x0, y0, z0, x1, y1, z1 := b.Min.X, b.Min.Y, b.Min.Z, b.Max.X, b.Max.Y, b.Max.Z
	upright := func(xa, za, xb, zb, bottom, top float64) {
		s.quad(geom.V(xa, bottom, za), geom.V(xb, bottom, zb), geom.V(xb, top, zb), geom.V(xa, top, za))
	}
	left, right, inner := door-m.doorHalf, door+m.doorHalf, z0+wallThickness
	upright(x0, z0, x0, z1, y0, y1)
	upright(x0, z1, x1, z1, y0, y1)
	upright(x1, z1, x1, z0, y0, y1)
	upright(x1, z0, right, z0, y0, y1)
	upright(left, z0, x0, z0, y0, y1)
	upright(right, z0, left, z0, y0, 0)
	upright(right, z0, left, z0, m.doorHeight, y1)
	upright(left, z0, left, inner, 0, m.doorHeight)
	upright(right, inner, right, z0, 0, m.doorHeight)
	for _, y := range []float64{0, m.doorHeight} {
		s.quad(geom.V(left, y, z0), geom.V(left, y, inner), geom.V(right, y, inner), geom.V(right, y, z0))
	}
	ridge0, ridge1 := geom.V(x0, y1+float64((z1-z0)/4), float64((z0+z1)/2)), geom.V(x1, y1+float64((z1-z0)/4), float64((z0+z1)/2))
	s.quad(geom.V(x0, y1, z0), ridge0, ridge1, geom.V(x1, y1, z0))
	s.quad(geom.V(x1, y1, z1), ridge1, ridge0, geom.V(x0, y1, z1))
	s.triangle(geom.V(x0, y1, z0), geom.V(x0, y1, z1), ridge0)
	s.triangle(geom.V(x1, y1, z1), geom.V(x1, y1, z0), ridge1)
	return s.shape()
}
