package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// body is OMI_physics_body on a node.
type body struct {
	Collider *shapeRef
	Motion   struct{ Type string }
	// Type is where early versions kept the motion, or "trigger".
	Type string
}

type shapeRef struct{ Shape *integer }

// shape is an entry of OMI_physics_shape.
type shape struct {
	Type                                            string
	Box, Sphere, Capsule, Cylinder, Convex, Trimesh dimensions
}

type dimensions struct {
	Size                                    []float64
	Radius, RadiusTop, RadiusBottom, Height *float64
	Mesh                                    *integer
}

func (b *body) motion() string {
	if b == nil {
		return ""
	}
	return cmp.Or(b.Motion.Type, b.Type)
}

// physicsShape returns the solid shape that a node places, or noShape. Triggers are not solid.
func (n *sceneNode) physicsShape() integer {
	switch ext := &n.Extensions; {
	case ext.Body != nil && ext.Body.Collider != nil:
		return or(ext.Body.Collider.Shape, noShape)
	case ext.Shape != nil && n.motion != "trigger":
		return or(ext.Shape.Shape, noShape)
	}
	return noShape
}

// shape returns one of the document's physics shapes as an instance that is yet to be placed.
func (r *reader) shape(index integer) (model.Instance, error) {
	s, err := lookup(r.doc.Extensions.Physics.Shapes, index, "physics shape")
	if err != nil {
		return model.Instance{}, err
	}
	in := model.Instance{Mesh: model.NoMesh}
	switch s.Type {
	case "box":
		in.Kind = model.KindBox
		in.HalfExtents, err = s.Box.halfExtents()
	case "sphere":
		in.Kind, in.Radius = model.KindSphere, or(s.Sphere.Radius, 0.5)
		err = checkLengths(in.Radius)
	case "capsule":
		err = r.roundShape(&in, index, s.Capsule, true)
	case "cylinder":
		err = r.roundShape(&in, index, s.Cylinder, false)
	case "convex":
		in.Kind = model.KindHull
		err = r.setMesh(&in, or(s.Convex.Mesh, -1))
	case "trimesh":
		err = r.setMesh(&in, or(s.Trimesh.Mesh, -1))
	default:
		err = fmt.Errorf("type %.40q is not supported: --all-meshes takes the drawn meshes instead", s.Type)
	}
	if err != nil {
		return model.Instance{}, fmt.Errorf("physics shape %d: %w", index, err)
	}
	return in, nil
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
func (r *reader) roundShape(in *model.Instance, index integer, d dimensions, capsule bool) error {
	radius := or(d.Radius, 0.5)
	top, bottom, height := or(d.RadiusTop, radius), or(d.RadiusBottom, radius), or(d.Height, 2)
	if err := checkLengths(top, bottom, height); err != nil {
		return err
	}
	if capsule {
		// With one radius, as Godot writes it, the height includes the caps. With two it does not.
		if d.Radius != nil && d.RadiusTop == nil && d.RadiusBottom == nil {
			height = max(0, height-float64(2*radius))
		} else {
			height = or(d.Height, 1)
		}
	}
	if top == bottom {
		if in.Kind, in.Radius, in.HalfHeight = model.KindCylinder, top, float64(height/2); capsule {
			in.Kind = model.KindCapsule
		}
		return nil
	}
	if _, made := r.byShape[index]; !made {
		points := appendEnd(appendEnd(nil, float64(height/2), top, capsule), float64(-height/2), bottom, capsule)
		for _, p := range points {
			if !p.Within(model.MaxCoordinate) {
				return errors.New("it is too large")
			}
		}
		r.byShape[index] = r.addMesh(model.Mesh{Vertices: points})
		r.note("tapered cylinders and capsules are approximated by convex hulls")
	}
	in.Kind, in.Mesh = model.KindHull, r.byShape[index]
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
