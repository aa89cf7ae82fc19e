package level

import (
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// The size of a doorway.
const (
	DoorWidth  = 1.5
	DoorHeight = 2.3
)

// Houses has the middle of each villager's floor, and Home that of the player's.
var (
	Houses = []geom.Vec3{{X: -13, Z: -3}, {X: 13, Z: 7}, {X: 13, Z: -5}, {X: 2, Z: 16}}
	Home   = geom.V(-10, 0, -16)
)

func (v *Valley) addHouses() {
	facing, walls, roofs := []float64{90, -90, -90, 180}, []uint16{Plaster, Ochre, Plaster, Plaster}, []uint16{Tile, Slate, Tile, Tile}
	for i, at := range Houses {
		s := v.site(at, facing[i])
		s.house(walls[i], roofs[i])
		s.mark("villager", fmt.Sprint("villager ", i), geom.V(0, 0.1, 4.5), nil)
	}
	s := v.site(Home, 90)
	s.house(Ochre, Slate)
	s.mark("door", "front door", geom.V(0, 0, 2.9), nil)
	s.coin("home", geom.V(0, 0, -1))
}

// house is 7 m by 6, with its doorway toward +Z.
func (s site) house(walls, tiles uint16) {
	s.box(Plank, -3.3, -0.1, -2.8, 3.3, 0.03, 3)
	s.box(Paving, -0.9, -0.1, 3, 0.9, 0.025, 7)
	s.box(walls, -3.5, 0, -3, 3.5, 3.2, -2.8)
	s.box(walls, -DoorWidth/2, DoorHeight, 2.8, DoorWidth/2, 3.2, 3)
	s.box(Timber, -0.95, DoorHeight, 3, 0.95, DoorHeight+0.18, 3.06)
	for _, side := range []float64{-1, 1} {
		s.box(walls, 3.3*side, 0, -2.8, 3.5*side, 3.2, 2.8)
		s.box(walls, DoorWidth/2*side, 0, 2.8, 3.5*side, 3.2, 3)
		s.box(Timber, DoorWidth/2*side, 0, 3, 0.93*side, DoorHeight, 3.05)
		s.box(Timber, 1.55*side, 1.1, 3, 2.75*side, 2.3, 3.03)
		s.box(Glass, 1.67*side, 1.22, 3, 2.63*side, 2.18, 3.05)
		s.box(Timber, 3.5*side, 1.1, -0.7, 3.53*side, 2.3, 0.7)
		s.box(Glass, 3.5*side, 1.22, -0.58, 3.55*side, 2.18, 0.58)
		s.box(Timber, 3.3*side, 0, 2.8, 3.56*side, 3.2, 3.06)
		s.box(Timber, 3.3*side, 0, -2.8, 3.56*side, 3.2, -3.06)
	}
	s.box(Timber, -3.58, 3.05, -3.08, 3.58, 3.25, 3.08)
	s.put(walls, roof(3.5, 3, 2.2), geom.V(0, 3.25, 0))
	for _, side := range []float32{-1, 1} {
		s.put(tiles, slope(4, 3.6*side, 2.64), geom.V(0, 2.83, 0))
	}
	s.box(Stone, 1.6, 4, -1.4, 2.3, 6.2, -0.7)
}

// roof is a solid one that stands on its origin, with its ridge along X.
func roof(x, z, height float32) *shape.Shape {
	return shape.Hull([]geom.Vec3f{{X: x, Z: z}, {X: x, Z: -z}, {X: x, Y: height}, {X: -x, Z: z}, {X: -x, Z: -z}, {X: -x, Y: height}})
}

// slope is one side of such a roof, as a slab.
func slope(x, z, height float32) *shape.Shape {
	var points []geom.Vec3f
	for _, y := range []float32{0, 0.2} {
		points = append(points, []geom.Vec3f{{X: x, Y: y, Z: z}, {X: -x, Y: y, Z: z}, {X: x, Y: y + height}, {X: -x, Y: y + height}}...)
	}
	return shape.Hull(points)
}
