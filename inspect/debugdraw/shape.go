package debugdraw

import (
	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/shadow"
)

// AddShape draws one owner as if it stood unturned at Origin, for a renderer that places it by its pose. Call it
// wherever the world may be queried. It fails if the owner has been removed.
func (g *Geometry) AddShape(world *terrane.World, owner shadow.Owner) error {
	w := world.Physics().Table()
	placed := w.Owners.Find(owner)
	if placed == nil {
		return collision.ErrStale
	}
	g.space = w.Space
	o := *placed
	o.Pos, o.Rot = g.space.In(g.Origin), geom.Identity()
	g.owner(&o)
	g.finish(itemOf(w, int32(owner.Index)))
	return nil
}
