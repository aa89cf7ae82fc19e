package level

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/water"
)

const lakeRadius, lakeDepth, lakeLevel = 19, 3.5, -0.5

var (
	lakeCentre = geom.V(-29, 0, 24)
	// The water is one box, which is wider than its shores.
	lake = water.Volume{Bounds: geom.Box{Min: geom.V(-48, -4, 5), Max: geom.V(-10, lakeLevel, 43)}, Outdoors: true}

	// Jetty is the end of the jetty.
	Jetty = geom.V(-17, 0.1, 22)
	// Island is the middle of the island.
	Island = geom.V(-35, 0, 24.2)
)

func (v *Valley) addLake() {
	s := v.site(Jetty, -90)
	s.box(Plank, -1, -0.15, -6.5, 1, 0, 1)
	for _, z := range []float64{-2, 0.8} {
		s.box(Timber, -1.1, -3.6, z, -0.9, 0.5, z+0.2)
		s.box(Timber, 0.9, -3.6, z, 1.1, 0.5, z+0.2)
	}
	s.mark("boat", "boat", geom.V(2.2, -0.5, 0), nil)

	s = v.site(Island, 0)
	s.put(Stone, cone(9, 7, 1.8, lakeDepth), geom.V(0, -lakeDepth, 0))
	s.coin("island", geom.Vec3{})
}
