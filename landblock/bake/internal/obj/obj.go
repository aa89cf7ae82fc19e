// Package obj reads the faces of a Wavefront OBJ file as one mesh.
package obj

import (
	"fmt"
	"io"
	"os"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/polygon"
)

// Read reads the file at path. The model has one mesh and one instance, or neither if there are no faces.
// Every error names the file.
func Read(path string) (*model.Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	m, err := decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func decode(r io.Reader) (*model.Model, error) {
	var p parser
	if err := p.parse(r); err != nil {
		return nil, err
	}
	m := &model.Model{Notes: p.notes()}
	if len(p.faces) == 0 {
		return m, nil
	}
	// Faces are split only now because they may name vertices that come later.
	var splitter polygon.Splitter
	triangles := make([][3]uint32, 0, p.triangles)
	start := uint32(0)
	for _, f := range p.faces {
		var err error
		if triangles, err = splitter.Split(triangles, p.vertices, p.corners[start:f.end]); err != nil {
			return nil, fmt.Errorf("line %d: %w", f.line, err)
		}
		start = f.end
	}
	if splitter.Tangled > 0 {
		m.Notes = append(m.Notes, fmt.Sprintf("polygons that cross themselves were split as fans: %d", splitter.Tangled))
	}
	m.Meshes = []model.Mesh{dropUnusedVertices(p.vertices, triangles)}
	material, sole := model.SoleMaterial(p.runs)
	if !sole {
		m.Meshes[0].SetMaterials(p.runs)
	}
	m.Instances = []model.Instance{{Transform: model.Identity(), Material: material}}
	return m, nil
}

func dropUnusedVertices(vertices []geom.Vec3, triangles [][3]uint32) model.Mesh {
	moved := make([]uint32, len(vertices))
	for _, t := range triangles {
		moved[t[0]], moved[t[1]], moved[t[2]] = 1, 1, 1
	}
	kept := uint32(0)
	for i, used := range moved {
		if used != 0 {
			vertices[kept], moved[i] = vertices[i], kept
			kept++
		}
	}
	for i, t := range triangles {
		triangles[i] = [3]uint32{moved[t[0]], moved[t[1]], moved[t[2]]}
	}
	return model.Mesh{Vertices: vertices[:kept], Triangles: triangles}
}
