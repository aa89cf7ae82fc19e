package play

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/examples/village/level"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// builtTag tells the player's blocks from the map's statics.
const builtTag = 1

var (
	block = shape.Box(geom.V(0.5, 0.5, 0.5))
	// blockRoom is a little smaller, so that it does not touch the blocks beside it.
	blockRoom = shape.Box(geom.V(0.45, 0.45, 0.45))
)

// target returns the top of what is in the grid square ahead of the player.
func (g *Game) target() collision.Answer {
	ahead := g.Player.At().AddScaled(g.Camera.Heading(), 1.8)
	above := geom.V(math.Round(ahead.X), ahead.Y+2.9, math.Round(ahead.Z))
	return g.World.Raycast(above, up.Neg(), 6, collision.Filter{Only: collision.Fixed})
}

// build puts a block there. It is an edit of the world, so it is saved, and paths go round it.
func (g *Game) build() error {
	top := g.target()
	middle := top.Point.AddScaled(up, 0.5)
	inTheWay := collision.Filter{Only: collision.Owner | collision.Parts}
	if top.Status != collision.Hit || g.World.OverlapAny(collision.Probe{Shape: blockRoom, Position: middle}, inTheWay).Status != collision.Clear {
		return nil
	}
	return g.World.Edit(func(b *edit.Batch) {
		b.Put(landblock.Static{Shape: block, Position: middle, Surface: landblock.Surface{Tag: builtTag, Material: level.Stone}})
	})
}

func (g *Game) demolish() error {
	top := g.target()
	if top.Status != collision.Hit || top.Tag != builtTag {
		return nil
	}
	return g.World.Edit(func(b *edit.Batch) { b.Remove(edit.Ref{Landblock: top.Thing.Landblock, Key: top.Thing.Key}) })
}
