package level

import (
	"math"
	"math/rand/v2"

	"github.com/terrane/terrane/geom"
)

// addTrees scatters a wood around the village. Every tree shares the same few shapes.
func (v *Valley) addTrees() {
	trunk, spire, crown, top := cone(6, 0.32, 0.2, 3.6), cone(7, 2.2, 0, 4.5), cone(7, 1.2, 2.5, 1.5), cone(7, 2.5, 1, 2.2)
	plant := func(at geom.Vec3, degrees float64, fir bool) {
		at.Y = v.height(at)
		s := v.site(at, degrees)
		s.put(Timber, trunk, geom.V(0, -0.6, 0))
		if fir {
			s.put(Needles, spire, geom.V(0, 2.2, 0))
			s.put(Needles, spire, geom.V(0, 4.4, 0)).Scale = geom.V(0.75, 0.9, 0.75)
		} else {
			s.put(Leaves, crown, geom.V(0, 2.6, 0))
			s.put(Leaves, top, geom.V(0, 4.1, 0))
		}
	}
	for _, at := range []geom.Vec3{{X: 21, Z: -11}, {X: -21, Z: -10}, {X: 20, Z: 16}, {X: 1, Z: 28}, {X: -5, Z: 36}, {X: -23, Z: 1}} {
		plant(at, at.X*20, false)
	}
	chance := rand.New(rand.NewPCG(1, 2))
	for range 420 {
		angle, out := 2*math.Pi*chance.Float64(), 46+85*chance.Float64()
		at := geom.V(geom.Sin(angle), 0, geom.Cos(angle)).Scale(out)
		if at.Sub(lakeCentre).Len() > lakeRadius+1 {
			plant(at, 360*chance.Float64(), out > 55+30*chance.Float64())
		}
	}
}
