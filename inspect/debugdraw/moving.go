package debugdraw

import (
	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

const (
	contactLength = 0.25
	// An outdoor cell's outline has drapes pieces along each side, and is hover metres above the terrain.
	drapes, hover = 4, 0.05
)

var bodyKinds = [...]Kind{physics.NoBody: Owner, physics.KinematicBody: Kinematic, physics.DynamicBody: Body, physics.CharacterBody: Character}

// AddMoving draws the owners whose bounds overlap a region, and their shadows and contacts, as far as those are
// among the given kinds. Poses are those of the last tick. Call it wherever the world may be queried. The region
// must be finite, and cover at most a million landblocks.
func (g *Geometry) AddMoving(world *terrane.World, region geom.Box, kinds Kind) error {
	w := world.Physics().Table()
	region, err := g.enter(w.Space, region)
	if err != nil {
		return err
	}
	w.Owners.Each(region, func(i int32) {
		item := itemOf(w, i)
		if kinds&item.Kind != 0 {
			g.owner(w.Owners.At(i))
			g.finish(item)
		}
		if item.Kind = Shadow; kinds&Shadow != 0 {
			flood, _ := world.Root().Shadows(item.Owner, g.cells) // it fails only for an owner that is gone
			g.cells = flood.Cells
			g.shadows(world.Root(), &flood)
			g.finish(item)
		}
		if item.Kind = Contact; kinds&Contact != 0 && w.Kind(i) == physics.DynamicBody {
			g.touches = w.Stepper.AppendTouches(g.touches[:0], i)
			for _, t := range g.touches {
				g.line(g.vertex(t.Point), g.vertex(t.Point.AddScaled(t.Normal, contactLength)))
			}
			g.finish(item)
		}
	})
	return nil
}

func itemOf(w *physics.BodyTable, i int32) Item {
	o := w.Owners.At(i)
	item := Item{Kind: bodyKinds[w.Kind(i)], Owner: w.Owners.Handle(i), Tag: o.Tag, Material: o.Material}
	if item.Kind != Owner {
		item.State, item.Relevance = physics.State(w.Bodies[i].State), physics.Relevance(w.Bodies[i].Relevance)
	}
	if o.Kind == shadow.Sensor {
		item.Kind = Sensor
	}
	return item
}

func (g *Geometry) owner(o *shadow.Placement) {
	rot := o.Rot.Matrix()
	for k := range o.Pieces {
		if f := o.Pieces[k].Placed(&rot, o.Pos); o.Kind == shadow.Sensor {
			g.outline(o.Pieces[k].Shape, &f)
		} else {
			g.surface(o.Pieces[k].Shape, &f)
		}
	}
}

func (g *Geometry) shadows(root *collision.Root, flood *shadow.Flood) {
	bounds := g.space.InBox(flood.Bounds)
	g.edges(bounds, &unplaced)
	for _, c := range flood.Cells {
		b := root.Record(c.Landblock)
		if c.Indoor() {
			g.cell(&b.Rooms()[b.FindRoom(c.Key)], g.space.Origin(b.Square()))
		} else {
			g.square(b, g.space.InID(landblock.ID{I: int32(c.Column), J: int32(c.Row)}), bounds.Min.Y)
		}
	}
}

// square outlines an outdoor cell, on the terrain or, where there is none, at a height.
func (g *Geometry) square(b *landblock.Record, cell landblock.Square, height float64) {
	step := g.space.Size / landblock.CellsPerSide / drapes
	x, z, base := drapes*cell.X, drapes*cell.Z, uint32(len(g.Vertices))
	for side, along := range [...]landblock.Square{{X: 1}, {Z: 1}, {X: -1}, {Z: -1}} {
		for k := range drapes {
			p := geom.V(float64(x)*step, height, float64(z)*step)
			if ground, ok := b.Heightfield().Height(p.X, p.Z); ok {
				p.Y = ground.Distance + hover
			}
			g.line(g.vertex(p.Add(g.space.Origin(b.Square()))), base+uint32(side*drapes+k+1)%(4*drapes))
			x, z = x+along.X, z+along.Z
		}
	}
}
