package gltf

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/naming"
)

const placementBytes = int64(unsafe.Sizeof(placement{}))

// planParts places the meshes of a node whose transform is world. As a hull, they are one hull.
func (r *reader) planParts(parts []part, world model.Affine, kind model.Kind) ([]placement, error) {
	placements, err := r.planEach(parts, world, kind)
	if err != nil || kind != model.KindHull || len(placements) < 2 || slices.ContainsFunc(placements, func(p placement) bool { return p.count != 1 }) {
		return placements, err
	}
	joined, err := r.join(parts, world)
	return []placement{joined}, err
}

func (r *reader) planEach(parts []part, world model.Affine, kind model.Kind) ([]placement, error) {
	if err := r.data.reserve(placementBytes * int64(len(parts))); err != nil {
		return nil, err
	}
	placements := make([]placement, len(parts))
	for i, part := range parts {
		what, err := r.meshInstance(part.node, kind)
		if err != nil {
			return nil, err
		}
		p := placementOf(what)
		// The joints of a skin put its mesh in the world, and glTF ignores the node's own transform.
		if p.order = part.order; part.Skin == nil {
			p.frame = world.Mul(part.local)
		}
		if instancing := part.Extensions.Instancing; instancing != nil {
			if p.copies, err = r.copies(instancing.Attributes); err != nil {
				return nil, fmt.Errorf("EXT_mesh_gpu_instancing: %w", err)
			}
		}
		placements[i] = p
	}
	return placements, nil
}

// join makes one hull of a node's meshes: in the node's axes, or in the world's if any of them is skinned.
func (r *reader) join(parts []part, world model.Affine) (placement, error) {
	frame, within := world, model.Identity()
	if slices.ContainsFunc(parts, func(p part) bool { return p.Skin != nil }) {
		frame, within = within, world
	}
	placements, err := r.planEach(parts, within, model.KindHull)
	if err != nil {
		return placement{}, err
	}
	joined := placementOf(model.Instance{Kind: model.KindHull, Mesh: model.NoMesh})
	joined.frame = frame
	if len(placements) == 1 && placements[0].frame == model.Identity() {
		joined.what = placements[0].what
		return joined, nil
	}
	var m model.Mesh
	for _, p := range placements {
		if p.isEmpty() {
			continue
		}
		source := &r.out.Meshes[p.what.Mesh]
		if err := r.countMesh(len(source.Vertices), len(source.Triangles)); err != nil {
			return joined, err
		}
		first := uint32(len(m.Vertices))
		for _, v := range source.Vertices {
			if v = p.frame.Point(v); !v.Within(model.MaxCoordinate) {
				return joined, errTransformRange
			}
			m.Vertices = append(m.Vertices, v)
		}
		for _, t := range source.Triangles {
			m.Triangles = append(m.Triangles, [3]uint32{first + t[0], first + t[1], first + t[2]})
		}
		joined.what.Material = cmp.Or(joined.what.Material, p.what.Material)
	}
	joined.what.Mesh = r.addMesh(m)
	return joined, nil
}

// proxyUse is a mesh of the model, as a kind of proxy.
type proxyUse struct {
	mesh int
	role naming.Role
}

// planProxy places a collider for each piece of a proxy.
func (r *reader) planProxy(n *sceneNode, role naming.Role) ([]placement, error) {
	wholes, err := r.planParts(n.parts, n.world, model.KindHull)
	if err != nil {
		return nil, err
	}
	var placements []placement
	for _, whole := range wholes {
		if whole.isEmpty() {
			continue
		}
		use := proxyUse{whole.what.Mesh, role}
		if r.byProxy[use] == nil {
			mesh := r.out.Meshes[use.mesh]
			if err := r.countMesh(len(mesh.Vertices), len(mesh.Triangles)); err != nil {
				return nil, err
			}
			r.byProxy[use] = role.Colliders(&r.out, mesh)
		}
		if err := r.data.reserve(placementBytes * int64(len(r.byProxy[use]))); err != nil {
			return nil, err
		}
		for _, piece := range r.byProxy[use] {
			p := whole
			p.what, p.what.Material = piece, whole.what.Material
			placements = append(placements, p)
		}
	}
	return placements, nil
}

// gather appends the meshes at and under a node that is part of a collider. Local is the node's transform in the collider.
func (r *reader) gather(parts []part, n *node, local model.Affine, depth int) ([]part, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	// Many colliders may name one large tree.
	if err := r.data.reserve(int64(unsafe.Sizeof(part{}))); err != nil {
		return nil, err
	}
	if n.Mesh != nil {
		parts = append(parts, part{node: n, local: local})
	}
	for _, index := range n.Children {
		child := &r.doc.Nodes[index]
		transform, err := child.localTransform()
		if err != nil {
			return nil, fmt.Errorf("node %d: %w", index, err)
		}
		if parts, err = r.gather(parts, child, local.Mul(transform), depth+1); err != nil {
			return nil, err
		}
	}
	return parts, nil
}
