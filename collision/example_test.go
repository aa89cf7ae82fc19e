package collision_test

import (
	"fmt"
	"log"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

// yard returns a root in which one landblock is resident: flat ground, with a crate on it.
func yard() *collision.Root {
	root, err := collision.NewRoot(landblock.Layout{}, nil)
	if err != nil {
		log.Fatal(err)
	}
	record, err := landblock.Prepare(root.Grid(), landblock.ID{}, landblock.Content{
		Terrain: &landblock.Terrain{Heights: make([]float32, 4)},
		Statics: []landblock.Static{{Key: 7, Shape: shape.Box(geom.V(1, 1, 1)), Position: geom.V(20, 1, 10)}},
	})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := staging.Publish(root, record); err != nil {
		log.Fatal(err)
	}
	return root
}

// A query has three answers. It is clear only if all that it crossed is resident.
func ExampleQuerier_Raycast() {
	root, eye := yard(), geom.V(10, 1, 10)
	east := root.Raycast(eye, geom.V(1, 0, 0), 50, collision.Filter{})
	fmt.Println(east.Status, east.Thing.Kind, east.Thing.Key, east.Distance)
	fmt.Println(root.Raycast(eye, geom.V(0, 0, 1), 50, collision.Filter{}).Status)
	west := root.Raycast(eye, geom.V(-1, 0, 0), 50, collision.Filter{})
	fmt.Printf("%v from %.0f m\n", west.Status, west.Distance)
	// Output:
	// hit static 7 9
	// clear
	// unknown from 10 m
}

func ExampleQuerier_Sweep() {
	ball := collision.Probe{Shape: shape.Sphere(0.5), Position: geom.V(10, 1, 10)}
	hit := yard().Sweep(ball, geom.V(1, 0, 0), 50, collision.Filter{})
	fmt.Printf("%v after %.1f m\n", hit.Status, hit.Distance)
	// Output: hit after 8.5 m
}

// The caller's buffer takes the hits, so the query allocates nothing.
func ExampleQuerier_RaycastAll() {
	var buffer [8]collision.Answer
	for _, hit := range yard().RaycastAll(geom.V(20, 10, 10), geom.V(0, -1, 0), 20, collision.Filter{}, buffer[:]).Hits {
		fmt.Printf("%v at %.0f m\n", hit.Thing.Kind, hit.Distance)
	}
	// Output:
	// static at 8 m
	// terrain at 10 m
}
