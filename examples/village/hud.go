package main

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/terrane/terrane/examples/village/play"
	"github.com/terrane/terrane/physics"
)

const (
	keys       = "WASD move  Shift run  Space jump  Arrows or drag look  F bomb  B build  X unbuild  Esc save and quit"
	rowingKeys = "W and S row  A and D steer  Arrows or drag look"

	// The size of a character of Ebitengine's own font, and the space around things, in pixels.
	glyphWidth, glyphHeight, margin = 6, 16, 10
)

var shade = color.RGBA{10, 14, 20, 170}

func drawHUD(screen *ebiten.Image, game *play.Game, coins int) {
	if game.Boat != nil {
		label(screen, 0.5, 1, rowingKeys)
	} else {
		label(screen, 0.5, 1, keys)
	}
	if motion, _ := game.Player.Motion(); motion.State == physics.Parked {
		label(screen, 0.5, 0.5, "Loading")
		return
	}
	if game.Coins < coins {
		label(screen, 0, 0, fmt.Sprintf("Find the coins: %d of %d", game.Coins, coins))
	} else {
		label(screen, 0, 0, fmt.Sprintf("You have found all %d coins!", game.Coins))
	}
	if prompt := game.Prompt(); prompt != "" {
		label(screen, 0.5, 0.25, "E: "+prompt)
	}
}

// label draws text on a panel, some share of the way across and down the screen.
func label(screen *ebiten.Image, across, down float32, text string) {
	var w, h float32 = 0, margin
	for line := range strings.SplitSeq(text, "\n") {
		w, h = max(w, float32(glyphWidth*len(line)+2*margin)), h+glyphHeight
	}
	width, height := float32(screen.Bounds().Dx()), float32(screen.Bounds().Dy())
	x, y := margin+across*(width-2*margin-w), margin+down*(height-2*margin-h)
	vector.FillRect(screen, x, y, w, h, shade, false)
	ebitenutil.DebugPrintAt(screen, text, int(x)+margin, int(y)+margin/2)
}
