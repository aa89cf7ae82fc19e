package gltf

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// Primitive modes. Those below modeTriangles are points and lines.
const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

// meshCache lets instances share what they can.
type meshCache struct {
	byIndex map[meshUse]meshRef
	// byContent finds meshes that differ only in their looks.
	byContent map[string]int
	byShape   map[integer]int
	// renumbered holds, for each vertex of the primitive being read, one more than its number in the mesh, or 0.
	renumbered          []uint32
	vertices, triangles int
}

// meshUse is a mesh of the file, read for its triangles or, if it has none, as the points of a hull.
type meshUse struct {
	index  integer
	points bool
}

// meshRef is the place of a mesh in the model, or NoMesh, and its material if it has only one.
type meshRef struct {
	at       int
	material string
}

func newMeshCache() meshCache {
	return meshCache{byIndex: map[meshUse]meshRef{}, byContent: map[string]int{}, byShape: map[integer]int{}}
}

// mesh reads one of the file's meshes. It gives NoMesh for one that holds nothing of that kind.
func (r *reader) mesh(index integer, kind model.Kind) (meshRef, error) {
	ref, err := r.meshFor(meshUse{index: index})
	if err == nil && ref.at == model.NoMesh && kind == model.KindHull {
		return r.meshFor(meshUse{index: index, points: true})
	}
	return ref, err
}

func (r *reader) meshFor(use meshUse) (meshRef, error) {
	if ref, ok := r.byIndex[use]; ok {
		return ref, nil
	}
	source, err := lookup(r.doc.Meshes, use.index, "mesh")
	if err != nil {
		return meshRef{}, err
	}
	runs := make([]model.Run, len(source.Primitives))
	for i := range runs {
		runs[i].Material = r.materialName(&source.Primitives[i])
	}
	material, sole := model.SoleMaterial(runs)
	key := contentKey(source, use.points, !sole)
	at, ok := r.byContent[key]
	if !ok {
		var m model.Mesh
		for i := range source.Primitives {
			before := len(m.Triangles)
			if err := r.appendPrimitive(&m, &source.Primitives[i], use.points); err != nil {
				return meshRef{}, fmt.Errorf("mesh %d, primitive %d: %w", use.index, i, err)
			}
			runs[i].Triangles = len(m.Triangles) - before
		}
		if !sole {
			m.SetMaterials(runs)
		}
		at = r.addMesh(m)
	}
	r.byIndex[use], r.byContent[key] = meshRef{at, material}, at
	return r.byIndex[use], nil
}

// materialName is empty for a material that does not exist, as in a file that was stripped of its looks.
func (r *reader) materialName(p *primitive) string {
	material, err := lookup(r.doc.Materials, or(p.Material, -1), "material")
	if err != nil {
		return ""
	}
	return material.Name
}

// setMesh makes an instance place one of the file's meshes.
func (r *reader) setMesh(in *model.Instance, index integer) error {
	ref, err := r.mesh(index, in.Kind)
	in.Mesh, in.Material = ref.at, ref.material
	return err
}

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
		for _, n := range [...]integer{or(p.Attributes.Position, -1), or(p.Indices, -1), or(p.Mode, modeTriangles)} {
			key = binary.AppendVarint(key, int64(n))
		}
		if withMaterials {
			key = binary.AppendVarint(key, int64(or(p.Material, -1)))
		}
	}
	return string(key)
}

