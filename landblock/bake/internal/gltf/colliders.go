package gltf

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/naming"
)

// collider is a node that collides: as a physics extension's volume if it has one, else as a proxy if its role is
// one, else as its meshes.
type collider struct {
	node   *sceneNode
	volume *volume
	role   naming.Role
	kind   model.Kind
}

// verdict is what a node's names and extensions say of it.
type verdict uint8

const (
	nothing   verdict = iota // it has no mesh, or is a marker
	drawn                    // its mesh collides unless the file has authored colliders
	authored                 // a collider, which makes the file's drawn meshes mere looks
	doubtful                 // its mesh collides, and says nothing of the others
	claimed                  // its mesh collides among authored colliders, since the caller knows its name
	hidden                   // its name says that it is not solid
	inTrigger                // its mesh shows a trigger
	emptyHint                // it is named as a collider, and has no mesh
)

// alwaysCollides reports whether authored colliders elsewhere in the file leave the node alone.
func (v verdict) alwaysCollides() bool { return v == authored || v == doubtful || v == claimed }

func (r *reader) judge(n *sceneNode) (collider, verdict) {
	c, h, hasMesh := collider{node: n}, r.hintOf(n), len(n.parts) > 0
	ifMesh := func(v verdict) verdict {
		if hasMesh {
			return v
		}
		return nothing
	}
	switch {
	case n.isMarker || n.inMarkerTree:
		return c, nothing
	case r.opts.AllMeshes:
		return c, ifMesh(drawn)
	case n.excluded || h == hintNotSolid:
		return c, ifMesh(hidden)
	case n.solid != nil:
		c.volume = n.solid
		return c, authored
	case h >= hintMesh && !hasMesh:
		return c, emptyHint
	case h == hintHull:
		c.kind = model.KindHull
		return c, authored
	case h == hintMesh:
		return c, authored
	case n.triggerBody != nil:
		return c, ifMesh(inTrigger)
	case h == hintDoubtful:
		return c, ifMesh(doubtful)
	}
	return c, ifMesh(drawn)
}

// chooseColliders takes the colliders that the author made if there are any, and else what is drawn.
// Either way a proxy collides in place of its own mesh, and only the finest level of detail collides.
func (r *reader) chooseColliders(scene []sceneNode) (chosen []collider) {
	colliders, verdicts := make([]collider, len(scene)), make([]verdict, len(scene))
	for i := range scene {
		colliders[i], verdicts[i] = r.judge(&scene[i])
	}
	roles, hasAuthored := r.roles(scene, verdicts), slices.Contains(verdicts, authored)
	if hasAuthored {
		r.claimSolids(scene, verdicts, roles)
		r.rankColliders(scene, verdicts, roles)
	}
	var report naming.Report
	var byVerdict [emptyHint + 1]naming.List
	var moving naming.List
	for i, c := range colliders {
		v, collides := verdicts[i], false
		switch {
		case v == nothing:
		case (v == drawn || v.alwaysCollides()) && roles[i] != naming.Drawn:
			report.Add(roles[i], c.node.label())
			c.role, collides = roles[i], roles[i].IsProxy()
		case v == drawn && !hasAuthored:
			collides = true
		default:
			byVerdict[v].Add(c.node.label())
			collides = v.alwaysCollides()
		}
		if collides {
			chosen = append(chosen, c)
		}
		if c.volume != nil && c.node.moving {
			moving.Add(c.node.label())
		}
	}

	notes := byVerdict[authored].AppendNote(r.out.Notes, "authored colliders, from physics extensions or names such as -col")
	notes = byVerdict[drawn].AppendNote(notes, "meshes left out because the file has authored colliders (--all-meshes takes every drawn mesh instead)")
	if !hasAuthored {
		notes = byVerdict[doubtful].AppendNote(notes, "names not taken for collider hints, so other meshes collide too (end them in -col if they are hints)")
	}
	notes = byVerdict[hidden].AppendNote(notes, "meshes left out by a -noimp, -navmesh or -occonly name (--all-meshes takes them)")
	notes = byVerdict[inTrigger].AppendNote(notes, "meshes left out because they belong to triggers (--all-meshes takes them)")
	notes = byVerdict[emptyHint].AppendNote(notes, "collider names left out because their nodes have no mesh")
	notes = moving.AppendNote(notes, "colliders of moving bodies, taken as static where they stand")
	r.out.Notes = report.AppendNotes(notes)
	return chosen
}

// roles finds the proxies and the levels of detail among the meshes that may collide.
func (r *reader) roles(scene []sceneNode, verdicts []verdict) []naming.Role {
	if r.opts.AllMeshes {
		return make([]naming.Role, len(scene))
	}
	nodes := r.namesOf(scene)
	for i, v := range verdicts {
		nodes[i].HasMesh = v == drawn || v.alwaysCollides()
	}
	roles := naming.Resolve(nodes)
	for i, v := range verdicts {
		if v == authored {
			roles[i] = naming.Drawn
		}
	}
	return roles
}

func (r *reader) namesOf(scene []sceneNode) []naming.Node {
	nodes := make([]naming.Node, len(scene))
	for i := range scene {
		n := &scene[i]
		if len(n.parts) > 0 {
			nodes[i].Alias = r.doc.Meshes[*n.parts[0].Mesh].Name
		}
		nodes[i].Name, nodes[i].Parent = cmp.Or(n.Name, nodes[i].Alias), n.parent
	}
	return nodes
}

// claimSolids finds the drawn meshes that the caller takes for solid, unless a collider of their name stands for them.
func (r *reader) claimSolids(scene []sceneNode, verdicts []verdict, roles []naming.Role) {
	if r.opts.SolidNames == nil {
		return
	}
	isSolid, hasCollider := r.opts.SolidNames(r.out.Markers), map[string]bool{}
	for i, v := range verdicts {
		if v == authored && isSolid(scene[i].Name) {
			hasCollider[withoutHint(scene[i].Name)] = true
		}
	}
	for i, v := range verdicts {
		if v == drawn && !roles[i].IsProxy() && isSolid(scene[i].Name) && !hasCollider[scene[i].Name] {
			verdicts[i] = claimed
		}
	}
}

// rankColliders finds the levels of detail again, among the meshes that collide by their names. One gives way only to a finer
// level that collides too, since a coarse level is often the collider of a fine one.
func (r *reader) rankColliders(scene []sceneNode, verdicts []verdict, roles []naming.Role) {
	nodes := r.namesOf(scene)
	for i, v := range verdicts {
		nodes[i].HasMesh = v.alwaysCollides() && scene[i].solid == nil && (roles[i] == naming.Drawn || roles[i] == naming.Coarse)
		if !nodes[i].HasMesh && len(scene[i].parts) > 0 {
			nodes[i].Name = "" // or it would pass for a group, and speak for its children
		} else if v == authored && scene[i].Name != "" { // a mesh's name may be long, and shared by many nodes
			nodes[i].Name = withoutHint(scene[i].Name)
		}
	}
	for i, role := range naming.Resolve(nodes) {
		if nodes[i].HasMesh {
			if roles[i] = naming.Drawn; role == naming.Coarse {
				roles[i] = role
			}
		}
	}
}
