package gltf

import (
	"cmp"
	"fmt"

	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// body is KHR_physics_rigid_bodies or OMI_physics_body on a node.
type body struct {
	Collider, Trigger *volume
	// Motion has a Type only in OMI_physics_body.
	Motion *struct{ Type string }
	// Type is where early versions of OMI_physics_body kept the motion, or "trigger".
	Type string
}

// volume is a collider or a trigger.
type volume struct {
	Geometry struct {
		Shape, Mesh, Node *integer
		ConvexHull        bool
	}
	// Shape is where OMI_physics_body has it, as did drafts of KHR_physics_rigid_bodies.
	Shape           *integer
	PhysicsMaterial *integer

	khr bool
}

type materialList struct{ PhysicsMaterials []physicsMaterial }

type physicsMaterial struct {
	Name            string
	DynamicFriction *float64
}

const (
	defaultFriction = 0.6
	maxFriction     = 1e6
)

func (v *volume) shape() integer { return or(cmp.Or(v.Geometry.Shape, v.Shape), -1) }

// filled returns the volume, marked with its extension, or nil if it only gathers the volumes of its children.
func (v *volume) filled(khr bool) *volume {
	if v == nil || v.shape() == -1 && v.Geometry.Mesh == nil && v.Geometry.Node == nil {
		return nil
	}
	v.khr = khr
	return v
}

func (n *node) hasPhysics() bool {
	return n.Extensions.KHRBody != nil || n.Extensions.OMIBody != nil || n.Extensions.OMIShape != nil
}

// bodyState is what the physics extensions make of a node.
type bodyState struct {
	// solid and trigger are the node's own volumes, or nil.
	solid, trigger *volume
	// triggerBody is the node of the trigger that this one is part of, or nil. A trigger's volumes are often its children.
	triggerBody *node
	moving      bool
}

// enterBody turns the state of a node's parent into its own. IsTriggerMesh says that a trigger takes its shape from it.
func (s *bodyState) enterBody(n *node, isTriggerMesh bool) {
	b, khr := cmp.Or(n.Extensions.KHRBody, n.Extensions.OMIBody, &body{}), n.Extensions.KHRBody != nil
	motion := b.Type
	if b.Motion != nil {
		motion = cmp.Or(b.Motion.Type, motion, "dynamic")
	}
	s.solid, s.trigger = b.Collider.filled(khr), b.Trigger.filled(khr)
	switch {
	case b.Trigger != nil && s.trigger == nil || motion == "trigger":
		s.triggerBody = n
	case b.Trigger != nil || isTriggerMesh:
		s.triggerBody = cmp.Or(s.triggerBody, n)
	case b.Collider != nil || motion != "":
		s.triggerBody = nil
	}
	if motion != "" {
		s.moving = motion != "static"
	}
	if early := n.Extensions.OMIShape.filled(false); s.triggerBody != nil {
		s.trigger = cmp.Or(s.trigger, early)
	} else {
		s.solid = cmp.Or(s.solid, early)
	}
}

// triggerMeshes finds the nodes that triggers take their shapes from.
func (d *document) triggerMeshes() map[integer]bool {
	found := map[integer]bool{}
	for i := range d.Nodes {
		if b := d.Nodes[i].Extensions.KHRBody; b != nil && b.Trigger != nil && b.Trigger.Geometry.Node != nil {
			found[*b.Trigger.Geometry.Node] = true
		}
	}
	return found
}

// planVolume places a collider, with its physics material.
func (r *reader) planVolume(n *sceneNode, v *volume) ([]placement, error) {
	placements, err := r.planGeometry(n, v)
	if err != nil {
		return nil, err
	}
	material, err := r.physicsMaterial(v)
	if err != nil {
		return nil, err
	}
	looks := ""
	if len(n.parts) == 1 {
		source := &r.doc.Meshes[*n.parts[0].Mesh]
		if err := r.data.reserve(bytesPerStep * int64(len(source.Primitives))); err != nil {
			return nil, err
		}
		looks, _ = r.soleMaterial(source)
	}
	for i := range placements {
		in := &placements[i].what
		if in.Mesh == model.NoMesh || r.out.Meshes[in.Mesh].Materials == nil {
			in.Material = cmp.Or(in.Material, looks)
		}
		if material != nil {
			in.Material = cmp.Or(material.Name, in.Material)
			in.Friction, in.HasFriction = float32(or(material.DynamicFriction, defaultFriction)), true
		}
	}
	return placements, nil
}

// physicsMaterial returns nil for a collider that has none.
func (r *reader) physicsMaterial(v *volume) (*physicsMaterial, error) {
	index, materials := or(v.PhysicsMaterial, -1), r.doc.Extensions.OMIBodies.PhysicsMaterials
	if index == -1 {
		return nil, nil
	}
	if v.khr {
		materials = r.doc.Extensions.KHRBodies.PhysicsMaterials
	}
	material, err := lookup(materials, index, "physics material")
	if err != nil {
		return nil, err
	}
	if friction := or(material.DynamicFriction, 0); friction < 0 || friction > maxFriction {
		return nil, fmt.Errorf("physics material %d: a friction of %g is not from 0 to %g", index, friction, maxFriction)
	}
	return material, nil
}

func (r *reader) planGeometry(n *sceneNode, v *volume) ([]placement, error) {
	if index := v.shape(); index != -1 {
		p, err := r.shape(index, v.khr)
		if p.frame = n.world; v.Geometry.ConvexHull && p.what.Kind == model.KindMesh && !p.endlessX && !p.endlessZ {
			p.what.Kind = model.KindHull
		}
		return []placement{p}, err
	}
	parts, err := r.geometryParts(n, v)
	if err != nil {
		return nil, err
	}
	if v.Geometry.ConvexHull {
		return r.planParts(parts, n.world, model.KindHull)
	}
	return r.planParts(parts, n.world, model.KindMesh)
}

// geometryParts returns the meshes of a volume that is not a shape. A node lends its meshes, but not its own transform.
func (r *reader) geometryParts(n *sceneNode, v *volume) ([]part, error) {
	switch mesh := v.Geometry.Mesh; {
	case mesh != nil && n.Mesh != nil && *mesh == *n.Mesh:
		return n.parts, nil // in the node's own pose
	case mesh != nil:
		return []part{{node: &node{Mesh: mesh}, local: model.Identity()}}, nil
	}
	source, err := lookup(r.doc.Nodes, *v.Geometry.Node, "node")
	if err != nil {
		return nil, fmt.Errorf("geometry: %w", err)
	}
	return r.gather(nil, source, model.Identity(), 1)
}
