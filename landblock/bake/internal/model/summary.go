package model

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Summary measures a model after instancing, in the file's own units.
type Summary struct {
	// Triangles counts degenerate ones too. A hull counts the triangles of its mesh, a primitive none.
	Triangles int64
	// Bounds covers every collider, and is empty with none.
	Bounds geom.Box
	// SurfaceArea is that of the triangles counted.
	SurfaceArea float64
}

// Summary measures every instance.
func (m *Model) Summary() Summary {
	far := geom.V(1, 1, 1).Scale(math.Inf(1)) // an instance may lie beyond the corners of geom.EmptyBox
	s := Summary{Bounds: geom.Box{Min: far, Max: far.Neg()}}
	var placed []geom.Vec3
	for i := range m.Instances {
		in := &m.Instances[i]
		if in.Kind != KindMesh && in.Kind != KindHull {
			s.Bounds = s.Bounds.Union(geom.BoxAround(in.Transform.Origin, in.reach()))
			continue
		}
		mesh := &m.Meshes[in.Mesh]
		placed = placed[:0]
		for _, v := range mesh.Vertices {
			p := in.Transform.Point(v)
			placed = append(placed, p)
			s.Bounds = s.Bounds.Include(p)
		}
		s.Triangles += int64(len(mesh.Triangles))
		s.SurfaceArea += area(placed, mesh.Triangles)
	}
	if s.Bounds.Empty() {
		s.Bounds = geom.EmptyBox()
	}
	return s
}

func area(vertices []geom.Vec3, triangles [][3]uint32) float64 {
	twice := 0.0
	for _, t := range triangles {
		a := vertices[t[0]]
		twice += vertices[t[1]].Sub(a).Cross(vertices[t[2]].Sub(a)).Len()
	}
	return float64(twice / 2)
}

// reach returns how far a primitive extends from its origin along each world axis.
func (in *Instance) reach() geom.Vec3 {
	along := func(row geom.Vec3) float64 {
		round := row
		if in.Kind == KindCylinder {
			round.Y = 0
		}
		return row.Dot(in.HalfExtents) + float64(round.Len()*in.Radius) + float64(row.Y*in.HalfHeight)
	}
	x, y, z := in.Transform.X.Abs(), in.Transform.Y.Abs(), in.Transform.Z.Abs()
	return geom.V(along(geom.V(x.X, y.X, z.X)), along(geom.V(x.Y, y.Y, z.Y)), along(geom.V(x.Z, y.Z, z.Z)))
}
