package shape

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
)

// MaxSize is the greatest size or coordinate that a shape may have.
const MaxSize = 1e7

// MaxTriangles is the most triangles that one mesh may have.
const MaxTriangles = 1 << 26

var errMissing = fmt.Errorf("%w: none was given", ErrInvalid)

// Sphere returns a ball about the origin.
func Sphere(radius float64) *Shape {
	if !isSize(radius) {
		return invalid(KindSphere, "a sphere's radius must be above 0 and at most %g, not %g", MaxSize, radius)
	}
	return finish(Shape{kind: KindSphere, radius: radius, bounds: geom.Box{}.Grow(radius)})
}

// Capsule returns the points within radius of an upright segment that runs half above and half below the
// origin. Upright is along the world's up axis, whichever that is.
func Capsule(radius, half float64) *Shape {
	if !isSize(radius) || half != 0 && !isSize(half) {
		return invalid(KindCapsule, "a capsule needs a radius above 0 and a half height of 0 or more, not %g and %g", radius, half)
	}
	end := geom.V(0, half, 0)
	return finish(Shape{kind: KindCapsule, radius: radius, half: end, bounds: geom.BoxAround(geom.Vec3{}, end).Grow(radius)})
}

// Box returns a box that reaches half from the origin along each axis.
func Box(half geom.Vec3) *Shape {
	if !isSize(half.X) || !isSize(half.Y) || !isSize(half.Z) {
		return invalid(KindBox, "a box's half sizes must be above 0 and at most %g, not %v", MaxSize, half)
	}
	return finish(Shape{kind: KindBox, half: half, bounds: geom.BoxAround(geom.Vec3{}, half)})
}

// Hull returns the convex hull of the points, which must not lie in one plane. If it would have more than 1,024
// vertices, it keeps the 1,024 that matter most.
func Hull(points []geom.Vec3f) *Shape {
	if len(points) < 4 {
		return invalid(KindHull, "a hull needs at least 4 points, not %d", len(points))
	}
	if i := firstBad(points); i >= 0 {
		return invalid(KindHull, "point %d of a hull is %v", i, points[i])
	}
	hull, triangles, err := NewPolytope(points)
	if err != nil {
		return invalid(KindHull, "%v", err)
	}
	s := Shape{kind: KindHull, polytope: hull, triangles: triangles, bounds: geom.EmptyBox()}
	for _, v := range hull.Vertices {
		s.vertices, s.bounds = append(s.vertices, v.Narrow()), s.bounds.Include(v)
	}
	s.cylinder = fitCylinder(s.bounds, slices.Values(hull.Vertices))
	return finish(s)
}

// Mesh returns a sheet of triangles, both of whose faces collide. It copies its arguments. Triangles with no
// area keep their numbers and are never hit. Only statics can be meshes.
func Mesh(vertices []geom.Vec3f, triangles [][3]uint32) *Shape {
	if len(triangles) == 0 || len(triangles) > MaxTriangles {
		return invalid(KindMesh, "a mesh needs 1 to %d triangles, not %d", MaxTriangles, len(triangles))
	}
	if i := firstBad(vertices); i >= 0 {
		return invalid(KindMesh, "vertex %d of a mesh is %v", i, vertices[i])
	}
	s := Shape{kind: KindMesh, vertices: slices.Clone(vertices), triangles: slices.Clone(triangles), bounds: geom.EmptyBox()}
	for i, t := range triangles {
		for _, v := range t {
			if uint64(v) >= uint64(len(vertices)) {
				return invalid(KindMesh, "triangle %d uses vertex %d, but the mesh has %d vertices", i, v, len(vertices))
			}
			s.bounds = s.bounds.Include(vertices[v].Wide())
		}
	}
	s.cylinder = fitCylinder(s.bounds, func(yield func(geom.Vec3) bool) {
		for _, v := range vertices {
			// One that no triangle uses may be anywhere.
			if p := v.Wide(); s.bounds.Contains(geom.Box{Min: p, Max: p}) && !yield(p) {
				return
			}
		}
	})
	s.nodes, s.packets = bvh.BuildMesh(vertices, triangles)
	return finish(s)
}

func isSize(x float64) bool { return x > 0 && x <= MaxSize }

func firstBad(points []geom.Vec3f) int {
	return slices.IndexFunc(points, func(p geom.Vec3f) bool { return !p.Wide().Within(MaxSize) })
}

func invalid(kind Kind, format string, args ...any) *Shape {
	return &Shape{kind: kind, err: fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))}
}

func finish(s Shape) *Shape {
	s.hash = hash(&s)
	return &s
}

func hash(d *Shape) uint64 {
	var small [48]byte
	le, bytes := binary.LittleEndian, append(small[:0], byte(d.kind))
	for _, x := range [...]float64{d.radius, d.half.X, d.half.Y, d.half.Z} {
		bytes = le.AppendUint64(bytes, math.Float64bits(x+0))
	}
	bytes = le.AppendUint32(bytes, uint32(len(d.vertices)))
	bytes = slices.Grow(bytes, 12*(len(d.vertices)+len(d.triangles)))
	for _, v := range d.vertices {
		bytes = le.AppendUint32(le.AppendUint32(le.AppendUint32(bytes, math.Float32bits(v.X)), math.Float32bits(v.Y)), math.Float32bits(v.Z))
	}
	if d.kind == KindMesh {
		for _, t := range d.triangles {
			bytes = le.AppendUint32(le.AppendUint32(le.AppendUint32(bytes, t[0]), t[1]), t[2])
		}
	}
	return xxh3.Hash(bytes)
}
