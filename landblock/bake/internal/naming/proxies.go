package naming

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// Colliders returns what a proxy collides as, in the axes of its mesh, and adds to the model the meshes that they need.
// As in Unreal, each connected piece of the mesh is a collider of its own.
func (r Role) Colliders(m *model.Model, mesh model.Mesh) []model.Instance {
	var colliders []model.Instance
	for _, piece := range pieces(mesh) {
		in, round := model.Instance{}, false
		if r != Convex {
			in, round = fitRound(piece.Vertices, r == Capsule)
		}
		if !round {
			in = model.Instance{Transform: model.Identity(), Kind: model.KindHull, Mesh: len(m.Meshes)}
			m.Meshes = append(m.Meshes, piece)
		}
		colliders = append(colliders, in)
	}
	return colliders
}

// pieces splits a mesh where its triangles do not touch. Vertices at one position count as one, since exporters part
// them at sharp edges. Bare points are one piece.
func pieces(mesh model.Mesh) []model.Mesh {
	if len(mesh.Triangles) == 0 {
		return []model.Mesh{mesh}
	}
	// Each vertex links towards the root of its piece.
	link, first := make([]uint32, len(mesh.Vertices)), map[geom.Vec3]uint32{}
	for i, v := range mesh.Vertices {
		if _, seen := first[v]; !seen {
			first[v] = uint32(i)
		}
		link[i] = first[v]
	}
	root := func(v uint32) uint32 {
		for link[v] != v {
			link[v] = link[link[v]]
			v = link[v]
		}
		return v
	}
	for _, t := range mesh.Triangles {
		link[root(t[1])] = root(t[0])
		link[root(t[2])] = root(t[0])
	}

	var split []model.Mesh
	byRoot, moved := map[uint32]int{}, make([]uint32, len(mesh.Vertices))
	for i, v := range mesh.Vertices {
		if _, seen := byRoot[root(uint32(i))]; !seen {
			byRoot[root(uint32(i))], split = len(split), append(split, model.Mesh{})
		}
		piece := &split[byRoot[root(uint32(i))]]
		moved[i], piece.Vertices = uint32(len(piece.Vertices)), append(piece.Vertices, v)
	}
	for _, t := range mesh.Triangles {
		piece := &split[byRoot[root(t[0])]]
		piece.Triangles = append(piece.Triangles, [3]uint32{moved[t[0]], moved[t[1]], moved[t[2]]})
	}
	return split
}

// roundness is how near every point must be to a sphere's or a capsule's surface, as a share of the radius.
const roundness = 0.95

// fitRound returns the sphere, or the capsule, on which the points lie. It is false if they lie on none.
func fitRound(points []geom.Vec3, capsule bool) (model.Instance, bool) {
	bounds := geom.Box{Min: points[0], Max: points[0]}
	for _, p := range points {
		bounds = bounds.Include(p)
	}
	centre := bounds.Min.Add(bounds.Max).Scale(0.5)
	var pole geom.Vec3
	for _, p := range points {
		if p = p.Sub(centre); p.Len() > pole.Len() {
			pole = p
		}
	}
	// The corners of a box lie on a sphere too, but one that reaches far outside their bounds.
	if size := bounds.Max.Sub(bounds.Min); pole.Len() == 0 || !capsule && pole.Len() > float64(0.65*min(size.X, size.Y, size.Z)) {
		return model.Instance{}, false
	}
	in := model.Instance{Transform: model.Identity(), Kind: model.KindSphere, Mesh: model.NoMesh, Radius: pole.Len()}
	axis := pole.Scale(1 / pole.Len())
	if capsule {
		in.Kind, in.Radius, in.Transform = model.KindCapsule, 0, axesAlong(axis)
		for _, p := range points {
			in.Radius = max(in.Radius, p.Sub(centre).Cross(axis).Len())
		}
		in.HalfHeight = max(pole.Len()-in.Radius, 0)
	}
	in.Transform.Origin = centre
	for _, p := range points {
		p = p.Sub(centre)
		distance := p.AddScaled(axis, -min(max(p.Dot(axis), -in.HalfHeight), in.HalfHeight)).Len()
		if !(distance > float64(in.Radius*roundness) && float64(distance*roundness) < in.Radius) {
			return model.Instance{}, false
		}
	}
	return in, true
}

// axesAlong returns a rotation that turns Y to a unit vector.
func axesAlong(y geom.Vec3) model.Affine {
	other := geom.V(0, 0, 1)
	if math.Abs(y.Z) > 0.5 {
		other = geom.V(1, 0, 0)
	}
	x := y.Cross(other)
	x = x.Scale(1 / x.Len())
	return model.Affine{X: x, Y: y, Z: x.Cross(y)}
}
