package bake

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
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
