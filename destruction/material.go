package destruction

import (
	"fmt"
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/support"
)

// Debris is what a material breaks into.
type Debris uint8

// The kinds of debris. Each gives specks of its kind, and all but the last also give pieces.
const (
	Lumps Debris = iota
	Splinters
	Shards
	// Dust is only cosmetic: what falls is vaporised.
	Dust
)

// String returns "lumps", "splinters", "shards" or "dust".
func (d Debris) String() string {
	return [...]string{"lumps", "splinters", "shards", "dust"}[min(d, Dust)]
}

// Material is what something is made of.
type Material struct {
	// Name is how packs and scripts know it.
	Name string
	// Strength is relative to concrete's, from 0.01 to 1e6. A blast clears a volume in inverse proportion to it.
	// It bears 30 MPa times this in compression.
	Strength float64
	// Density is in kg/m³, from 1 to 1e5.
	Density float64
	// Span is how far a beam 1 m deep can reach out, from 0.01 to 1e6 m. It grows with the square root of the depth.
	// What it bears in bending and in tension follows from that.
	Span float64
	// Debris is what it breaks into.
	Debris Debris
}

// Concrete is reinforced, and is the default material.
func Concrete() Material { return Material{"concrete", 1, 2400, 16, Lumps} }

// Brick is weak, and spans little.
func Brick() Material { return Material{"brick", 0.6, 1900, 4, Lumps} }

// Stone is harder than concrete, but does not span as far.
func Stone() Material { return Material{"stone", 1.5, 2600, 8, Lumps} }

// Glass breaks far from a blast, into shards.
func Glass() Material { return Material{"glass", 0.15, 2500, 3, Shards} }

// Timber is light, and spans well.
func Timber() Material { return Material{"timber", 0.4, 600, 14, Splinters} }

// Steel is cleared to half of a blast's radius.
func Steel() Material { return Material{"steel", 8, 7800, 40, Lumps} }

// Materials returns a copy of the table that [Config] extends, with the default first.
func Materials() []Material {
	return []Material{Concrete(), Brick(), Stone(), Glass(), Timber(), Steel()}
}

// The range of a material's numbers. The weakest breaks 4.7 radii from a blast.
const (
	leastStrength, mostStrength = 0.01, 1e6
	leastDensity, mostDensity   = 1, 1e5
	leastSpan, mostSpan         = 0.01, 1e6
)

// Err says why the material cannot be used, or is nil. It wraps collision.ErrArgument.
func (m Material) Err() error {
	if err := m.fault(); err != nil {
		return badArgument("%w", err)
	}
	return nil
}

func (m Material) fault() error {
	if m == (Material{Name: m.Name}) {
		return fmt.Errorf("the strength, density and span of the material %q are 0: take one from Materials, or from System.Material by its name", m.Name)
	}
	for _, n := range [...]struct {
		name             string
		value, low, high float64
	}{{"strength", m.Strength, leastStrength, mostStrength}, {"density", m.Density, leastDensity, mostDensity}, {"span", m.Span, leastSpan, mostSpan}} {
		if !(n.value >= n.low && n.value <= n.high) {
			return fmt.Errorf("the %s of the material %q must be from %g to %g, not %g", n.name, m.Name, n.low, n.high, n.value)
		}
	}
	if m.Debris > Dust {
		return fmt.Errorf("the material %q has no known kind of debris", m.Name)
	}
	return nil
}

// reach returns how far a blast clears the material, in radii.
func (m Material) reach() float64 { return 1 / cubeRoot(m.Strength) }

const (
	// gravity is what weights are worked out with, in m/s², whatever the world's is. So a span is the same everywhere.
	gravity = 9.81
	// concreteCrushing is what concrete bears in compression, in Pa.
	concreteCrushing = 30e6
)

// bearing returns what the material weighs and bears. The root of a beam of depth h that reaches out L has the stress
// 3·w·L²/h, where w is its weight per volume.
func (m Material) bearing() support.Material {
	weight := float64(m.Density * gravity)
	return support.Material{Weight: weight, Crushing: float64(concreteCrushing * m.Strength), Tearing: float64(3 * weight * m.Span * m.Span)}
}

// cubeRoot gives the same bits on every CPU. The fourth root of x times itself, taken often, tends to it.
func cubeRoot(x float64) float64 {
	root := 1.0
	for range 28 {
		root = math.Sqrt(math.Sqrt(x * root))
	}
	return root
}

func badArgument(format string, args ...any) error {
	return fmt.Errorf("%w: %w", collision.ErrArgument, fmt.Errorf(format, args...))
}
