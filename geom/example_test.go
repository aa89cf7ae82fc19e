package geom_test

import (
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
)

// Turn a point a quarter of the way round the Y axis, and grow a box to hold it.
func Example() {
	turn := geom.AxisAngle(geom.V(0, 1, 0), math.Pi/2)
	p := turn.Rotate(geom.V(2, 0, 0)).Add(geom.V(10, 1, 10))
	bounds := geom.BoxAround(geom.V(10, 1, 10), geom.V(1, 1, 1)).Include(p)
	fmt.Printf("%.0f is in %.0f\n", p, bounds)
	// Output: {10 1 8} is in {{9 0 8} {11 2 11}}
}
