package marker

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// Marker is a spawn marker or, if it has a shape, a trigger. It belongs to the landblock under its position.
type Marker struct {
	// ID is what a saved game knows it by, so it must be the only one in the world, and the same in every version of the
	// world. It is from 1 to MaxID. If it is given as 0, it is IDOf(Name).
	ID uint64
	// Name tells it from the others of its kind, and may be empty.
	Name string
	// Kind says what the game should make here, such as "crate".
	Kind string
	// Position is in the world. The zero Rotation does not turn.
	Position geom.Vec3
	Rotation geom.Quat
	// Shape is the volume of a trigger, about its position. It may not be a mesh. A spawn marker has none.
	Shape *shape.Shape
	// Properties is a JSON object, or empty. Decode reads it.
	Properties string
}

const (
	// MaxID is the greatest id of a marker.
	MaxID = 1<<63 - 1
	// DerivedIDs is the least id that follows from a name. Choose ids by hand from below it.
	DerivedIDs = 1 << 62
	// MaxMarkers is the most in one landblock.
	MaxMarkers = 1 << 20
	// MaxText is the most bytes in a marker's name, kind and properties together.
	MaxText = 1 << 20

	maxDistance = 1e9 // metres from the origin
)

// IDOf returns the id of the marker with a name, unless that was given an id of its own.
func IDOf(name string) uint64 { return xxh3.HashString(name)>>2 | DerivedIDs }

// IsTrigger reports whether m has a shape.
func (m *Marker) IsTrigger() bool { return m.Shape != nil }

// Decode reads the properties into a pointer to a struct or a map, as json.Unmarshal does. With none, it changes nothing.
func (m *Marker) Decode(into any) error {
	if err := json.Unmarshal([]byte(cmp.Or(m.Properties, "{}")), into); err != nil {
		return fmt.Errorf("the properties of marker %d %q: %w", m.ID, cmp.Or(m.Name, m.Kind), err)
	}
	return nil
}

// Err says what is wrong with m, or returns nil.
func (m *Marker) Err() error {
	switch {
	case m.ID == 0 && m.Name == "":
		return errors.New("it needs an id or a name, by which a saved game knows it")
	case m.ID > MaxID:
		return fmt.Errorf("its id must be under 2⁶³, not %d", m.ID)
	case !m.Position.Within(maxDistance):
		return fmt.Errorf("its position %v is not within %g m of the origin", m.Position, maxDistance)
	case !m.Rotation.Finite():
		return fmt.Errorf("its rotation is %v", m.Rotation)
	case len(m.Name)+len(m.Kind)+len(m.Properties) > MaxText:
		return fmt.Errorf("its name, kind and properties are over the limit of %d bytes", MaxText)
	case m.Properties != "" && !isJSONObject(m.Properties):
		return errors.New("its properties are not a JSON object")
	case m.Shape == nil:
		return nil
	case m.Shape.Kind() == shape.KindMesh:
		return errors.New("a trigger needs an inside, so its shape cannot be a mesh")
	}
	return m.Shape.Err()
}

func isJSONObject(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text))
}

// LayerIn returns those of the markers that are in one landblock, for its Content.DataLayers at near detail. So a source
// can pass the same list for every landblock. With none there, it returns no layer.
func LayerIn(grid landblock.Grid, id landblock.ID, markers ...Marker) ([]landblock.DataLayer, error) {
	var inside []Marker
	for i, m := range markers {
		if m.Position.Within(maxDistance) && grid.At(m.Position) != id {
			continue
		}
		if err := m.Err(); err != nil {
			return nil, fmt.Errorf("%w %v: marker %d: %w", landblock.ErrInvalid, id, i, err)
		}
		m.ID, m.Rotation = cmp.Or(m.ID, IDOf(m.Name)), m.Rotation.Unit()
		inside = append(inside, m)
	}
	if inside == nil {
		return nil, nil
	}
	slices.SortFunc(inside, func(a, b Marker) int { return cmp.Compare(a.ID, b.ID) })
	if err := checkIDs(inside); err != nil {
		return nil, fmt.Errorf("%w %v: %w", landblock.ErrInvalid, id, err)
	}
	return []landblock.DataLayer{layer.New(inside)}, nil
}

func checkIDs(sorted []Marker) error {
	if len(sorted) > MaxMarkers {
		return errCrowded
	}
	for i := 1; i < len(sorted); i++ {
		if a, b := &sorted[i-1], &sorted[i]; a.ID >= b.ID {
			return fmt.Errorf("markers %q and %q need ids or names of their own: they have the ids %d and %d", a.Name, b.Name, a.ID, b.ID)
		}
	}
	return nil
}

var errCrowded = fmt.Errorf("it is over the limit of %d markers", MaxMarkers)

// Of returns a record's markers in the order of their ids. They must not be changed. A record that is nil, or is not at
// near detail, has none. It does not allocate if the root was given [Decoder].
func Of(record *landblock.Record) ([]Marker, error) {
	markers, _, err := layer.Of(record)
	return markers, err
}

// Decoder is for Root.AddLayer, so that workers decode the markers of a pack as they load it.
func Decoder() landblock.LayerDecoder { return layer }
