package gltf

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// copies are the transforms at which a node draws its mesh. The arrays may be nil.
type copies struct {
	count                        int
	translation, rotation, scale *array
}

// placement is a collider before it is copied and placed. Its transform is frame · copy · what.Transform.
type placement struct {
	what  model.Instance
	frame model.Affine
	copies
	// endlessX and endlessZ are set for a plane that has no end along that axis.
	endlessX, endlessZ bool

	node  *sceneNode
	order int
}

func placementOf(what model.Instance) placement {
	what.Transform = model.Identity()
	return placement{what: what, frame: model.Identity(), copies: copies{count: 1}}
}

// isEmpty reports whether the collider is a mesh with nothing in it.
func (p *placement) isEmpty() bool {
	return p.what.Mesh == model.NoMesh && (p.what.Kind == model.KindMesh || p.what.Kind == model.KindHull)
}

func (r *reader) place(colliders []collider) error {
	placements, instances, err := r.planAll(colliders)
	if err != nil {
		return err
	}
	if err := r.data.reserve(instances * int64(unsafe.Sizeof(model.Instance{}))); err != nil {
		return fmt.Errorf("%d instances: %w", instances, err)
	}
	r.out.Instances = slices.Grow(r.out.Instances, int(instances))
	// A static's key follows from its place in this list, which is that of its node in the file's tree.
	slices.SortStableFunc(placements, func(a, b placement) int { return a.order - b.order })
	var planes []endlessPlane
	for _, p := range placements {
		in := p.what
		in.Name = p.node.Name
		if p.endlessX || p.endlessZ {
			planes = append(planes, endlessPlane{len(r.out.Instances), p.endlessX, p.endlessZ})
		}
		for i := range p.count {
			if in.Transform = p.frame.Mul(p.transform(i)).Mul(p.what.Transform); !in.Transform.InRange() {
				return p.node.wrap(fmt.Errorf("instance %d: %w", i, errTransformRange))
			}
			r.out.Instances = append(r.out.Instances, in)
		}
	}
	return r.stretch(planes)
}

// planAll counts every instance, so that too many are refused before any is made.
func (r *reader) planAll(colliders []collider) (all []placement, instances int64, err error) {
	var triangles int64
	for _, c := range colliders {
		placements, err := r.plan(c)
		if err != nil {
			return nil, 0, c.node.wrap(err)
		}
		for _, p := range slices.DeleteFunc(placements, func(p placement) bool { return p.isEmpty() }) {
			if p.what.Mesh != model.NoMesh {
				mesh := &r.out.Meshes[p.what.Mesh]
				triangles += int64(p.count) * int64(max(len(mesh.Triangles), len(mesh.Vertices)/3))
			}
			switch instances += int64(p.count); {
			case instances > model.MaxInstances:
				return nil, 0, c.node.wrap(fmt.Errorf("over the limit of %d instances", model.MaxInstances))
			case triangles > model.MaxPlacedTriangles:
				return nil, 0, c.node.wrap(fmt.Errorf("over the limit of %d triangles after instancing", model.MaxPlacedTriangles))
			}
			p.node, p.order = c.node, max(p.order, c.node.order)
			all = append(all, p)
		}
	}
	return all, instances, nil
}

func (r *reader) plan(c collider) ([]placement, error) {
	switch {
	case c.volume != nil:
		return r.planVolume(c.node, c.volume)
	case c.role.IsProxy():
		return r.planProxy(c.node, c.role)
	}
	return r.planParts(c.node.parts, c.node.world, c.kind)
}

// endlessPlane is an instance that reaches 1 along the axes where it should have no end.
type endlessPlane struct {
	instance int
	x, z     bool
}

// planeMargin is how far an endless plane reaches past everything else.
const planeMargin = 100

func (r *reader) stretch(planes []endlessPlane) error {
	if len(planes) == 0 {
		return nil
	}
	r.note(fmt.Sprintf("planes with no size reach at least %d units past the other colliders", planeMargin))
	bounds := r.out.Summary().Bounds
	for _, plane := range planes {
		t := &r.out.Instances[plane.instance].Transform
		reach := bounds.Min.Sub(t.Origin).Abs().Max(bounds.Max.Sub(t.Origin).Abs()).Len() + planeMargin
		if length := t.X.Len(); plane.x && length > 0 {
			t.X = t.X.Scale(reach / length)
		}
		if length := t.Z.Len(); plane.z && length > 0 {
			t.Z = t.Z.Scale(reach / length)
		}
		if !t.InRange() {
			return fmt.Errorf("a plane with no size: %w", errTransformRange)
		}
	}
	return nil
}

func (r *reader) copies(accessors attributes) (copies, error) {
	c := copies{count: -1}
	for _, part := range [...]struct {
		name, kind string
		to         **array
	}{{"TRANSLATION", "VEC3", &c.translation}, {"ROTATION", "VEC4", &c.rotation}, {"SCALE", "VEC3", &c.scale}} {
		index, given := accessors[part.name]
		if !given {
			continue
		}
		a, err := r.data.array(index, part.kind)
		if err != nil {
			return c, fmt.Errorf("%s: %w", part.name, err)
		}
		if c.count >= 0 && a.count != c.count {
			return c, fmt.Errorf("%s has %d elements, and another attribute %d", part.name, a.count, c.count)
		}
		*part.to, c.count = a, a.count
	}
	if c.count < 0 {
		// Copies that differ only in custom attributes coincide.
		c.count = 1
	}
	return c, nil
}

func (c copies) transform(i int) model.Affine {
	translation, rotation, scale := geom.Vec3{}, [4]float64{0, 0, 0, 1}, geom.V(1, 1, 1)
	if c.translation != nil {
		translation = c.translation.vec3(i)
	}
	if c.rotation != nil {
		for k := range rotation {
			rotation[k] = c.rotation.component(i, k)
		}
	}
	if c.scale != nil {
		scale = c.scale.vec3(i)
	}
	return model.Compose(translation, rotation, scale)
}
