package bake_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake"
	"github.com/terrane/terrane/landblock/pack"
)

// A program can lay out a scene itself. Here a thousand rocks share one shape.
func ExampleScene_Bake() {
	dir, err := os.MkdirTemp("", "world")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	var scene bake.Scene
	for i := range 1000 {
		scene.Instances = append(scene.Instances, bake.Instance{File: "../../testdata/samples/rock.obj", Position: geom.V(float64(3*i), 0, 5)})
	}
	path := filepath.Join(dir, "rocks.pack")
	report, err := scene.Bake(context.Background(), path, bake.Config{})
	if err != nil {
		log.Panic(err)
	}
	source, err := pack.Open(path)
	if err != nil {
		log.Panic(err)
	}
	defer source.Close()
	fmt.Println(report.Landblocks, report.Statics, report.Shapes, source.Landmarks()[0])
	// Output: 16 1000 1 [0,0]
}
