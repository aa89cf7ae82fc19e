package bake

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/waterlayer"
	"github.com/terrane/terrane/landblock"
)

// Water is a box of water, whose top is its surface. Where two overlap, the later counts.
type Water struct {
	// Position is the middle of the box, and Box its half sizes along the world's axes.
	Position, Box geom.Vec3
	// Density is in kg/m³. 0 means 1,000.
	Density float64
	// Current is its velocity.
	Current geom.Vec3
	// Outdoors leaves dry what is in a cell or beneath the terrain.
	Outdoors bool
	// Dry makes it a space with no water, which hides the sea and earlier boxes.
	Dry bool

	line int
}

func (w *Water) volume() *waterlayer.Volume {
	return &waterlayer.Volume{Bounds: geom.BoxAround(w.Position, w.Box), Density: w.Density, Current: w.Current, Outdoors: w.Outdoors, Dry: w.Dry}
}

func (s *Scene) checkWater() error {
	for i := range s.Water {
		if _, err := waterlayer.Reach(s.Grid.Space(), s.Water[i].volume()); err != nil {
			return s.locate("water", i, s.Water[i].line, err)
		}
	}
	return s.locate("sea", 0, s.seaLine, s.Sea.Err())
}

// splitWater gives each landblock the water in its own column, so that none waits for another's.
func (s *Scene) splitWater() map[landblock.ID][]waterlayer.Volume {
	split, space := map[landblock.ID][]waterlayer.Volume{}, s.Grid.Space()
	for i := range s.Water {
		volume := s.Water[i].volume()
		rect, _ := waterlayer.Reach(space, volume) // it has been checked
		for id := range rect.All {
			if part, ok := waterlayer.Clip(space, id, *volume); ok {
				split[space.OutID(id)] = append(split[space.OutID(id)], part)
			}
		}
	}
	return split
}

type waterTable struct {
	Position []float64 `toml:"position"`
	Box      []float64 `toml:"box"`
	Outdoors bool      `toml:"outdoors"`
	Dry      bool      `toml:"dry"`
	liquidKeys
}

type seaTable struct {
	Level float64 `toml:"level"`
	liquidKeys
}

type liquidKeys struct {
	Density *float64  `toml:"density"`
	Current []float64 `toml:"current"`
}

func (c *converter) water(t *waterTable, line int) Water {
	if t.Dry && (t.Density != nil || t.Current != nil) {
		c.fail("it is dry, so it can have no density or current")
	}
	return Water{
		c.vector("position", t.Position), c.vector("box", t.Box), c.notZero("density", t.Density), c.vector("current", t.Current), t.Outdoors, t.Dry, line,
	}
}

func (c *converter) sea(t *seaTable) *landblock.Sea {
	return &landblock.Sea{Level: t.Level, Density: c.notZero("density", t.Density), Current: c.vector("current", t.Current)}
}
