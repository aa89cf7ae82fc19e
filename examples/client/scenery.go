package main

import (
	"image/color"
	"log"
	"math"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/examples/client/render"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/debugdraw"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/streamer"
)

// scenery has a render mesh for each resident landblock.
type scenery map[landblock.ID]*tile

// tile shows its old mesh until the next has been built.
type tile struct {
	shown *render.Mesh
	next  chan *render.Mesh
}

// follow takes in the last Update's load events. A record never changes, so its mesh is built off the frame.
func (s scenery) follow(world *terrane.World) {
	for _, event := range world.Streamer().Events() {
		switch record := world.Record(event.ID); {
		case event.Kind == streamer.Failed:
			log.Print(event.Err)
		case record == nil:
			delete(s, event.ID)
		default:
			if s[event.ID] == nil {
				s[event.ID] = &tile{shown: &render.Mesh{}}
			}
			next := make(chan *render.Mesh, 1)
			s[event.ID].next = next
			go func() { next <- meshOf(record) }()
		}
	}
}

func (s scenery) appendMeshes(meshes []*render.Mesh) []*render.Mesh {
	for _, t := range s {
		select {
		case t.shown = <-t.next:
		default:
		}
		meshes = append(meshes, t.shown)
	}
	return meshes
}

// meshOf draws what collides. A game with art of its own has its source load that, as each landblock's Payload.
func meshOf(record *landblock.Record) *render.Mesh {
	mesh := &render.Mesh{}
	if record.Leaves() == 0 {
		return mesh
	}
	var g debugdraw.Geometry
	mesh.Origin = record.Bounds().Min
	g.Reset(mesh.Origin)
	g.AddRecord(record, debugdraw.Solid)
	for _, item := range g.Items {
		vertices := g.Vertices[item.Vertices.First:item.Vertices.End]
		mesh.Add(vertices, g.Triangles[item.Triangles.First:item.Triangles.End], uint32(item.Vertices.First), lookOf(item, render.Bounds(vertices)))
	}
	return mesh
}

var (
	grass, cliff = rgb(104, 142, 70), rgb(128, 118, 100)
	woods        = []color.RGBA{rgb(124, 90, 60), rgb(146, 108, 68), rgb(104, 78, 56)}
	stones       = []color.RGBA{rgb(140, 138, 134), rgb(120, 120, 122), rgb(156, 150, 138)}
	needles      = []color.RGBA{rgb(48, 104, 62), rgb(62, 118, 58), rgb(42, 92, 66), rgb(86, 126, 56)}
	plasters     = []color.RGBA{rgb(226, 212, 184), rgb(214, 166, 124), rgb(190, 204, 210), rgb(222, 190, 120), rgb(200, 140, 122)}
	roof         = rgb(150, 78, 60)
)

func rgb(r, g, b uint8) color.RGBA { return color.RGBA{r, g, b, 255} }

// lookOf chooses colours by the demo world's materials. What a pack holds is mostly drawn as stone.
func lookOf(item debugdraw.Item, box geom.Box) render.Look {
	pick := func(from []color.RGBA) color.RGBA { return from[uint64(item.Key)%uint64(len(from))] }
	// parts is one colour where a test holds, and another elsewhere.
	parts := func(test func(middle, normal geom.Vec3) bool, yes, no color.RGBA) render.Look {
		return render.Look{Paint: func(middle, normal geom.Vec3) color.RGBA {
			if test(middle, normal) {
				return yes
			}
			return no
		}}
	}
	level := func(_, normal geom.Vec3) bool { return math.Abs(normal.Y) > 0.75 }
	switch size := box.Max.Sub(box.Min); {
	case item.Kind == debugdraw.Terrain:
		look := parts(level, grass, cliff)
		look.Ground = true
		return look
	case item.Kind == debugdraw.Building:
		return parts(level, roof, pick(plasters))
	case item.Kind == debugdraw.Walls:
		look := parts(level, woods[1], plasters[0])
		look.Range = 70
		return look
	case item.Material == demo.Wood && size.Y > 9 && size.X > 3:
		return parts(func(middle, _ geom.Vec3) bool { return middle.Y > box.Min.Y+0.3*size.Y }, pick(needles), woods[2])
	case item.Material == demo.Wood:
		return render.Plain(pick(woods))
	}
	return render.Plain(pick(stones))
}
