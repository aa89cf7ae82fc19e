package protocol

import (
	"errors"

	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
)

// Sculpt edits the terrain of a region, resident or not.
type Sculpt struct {
	// The region is a circle of Pos and Radius, or the ground under the box from Min to Max.
	Pos     *Vec    `json:"pos"`
	Radius  float64 `json:"radius"`
	Min     *Vec    `json:"min"`
	Max     *Vec    `json:"max"`
	Feather float64 `json:"feather"`
	// Give one of these. Raise lowers if it is negative. Hole cuts if it is true, and fills if it is false.
	Raise   *float64 `json:"raise"`
	Flatten *float64 `json:"flatten"`
	Hole    *bool    `json:"hole"`
}

func (c Sculpt) run(s *Session) (none, error) {
	region := edit.Circle(c.Pos.get(), c.Radius)
	switch circle, box := c.Pos != nil && c.Radius > 0, c.Min != nil && c.Max != nil; {
	case circle == box:
		return none{}, errors.New(`give either "pos" and a "radius" above 0, or "min" and "max"`)
	case box:
		region = edit.Rect(geom.Box{Min: c.Min.get(), Max: c.Max.get()})
	}
	region = region.Feathered(c.Feather)
	return none{}, s.world.Edit(func(b *edit.Batch) {
		switch raise, flatten, hole := c.Raise != nil, c.Flatten != nil, c.Hole != nil; {
		case raise && !flatten && !hole:
			b.Raise(region, *c.Raise)
		case flatten && !raise && !hole:
			b.Flatten(region, *c.Flatten)
		case !hole || raise || flatten:
			b.Fail(errors.New(`give exactly one of "raise", "flatten" and "hole"`))
		case *c.Hole:
			b.Cut(region)
		default:
			b.Fill(region)
		}
	})
}

// Revert forgets the edits of one landblock, or with All those of the whole world.
type Revert struct {
	At  *Address `json:"at"`
	All bool     `json:"all"`
}

func (c Revert) run(s *Session) (none, error) {
	if (c.At != nil) == c.All {
		return none{}, errors.New(`give either "at", a landblock, or "all": true`)
	}
	return none{}, s.world.Edit(func(b *edit.Batch) {
		if c.All {
			b.Load(edit.Set{})
		} else {
			b.Revert(c.At.id())
		}
	})
}

// Edits returns the file of all edits, or the delta from an earlier file.
type Edits struct {
	Since []byte `json:"since"`
}

func (c Edits) run(s *Session) ([]byte, error) { return c.encode(s.world.Edits()) }

func (c Edits) watch(s *Session) (func() ([]byte, error), error) {
	now := s.world.Edits()
	return inBackground(s, func() ([]byte, error) { return c.encode(now) }, func(data []byte) ([]byte, error) { return data, nil }), nil
}

func (c Edits) encode(now edit.Set) ([]byte, error) {
	var earlier edit.Set
	if c.Since != nil {
		if err := earlier.UnmarshalBinary(c.Since); err != nil {
			return nil, err
		}
	}
	return now.Since(earlier), nil
}

// LoadEdits puts a file in place of all edits, or applies a delta to them.
type LoadEdits struct {
	Edits []byte `json:"edits"`
	Delta []byte `json:"delta"`
}

func (c LoadEdits) run(s *Session) (none, error) {
	if (c.Edits == nil) == (c.Delta == nil) {
		return none{}, errors.New(`give either "edits" or "delta"`)
	}
	return none{}, s.world.Edit(func(b *edit.Batch) {
		if c.Delta != nil {
			b.Apply(c.Delta)
			return
		}
		b.Load(edit.Set{})
		b.Apply(c.Edits)
	})
}
