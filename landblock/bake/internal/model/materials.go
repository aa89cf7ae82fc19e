package model

import "slices"

// MaterialOf returns the name that the file gives the material of one triangle of an instance, or "" if it gives none.
func (m *Model) MaterialOf(in *Instance, triangle int) string {
	if in.Kind != KindMesh || in.Material != "" || m.Meshes[in.Mesh].Materials == nil {
		return in.Material
	}
	mesh := &m.Meshes[in.Mesh]
	return mesh.MaterialNames[mesh.Materials[triangle]]
}

// Run is a number of consecutive triangles that have one material.
type Run struct {
	Material  string
	Triangles int
}

// SoleMaterial returns the material of all the runs, and false if they have several.
func SoleMaterial(runs []Run) (string, bool) {
	if len(runs) == 0 {
		return "", true
	}
	if slices.ContainsFunc(runs, func(r Run) bool { return r.Material != runs[0].Material }) {
		return "", false
	}
	return runs[0].Material, true
}

// SetMaterials gives each triangle the material of its run. The runs must cover the triangles.
func (m *Mesh) SetMaterials(runs []Run) {
	m.Materials, m.MaterialNames = make([]uint32, 0, len(m.Triangles)), nil
	numbers := map[string]uint32{}
	for _, run := range runs {
		number, known := numbers[run.Material]
		if !known {
			number = uint32(len(m.MaterialNames))
			numbers[run.Material], m.MaterialNames = number, append(m.MaterialNames, run.Material)
		}
		for range run.Triangles {
			m.Materials = append(m.Materials, number)
		}
	}
}
