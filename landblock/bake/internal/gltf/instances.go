package gltf

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// instanceAttributes are the accessors of EXT_mesh_gpu_instancing, by name.
type instanceAttributes map[string]integer

// copies are the transforms at which a node draws its mesh. The arrays may be nil.
type copies struct {
	count                        int
	translation, rotation, scale *array
}

type placement struct {
	node *sceneNode
	what model.Instance
	copies
}

// place counts every instance, so that too many are refused before any is made.
func (r *reader) place(colliders []collider) error {
	placements := make([]placement, 0, len(colliders))
	var instances, triangles int64
	for _, c := range colliders {
		p, err := r.plan(c)
		if err != nil {
			return c.node.wrap(err)
		}
		if p.what.Mesh != model.NoMesh {
			mesh := &r.out.Meshes[p.what.Mesh]
			triangles += int64(p.count) * int64(max(len(mesh.Triangles), len(mesh.Vertices)/3))
		} else if p.what.Kind == model.KindMesh || p.what.Kind == model.KindHull {
			continue
		}
		switch instances += int64(p.count); {
		case instances > model.MaxInstances:
			return c.node.wrap(fmt.Errorf("over the limit of %d instances", model.MaxInstances))
		case triangles > model.MaxPlacedTriangles:
			return c.node.wrap(fmt.Errorf("over the limit of %d triangles after instancing", model.MaxPlacedTriangles))
		}
		placements = append(placements, p)
	}
	if err := r.data.reserve(instances * int64(unsafe.Sizeof(model.Instance{}))); err != nil {
		return fmt.Errorf("%d instances: %w", instances, err)
	}
	r.out.Instances = slices.Grow(r.out.Instances, int(instances))
	for _, p := range placements {
		in := p.what
		in.Name = p.node.Name
		for i := range p.count {
			if in.Transform = p.node.world.Mul(p.transform(i)); !in.Transform.InRange() {
				return p.node.wrap(fmt.Errorf("instance %d: %w", i, errTransformRange))
			}
			r.out.Instances = append(r.out.Instances, in)
		}
	}
	return nil
}

func (r *reader) plan(c collider) (p placement, err error) {
	p = placement{node: c.node, what: model.Instance{Kind: c.kind}, copies: copies{count: 1}}
	if c.shape != noShape {
		p.what, err = r.shape(c.shape)
		return p, err
	}
	if err := r.setMesh(&p.what, *c.node.Mesh); err != nil {
		return p, err
	}
	r.noteDeformation(c.node)
	if instancing := c.node.Extensions.Instancing; instancing != nil {
		if p.copies, err = r.copies(instancing.Attributes); err != nil {
			return p, fmt.Errorf("EXT_mesh_gpu_instancing: %w", err)
		}
	}
	return p, nil
}

func (r *reader) noteDeformation(n *sceneNode) {
	if n.Skin != nil {
		r.note("skinned meshes are taken in their bind pose, placed by their own nodes")
	}
	if len(n.Weights) > 0 || len(r.doc.Meshes[*n.Mesh].Weights) > 0 {
		r.note("morph targets are not applied")
	}
}

func (r *reader) copies(attributes instanceAttributes) (copies, error) {
	c := copies{count: -1}
	for _, part := range [...]struct {
		name, kind string
		to         **array
	}{{"TRANSLATION", "VEC3", &c.translation}, {"ROTATION", "VEC4", &c.rotation}, {"SCALE", "VEC3", &c.scale}} {
		index, given := attributes[part.name]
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
