package main

import (
	"image/color"

	"github.com/terrane/terrane/examples/village/level"
	"github.com/terrane/terrane/examples/village/render"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/debugdraw"
)

func rgb(r, g, b uint8) color.RGBA { return color.RGBA{r, g, b, 255} }

var (
	colours = [...]color.RGBA{
		0:           rgb(168, 84, 62), // rubble
		level.Grass: rgb(104, 148, 66), level.Paving: rgb(172, 160, 138), level.Stone: rgb(160, 152, 140), level.Brick: rgb(168, 84, 62),
		level.Timber: rgb(98, 68, 46), level.Plank: rgb(168, 124, 76), level.Plaster: rgb(226, 216, 192), level.Ochre: rgb(220, 176, 108),
		level.Tile: rgb(176, 78, 54), level.Slate: rgb(78, 92, 116), level.Glass: rgb(96, 146, 180), level.Leaves: rgb(102, 150, 54),
		level.Needles: rgb(46, 104, 66), level.Straw: rgb(220, 188, 96), level.Iron: rgb(40, 40, 46),
	}
	sand, cliff = rgb(176, 166, 118), rgb(128, 124, 116)
)

// lookOf colours a thing by its material, and the terrain by its height and slope.
func lookOf(item debugdraw.Item, origin geom.Vec3) render.Look {
	if item.Kind != debugdraw.Terrain {
		return render.Plain(colours[item.Material])
	}
	return render.Look{Ground: true, Paint: func(middle, normal geom.Vec3) color.RGBA {
		switch {
		case origin.Y+middle.Y < -0.2:
			return sand
		case normal.Y < 0.7:
			return cliff
		}
		return colours[level.Grass]
	}}
}

func lakeLook() render.Look {
	look := render.Plain(rgb(34, 108, 150))
	look.Water = true
	return look
}