func (r *reader) appendPrimitive(m *model.Mesh, p *primitive, points bool) error {
	mode := or(p.Mode, modeTriangles)
	switch {
	case mode < 0 || mode > modeFan:
		return fmt.Errorf("mode %d is not one of glTF's", mode)
	case p.Attributes.Position == nil || mode < modeTriangles && !points:
		return nil
	case p.Extensions.Draco != nil && !r.hasFallback(p):
		return errDraco
	}
	c, err := r.corners(p)
	if err != nil {
		return err
	}
	triangles := max(c.count-2, 0)
	switch {
	case points:
		triangles = 0
	case mode == modeTriangles && c.count%3 != 0:
		return fmt.Errorf("%d corners is not a whole number of triangles", c.count)
	case mode == modeTriangles:
		triangles = c.count / 3
	}
	if triangles == 0 && !points {
		return nil
	}
	if err := r.makeRoom(m, c, triangles); err != nil {
		return err
	}
	if err := r.appendVertices(m, c); err != nil {
		return err
	}
	for i := range triangles {
		t := [3]int{3 * i, 3*i + 1, 3*i + 2}
		switch mode {
		case modeStrip:
			t = [3]int{i, i + 1 + i%2, i + 2 - i%2}
		case modeFan:
			t = [3]int{i + 1, i + 2, 0}
		}
		m.Triangles = append(m.Triangles, [3]uint32{
			r.renumbered[c.vertex(t[0])] - 1, r.renumbered[c.vertex(t[1])] - 1, r.renumbered[c.vertex(t[2])] - 1,
		})
	}
	for i := range c.count {
		r.renumbered[c.vertex(i)] = 0
	}
	return nil
}

// hasFallback reports whether a Draco primitive also carries its geometry uncompressed.
func (r *reader) hasFallback(p *primitive) bool {
	for _, index := range [...]*integer{p.Attributes.Position, p.Indices} {
		if index == nil {
			continue
		}
		if acc, err := lookup(r.doc.Accessors, *index, "accessor"); err != nil || acc.BufferView == nil {
			return false
		}
	}
	return true
}

// cornerList is the vertices of a primitive in drawing order.
type cornerList struct {
	positions, indices *array
	count              int
}

func (c cornerList) vertex(i int) uint32 {
	if c.indices == nil {
		return uint32(i)
	}
	return c.indices.index(i)
}

func (r *reader) corners(p *primitive) (c cornerList, err error) {
	if c.positions, err = r.data.array(*p.Attributes.Position, "VEC3"); err != nil {
		return c, fmt.Errorf("POSITION: %w", err)
	}
	c.count = c.positions.count
	if p.Indices == nil {
		return c, nil
	}
	if c.indices, err = r.data.array(*p.Indices, "SCALAR"); err != nil {
		return c, fmt.Errorf("indices: %w", err)
	}
	if !c.indices.holdsIndices() {
		return c, fmt.Errorf("indices of componentType %d are not unsigned integers", c.indices.componentType)
	}
	c.count = c.indices.count
	return c, nil
}

// makeRoom checks the limits, and then grows m for a primitive.
func (r *reader) makeRoom(m *model.Mesh, c cornerList, triangles int) error {
	vertices := min(c.count, c.positions.count)
	switch {
	case triangles > model.MaxTriangles-r.triangles:
		return fmt.Errorf("over the limit of %d triangles", model.MaxTriangles)
	case vertices > model.MaxVertices-r.vertices:
		return fmt.Errorf("over the limit of %d vertices", model.MaxVertices)
	}
	// Corners are counted as well as what is kept, since each takes time.
	size := int64(vertices)*int64(unsafe.Sizeof(geom.Vec3{})) + 4*int64(max(c.count, 3*triangles))
	if err := r.data.reserve(size); err != nil {
		return err
	}
	r.triangles += triangles
	m.Triangles = slices.Grow(m.Triangles, triangles)
	m.Vertices = slices.Grow(m.Vertices, vertices)
	if missing := c.positions.count - len(r.renumbered); missing > 0 {
		r.renumbered = append(r.renumbered, make([]uint32, missing)...)
	}
	return nil
}

// appendVertices copies the vertices that a primitive uses. It may share its accessor with many others.
func (r *reader) appendVertices(m *model.Mesh, c cornerList) error {
	for i := range c.count {
		vertex := c.vertex(i)
		if int64(vertex) >= int64(c.positions.count) {
			return fmt.Errorf("index %d names vertex %d, but there are %d", i, vertex, c.positions.count)
		}
		if r.renumbered[vertex] != 0 {
			continue
		}
		p := c.positions.vec3(int(vertex))
		if !p.Within(model.MaxCoordinate) {
			return fmt.Errorf("vertex %d, [%v %v %v], is not finite, or is over the limit of %g", vertex, p.X, p.Y, p.Z, model.MaxCoordinate)
		}
		m.Vertices = append(m.Vertices, p)
		r.renumbered[vertex] = uint32(len(m.Vertices))
		r.vertices++
	}
	return nil
}
