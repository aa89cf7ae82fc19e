package debugdraw

import (
	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
)

// arrowHead is the length of that on a one-way link, in metres.
const arrowHead = 0.2

// AddNavigation draws what overlaps a region of a map's mesh and links, and of the paths of all the world's walkers, as far as
// those are among the given kinds. All of it is a little over the ground. Call it on the goroutine that changes the world.
func (g *Geometry) AddNavigation(world *terrane.World, ground nav.Map, region geom.Box, kinds Kind) error {
	if _, err := g.enter(world.Root().Space(), region); err != nil {
		return err
	}
	if kinds&Navigation != 0 {
		g.mesh(world, ground.Mesh(), region)
	}
	if kinds&Link != 0 {
		ground.Mesh().EachLink(region, func(l nav.Link) {
			if geom.EmptyBox().Include(l.From).Include(l.To).Overlaps(region) {
				g.link(l)
				g.finish(Item{Kind: Link, Landblock: world.Grid().At(l.From), Key: landblock.Key(l.ID), Cost: l.Cost})
			}
		})
	}
	if system := nav.Of(world); system != nil && kinds&Path != 0 {
		for walker := range system.Walkers {
			g.path(system, walker, region)
		}
	}
	return nil
}

// lifted adds a vertex a little over a point, which is in the world's own axes.
func (g *Geometry) lifted(p geom.Vec3) uint32 {
	return g.vertex(g.space.In(p).Add(geom.V(0, hover, 0)))
}

// mesh makes an item of each run of pieces that are alike.
func (g *Geometry) mesh(world *terrane.World, mesh nav.Mesh, region geom.Box) {
	var run Item
	mesh.EachQuad(region, func(q nav.Quad) {
		bounds := geom.EmptyBox()
		for _, corner := range q.Corners {
			bounds = bounds.Include(corner)
		}
		if !bounds.Overlaps(region) {
			return
		}
		if item := (Item{Kind: Navigation, Landblock: world.Grid().At(bounds.Centre()), Cost: q.Cost, Outdated: q.Outdated}); item != run {
			g.finish(run)
			run = item
		}
		var corners [4]uint32
		for i := range corners {
			corners[i] = g.lifted(q.Corners[i])
		}
		g.quad(corners[0], corners[1], corners[2], corners[3])
		for i := range corners {
			g.line(corners[i], corners[(i+1)%4])
		}
	})
	g.finish(run)
}

func (g *Geometry) link(l nav.Link) {
	tip := g.lifted(l.To)
	g.line(g.lifted(l.From), tip)
	if along := l.To.Sub(l.From); l.OneWay && along.Len() > 0 {
		back, side := along.Scale(-arrowHead/along.Len()), along.Cross(g.space.Out(geom.V(0, 1, 0)))
		if side.Len() == 0 {
			side = geom.V(1, 0, 0)
		}
		for _, sign := range [...]float64{-1, 1} {
			g.line(g.lifted(l.To.Add(back).AddScaled(side, sign*arrowHead/2/side.Len())), tip)
		}
	}
}

func (g *Geometry) path(system *nav.System, walker physics.Character, region geom.Box) {
	feet, _ := walker.Position() // it fails only for one that is gone
	g.ahead = system.Progress(walker, append(g.ahead[:0], feet)).Ahead
	bounds := geom.EmptyBox()
	for _, p := range g.ahead {
		bounds = bounds.Include(p)
	}
	if !bounds.Overlaps(region) {
		return
	}
	for i, p := range g.ahead {
		if at := g.lifted(p); i > 0 {
			g.line(at-1, at)
		}
	}
	g.finish(Item{Kind: Path, Owner: walker.Owner()})
}
