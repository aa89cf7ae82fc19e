package bake

import (
	"cmp"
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

// Marker is a spawn marker or a trigger. It needs a name or an id that no other has.
type Marker struct {
	marker.Marker
	// OnGround counts the height in Position from the terrain there.
	OnGround bool

	line int
}

func (m *Marker) table() string {
	if m.IsTrigger() {
		return "trigger"
	}
	return "marker"
}

func (s *Scene) checkMarker(m *Marker) error {
	if m.OnGround && s.Terrain == nil {
		return errNoGround
	}
	return cmp.Or(checkID(m.ID), checkPose(m.Position, m.Rotation), m.Err())
}

// foundMarker is a marker in the world, and the place in the input that it came from.
type foundMarker struct {
	marker.Marker
	where string
}

// splitMarkers gives each landblock its markers: the scene's, and those that placeFiles found.
func (b *baker) splitMarkers() (map[landblock.ID][]marker.Marker, error) {
	for i, m := range b.scene.Markers {
		m.Position = m.Position.Add(b.grid.Point(0, 0, b.groundHeights[len(b.scene.Instances)+i]))
		b.markers = append(b.markers, foundMarker{m.Marker, b.scene.where(m.table(), i, m.line)})
	}
	split, owners := map[landblock.ID][]marker.Marker{}, map[uint64]string{}
	for _, m := range b.markers {
		id := cmp.Or(m.ID, marker.IDOf(m.Name))
		if first, taken := owners[id]; taken && m.ID != 0 {
			return nil, fmt.Errorf("%s: another marker has the id %d (%s)", m.where, id, first)
		} else if taken {
			return nil, fmt.Errorf("%s: another marker is named %q (%s): a saved game knows a marker by its name, "+
				"so rename one, or give a name to each [[instance]] of a scene that places them", m.where, m.Name, first)
		}
		if err := cmp.Or(m.Err(), place.Check(b.grid, geom.Box{Min: m.Position, Max: m.Position})); err != nil {
			return nil, fmt.Errorf("%s: %w", m.where, err)
		}
		b.sampleMarker(id, m.Position)
		home := b.grid.At(m.Position)
		owners[id], split[home] = m.where, append(split[home], m.Marker)
	}
	b.Markers = len(b.markers)
	return split, nil
}

// markerNode matches the names of glTF nodes that are spawn markers and triggers. The rest of the name is the kind.
var markerNode = regexp.MustCompile(`^(SPAWN|TRIGGER)_(.+)$`)

// findMarkers returns the spawn markers and triggers of a model, as one instance places them.
func (b *baker) findMarkers(m *model.Model, instance int) (found []foundMarker, err error) {
	in := &b.scene.Instances[instance]
	for i := range m.Markers {
		node := &m.Markers[i]
		if !markerNode.MatchString(node.Name) {
			continue
		}
		made, err := b.markerAt(m, node, instance)
		if err != nil {
			return nil, atNode(node.Name, err)
		}
		where := fmt.Sprintf("%s: node %q", in.File, node.Name)
		if in.line != fromInput {
			where = b.scene.where("instance", instance, in.line) + ": " + where
		}
		found = append(found, foundMarker{made, where})
	}
	return found, nil
}

func (b *baker) markerAt(m *model.Model, node *model.Marker, instance int) (made marker.Marker, err error) {
	in, parts := &b.scene.Instances[instance], markerNode.FindStringSubmatch(node.Name)
	made = marker.Marker{Name: node.Name, Kind: copyNumber.ReplaceAllString(parts[2], "")}
	if in.Name != "" {
		made.Name = in.Name + "/" + node.Name
	} else if in.ID != 0 {
		made.Name = fmt.Sprint(in.ID, "/", node.Name)
	}
	if made.ID, made.Properties, err = readExtras(node.Extras); err != nil {
		return made, err
	}

	// A node that is not turned stands upright, whichever axis is up in its file and in the world.
	world := b.transform(instance).Mul(node.Transform)
	upright := world.Mul(quarterTurn(b.grid.Up, in.Reading.Up, 1))
	rotation, half, square := place.Orientation(upright)
	if !rotation.Finite() {
		return made, errors.New("its scale is 0 along an axis")
	}
	made.Position, made.Rotation = world.Origin, rotation

	switch hasMesh := node.Mesh != model.NoMesh && len(m.Meshes[node.Mesh].Vertices) > 0; {
	case parts[1] == "SPAWN":
	case hasMesh:
		made.Shape = hullIn(&made, world, m.Meshes[node.Mesh].Vertices)
	case square:
		made.Shape = shape.Box(half)
	default:
		made.Shape = hullIn(&made, world, cubeCorners)
	}
	return made, nil
}

var cubeCorners = []geom.Vec3{
	{X: -1, Y: -1, Z: -1}, {X: 1, Y: -1, Z: -1}, {X: -1, Y: 1, Z: -1}, {X: 1, Y: 1, Z: -1},
	{X: -1, Y: -1, Z: 1}, {X: 1, Y: -1, Z: 1}, {X: -1, Y: 1, Z: 1}, {X: 1, Y: 1, Z: 1},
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

type markerTable struct {
	Name       string         `toml:"name"`
	Kind       string         `toml:"kind"`
	ID         *uint64        `toml:"id"`
	OnGround   bool           `toml:"on_ground"`
	Properties map[string]any `toml:"properties"`
	poseKeys
}

type triggerTable struct {
	Box      []float64   `toml:"box"`
	Radius   *float64    `toml:"radius"`
	Cylinder []float64   `toml:"cylinder"`
	Hull     [][]float64 `toml:"hull"`
	markerTable
}

func (c *converter) marker(t *markerTable, line int) Marker {
	m := marker.Marker{ID: c.id(t.ID), Name: t.Name, Kind: t.Kind, Position: c.vector("position", t.Position), Rotation: c.rotation(&t.poseKeys)}
	if len(t.Properties) > 0 {
		text, err := json.Marshal(t.Properties)
		if err != nil {
			c.fail("a number in its properties is nan or inf")
		}
		m.Properties = string(text)
	}
	return Marker{m, t.OnGround, line}
}

func (c *converter) trigger(t *triggerTable, line int) Marker {
	var shapes []*shape.Shape
	if t.Box != nil {
		shapes = append(shapes, shape.Box(c.vector("box", t.Box)))
	}
	if t.Radius != nil {
		shapes = append(shapes, shape.Sphere(*t.Radius))
	}
	if size := sized(c, "cylinder", t.Cylinder, 2); t.Cylinder != nil {
		shapes = append(shapes, shape.Cylinder(size[0], size[1]))
	}
	if t.Hull != nil {
		var points []geom.Vec3f
		for _, point := range t.Hull {
			points = append(points, c.vector("each point of hull", append([]float64{}, point...)).Narrow())
		}
		shapes = append(shapes, shape.Hull(points))
	}
	m := c.marker(&t.markerTable, line)
	if len(shapes) != 1 {
		c.fail("it needs one of box, radius, cylinder and hull")
		return m
	}
	m.Shape = shapes[0]
	return m
}
