package level

import "github.com/terrane/terrane/geom"

const moundRadius, moundHeight = 8, 2

// Mound is level ground with a crate on it, until the patch raises it.
var Mound = geom.V(12, 0, -20)

// addPatch adds what is new in the second version of the map, apart from the mound itself.
func (v *Valley) addPatch() {
	s := v.site(Mound, 0)
	s.put(Stone, cone(5, 0.7, 0.35, 4.5), geom.V(2.5, 0.5, -2.5))
	s.coin("mound", geom.V(-1.5, moundHeight-0.4, 0))
}
