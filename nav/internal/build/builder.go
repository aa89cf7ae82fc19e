// Package build makes the tiles of a navigation mesh from a view of the world.
//
// It works where the character controller does: with the capsule itself. Over the centre of each cell it finds the heights at
// which the capsule would overlap something, which are spans. The top of a span is a place where the capsule rests, and what
// it rests on says whether it can stand there and step to the next. So walls, ceilings and stairs need no rules of their own.
// Open terrain gets no spans: a block of cells with nothing near it is walkable if its quads are.
//
// Everything is in the inner axes, and relative to the tile's origin.
package build

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/tile"
)

// Builder builds one tile at a time, on one goroutine. Between tiles it holds only scratch space. The zero value is ready.
type Builder struct {
	scene
	field
	areas   areaTable
	terrain terrainMasks
	solid   solidShape
	merger  merger
	queue   []int32
}

// Job says what to build.
type Job struct {
	Agent *Agent
	World *collision.Searcher
	ID    tile.ID
	// Volumes are those that may touch the tile, in the order of their ids.
	Volumes []*Volume
	// Water is true if the world's water acts on characters.
	Water bool
}

// Tile builds a tile. If one of those that are given, which may be nil, was built from the same things, it returns that one.
func (b *Builder) Tile(job Job, known ...*tile.Tile) *tile.Tile {
	inputs := b.survey(job)
	defer b.release()
	if b.heights.Empty() && len(b.patches)+len(b.unknown) == 0 {
		return job.Agent.Empty
	}
	for _, t := range known {
		if t != nil && t.Inputs == inputs {
			return t
		}
	}
	t := &tile.Tile{Inputs: inputs, Unknown: append([]geom.Box(nil), b.unknown...)}
	b.reset(job.Agent)
	b.areas.reset(job.Agent)
	b.gather()
	b.markBusy()
	b.fill()
	b.link()
	b.findWalkable()
	b.applyVolumes()
	if b.mergeCells(t); len(t.Rects) > tile.Most || len(b.areas.list) > tile.Most {
		// Nothing can be said of a tile that is too intricate to store.
		t = &tile.Tile{Inputs: inputs, Unknown: []geom.Box{b.box}}
	} else {
		b.addPortals(t)
		b.addDrops(t)
		b.copyTerrain(t)
		t.Areas = append(t.Areas, b.areas.list...)
	}
	t.Index()
	return t
}

// markBusy finds the blocks that need spans.
func (b *Builder) markBusy() {
	for i := range b.triangles {
		c := &b.triangles[i].Corners
		b.markAround(geom.Box{Min: c[0].Min(c[1]).Min(c[2]), Max: c[0].Max(c[1]).Max(c[2])})
	}
	for i := range b.gathered.Shapes {
		s := &b.gathered.Shapes[i]
		b.markAround(s.Shape.BoundsIn(&s.Frame))
	}
	for _, box := range b.unknown {
		b.markAround(box)
	}
	for _, v := range b.Volumes {
		b.markAround(v.Bounds().Shift(b.origin.Neg()))
	}
	b.markTerrain()
	b.clearBusy()
}

// fill adds the spans. The walls of meshes come after all the floors, since they matter only near one.
func (b *Builder) fill() {
	b.addTerrain()
	for i := range b.gathered.Shapes {
		b.addConvex(&b.gathered.Shapes[i])
	}
	b.queue = b.queue[:0]
	for i := range b.triangles {
		if t := &b.triangles[i]; t.Kind != collision.Terrain && b.isWall(&t.Corners) {
			b.queue = append(b.queue, int32(i))
		} else {
			b.addSheet(&t.Corners, 0, surface{area: b.areas.ofMaterial(t.Material), terrain: t.Kind == collision.Terrain}, &b.busy)
		}
	}
	b.addWater()
	for _, i := range b.queue {
		b.addWall(&b.triangles[i].Corners, b.areas.ofMaterial(b.triangles[i].Material))
	}
	for _, box := range b.unknown {
		b.addUnknown(box)
	}
}

// addUnknown fills a box and all above it, since the controller takes absent content at or below it for a wall.
func (b *Builder) addUnknown(box geom.Box) {
	cells := b.cellsIn(box)
	for z := cells.z0; z < cells.z1; z++ {
		for x := cells.x0; x < cells.x1; x++ {
			b.add(column(x, z), box.Min.Y, &top{high: math.MaxFloat32, support: onUnknown})
		}
	}
}
