package protocol

import (
	"errors"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/water"
)

// Water is a box of water, whose top is its surface. Its keys mean what they do in a water.Volume.
type Water struct {
	// Box is its half sizes, and Pos its middle.
	Box      Vec      `json:"box" need:""`
	Pos      Vec      `json:"pos" need:""`
	Density  *float64 `json:"density"`
	Current  Vec      `json:"current"`
	Outdoors bool     `json:"outdoors"`
	Dry      bool     `json:"dry"`
}

func (w *Water) build(origin geom.Vec3) (water.Volume, error) {
	density, err := amount("density", w.Density, 0)
	bounds := geom.BoxAround(w.Pos.get().Sub(origin), w.Box.get())
	return water.Volume{Bounds: bounds, Density: density, Current: w.Current.get(), Outdoors: w.Outdoors, Dry: w.Dry}, err
}

// Flood edits the water in a box, resident or not. It fills it, or drains it if it is Dry.
type Flood struct {
	Water
	// Revert makes it as the source has it instead.
	Revert bool `json:"revert"`
}

func (c Flood) run(s *Session) (none, error) {
	volume, err := c.build(geom.Vec3{})
	if c.Revert && c.Water != (Water{Box: c.Box, Pos: c.Pos}) {
		err = errors.New(`"revert" takes only "box" and "pos"`)
	}
	if err != nil {
		return none{}, err
	}
	return none{}, s.world.Edit(func(b *edit.Batch) {
		if c.Revert {
			water.Revert(b, volume.Bounds)
		} else {
			water.Fill(b, volume)
		}
	})
}

// WaterAt is the op "water": it finds the water at a point. Its reply is a [Sample].
type WaterAt struct {
	Pos Vec `json:"pos" need:""`
}

// Sample is the water at a point. Its Status is "hit", "clear" or "unknown", and only a hit has the rest.
type Sample struct {
	Status  string   `json:"status"`
	Depth   float64  `json:"depth,omitempty"`
	Surface *float64 `json:"surface,omitempty"`
	Density float64  `json:"density,omitempty"`
	Current *Vec     `json:"current,omitempty"`
}

func (c WaterAt) run(s *Session) (Sample, error) {
	found := water.At(s.world.Querier, c.Pos.get())
	reply := Sample{Status: found.Status.String(), Depth: found.Depth, Density: found.Density}
	if found.Status == collision.Refused {
		return Sample{}, errors.New("the position is outside the world")
	}
	if found.Status == collision.Hit {
		reply.Surface, reply.Current = &found.Surface, new(vecOf(found.Current))
	}
	return reply, nil
}
