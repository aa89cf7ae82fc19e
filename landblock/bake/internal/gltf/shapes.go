package gltf

import (
	"errors"
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

type shapeList struct{ Shapes []shape }

// shape is an entry of KHR_implicit_shapes or OMI_physics_shape.
type shape struct {
	Type                                                   string
	Box, Sphere, Capsule, Cylinder, Plane, Convex, Trimesh dimensions
}

type dimensions struct {
	Size                                    []float64
	Radius, RadiusTop, RadiusBottom, Height *float64
	SizeX, SizeZ                            *float64
	Mesh                                    *integer
}

// roundDefaults are the sizes that a capsule or a cylinder leaves out, on which the extensions differ.
type roundDefaults struct{ radius, capsuleHeight, cylinderHeight float64 }

var (
	khrDefaults = roundDefaults{radius: 0.25, capsuleHeight: 0.5, cylinderHeight: 0.5}
	omiDefaults = roundDefaults{radius: 0.5, capsuleHeight: 1, cylinderHeight: 2}
)

// shapes returns the list that a volume's shape indexes: that of its own extension, or else the one that the file has.
func (d *document) shapes(khr bool) ([]shape, roundDefaults) {
	switch ext := &d.Extensions; {
	case !khr && ext.OMIShapes.Shapes != nil:
		return ext.OMIShapes.Shapes, omiDefaults
	case ext.KHRShapes.Shapes != nil:
		return ext.KHRShapes.Shapes, khrDefaults
	default:
		return ext.EarlyShapes.Shapes, khrDefaults
	}
}

// shape returns one of the document's physics shapes, in the axes of the node that uses it.
func (r *reader) shape(index integer, khr bool) (placement, error) {
	shapes, defaults := r.doc.shapes(khr)
	s, err := lookup(shapes, index, "physics shape")
	if err != nil {
		return placement{}, err
	}
	p := placementOf(model.Instance{Mesh: model.NoMesh})
	switch in := &p.what; s.Type {
	case "box":
		in.Kind = model.KindBox
		in.HalfExtents, err = s.Box.halfExtents()
	case "sphere":
		in.Kind, in.Radius = model.KindSphere, or(s.Sphere.Radius, 0.5)
		err = checkLengths(in.Radius)
	case "capsule":
		err = r.roundShape(in, s, defaults, true)
	case "cylinder":
		err = r.roundShape(in, s, defaults, false)
	case "plane":
		err = r.plane(&p, s)
	case "convex":
		*in, err = r.meshInstance(&node{Mesh: new(or(s.Convex.Mesh, -1))}, model.KindHull)
	case "trimesh":
		*in, err = r.meshInstance(&node{Mesh: new(or(s.Trimesh.Mesh, -1))}, model.KindMesh)
	default:
		err = fmt.Errorf("type %.40q is not supported: --all-meshes takes the drawn meshes instead", s.Type)
	}
	if err != nil {
		return placement{}, fmt.Errorf("physics shape %d: %w", index, err)
	}
	return p, nil
}

// plane makes a rectangle that faces +Y. A side with no size has no end, and is stretched once the rest is placed.
func (r *reader) plane(p *placement, s *shape) error {
	width, depth := or(s.Plane.SizeX, 2), or(s.Plane.SizeZ, 2)
	if err := checkLengths(width, depth); err != nil {
		return err
	}
	if _, made := r.byShape[s]; !made {
		x, z := float64(width/2), float64(depth/2)
		r.byShape[s] = r.addMesh(model.Mesh{
			Vertices:  []geom.Vec3{geom.V(-x, 0, -z), geom.V(-x, 0, z), geom.V(x, 0, z), geom.V(x, 0, -z)},
			Triangles: [][3]uint32{{0, 1, 2}, {0, 2, 3}},
		})
	}
	p.what.Mesh, p.endlessX, p.endlessZ = r.byShape[s], s.Plane.SizeX == nil, s.Plane.SizeZ == nil
	return nil
}

func (d dimensions) halfExtents() (geom.Vec3, error) {
	switch {
	case d.Size == nil:
		return geom.V(0.5, 0.5, 0.5), nil
	case len(d.Size) != 3:
		return geom.Vec3{}, fmt.Errorf("size has %d numbers, not 3", len(d.Size))
	}
	return vec3(d.Size).Scale(0.5), checkLengths(d.Size...)
}

func checkLengths(lengths ...float64) error {
	for _, x := range lengths {
		if x < 0 || x > model.MaxCoordinate {
			return fmt.Errorf("a length of %g is negative, or over the limit of %g", x, model.MaxCoordinate)
		}
	}
	return nil
}

// roundShape makes a capsule or a cylinder, or the hull of one that tapers.
func (r *reader) roundShape(in *model.Instance, s *shape, defaults roundDefaults, capsule bool) error {
	d := s.Cylinder
	if capsule {
		d = s.Capsule
	}
	radius := or(d.Radius, defaults.radius)
	top, bottom, height := or(d.RadiusTop, radius), or(d.RadiusBottom, radius), or(d.Height, defaults.cylinderHeight)
	if err := checkLengths(top, bottom, height); err != nil {
		return err
	}
	if capsule {
		// With one radius, as Godot writes it, the height includes the caps. With two it does not.
		if d.Radius != nil && d.RadiusTop == nil && d.RadiusBottom == nil {
			height = max(0, height-float64(2*radius))
		} else {
			height = or(d.Height, defaults.capsuleHeight)
		}
	}
	if top == bottom {
		if in.Kind, in.Radius, in.HalfHeight = model.KindCylinder, top, float64(height/2); capsule {
			in.Kind = model.KindCapsule
		}
		return nil
	}
	if _, made := r.byShape[s]; !made {
		points := appendEnd(appendEnd(nil, float64(height/2), top, capsule), float64(-height/2), bottom, capsule)
		for _, p := range points {
			if !p.Within(model.MaxCoordinate) {
				return errors.New("it is too large")
			}
		}
		r.byShape[s] = r.addMesh(model.Mesh{Vertices: points})
		r.note("tapered cylinders and capsules are approximated by convex hulls")
	}
	in.Kind, in.Mesh = model.KindHull, r.byShape[s]
	return nil
}

// appendEnd adds points on a disc, or a ball, centred on the Y axis.
func appendEnd(points []geom.Vec3, y, radius float64, ball bool) []geom.Vec3 {
	ring := func(circle []geom.Vec3, y, radius float64) {
		for _, p := range circle {
			points = append(points, geom.V(float64(p.X*radius), y, float64(p.Z*radius)))
		}
	}
	if !ball {
		ring(unitCircle(32), y, radius)
		return points
	}
	slant := float64(radius * math.Sqrt2 / 2)
	ring(unitCircle(16), y, radius)
	ring(unitCircle(8), y+slant, slant)
	ring(unitCircle(8), y-slant, slant)
	return append(points, geom.V(0, y+radius, 0), geom.V(0, y-radius, 0))
}

// unitCircle returns a power of two of evenly spaced points. Halving arcs needs only square roots,
// which are the same on every CPU.
func unitCircle(sides int) []geom.Vec3 {
	if sides <= 4 {
		return []geom.Vec3{geom.V(1, 0, 0), geom.V(0, 0, 1), geom.V(-1, 0, 0), geom.V(0, 0, -1)}
	}
	coarse := unitCircle(sides / 2)
	circle := make([]geom.Vec3, 0, sides)
	for i, p := range coarse {
		between := p.Add(coarse[(i+1)%len(coarse)])
		circle = append(circle, p, between.Scale(1/between.Len()))
	}
	return circle
}
