package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terrane/terrane/geom"
	solid "github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/naming"
)

// addMarkers records the nodes that the caller claims by name, and the triggers of the physics extensions.
func (r *reader) addMarkers(scene []sceneNode) error {
	triggers, err := r.triggers(scene)
	if err != nil {
		return err
	}
	names := uniqueNames{}
	for i := range scene {
		if scene[i].isMarker {
			names[scene[i].Name] = 1
		}
	}
	nearest := slices.Repeat([]int{-1}, len(scene))
	for i := range scene {
		n := &scene[i]
		if n.parent >= 0 {
			nearest[i] = nearest[n.parent]
		}
		marker := model.Marker{Name: n.Name, Transform: n.world, Mesh: model.NoMesh, Parent: nearest[i], Extras: n.Extras, Triggers: triggers[n.node]}
		switch {
		case n.isMarker && len(n.parts) > 0:
			hull, err := r.join(n.parts, n.world)
			if err != nil {
				return n.wrap(err)
			}
			marker.Transform, marker.Mesh = hull.frame, hull.what.Mesh
		case n.isMarker:
		case marker.Triggers != nil && !n.inMarkerTree:
			marker.Name = names.take(cmp.Or(n.Name, "trigger"))
		default:
			continue
		}
		// Each volume of a trigger becomes a marker, with its name and properties.
		if err := r.data.reserve(int64(len(marker.Triggers)) * int64(len(marker.Name)+len(marker.Extras))); err != nil {
			return n.wrap(err)
		}
		nearest[i], r.out.Markers = len(r.out.Markers), append(r.out.Markers, marker)
	}
	return nil
}

// triggers returns the volumes of each trigger.
func (r *reader) triggers(scene []sceneNode) (map[*node][]model.Instance, error) {
	found, solidMeshes := map[*node][]model.Instance{}, map[int]bool{}
	var flat naming.List
	for i := range scene {
		n := &scene[i]
		if n.trigger == nil || n.excluded || r.opts.AllMeshes {
			continue
		}
		p, err := r.triggerVolume(n)
		if err != nil {
			return nil, n.wrap(err)
		}
		if p.what.Transform = p.frame; !p.isEmpty() && r.hasVolume(&p.what, solidMeshes) {
			found[n.triggerBody] = append(found[n.triggerBody], p.what)
		} else {
			flat.Add(n.label())
		}
	}
	r.out.Notes = flat.AppendNote(r.out.Notes, "triggers left out because they have no volume")
	return found, nil
}

// triggerVolume returns a trigger's primitive, or the hull of its meshes.
func (r *reader) triggerVolume(n *sceneNode) (placement, error) {
	if index := n.trigger.shape(); index != -1 {
		p, err := r.shape(index, n.trigger.khr)
		if p.frame = n.world; p.what.Kind == model.KindMesh {
			p.what.Kind = model.KindHull
		}
		return p, err
	}
	parts, err := r.geometryParts(n, n.trigger)
	if err != nil {
		return placement{}, err
	}
	return r.join(parts, n.world)
}

// hasVolume remembers its answer for the hull of each mesh in solidMeshes.
func (r *reader) hasVolume(in *model.Instance, solidMeshes map[int]bool) bool {
	if in.Transform.Determinant() == 0 {
		return false
	}
	switch in.Kind {
	case model.KindBox:
		return min(in.HalfExtents.X, in.HalfExtents.Y, in.HalfExtents.Z) > 0
	case model.KindSphere, model.KindCapsule:
		return in.Radius > 0
	case model.KindCylinder:
		return in.Radius > 0 && in.HalfHeight > 0
	case model.KindHull, model.KindMesh:
	}
	solidMesh, known := solidMeshes[in.Mesh]
	if !known {
		vertices := r.out.Meshes[in.Mesh].Vertices
		points := make([]geom.Vec3f, len(vertices))
		for i, v := range vertices {
			points[i] = v.Sub(vertices[0]).Narrow()
		}
		solidMesh = solid.Hull(points).Err() == nil
		solidMeshes[in.Mesh] = solidMesh
	}
	return solidMesh
}

// uniqueNames counts how often each name has been asked for.
type uniqueNames map[string]int

// take returns a name, numbered as Blender numbers copies if it is taken.
func (u uniqueNames) take(name string) string {
	unique := name
	for u[unique] > 0 {
		unique = fmt.Sprintf("%s.%03d", name, u[name])
		u[name]++
	}
	u[unique]++
	return unique
}
