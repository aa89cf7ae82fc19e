package main

import (
	"github.com/terrane/terrane/examples/village/render"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/debugdraw"
	"github.com/terrane/terrane/kit"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
	"github.com/terrane/terrane/water"
)

// scenery has a render mesh for each resident landblock.
type scenery map[landblock.ID]*tile

// tile shows its old mesh until the next has been built.
type tile struct {
	shown *render.Mesh
	next  chan *render.Mesh
}

// follow takes in the frame's load events. Building and blasting make those too. A record never changes, so its mesh is
// built off the frame.
func (s scenery) follow(world *kit.World) {
	for _, e := range world.Events() {
		switch id := e.Landblock.ID; e.Landblock.Kind {
		case streamer.Unloaded:
			delete(s, id)
		case streamer.Loaded:
			if s[id] == nil {
				s[id] = &tile{shown: &render.Mesh{}}
			}
			record, next := world.Record(id), make(chan *render.Mesh, 1)
			s[id].next = next
			go func() { next <- meshOf(record) }()
		case streamer.Failed: // what was there still is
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
	if record == nil || record.Leaves() == 0 {
		return mesh
	}
	var g debugdraw.Geometry
	mesh.Origin = record.Bounds().Min
	g.Reset(mesh.Origin)
	g.AddRecord(record, debugdraw.Solid)
	for _, item := range g.Items {
		vertices, triangles := g.Vertices[item.Vertices.First:item.Vertices.End], g.Triangles[item.Triangles.First:item.Triangles.End]
		mesh.Add(vertices, triangles, uint32(item.Vertices.First), lookOf(item, mesh.Origin))
	}
	for _, volume := range water.Volumes(record) {
		low, high := volume.Bounds.Min.Sub(mesh.Origin).Narrow(), volume.Bounds.Max.Sub(mesh.Origin).Narrow()
		surface := []geom.Vec3f{{X: low.X, Y: high.Y, Z: low.Z}, {X: low.X, Y: high.Y, Z: high.Z}, high, {X: high.X, Y: high.Y, Z: low.Z}}
		mesh.Add(surface, [][3]uint32{{0, 1, 2}, {0, 2, 3}}, 0, lakeLook())
	}
	return mesh
}
