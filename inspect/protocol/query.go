package protocol

import (
	"cmp"
	"errors"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// Filter is the optional keys of every query.
type Filter struct {
	// TerrainOnly leaves out all else, so that the far ring can answer.
	TerrainOnly bool `json:"terrainOnly"`
	// Layers are those that it can hit. 0 means all.
	Layers landblock.Layers `json:"layers"`
	// Ignore lists the ids of bodies and characters.
	Ignore []string `json:"ignore"`
}

func (s *Session) filter(f *Filter) (collision.Filter, error) {
	built := collision.Filter{Layers: f.Layers}
	if f.TerrainOnly {
		built.Only = collision.Terrain
	}
	for _, id := range f.Ignore {
		e, err := s.names.body(id)
		if errors.Is(err, errStored) {
			continue
		}
		if err != nil {
			return built, err
		}
		built.Ignore = append(built.Ignore, e.body.Thing())
	}
	return built, nil
}

// Answer is what a query found. Status is "hit", "clear" or "unknown".
type Answer struct {
	Status string `json:"status"`
	// Distance is to the hit, or for an unknown how far is known to be clear.
	Distance *float64 `json:"distance,omitempty"`
	// The rest are for a hit. Normal points toward the query.
	Point  *Vec `json:"point,omitempty"`
	Normal *Vec `json:"normal,omitempty"`
	// Tag is for what a landblock holds, and ID for a body, a character or a named destructible.
	Tag      *uint64 `json:"tag,omitempty"`
	ID       string  `json:"id,omitempty"`
	Material uint16  `json:"material,omitempty"`
	// Triangle is for terrain and meshes.
	Triangle *int32 `json:"triangle,omitempty"`
}

func (s *Session) answer(a collision.Answer) (Answer, error) {
	reply := Answer{Status: a.Status.String()}
	if a.Distance += 0; a.Status != collision.Clear {
		reply.Distance = &a.Distance
	}
	if a.Status != collision.Hit {
		return reply, a.Err
	}
	reply.Point, reply.Normal, reply.Material = new(vecOf(a.Point)), new(vecOf(a.Normal)), a.Material
	if reply.ID = s.names.of(a.Thing.Owner); reply.ID == "" {
		if reply.Tag = &a.Tag; a.Triangle >= 0 {
			reply.Triangle = &a.Triangle
		}
		reply.ID = s.objectName(a.Thing)
	}
	return reply, nil
}

// Ray casts a ray for Max metres. Dir need not have unit length. Its reply is an [Answer].
type Ray struct {
	From Vec     `json:"from" need:""`
	Dir  Vec     `json:"dir"  need:""`
	Max  float64 `json:"max"  need:""`
	Filter
}

func (c Ray) run(s *Session) (Answer, error) {
	filter, err := s.filter(&c.Filter)
	if err != nil {
		return Answer{}, err
	}
	return s.answer(s.world.Raycast(c.From.get(), c.Dir.get(), c.Max, filter))
}

// Ground finds the terrain under or over a point. Its reply is an [Answer], whose Distance is the height above it.
type Ground struct {
	Pos Vec `json:"pos" need:""`
}

func (c Ground) run(s *Session) (Answer, error) {
	return s.answer(s.world.GroundHeight(c.Pos.get()))
}

// CellName is an indoor cell by its key, or an outdoor one by its square.
type CellName struct {
	At     Address       `json:"at"`
	Key    landblock.Key `json:"key,omitempty"`
	Square *Address      `json:"square,omitempty"`
}

func nameOf(c shadow.Cell) CellName {
	name := CellName{At: Address{c.Landblock.I, c.Landblock.J}, Key: c.Key}
	if !c.Indoor() {
		name.Square = &Address{int32(c.Column), int32(c.Row)}
	}
	return name
}

// Whereabouts is the cell at a point. Status is "hit" indoors, "clear" outdoors, or "unknown".
type Whereabouts struct {
	Status string `json:"status"`
	CellName
}

// CellAt is the op "cell": it finds the cell that holds a point. Its reply is a [Whereabouts].
type CellAt struct {
	Pos Vec `json:"pos" need:""`
}

func (c CellAt) run(s *Session) (Whereabouts, error) {
	cell, status := s.world.CellAt(c.Pos.get())
	if status == collision.Refused {
		return Whereabouts{}, errors.New("the position is outside the world")
	}
	return Whereabouts{status.String(), nameOf(cell)}, nil
}

// Shadows replies with the [CellName] of each cell that a body touches.
type Shadows struct {
	ID string `json:"id" need:""`
}

func (c Shadows) run(s *Session) ([]CellName, error) {
	e, err := s.names.body(c.ID)
	if err != nil {
		return nil, err
	}
	flood, err := s.world.Root().Shadows(e.body.Owner(), nil)
	slices.SortStableFunc(flood.Cells, func(a, b shadow.Cell) int {
		return cmp.Or(a.Landblock.Compare(b.Landblock), cmp.Compare(a.Key, b.Key))
	})
	reply := []CellName{}
	for _, cell := range flood.Cells {
		reply = append(reply, nameOf(cell))
	}
	return reply, err
}
