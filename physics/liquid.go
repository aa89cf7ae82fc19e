package physics

import "github.com/terrane/terrane/geom"

// Liquid is the water of a world, as the tick sees it. Package water provides one. It works in the inner axes.
type Liquid interface {
	// Around returns the water in which something upright stands, from its feet up to a height.
	Around(feet geom.Vec3, height float64) Immersion
}

// Immersion is the water around something.
type Immersion struct {
	// Unknown is true if water that is not resident may be there. Then the rest is zero.
	Unknown bool
	// Density is in kg/m³, and 0 where it is dry.
	Density float64
	// Surface is the height of the water's top, and Current its velocity.
	Surface float64
	Current geom.Vec3
}
