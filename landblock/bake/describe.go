package bake

import (
	"cmp"
	"context"

	"github.com/terrane/terrane/geom"
)

// MeshInfo describes a mesh file after instancing, in its own axes and units.
type MeshInfo struct {
	// Triangles counts degenerate ones too.
	Triangles int64
	// Bounds is empty if nothing collides.
	Bounds      geom.Box
	SurfaceArea float64
	// Notes say what was assumed, chosen or left out.
	Notes []string
}

// DescribeMesh reads an OBJ, glTF or GLB file. The reading's Scale and Up do not change what it reports.
func DescribeMesh(path string, r MeshReading) (MeshInfo, error) {
	if err := usage(r.err()); err != nil {
		return MeshInfo{}, err
	}
	m, err := readModel(path, r)
	if err != nil {
		return MeshInfo{}, err
	}
	s := m.Summary()
	return MeshInfo{s.Triangles, s.Bounds, s.SurfaceArea, prefixed(path, append(m.Notes, nodeNotes(m)...))}, nil
}

// TerrainInfo describes a height map, in its own units.
type TerrainInfo struct {
	Width, Height int
	// Min and Max leave out the NoData samples, and are 0 if there are no others.
	Min, Max float64
	NoData   int64
	// Spacing is the metres between columns and between rows that the file states, or zeros.
	Spacing [2]float64
	// HeightUnit is the metres in a value of 1, as the file states or as bake would assume.
	HeightUnit float64
	// Notes say what was assumed.
	Notes []string
}

// DescribeTerrain reads all of a height map. The reading's Spacing, Scale and Offset do not change what it reports.
func DescribeTerrain(path string, r HeightReading) (TerrainInfo, error) {
	if err := usage(r.err()); err != nil {
		return TerrainInfo{}, err
	}
	m, err := openHeights(context.Background(), []string{path}, r)
	if err != nil {
		return TerrainInfo{}, err
	}
	defer m.Close()
	s, err := m.Summary(context.Background())
	if err != nil {
		return TerrainInfo{}, err
	}
	info := TerrainInfo{m.Width, m.Height, s.Min, s.Max, s.NoData, [2]float64{m.Spacing.Column, m.Spacing.Row}, m.Unit, m.Notes}
	if r.Spacing == 0 && m.Spacing.Note != "" {
		info.Notes = append(info.Notes, m.Name+": "+m.Spacing.Note)
	}
	if m.UnitNote != "" {
		info.Notes = append(info.Notes, m.Name+": "+m.UnitNote)
	}
	if err := m.CheckHeights(cmp.Or(r.Scale, m.Unit), r.Offset); err != nil {
		info.Notes = append(info.Notes, err.Error())
	}
	return info, nil
}
