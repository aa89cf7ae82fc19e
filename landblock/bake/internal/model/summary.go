package model

import "math"

// Box is an axis-aligned bounding box.
type Box struct {
	Min Vec3 `json:"min"`
	Max Vec3 `json:"max"`
}

// Summary measures a model after instancing, in the file's own units.
type Summary struct {
	// Triangles counts degenerate ones too. A hull counts the triangles of its mesh, a primitive none.
	Triangles int64 `json:"triangles"`
	// Bounds covers every collider, and is nil with none.
	Bounds *Box `json:"aabb"`
	// SurfaceArea is that of the triangles counted.
	SurfaceArea float64 `json:"surface_area"`
}

// Summary measures every instance.
func (m *Model) Summary() Summary {
	var s Summary
	inf := math.Inf(1)
	bounds := Box{Min: Vec3{inf, inf, inf}, Max: Vec3{-inf, -inf, -inf}}
	var placed []Vec3
	for i := range m.Instances {
		in := &m.Instances[i]
		if in.Kind != KindMesh && in.Kind != KindHull {
			reach := in.reach()
			bounds.include(in.Transform.Origin.Sub(reach))
			bounds.include(in.Transform.Origin.Add(reach))
			continue
		}
		mesh := &m.Meshes[in.Mesh]
		placed = placed[:0]
		for _, v := range mesh.Vertices {
			p := in.Transform.Point(v)
			placed = append(placed, p)
			bounds.include(p)
		}
		s.Triangles += int64(len(mesh.Triangles))
		s.SurfaceArea += area(placed, mesh.Triangles)
	}
	if bounds.Min[0] <= bounds.Max[0] {
		s.Bounds = &bounds
	}
	return s
}

func area(vertices []Vec3, triangles [][3]uint32) float64 {
	twice := 0.0
	for _, t := range triangles {
		a := vertices[t[0]]
		twice += vertices[t[1]].Sub(a).Cross(vertices[t[2]].Sub(a)).Length()
	}
	return float64(twice / 2)
}

func (b *Box) include(p Vec3) {
	for axis, x := range p {
		b.Min[axis] = min(b.Min[axis], x)
		b.Max[axis] = max(b.Max[axis], x)
	}
}

// reach returns how far a primitive extends from its origin along each world axis.
func (in *Instance) reach() Vec3 {
	var reach Vec3
	t := &in.Transform
	for axis := range reach {
		row := Vec3{math.Abs(t.X[axis]), math.Abs(t.Y[axis]), math.Abs(t.Z[axis])}
		reach[axis] = row.Dot(in.HalfExtents) + float64(row.Length()*in.Radius) + float64(row[1]*in.HalfHeight)
	}
	return reach
}
