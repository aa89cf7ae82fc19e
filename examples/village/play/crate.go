package play

import (
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/examples/village/level"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/kit"
	"github.com/terrane/terrane/landblock/marker"
)

var crateShape = shape.Box(geom.V(0.4, 0.4, 0.4))

func (g *Game) spawnCrate(m marker.Marker) (entity.Def, error) {
	return single(g.World.Solver.AddBody(kit.BodyDef{Shape: crateShape, Position: m.Position, Mass: 25, Surface: loose(level.Plank)}))
}
