// Package obj reads the faces of a Wavefront OBJ file as one mesh, and its collision proxies.
package obj

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/naming"
	"github.com/terrane/terrane/landblock/bake/internal/polygon"
)

// Read reads the file at path. With allMeshes it takes every face, whatever the names of the objects say.
// Every error names the file.
func Read(path string, allMeshes bool) (*model.Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	m, err := decode(file, allMeshes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func decode(r io.Reader, allMeshes bool) (*model.Model, error) {
	var p parser
	if err := p.parse(r); err != nil {
		return nil, err
	}
	things, nodeOf := nodes(p.groups.values)
	roles := make([]naming.Role, len(things))
	if !allMeshes {
		roles = naming.Resolve(things)
	}
	drawn, proxies := &batch{triangles: make([][3]uint32, 0, p.triangles)}, make([]batch, len(things))
	tangled, err := p.split(func(group uint32) *batch {
		switch node := nodeOf[group]; {
		case roles[node].IsProxy():
			return &proxies[node]
		case roles[node] == naming.Drawn:
			return drawn
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	m := &model.Model{Notes: p.notes()}
	if tangled > 0 {
		m.Notes = append(m.Notes, fmt.Sprintf("polygons that cross themselves were split as fans: %d", tangled))
	}
	moved := make([]uint32, len(p.vertices))
	if len(drawn.triangles) > 0 {
		mesh := p.mesh(drawn.triangles, moved)
		material, sole := model.SoleMaterial(drawn.runs)
		if !sole {
			mesh.SetMaterials(drawn.runs)
		}
		m.Meshes, m.Instances = []model.Mesh{mesh}, []model.Instance{{Transform: model.Identity(), Material: material}}
	}
	var report naming.Report
	for i, role := range roles {
		if role != naming.Drawn {
			report.Add(role, naming.Quote(things[i].Name))
		}
		if !role.IsProxy() {
			continue
		}
		material, _ := model.SoleMaterial(proxies[i].runs)
		for _, in := range role.Colliders(m, p.mesh(proxies[i].triangles, moved)) {
			in.Name, in.Material = things[i].Name, material
			m.Instances = append(m.Instances, in)
		}
		if len(m.Instances) > model.MaxInstances {
			return nil, fmt.Errorf("over the limit of %d instances", model.MaxInstances)
		}
	}
	m.Notes = report.AppendNotes(m.Notes)
	return m, nil
}

// batch is triangles that will be one mesh, by the file's numbers for their vertices.
type batch struct {
	triangles [][3]uint32
	runs      []model.Run
}

// split adds the triangles of each face to the batch of its group, if it has one, and counts the faces that cross
// themselves. That waits until the file is parsed, because a face may name vertices that come later.
func (p *parser) split(batchOf func(group uint32) *batch) (tangled int, err error) {
	var splitter polygon.Splitter
	start := uint32(0)
	for _, f := range p.faces {
		corners, b := p.corners[start:f.end], batchOf(f.group)
		if start = f.end; b == nil {
			continue
		}
		if b.triangles, err = splitter.Split(b.triangles, p.vertices, corners); err != nil {
			return 0, fmt.Errorf("line %d: %w", f.line, err)
		}
		if material := p.materials.values[f.material]; len(b.runs) == 0 || b.runs[len(b.runs)-1].Material != material {
			b.runs = append(b.runs, model.Run{Material: material})
		}
		b.runs[len(b.runs)-1].Triangles += len(corners) - 2
	}
	return splitter.Tangled, nil
}

// mesh takes the vertices that the triangles use, in the file's order, and renumbers the triangles.
// Moved is scratch space, with a zero for each vertex of the file.
func (p *parser) mesh(triangles [][3]uint32, moved []uint32) model.Mesh {
	var used []uint32
	for _, t := range triangles {
		for _, v := range t {
			if moved[v] == 0 {
				moved[v], used = 1, append(used, v)
			}
		}
	}
	slices.Sort(used)
	m := model.Mesh{Vertices: make([]geom.Vec3, len(used)), Triangles: triangles}
	for i, v := range used {
		m.Vertices[i], moved[v] = p.vertices[v], uint32(i)
	}
	for i, t := range triangles {
		triangles[i] = [3]uint32{moved[t[0]], moved[t[1]], moved[t[2]]}
	}
	for _, v := range used {
		moved[v] = 0
	}
	return m
}
