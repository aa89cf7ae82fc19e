package landblock

import (
	"fmt"

	"github.com/terrane/terrane/geom/shape"
)

// Layers is a set of up to 32 collision layers, whose meaning is the game's.
type Layers uint32

// DefaultLayer is the layer of whatever names none.
const DefaultLayer Layers = 1

// None is the Friction of a surface that has none, since 0 means the default.
const None = -1

// Surface is what a hit or a contact reports of what it touched.
type Surface struct {
	// Tag is the game's own.
	Tag uint64
	// Layers are those that it is on. 0 means DefaultLayer.
	Layers Layers
	// Friction is the coefficient of friction. 0 means 0.5; see None.
	Friction float32
	// Material is the game's own. A triangle of a mesh or a quad of terrain may have one that takes its place, with a friction.
	Material uint16
}

// Resolved returns the surface as queries report it: with its defaults filled in, and None as 0.
func (s Surface) Resolved() (Surface, error) {
	if s.Layers == 0 {
		s.Layers = DefaultLayer
	}
	switch {
	case s.Friction == 0:
		s.Friction = 0.5
	case s.Friction == None:
		s.Friction = 0
	case !(s.Friction > 0 && s.Friction <= shape.MaxFriction):
		return Surface{}, fmt.Errorf("its friction is %g", s.Friction)
	}
	return s, nil
}

// OfTriangle returns the surface of one triangle of a shape that has the resolved surface s. That is s itself, unless
// the shape is a mesh with materials.
func (s Surface) OfTriangle(form *shape.Shape, triangle int32) Surface {
	if form.HasMaterials() {
		s.Material, s.Friction = form.Material(triangle, s.Material, s.Friction)
	}
	return s
}
