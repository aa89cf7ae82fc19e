package marker

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// LayerName is the name of the layer that holds a landblock's markers. docs/pack-format.md has its bytes.
const LayerName = "terrane.markers"

var layer = &landblock.LayerDef[[]Marker]{Name: LayerName, Encode: encode, Decode: decode, Size: size}

// header starts a stored marker. Its name, kind, properties and the points of its hull follow.
type header struct {
	ID                     uint64
	Position               geom.Vec3
	Rotation               [4]float64
	Shape                  shape.Kind // 0 for none
	Radius                 float64
	Half                   geom.Vec3
	Name, Kind, Properties uint32 // lengths
	Points                 uint32
}

const pointBytes = 12

var errDamaged = errors.New("it is not a list of markers")

func encode(markers []Marker) (out []byte) {
	for i := range markers {
		m, q := &markers[i], markers[i].Rotation
		h := header{
			ID: m.ID, Position: m.Position, Rotation: [4]float64{q.X, q.Y, q.Z, q.W},
			Name: uint32(len(m.Name)), Kind: uint32(len(m.Kind)), Properties: uint32(len(m.Properties)),
		}
		var points []geom.Vec3f
		if s := m.Shape; s != nil && s.Kind() == shape.KindHull {
			points, _ = s.Triangles()
			h.Shape, h.Points = s.Kind(), uint32(len(points))
		} else if s != nil {
			h.Shape, h.Radius, h.Half = s.Kind(), s.Radius(), s.Half()
		}
		out, _ = binary.Append(out, binary.LittleEndian, &h) // it fails only for a type of no fixed size
		out = append(append(append(out, m.Name...), m.Kind...), m.Properties...)
		out, _ = binary.Append(out, binary.LittleEndian, points)
	}
	return out
}

func decode(data []byte) (markers []Marker, err error) {
	for len(data) > 0 {
		if len(markers) == MaxMarkers {
			return nil, errCrowded
		}
		var m Marker
		if m, data, err = decodeOne(data); err != nil {
			return nil, fmt.Errorf("marker %d: %w", len(markers), err)
		}
		markers = append(markers, m)
	}
	return markers, checkIDs(markers)
}

func decodeOne(data []byte) (m Marker, rest []byte, err error) {
	var h header
	n, err := binary.Decode(data, binary.LittleEndian, &h)
	data = data[n:]
	if err != nil || h.ID == 0 || uint64(h.Name)+uint64(h.Kind)+uint64(h.Properties)+pointBytes*uint64(h.Points) > uint64(len(data)) {
		return m, nil, errDamaged
	}
	take := func(n uint32) (taken []byte) {
		taken, data = data[:n], data[n:]
		return taken
	}
	m = Marker{ID: h.ID, Position: h.Position, Rotation: geom.Quat{X: h.Rotation[0], Y: h.Rotation[1], Z: h.Rotation[2], W: h.Rotation[3]}}
	m.Name, m.Kind, m.Properties = string(take(h.Name)), string(take(h.Kind)), string(take(h.Properties))
	points := make([]geom.Vec3f, h.Points)
	if _, err := binary.Decode(take(pointBytes*h.Points), binary.LittleEndian, points); err != nil {
		return m, nil, errDamaged
	}
	if h.Shape != 0 {
		m.Shape = shape.Def{Kind: h.Shape, Radius: h.Radius, Half: h.Half, Vertices: points}.Build()
	}
	return m, data, m.Err()
}

func size(markers []Marker) int {
	bytes := len(markers) * int(unsafe.Sizeof(Marker{}))
	for i := range markers {
		m := &markers[i]
		bytes += len(m.Name) + len(m.Kind) + len(m.Properties)
		if m.Shape != nil {
			bytes += m.Shape.Bytes()
		}
	}
	return bytes
}
