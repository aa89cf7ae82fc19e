package gltf

import (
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

// position returns the accessor of a primitive's positions, or nil.
func (p *primitive) position() *integer {
	if index, given := p.Attributes["POSITION"]; given {
		return &index
	}
	return nil
}

func (r *reader) appendPrimitive(m *model.Mesh, p *primitive, pose pose, points bool) error {
	mode := or(p.Mode, modeTriangles)
	switch {
	case mode < 0 || mode > modeFan:
		return fmt.Errorf("mode %d is not one of glTF's", mode)
	case p.position() == nil || mode < modeTriangles && !points:
		return nil
	case r.needsDraco(p):
		mode = modeTriangles
	}
	c, err := r.corners(p, pose)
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
	before := len(m.Vertices)
	if err := r.appendVertices(m, c); err != nil {
		return err
	}
	r.vertices -= min(c.count, c.positions.count) - (len(m.Vertices) - before) // those counted and not used
	for i := range triangles {
		t := [3]int{3 * i, 3*i + 1, 3*i + 2}
		switch mode {
		case modeStrip:
			t = [3]int{i, i + 1 + i%2, i + 2 - i%2}
		case modeFan:
			t = [3]int{i + 1, i + 2, 0}
		}
		if c.mirrors(int(c.vertex(t[0]))) {
			t[1], t[2] = t[2], t[1]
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

// cornerList is the vertices of a primitive in drawing order.
type cornerList struct {
	vertices
	indices *array
	count   int
}

func (c cornerList) vertex(i int) uint32 {
	if c.indices == nil {
		return uint32(i)
	}
	return c.indices.index(i)
}

// field is an attribute that is wanted of a primitive, and its type.
type field struct{ name, kind string }

func (r *reader) corners(p *primitive, pose pose) (c cornerList, err error) {
	fields := append([]field{{"POSITION", "VEC3"}}, pose.skinFields(p)...)
	arrays := make([]*array, len(fields))
	if r.needsDraco(p) {
		if c.indices, err = r.data.decodeDraco(p, fields, arrays); err != nil {
			return c, fmt.Errorf("KHR_draco_mesh_compression: %w", err)
		}
	} else if p.Indices != nil {
		if c.indices, err = r.data.array(*p.Indices, "SCALAR"); err != nil {
			return c, fmt.Errorf("indices: %w", err)
		}
		if !c.indices.holdsIndices() {
			return c, fmt.Errorf("indices of componentType %d are not unsigned integers", c.indices.componentType)
		}
	}
	for i, f := range fields {
		if arrays[i] == nil {
			if arrays[i], err = r.data.array(p.Attributes[f.name], f.kind); err != nil {
				return c, fmt.Errorf("%s: %w", f.name, err)
			}
		}
		if arrays[i].count != arrays[0].count {
			return c, fmt.Errorf("%s has %d elements, and POSITION %d", f.name, arrays[i].count, arrays[0].count)
		}
	}
	if c.count = arrays[0].count; c.indices != nil {
		c.count = c.indices.count
	}
	c.vertices, err = r.deform(p, pose, arrays)
	return c, err
}

// countMesh checks the limits for a mesh that is about to be made, or to grow.
func (r *reader) countMesh(vertices, triangles int) error {
	switch {
	case triangles > model.MaxTriangles-r.triangles:
		return fmt.Errorf("over the limit of %d triangles", model.MaxTriangles)
	case vertices > model.MaxVertices-r.vertices:
		return fmt.Errorf("over the limit of %d vertices", model.MaxVertices)
	}
	r.vertices, r.triangles = r.vertices+vertices, r.triangles+triangles
	return r.data.reserve(int64(vertices)*int64(unsafe.Sizeof(geom.Vec3{})) + int64(triangles)*int64(unsafe.Sizeof([3]uint32{})))
}

// makeRoom checks the limits, and then grows m for a primitive.
func (r *reader) makeRoom(m *model.Mesh, c cornerList, triangles int) error {
	vertices := min(c.count, c.positions.count)
	if err := r.countMesh(vertices, triangles); err != nil {
		return err
	}
	// Corners that make no triangle take time too, and so does deforming.
	if err := r.data.reserve(4*int64(max(c.count-3*triangles, 0)) + int64(c.count)*c.work()); err != nil {
		return err
	}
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
		p, err := c.at(int(vertex))
		if err != nil {
			return fmt.Errorf("vertex %d: %w", vertex, err)
		}
		if !p.Within(model.MaxCoordinate) {
			return fmt.Errorf("vertex %d, [%v %v %v], is not finite, or is over the limit of %g", vertex, p.X, p.Y, p.Z, model.MaxCoordinate)
		}
		m.Vertices = append(m.Vertices, p)
		r.renumbered[vertex] = uint32(len(m.Vertices))
	}
	return nil
}
