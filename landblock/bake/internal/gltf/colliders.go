package gltf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// collider is a node's mesh, or one of the document's physics shapes placed by a node.
type collider struct {
	node *sceneNode
	kind model.Kind // of the node's mesh
	// shape is noShape for the node's mesh.
	shape integer
}

const noShape = -1

// chooseColliders takes the colliders that the author made if there are any, and else what is drawn.
func (r *reader) chooseColliders(scene []sceneNode) []collider {
	var drawn, authored []collider
	var shapes, hinted, moving, hidden, empties int
	for i := range scene {
		n := &scene[i]
		switch {
		case n.isMarker || n.inMarkerTree:
			continue
		case r.opts.AllMeshes:
			if n.Mesh != nil {
				drawn = append(drawn, collider{n, model.KindMesh, noShape})
			}
			continue
		case n.excluded || hasHint(n.Name, "navmesh") || hasHint(n.Name, "occonly"):
			if n.Mesh != nil {
				hidden++
			}
			continue
		}
		kind, hasKind := r.hintedKind(n)
		shape := n.physicsShape()
		switch {
		case shape != noShape:
			authored = append(authored, collider{node: n, shape: shape})
			shapes++
			if n.motion != "" && n.motion != "static" {
				moving++
			}
		case hasKind && n.Mesh != nil:
			authored = append(authored, collider{n, kind, noShape})
			hinted++
		case hasKind:
			empties++
		case n.Mesh != nil:
			drawn = append(drawn, collider{n, model.KindMesh, noShape})
		}
	}
	r.noteCount(hidden, "meshes left out by a -noimp, -navmesh or -occonly name (--all-meshes takes them)")
	r.noteCount(empties, "collider names left out because their nodes have no mesh")
	r.noteCount(moving, "colliders of moving bodies, taken as static where they stand")
	if len(authored) == 0 {
		return drawn
	}
	r.note(fmt.Sprintf("authored colliders used: %d from OMI_physics_shape and %d from names such as -col; "+
		"%d other drawn meshes do not collide (--all-meshes takes every drawn mesh instead)", shapes, hinted, len(drawn)))
	return authored
}

func (r *reader) noteCount(count int, what string) {
	if count > 0 {
		r.note(fmt.Sprintf("%s: %d", what, count))
	}
}

// hintedKind reads Godot's collider hints from the name of a node, or else of its mesh.
func (r *reader) hintedKind(n *sceneNode) (model.Kind, bool) {
	names := [2]string{n.Name}
	if n.Mesh != nil {
		names[1] = r.doc.Meshes[*n.Mesh].Name
	}
	for _, name := range names {
		switch {
		case hasHint(name, "convcol") || hasHint(name, "convcolonly"):
			return model.KindHull, true
		case hasHint(name, "col") || hasHint(name, "colonly"):
			return model.KindMesh, true
		}
	}
	return 0, false
}

// hasHint reports whether name ends in -hint, _hint or $hint, in any case, before any copy number such as .001.
func hasHint(name, hint string) bool {
	// Many nodes may share one mesh's name, so the time spent on it is bounded.
	const longestEnding = 64
	name = strings.TrimRight(name[max(0, len(name)-longestEnding):], "0123456789._ ")
	at := len(name) - len(hint)
	return at > 0 && strings.EqualFold(name[at:], hint) && slices.Contains([]byte("-_$"), name[at-1])
}
