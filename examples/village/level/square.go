package level

import (
	"fmt"

	"github.com/terrane/terrane/geom"
)

// Places on the square.
var (
	Start = geom.V(1, 0.1, -13)  // where a new game begins
	Dummy = geom.V(-4, 0.05, -8) // where the straw man stands
)

func (v *Valley) addSquare() {
	s := v.site(geom.Vec3{}, 0)
	s.put(Paving, cone(16, 7.5, 7.4, 0.14), geom.V(0, -0.1, 0))
	s.put(Stone, cone(16, 2.6, 2.5, 0.16), geom.V(0, -0.1, 0))
	s.box(Paving, -0.2, -0.1, -24, 2.2, 0.03, -7)
	s.box(Paving, -12, -0.1, 20.9, -2.5, 0.02, 23.1)
	s.box(Paving, -4.6, -0.1, 5, -2.5, 0.035, 23.1)
	s.box(Paving, 7, -0.1, 0.2, 27, 0.02, 2.2)

	// The well.
	s.put(Stone, cone(10, 1.15, 1.1, 0.9), geom.Vec3{})
	s.put(Glass, cone(10, 0.85, 0.85, 0.02), geom.V(0, 0.9, 0))
	s.box(Timber, -1.05, 0.9, -0.07, -0.91, 2.5, 0.07)
	s.box(Timber, 0.91, 0.9, -0.07, 1.05, 2.5, 0.07)
	s.put(Tile, roof(1.35, 0.95, 0.7), geom.V(0, 2.5, 0))

	s.mark("dummy", "straw man", Dummy, nil)
	for i, at := range []geom.Vec3{{X: 5.5, Y: 0.4, Z: -9.5}, {X: 6.4, Y: 0.4, Z: -9.3}, {X: 5.9, Y: 1.2, Z: -9.4}, Mound.Add(geom.V(0, 0.4, 0))} {
		s.mark("crate", fmt.Sprint("crate ", i), at, nil)
	}
	s.coin("road", geom.V(2.5, 0, -7))
}
