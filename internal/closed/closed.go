// Package closed says whether triangles enclose a volume.
package closed

import (
	"fmt"

	"github.com/terrane/terrane/geom"
)

// Check returns an error unless each edge is run along as often one way as the other. Vertices at one point are one.
func Check(vertices []geom.Vec3f, triangles [][3]uint32) error {
	type edge [2]geom.Vec3f
	runs := make(map[edge]int, 3*len(triangles))
	for _, t := range triangles {
		for k := range 3 {
			runs[edge{vertices[t[k]], vertices[t[(k+1)%3]]}]++
		}
	}
	for i, t := range triangles {
		for k := range 3 {
			a, b := vertices[t[k]], vertices[t[(k+1)%3]]
			switch there, back := runs[edge{a, b}], runs[edge{b, a}]; {
			case (there+back)%2 != 0:
				return fmt.Errorf("the mesh is not closed: triangle %d has no neighbour along its edge from %v to %v", i, a, b)
			case there != back:
				return fmt.Errorf("the mesh is not wound one way: triangle %d faces away from its neighbour along the edge from %v to %v", i, a, b)
			}
		}
	}
	return nil
}
