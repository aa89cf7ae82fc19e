package gltf

import (
	"encoding/binary"
	"fmt"

	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// meshCache lets instances share what they can. Its values index the model's meshes, or are NoMesh.
type meshCache struct {
	byUse map[meshUse]meshRef
	// byContent finds meshes that differ only in their looks.
	byContent map[string]int
	byShape   map[*shape]int
	byProxy   map[proxyUse][]model.Instance
	// renumbered holds, for each vertex of the primitive being read, one more than its number in the mesh, or 0.
	renumbered          []uint32
	vertices, triangles int
}

// meshUse is a mesh of the file in a pose, read for its triangles or, if it has none, as the points of a hull.
type meshUse struct {
	index, skin integer
	// weights are those of the node, as text.
	weights string
	points  bool
}

// meshRef is a mesh of the model, and its material if it has only one.
type meshRef struct {
	at       int
	material string
}

func newMeshCache() meshCache {
	return meshCache{
		byUse: map[meshUse]meshRef{}, byContent: map[string]int{}, byShape: map[*shape]int{}, byProxy: map[proxyUse][]model.Instance{},
	}
}

// meshInstance returns a node's mesh as a collider of a kind. It has NoMesh if the mesh holds nothing of that kind.
func (r *reader) meshInstance(n *node, kind model.Kind) (model.Instance, error) {
	ref, err := r.mesh(n, false)
	if err == nil && ref.at == model.NoMesh && kind == model.KindHull {
		ref, err = r.mesh(n, true)
	}
	return model.Instance{Transform: model.Identity(), Kind: kind, Mesh: ref.at, Material: ref.material}, err
}

func (r *reader) mesh(n *node, points bool) (meshRef, error) {
	// Many colliders may name one node, and one mesh may be read in many poses.
	if err := r.data.reserve(bytesPerStep * int64(len(n.Weights))); err != nil {
		return meshRef{}, err
	}
	use := meshUse{*n.Mesh, or(n.Skin, -1), fmt.Sprint(n.Weights), points}
	if ref, ok := r.byUse[use]; ok {
		return ref, nil
	}
	source, err := lookup(r.doc.Meshes, use.index, "mesh")
	if err != nil {
		return meshRef{}, err
	}
	if err := r.data.reserve(bytesPerStep * int64(len(source.Weights)+len(source.Primitives))); err != nil {
		return meshRef{}, err
	}
	pose, err := r.poseOf(n, source)
	if err != nil {
		return meshRef{}, err
	}
	material, sole := r.soleMaterial(source)
	key := contentKey(source, points, !sole)
	if pose.deforms() {
		key += fmt.Sprint(use)
	}
	at, ok := r.byContent[key]
	if !ok {
		m, runs, err := r.readMesh(source, pose, points)
		if err != nil {
			return meshRef{}, fmt.Errorf("mesh %d, %w", use.index, err)
		}
		if !sole {
			m.SetMaterials(runs)
		}
		at = r.addMesh(m)
	}
	r.byUse[use], r.byContent[key] = meshRef{at, material}, at
	return r.byUse[use], nil
}

func (r *reader) readMesh(source *mesh, pose pose, points bool) (m model.Mesh, runs []model.Run, err error) {
	runs = r.materialRuns(source)
	for i := range source.Primitives {
		before := len(m.Triangles)
		if err := r.appendPrimitive(&m, &source.Primitives[i], pose, points); err != nil {
			return m, nil, fmt.Errorf("primitive %d: %w", i, err)
		}
		runs[i].Triangles = len(m.Triangles) - before
	}
	return m, runs, nil
}

// maxMaterialName bounds the time spent on a name that many primitives share.
const maxMaterialName = 1024

// materialRuns returns a run for each primitive, as yet with no triangles.
func (r *reader) materialRuns(m *mesh) []model.Run {
	runs := make([]model.Run, len(m.Primitives))
	for i := range runs {
		// A file that was stripped of its looks may still index its materials.
		if index := or(m.Primitives[i].Material, -1); index >= 0 && index < integer(len(r.doc.Materials)) {
			name := r.doc.Materials[index].Name
			runs[i].Material = name[:min(len(name), maxMaterialName)]
		}
	}
	return runs
}

func (r *reader) soleMaterial(m *mesh) (string, bool) { return model.SoleMaterial(r.materialRuns(m)) }

func (r *reader) addMesh(m model.Mesh) int {
	if len(m.Vertices) == 0 {
		return model.NoMesh
	}
	r.out.Meshes = append(r.out.Meshes, m)
	return len(r.out.Meshes) - 1
}

func contentKey(m *mesh, points, withMaterials bool) string {
	key := fmt.Append(nil, points, withMaterials)
	for _, p := range m.Primitives {
		dracoView := integer(-1)
		if p.Extensions.Draco != nil {
			dracoView = p.Extensions.Draco.BufferView
		}
		for _, n := range [...]integer{or(p.position(), -1), or(p.Indices, -1), or(p.Mode, modeTriangles), dracoView} {
			key = binary.AppendVarint(key, int64(n))
		}
		if withMaterials {
			key = binary.AppendVarint(key, int64(or(p.Material, -1)))
		}
	}
	return string(key)
}
