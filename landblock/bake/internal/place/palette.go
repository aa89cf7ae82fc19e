package place

import (
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// Palette turns the names that a mesh gives its triangles into materials.
type Palette struct {
	IDs map[string]uint16
	// Frictions is sorted.
	Frictions []shape.Friction
}

// faces is triangles, and their materials unless they have none.
type faces struct {
	triangles [][3]uint32
	materials []uint16
	frictions []shape.Friction
}

// facesOf returns the triangles of a mesh that is the collider's, or has been made from it by a transform.
func (c *Collider) facesOf(m *model.Mesh) faces {
	f := faces{triangles: m.Triangles}
	if c.Palette == nil || c.Source.Materials == nil {
		return f
	}
	ids := make([]uint16, len(c.Source.MaterialNames))
	for i, name := range c.Source.MaterialNames {
		ids[i] = c.Palette.IDs[name]
	}
	f.materials, f.frictions = make([]uint16, len(f.triangles)), c.Palette.Frictions
	for i, name := range c.Source.Materials {
		f.materials[i] = ids[name]
	}
	return f
}

// packMaterials leaves out the frictions that are not used, so that changing one changes few shapes.
func (f *faces) packMaterials() string {
	return shape.PackMaterials(f.materials, UsedFrictions(f.frictions, len(f.materials), func(i int) uint16 { return f.materials[i] }))
}

// UsedFrictions returns those of a sorted list that any of n triangles or quads has.
func UsedFrictions(frictions []shape.Friction, n int, material func(int) uint16) (used []shape.Friction) {
	if len(frictions) == 0 || n == 0 {
		return nil
	}
	has := make([]bool, int(frictions[len(frictions)-1].Material)+1)
	for i := range n {
		if m := int(material(i)); m < len(has) {
			has[m] = true
		}
	}
	for _, f := range frictions {
		if has[f.Material] {
			used = append(used, f)
		}
	}
	return used
}
