package bake

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/place"
	"github.com/terrane/terrane/landblock/marker"
)

// markerNode matches the names of glTF nodes that are spawn markers and triggers. The rest of the name is the kind.
var markerNode = regexp.MustCompile(`^(SPAWN|TRIGGER)_(.+)$`)

// findMarkers returns the spawn markers and triggers of a model, as one instance places them.
func (b *baker) findMarkers(m *model.Model, instance int) (found []foundMarker, err error) {
	in := &b.scene.Instances[instance]
	for i := range m.Markers {
		node := &m.Markers[i]
		if !markerNode.MatchString(node.Name) && (node.Triggers == nil || isCellOrPortal(node.Name)) {
			continue
		}
		made, err := b.markersAt(m, node, instance)
		if err != nil {
			return nil, atNode(node.Name, err)
		}
		where := fmt.Sprintf("%s: node %q", in.File, node.Name)
		if in.line != fromInput {
			where = b.scene.where("instance", instance, in.line) + ": " + where
		}
		for _, one := range made {
			found = append(found, foundMarker{one, where})
		}
	}
	return found, nil
}

// markersAt returns a node's spawn marker, or a trigger for each of its volumes.
func (b *baker) markersAt(m *model.Model, node *model.Marker, instance int) (made []marker.Marker, err error) {
	in, kind, isSpawn := &b.scene.Instances[instance], node.Name, false
	if parts := markerNode.FindStringSubmatch(node.Name); parts != nil {
		kind, isSpawn = parts[2], parts[1] == "SPAWN"
	}
	first := marker.Marker{Name: node.Name, Kind: copyNumber.ReplaceAllString(kind, "")}
	if in.Name != "" {
		first.Name = in.Name + "/" + node.Name
	} else if in.ID != 0 {
		first.Name = fmt.Sprint(in.ID, "/", node.Name)
	}
	if first.ID, first.Properties, err = readExtras(node.Extras); err != nil {
		return nil, err
	}
	volumes := node.Triggers
	if isSpawn || volumes == nil {
		volumes = []model.Instance{nodeVolume(m, node)}
	}
	for i, volume := range volumes {
		one := first
		if i > 0 {
			one.ID, one.Name = 0, fmt.Sprint(first.Name, "/", i+1)
		}
		// A node that is not turned stands upright, whichever axis is up in its file and in the world.
		// A capsule or a cylinder runs along its node's y, which must become the marker's up.
		up := in.Reading.Up
		if volume.Kind == model.KindCapsule || volume.Kind == model.KindCylinder {
			up = landblock.YUp
		}
		volume.Transform = b.transform(instance).Mul(volume.Transform)
		upright := quarterTurn(b.grid.Up, up, 1)
		one.Position = volume.Transform.Origin
		if one.Rotation, _, _ = place.Orientation(volume.Transform.Mul(upright)); !one.Rotation.Finite() {
			return nil, errors.New("its scale is 0 along an axis")
		}
		if !isSpawn {
			one.Shape = triggerShape(&one, m, volume, upright)
		}
		made = append(made, one)
	}
	return made, nil
}

// nodeVolume is the hull of a node's mesh or, with no mesh, the cube that editors draw for it, which reaches 1 along each axis.
func nodeVolume(m *model.Model, node *model.Marker) model.Instance {
	if node.Mesh != model.NoMesh && len(m.Meshes[node.Mesh].Vertices) > 0 {
		return model.Instance{Transform: node.Transform, Kind: model.KindHull, Mesh: node.Mesh}
	}
	return model.Instance{Transform: node.Transform, Kind: model.KindBox, Mesh: model.NoMesh, HalfExtents: geom.V(1, 1, 1)}
}

// triggerShape returns a volume in a marker's axes, which upright turns into the volume's own.
// A primitive that its transform distorts becomes a hull.
func triggerShape(at *marker.Marker, m *model.Model, volume model.Instance, upright model.Affine) *shape.Shape {
	_, scale, square := place.Orientation(volume.Transform.Mul(upright))
	even := square && min(scale.X, scale.Y, scale.Z) > float64(max(scale.X, scale.Y, scale.Z)*(1-1e-6))
	radius, halfHeight := float64(volume.Radius*scale.X), float64(volume.HalfHeight*scale.X)
	switch {
	case volume.Kind == model.KindHull:
		return hullIn(at, volume.Transform, m.Meshes[volume.Mesh].Vertices)
	case volume.Kind == model.KindBox && square:
		return shape.Box(upright.Point(volume.HalfExtents).Abs().Mul(scale))
	case volume.Kind == model.KindSphere && even:
		return shape.Sphere(radius)
	case volume.Kind == model.KindCapsule && even:
		return shape.Capsule(radius, halfHeight)
	case volume.Kind == model.KindCylinder && even:
		return shape.Cylinder(radius, halfHeight)
	}
	distorted := place.Collider{Instance: volume}
	distorted.MakeHull()
	return hullIn(at, volume.Transform, distorted.Source.Vertices)
}

// hullIn returns the hull of a node's points, in a marker's axes.
func hullIn(m *marker.Marker, toWorld model.Affine, points []geom.Vec3) *shape.Shape {
	toWorld.Origin = geom.Vec3{}
	local := make([]geom.Vec3f, len(points))
	for i, p := range points {
		local[i] = m.Rotation.Inverse().Rotate(toWorld.Point(p)).Narrow()
	}
	return shape.Hull(local)
}

// readExtras takes a node's custom properties. glTF lets them be any JSON value, and one that is not an object is put in one.
func readExtras(extras []byte) (id uint64, properties string, err error) {
	properties = strings.TrimSpace(string(extras))
	switch {
	case properties == "" || properties == "null":
		return 0, "", nil
	case properties[0] != '{':
		return 0, `{"extras":` + properties + "}", nil
	}
	var keys struct {
		ID *uint64 `json:"marker_id"`
	}
	if err := json.Unmarshal(extras, &keys); err != nil || keys.ID != nil && *keys.ID == 0 {
		return 0, "", errors.New("its marker_id must be a whole number above 0")
	}
	if keys.ID != nil {
		id = *keys.ID
	}
	return id, properties, checkID(id)
}
