package main

import (
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/terrane/terrane/examples/village/play"
)

// controls reads the keyboard and the mouse.
type controls struct{ cursor image.Point }

func (c *controls) read(elapsed time.Duration) play.Input {
	pressed := inpututil.IsKeyJustPressed
	in := play.Input{
		Forward: axis(ebiten.KeyS, ebiten.KeyW), Left: axis(ebiten.KeyD, ebiten.KeyA),
		Yaw:   2.2 * elapsed.Seconds() * axis(ebiten.KeyRight, ebiten.KeyLeft),
		Pitch: 1.2 * elapsed.Seconds() * axis(ebiten.KeyUp, ebiten.KeyDown),
		Run:   ebiten.IsKeyPressed(ebiten.KeyShift), Jump: ebiten.IsKeyPressed(ebiten.KeySpace),
		Use: pressed(ebiten.KeyE), Throw: pressed(ebiten.KeyF), Build: pressed(ebiten.KeyB), Demolish: pressed(ebiten.KeyX),
	}
	cursor := image.Pt(ebiten.CursorPosition())
	if ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft) {
		in.Yaw -= 0.005 * float64(cursor.X-c.cursor.X)
		in.Pitch += 0.005 * float64(cursor.Y-c.cursor.Y)
	}
	c.cursor = cursor
	return in
}

func axis(less, more ebiten.Key) (value float64) {
	if ebiten.IsKeyPressed(less) {
		value--
	}
	if ebiten.IsKeyPressed(more) {
		value++
	}
	return value
}
