package main

import (
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/terrane/terrane/examples/client/play"
)

// controls reads the keyboard and the mouse.
type controls struct{ cursor image.Point }

// input is what was asked for in one frame. The camera turns by yaw and pitch.
type input struct {
	play.Input
	yaw, pitch   float64
	travel, quit bool
}

func (c *controls) read(elapsed time.Duration) input {
	pressed := inpututil.IsKeyJustPressed
	in := input{
		Input: play.Input{
			Forward: axis(ebiten.KeyS, ebiten.KeyW), Left: axis(ebiten.KeyD, ebiten.KeyA),
			Run: ebiten.IsKeyPressed(ebiten.KeyShift), Jump: ebiten.IsKeyPressed(ebiten.KeySpace),
			Door: pressed(ebiten.KeyE), Recover: pressed(ebiten.KeyR),
		},
		yaw:    2.2 * elapsed.Seconds() * axis(ebiten.KeyRight, ebiten.KeyLeft),
		pitch:  1.2 * elapsed.Seconds() * axis(ebiten.KeyUp, ebiten.KeyDown),
		travel: pressed(ebiten.KeyT), quit: pressed(ebiten.KeyEscape),
	}
	cursor := image.Pt(ebiten.CursorPosition())
	if ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft) {
		in.yaw -= 0.005 * float64(cursor.X-c.cursor.X)
		in.pitch += 0.005 * float64(cursor.Y-c.cursor.Y)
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
