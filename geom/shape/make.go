package shape

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/solid"
)

// MaxSize is the greatest size or coordinate that a shape may have.
const MaxSize = 1e7

// MaxTriangles is the most triangles that one mesh may have.
const MaxTriangles = 1 << 26

var errMissing = fmt.Errorf("%w: none was given", ErrInvalid)

// Sphere returns a ball about the origin.
func Sphere(radius float64) *Shape {
	if !isSize(radius) {
		return invalid(solid.Sphere, "a sphere's radius must be above 0 and at most %g, not %g", MaxSize, radius)
	}
	return finish(solid.Solid{Kind: solid.Sphere, Radius: radius, Bounds: geom.Box{}.Grow(radius)})
}

// Capsule returns the points within radius of an upright segment that runs half above and half below the
// origin. Upright is along the world's up axis, whichever that is.
func Capsule(radius, half float64) *Shape {
	if !isSize(radius) || half != 0 && !isSize(half) {
		return invalid(solid.Capsule, "a capsule needs a radius above 0 and a half height of 0 or more, not %g and %g", radius, half)
	}
	end := geom.V(0, half, 0)
	return finish(solid.Solid{Kind: solid.Capsule, Radius: radius, Half: end, Bounds: geom.BoxAround(geom.Vec3{}, end).Grow(radius)})
}

// Box returns a box that reaches half from the origin along each axis.
func Box(half geom.Vec3) *Shape {
	if !isSize(half.X) || !isSize(half.Y) || !isSize(half.Z) {
		return invalid(solid.Box, "a box's half sizes must be above 0 and at most %g, not %v", MaxSize, half)
	}
	return finish(solid.Solid{Kind: solid.Box, Half: half, Bounds: geom.BoxAround(geom.Vec3{}, half)})
}

// Hull returns the convex hull of the points, which must not lie in one plane. If it would have more than 1,024
// vertices, it keeps the 1,024 that matter most.
func Hull(points []geom.Vec3f) *Shape {
	if len(points) < 4 {
		return invalid(solid.Hull, "a hull needs at least 4 points, not %d", len(points))
	}
	if i := firstBad(points); i >= 0 {
		return invalid(solid.Hull, "point %d of a hull is %v", i, points[i])
	}
	hull, triangles, err := solid.NewPolytope(points)
	if err != nil {
		return invalid(solid.Hull, "%v", err)
	}
	s := solid.Solid{Kind: solid.Hull, Hull: hull, Triangles: triangles, Bounds: geom.EmptyBox()}
	for _, v := range hull.Vertices {
		s.Vertices, s.Bounds = append(s.Vertices, v.Narrow()), s.Bounds.Include(v)
	}
	s.Drum = solid.FitDrum(s.Bounds, slices.Values(hull.Vertices))
	return finish(s)
}

// Mesh returns a sheet of triangles, both of whose faces collide. It copies its arguments. Triangles with no
// area keep their numbers and are never hit. Only statics can be meshes.
func Mesh(vertices []geom.Vec3f, triangles [][3]uint32) *Shape {
	if len(triangles) == 0 || len(triangles) > MaxTriangles {
		return invalid(solid.Mesh, "a mesh needs 1 to %d triangles, not %d", MaxTriangles, len(triangles))
	}
	if i := firstBad(vertices); i >= 0 {
		return invalid(solid.Mesh, "vertex %d of a mesh is %v", i, vertices[i])
	}
	s := solid.Solid{Kind: solid.Mesh, Vertices: slices.Clone(vertices), Triangles: slices.Clone(triangles), Bounds: geom.EmptyBox()}
	for i, t := range triangles {
		for _, v := range t {
			if uint64(v) >= uint64(len(vertices)) {
				return invalid(solid.Mesh, "triangle %d uses vertex %d, but the mesh has %d vertices", i, v, len(vertices))
			}
			s.Bounds = s.Bounds.Include(vertices[v].Wide())
		}
	}
	s.Drum = solid.FitDrum(s.Bounds, func(yield func(geom.Vec3) bool) {
		for _, v := range vertices {
			// One that no triangle uses may be anywhere.
			if p := v.Wide(); s.Bounds.Contains(geom.Box{Min: p, Max: p}) && !yield(p) {
				return
			}
		}
	})
	s.Nodes, s.Packets = bvh.BuildMesh(vertices, triangles)
	return finish(s)
}

func isSize(x float64) bool { return x > 0 && x <= MaxSize }

func firstBad(points []geom.Vec3f) int {
	return slices.IndexFunc(points, func(p geom.Vec3f) bool { return !p.Wide().Within(MaxSize) })
}

func invalid(kind solid.Kind, format string, args ...any) *Shape {
	s := new(Shape)
	*s.solid() = solid.Solid{Kind: kind, Err: fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))}
	return s
}

func finish(d solid.Solid) *Shape {
	s := new(Shape)
	*s.solid() = d
	s.solid().Hash = hash(&d)
	return s
}

func hash(d *solid.Solid) uint64 {
	var small [48]byte
	le, bytes := binary.LittleEndian, append(small[:0], byte(d.Kind))
	for _, x := range [...]float64{d.Radius, d.Half.X, d.Half.Y, d.Half.Z} {
		bytes = le.AppendUint64(bytes, math.Float64bits(x+0))
	}
	bytes = le.AppendUint32(bytes, uint32(len(d.Vertices)))
	bytes = slices.Grow(bytes, 12*(len(d.Vertices)+len(d.Triangles)))
	for _, v := range d.Vertices {
		bytes = le.AppendUint32(le.AppendUint32(le.AppendUint32(bytes, math.Float32bits(v.X)), math.Float32bits(v.Y)), math.Float32bits(v.Z))
	}
	if d.Kind == solid.Mesh {
		for _, t := range d.Triangles {
			bytes = le.AppendUint32(le.AppendUint32(le.AppendUint32(bytes, t[0]), t[1]), t[2])
		}
	}
	return xxh3.Hash(bytes)
}
