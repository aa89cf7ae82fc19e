package main

import (
	"image"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/terrane/terrane/examples/village/play"
	"github.com/terrane/terrane/examples/village/render"
)

// horizon is where the haze hides everything, in metres.
const horizon = 600

// window is the ebiten.Game. Ebitengine calls all of it on one goroutine, which is the one that changes the world.
type window struct {
	game     *play.Game
	coins    int // on the map
	controls controls
	last     time.Time

	size     image.Point
	scenery  scenery
	figures  figures
	renderer *render.Renderer
	meshes   []*render.Mesh
}

// show plays a game until its window is closed.
func show(game *play.Game, coins int, size image.Point) error {
	renderer, err := render.New(size.X, size.Y, horizon)
	if err != nil {
		return err
	}
	ebiten.SetWindowTitle("terrane village")
	ebiten.SetWindowSize(size.X, size.Y)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS) // the world keeps its own ticks, and blends poses between them
	return ebiten.RunGame(&window{game: game, coins: coins, last: time.Now(), size: size, scenery: scenery{}, renderer: renderer})
}

func (w *window) Update() error {
	if ebiten.IsKeyPressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	elapsed := time.Since(w.last)
	w.last = w.last.Add(elapsed)
	if err := w.game.Update(w.controls.read(elapsed), elapsed); err != nil {
		return err
	}
	for _, problem := range w.game.Problems {
		log.Print(problem)
	}
	w.scenery.follow(w.game.World)
	return w.figures.pose(w.game, elapsed)
}

func (w *window) Draw(screen *ebiten.Image) {
	w.meshes = w.scenery.appendMeshes(append(w.meshes[:0], &w.figures.mesh))
	w.renderer.Draw(screen, w.game.Camera.Eye, w.game.Camera.Forward(), w.meshes)
	drawHUD(screen, w.game, w.coins)
}

func (w *window) Layout(_, _ int) (int, int) { return w.size.X, w.size.Y }
