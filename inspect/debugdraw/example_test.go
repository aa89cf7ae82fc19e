package debugdraw_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/inspect/debugdraw"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

func Example() {
	world, err := terrane.New(nil, terrane.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()
	ground, err := landblock.Prepare(world.Grid(), landblock.ID{}, landblock.Content{Terrain: &landblock.Terrain{Heights: make([]float32, 2*2)}})
	if err != nil {
		log.Fatal(err)
	}
	_, errPut := world.Streamer().Put(ground)
	_, errAdd := world.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Box(geom.V(1, 1, 1)), Position: geom.V(50, 1, 50)})
	if err := errors.Join(errPut, errAdd); err != nil {
		log.Fatal(err)
	}

	var g debugdraw.Geometry // keep it from frame to frame
	camera := geom.V(50, 2, 40)
	region := geom.BoxAround(camera, geom.V(30, 30, 30))
	g.Reset(camera)
	if err := errors.Join(g.AddStatic(world.Querier, region, debugdraw.Solid), g.AddMoving(world, region, debugdraw.Solid)); err != nil {
		log.Fatal(err)
	}
	for _, item := range g.Items {
		fmt.Println(item.Kind, len(g.Triangles[item.Triangles.First:item.Triangles.End]), "triangles")
	}
	// Output:
	// terrain 2 triangles
	// kinematic 12 triangles
}
