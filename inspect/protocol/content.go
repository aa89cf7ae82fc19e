package protocol

import (
	"errors"
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/water"
)

// Content is a landblock as a script gives it, with positions in the world.
type Content struct {
	// Heights is n+1 rows along z of n+1 numbers, with nil for no data.
	Heights [][]*float64 `json:"heights"`
	// Holes and Flips list quads as [column, row].
	Holes []Address `json:"holes"`
	Flips []Address `json:"flips"`
	// Materials is n rows of n, one for each quad, and Frictions gives that of some.
	Materials [][]uint16 `json:"materials"`
	Frictions []Friction `json:"frictions"`
	Statics   []Static   `json:"statics"`
	Buildings []Static   `json:"buildings"`
	Cells     []Cell     `json:"cells"`
	Portals   []Portal   `json:"portals"`
	Water     []Water    `json:"water"`
}

// Static is a shape that is placed in the world.
type Static struct {
	// Key names it within its landblock. With 0, one follows from its content.
	Key   landblock.Key `json:"key"`
	Shape Shape         `json:"shape" need:""`
	Pos   Vec           `json:"pos"   need:""`
	Rot   *Quat         `json:"rot"`
	// Scale applies before Rot.
	Scale *Vec `json:"scale"`
	Surface
}

// Cell is an indoor cell, whose Shape is its volume.
type Cell struct {
	Static
	// Walls is what collides in it, and Building the key of the one that it is in, if any.
	Walls    *Shape        `json:"walls"`
	Building landblock.Key `json:"building"`
}

// Portal joins two cells, or one to the outside, whose key is 0. Min and Max bound the opening.
type Portal struct {
	A   landblock.Key `json:"a"`
	B   landblock.Key `json:"b"`
	Min Vec           `json:"min" need:""`
	Max Vec           `json:"max" need:""`
}

func (p *Static) build(origin geom.Vec3) (s landblock.Static, err error) {
	s = landblock.Static{Key: p.Key, Position: p.Pos.get().Sub(origin), Rotation: p.Rot.get(), Scale: p.Scale.get()}
	if p.Scale != nil && *p.Scale == (Vec{}) {
		return s, errors.New("its scale is zero")
	}
	if s.Shape, err = p.Shape.build(); err != nil {
		return s, err
	}
	s.Surface, err = p.Surface.build()
	return s, err
}

func (c *Cell) build(origin geom.Vec3) (landblock.Cell, error) {
	s, err := c.Static.build(origin)
	if err != nil {
		return landblock.Cell{}, err
	}
	walls, err := c.Walls.build()
	return landblock.Cell{
		Key: s.Key, Building: c.Building, Volume: s.Shape, Walls: walls,
		Position: s.Position, Rotation: s.Rotation, Scale: s.Scale, Surface: s.Surface,
	}, err
}

func (p *Portal) build(origin geom.Vec3) (landblock.Portal, error) {
	return landblock.Portal{A: p.A, B: p.B, Bounds: geom.Box{Min: p.Min.get().Sub(origin), Max: p.Max.get().Sub(origin)}}, nil
}

func buildAll[From, To any](what string, list []From, origin geom.Vec3, build func(*From, geom.Vec3) (To, error)) ([]To, error) {
	built := make([]To, len(list))
	for i := range list {
		var err error
		if built[i], err = build(&list[i], origin); err != nil {
			return nil, fmt.Errorf("%s %d: %w", what, i, err)
		}
	}
	return built, nil
}

func (c *Content) prepare(grid landblock.Grid, id landblock.ID) (*landblock.Record, error) {
	var built landblock.Content
	var errs [6]error
	origin := grid.Origin(id)
	built.Terrain, errs[0] = c.terrain()
	built.Statics, errs[1] = buildAll("static", c.Statics, origin, (*Static).build)
	built.Buildings, errs[2] = buildAll("building", c.Buildings, origin, (*Static).build)
	built.Cells, errs[3] = buildAll("cell", c.Cells, origin, (*Cell).build)
	built.Portals, errs[4] = buildAll("portal", c.Portals, origin, (*Portal).build)
	built.DataLayers, errs[5] = c.water(origin)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	return landblock.Prepare(grid, id, built)
}

func (c *Content) water(origin geom.Vec3) ([]landblock.DataLayer, error) {
	volumes, err := buildAll("water", c.Water, origin, (*Water).build)
	if err != nil {
		return nil, err
	}
	return water.Layer(volumes...)
}

func (c *Content) terrain() (*landblock.Terrain, error) {
	if len(c.Heights)+len(c.Holes)+len(c.Flips)+len(c.Materials)+len(c.Frictions) == 0 {
		return nil, nil
	}
	t, n := &landblock.Terrain{Frictions: frictionsOf(c.Frictions)}, len(c.Heights)-1
	for i, row := range c.Heights {
		if len(row) != n+1 {
			return nil, fmt.Errorf("heights has %d rows, but row %d has %d numbers", n+1, i, len(row))
		}
		for _, h := range row {
			if h == nil {
				t.Heights = append(t.Heights, float32(math.NaN()))
			} else {
				t.Heights = append(t.Heights, float32(*h))
			}
		}
	}
	for _, row := range c.Materials {
		if len(c.Materials) != n || len(row) != n {
			return nil, fmt.Errorf("%d rows of heights need %d rows of %[2]d materials", n+1, n)
		}
		for _, material := range row {
			t.Quads = append(t.Quads, landblock.Quad{Material: material})
		}
	}
	for i, at := range append(c.Holes[:len(c.Holes):len(c.Holes)], c.Flips...) {
		if min(at[0], at[1]) < 0 || int(max(at[0], at[1])) >= n {
			return nil, fmt.Errorf("the terrain has no quad %v", at)
		}
		if t.Quads == nil {
			t.Quads = make([]landblock.Quad, n*n)
		}
		if quad := &t.Quads[int(at[1])*n+int(at[0])]; i < len(c.Holes) {
			quad.Hole = true
		} else {
			quad.Flip = true
		}
	}
	return t, nil
}
