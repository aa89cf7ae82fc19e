package main

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/terrane/terrane/examples/client/play"
	"github.com/terrane/terrane/landblock"
)

const (
	walkingKeys = "WASD walk   Shift run   Space jump   Arrows or drag look   R call the car   T travel   Esc quit"
	drivingKeys = "W go   S brake, reverse   A D steer   Space handbrake   E get out   R right the car   T travel   Esc quit"

	// The size of a character of Ebitengine's own font, and the space around things, in pixels.
	glyphWidth, glyphHeight, margin = 6, 16, 10
)

var (
	shade      = color.RGBA{10, 14, 20, 170}
	detailInks = map[landblock.Detail]color.RGBA{landblock.Far: rgb(70, 104, 130), landblock.Near: rgb(130, 200, 110)}
)

func (g *game) drawHUD(screen *ebiten.Image) {
	motion, _ := g.player.Body().Motion()
	stats := g.world.Streamer().Stats()
	label(screen, 0, 0, fmt.Sprintf("%.0f km/h\nlandblock %v\n%d of %d loaded, %.0f MiB\n%.0f frames a second",
		3.6*motion.Velocity.Len(), g.world.Grid().At(g.camera.Eye), stats.Loaded, stats.Wanted, float64(stats.ResidentBytes)/(1<<20), ebiten.ActualFPS()))
	if g.player.State == play.Driving {
		label(screen, 0.5, 1, drivingKeys)
	} else {
		label(screen, 0.5, 1, walkingKeys)
	}
	if g.player.Waiting() {
		label(screen, 0.5, 0.5, "Waiting for the ground")
	} else if g.player.BesideCar() {
		label(screen, 0.5, 0.88, "E get in")
	}
	g.drawRings(screen)
}

// drawRings maps the resident landblocks around the camera, by their detail.
func (g *game) drawRings(screen *ebiten.Image) {
	const cell, reach = 6, play.FarRing + 2
	const side = cell * (2*reach + 1)
	left, here := float32(g.size.X-margin-side), g.world.Grid().At(g.camera.Eye)
	vector.FillRect(screen, left-2, margin-2, side+3, side+3, shade, false)
	for record := range g.world.Root().Records() {
		i, j, ink := record.ID().I-here.I+reach, record.ID().J-here.J+reach, detailInks[record.Detail()]
		if record.ID() == here {
			ink = rgb(255, 255, 255)
		}
		if min(i, j) >= 0 && max(i, j) <= 2*reach {
			vector.FillRect(screen, left+cell*float32(i), margin+cell*float32(j), cell-1, cell-1, ink, false)
		}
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
