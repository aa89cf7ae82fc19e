package main

import (
	"errors"
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/examples/client/play"
	"github.com/terrane/terrane/examples/client/render"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// game is the ebiten.Game. Ebitengine calls all of it on one goroutine, which is the one that changes the world.
type game struct {
	world    *terrane.World
	player   *play.Player
	camera   play.Camera
	controls controls
	stops    []geom.Vec3
	stop     int
	last     time.Time

	size     image.Point
	scenery  scenery
	figures  figures
	renderer *render.Renderer
	meshes   []*render.Mesh
}

func newGame(source landblock.Source, stops []geom.Vec3, size image.Point) (*game, error) {
	world, err := terrane.New(source, terrane.Config{})
	if err != nil {
		return nil, err
	}
	g := &game{world: world, stops: stops, last: time.Now(), size: size, scenery: scenery{}, camera: play.Camera{Pitch: 0.22}}
	if g.player, err = play.NewPlayer(world, stops[0]); err == nil {
		g.renderer, err = render.New(size.X, size.Y, play.FarRing*world.Grid().Side())
	}
	if err != nil {
		return nil, errors.Join(err, world.Close())
	}
	return g, nil
}

func (g *game) Update() error {
	elapsed := time.Since(g.last)
	g.last = g.last.Add(elapsed)
	in := g.controls.read(elapsed)
	if in.quit {
		return ebiten.Termination
	}
	if in.travel {
		g.stop = (g.stop + 1) % len(g.stops)
		if err := g.player.Travel(g.stops[g.stop]); err != nil {
			return err
		}
	}
	g.camera.Turn(in.yaw, in.pitch)
	if err := errors.Join(g.player.Act(in.Input, g.camera.Yaw), g.world.Update(elapsed)); err != nil {
		return err
	}
	g.scenery.follow(g.world)
	g.camera.Follow(g.world, g.player, elapsed)
	return g.figures.pose(g.player, elapsed)
}

func (g *game) Draw(screen *ebiten.Image) {
	g.meshes = g.scenery.appendMeshes(append(g.meshes[:0], &g.figures.mesh))
	g.renderer.Draw(screen, g.camera.Eye, g.camera.Forward(), g.meshes)
	g.drawHUD(screen)
}

func (g *game) Layout(_, _ int) (int, int) { return g.size.X, g.size.Y }
