package water

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/watersearch"
	"github.com/terrane/terrane/physics"
)

// Sample is the water at a point.
type Sample struct {
	// Status is Hit in water and Clear where it is dry. It is Unknown if the answer depends on something that is not
	// resident, and Refused for a point that is not in the world. Unless it is Hit, the rest is zero.
	Status collision.Status
	// Depth is how far the point is beneath the surface, and Surface the height of that.
	Depth, Surface float64
	// Density is in kg/m³, and Current is the water's velocity.
	Density float64
	Current geom.Vec3
}

// At returns the water at a point of a world, or of a view. It is a query like any other, and needs no [Attach].
func At(world *collision.Querier, point geom.Vec3) Sample {
	if world == nil {
		return Sample{Status: collision.Refused}
	}
	if _, status := world.CellAt(point); status == collision.Refused {
		return Sample{Status: status}
	}
	resident := &world.Searcher().Residency
	point = resident.Space().In(point)
	switch water := around(resident, point, 0); {
	case water.Unknown:
		return Sample{Status: collision.Unknown}
	case water.Density == 0:
		return Sample{Status: collision.Clear}
	default:
		return Sample{collision.Hit, water.Surface - point.Y, water.Surface, water.Density, resident.Space().Out(water.Current)}
	}
}

// around finds the lowest water on an upright line, and follows it up to its surface through any volumes that lie on it.
// The density and the current are those of the last of them that the line reaches.
func around(world *collision.Residency, feet geom.Vec3, height float64) (water physics.Immersion) {
	line := geom.Box{Min: feet, Max: feet.Add(geom.Vec3{Y: height})}
	s := watersearch.For(world, line)
	for p := feet; p.Y <= line.Max.Y || water.Density > 0; {
		volume, next := s.At(p)
		if next == watersearch.Endless || volume.Dry && water.Density > 0 {
			break
		}
		if !volume.Dry {
			if water.Surface = next; p.Y <= line.Max.Y {
				water.Density, water.Current = volume.Density, volume.Current
			}
		}
		p.Y = next
	}
	if water.Density > 0 {
		line.Max.Y = max(line.Max.Y, water.Surface)
	}
	if !world.Known(line, collision.Fixed) {
		return physics.Immersion{Unknown: true}
	}
	if sea := world.Sea(); sea != nil && feet.Y < sea.Level && world.Beneath(feet) {
		return physics.Immersion{Unknown: true} // terrain may yet arrive overhead
	}
	return water
}
