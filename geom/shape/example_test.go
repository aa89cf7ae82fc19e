package shape_test

import (
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

func Example() {
	// The last point is inside the others, so the hull leaves it out.
	wedge := shape.Hull([]geom.Vec3f{{}, {X: 2}, {Z: 4}, {X: 2, Z: 4}, {Y: 1, Z: 4}, {X: 2, Y: 1, Z: 4}, {X: 1, Y: 0.1, Z: 2}})
	vertices, triangles := wedge.Triangles()
	fmt.Println(len(vertices), "vertices,", len(triangles), "triangles, up to", wedge.Bounds().Max)

	fmt.Println(shape.Sphere(-1).Err())
	// Output:
	// 6 vertices, 8 triangles, up to {2 1 4}
	// invalid shape: a sphere's radius must be above 0 and at most 1e+07, not -1
}
