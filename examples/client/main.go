// Client is a small game: walk and drive over the demo world, or over a pack, as it streams in.
//
//	go run . [-at X,Z] [-height PIXELS] [world.pack]
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"image"
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/landblock/pack"
)

// demoStart has open ground ahead, and a town to the left of that.
var demoStart = geom.V(30316, 0, 5664)

func main() {
	log.SetFlags(0)
	var start *geom.Vec3
	flag.Func("at", "where to start, as `X,Z` in metres", func(text string) error {
		start = new(geom.Vec3)
		_, err := fmt.Sscanf(text, "%f,%f", &start.X, &start.Z)
		return err
	})
	height := flag.Int("height", 720, "the height of the picture, from 400 to 2160 `pixels`")
	flag.Parse()
	if *height < 400 || *height > 2160 {
		log.Fatal("-height must be from 400 to 2160")
	}
	if err := run(flag.Arg(0), start, image.Pt(*height*16/9, *height)); err != nil {
		log.Fatal(err)
	}
}

func run(path string, start *geom.Vec3, size image.Point) error {
	if path == "" {
		world := demo.New(1)
		return open(world, stops(world, *cmp.Or(start, &demoStart), world.Landmarks()), size)
	}
	world, err := pack.Open(path)
	if err != nil {
		return err
	}
	defer world.Close()
	if world.Layout().Grid.Up != landblock.YUp {
		return errors.New(path + ": this client draws only worlds in which Y is up")
	}
	middle := world.Layout().Bounds.Centre()
	return open(world, stops(world, *cmp.Or(start, &middle), world.Landmarks()), size)
}

// stops lists where the player can travel to: the start, and the middle of each landmark.
func stops(source landblock.Source, start geom.Vec3, landmarks []landblock.ID) []geom.Vec3 {
	grid, places := source.Layout().Grid, []geom.Vec3{start}
	for _, id := range landmarks {
		places = append(places, grid.Origin(id).Add(geom.V(grid.Side()/2, 0, grid.Side()/2)))
	}
	return places
}

func open(source landblock.Source, stops []geom.Vec3, size image.Point) error {
	g, err := newGame(source, stops, size)
	if err != nil {
		return err
	}
	defer g.world.Close()
	ebiten.SetWindowTitle("terrane")
	ebiten.SetWindowSize(size.X, size.Y)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS) // the world keeps its own ticks, and blends poses between them
	return ebiten.RunGame(g)
}
