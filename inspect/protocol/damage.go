package protocol

import (
	"errors"
	"fmt"

	"github.com/terrane/terrane/destruction"
)

// Damage replies with the bytes of the overlay's file or, given those of an earlier one, of the delta since.
type Damage struct {
	Since []byte `json:"since"`
}

func (c Damage) run(s *Session) ([]byte, error) {
	system, err := s.destruction()
	if err != nil {
		return nil, err
	}
	return c.encode(system.Overlay())
}

func (c Damage) watch(s *Session) (func() ([]byte, error), error) {
	system, err := s.destruction()
	if err != nil {
		return nil, err
	}
	now := system.Overlay()
	return inBackground(s, func() ([]byte, error) { return c.encode(now) }, func(data []byte) ([]byte, error) { return data, nil }), nil
}

func (c Damage) encode(now destruction.Overlay) ([]byte, error) {
	if c.Since == nil {
		return now.MarshalBinary()
	}
	var earlier destruction.Overlay
	if err := earlier.UnmarshalBinary(c.Since); err != nil {
		return nil, err
	}
	return now.Since(earlier), nil
}

// LoadDamage puts an overlay in place of all damage, or applies a delta to it.
type LoadDamage struct {
	Overlay []byte `json:"overlay"`
	Delta   []byte `json:"delta"`
}

func (c LoadDamage) run(s *Session) (none, error) {
	_, err := s.destroy(func(system *destruction.System) error {
		if (c.Overlay == nil) == (c.Delta == nil) {
			return errors.New(`give either "overlay" or "delta"`)
		}
		if c.Delta != nil {
			return system.Apply(c.Delta)
		}
		var overlay destruction.Overlay
		if err := overlay.UnmarshalBinary(c.Overlay); err != nil {
			return err
		}
		return system.Load(overlay)
	})
	return none{}, err
}

// Repair makes one destructible whole again, or with no id undoes all damage and craters.
type Repair struct {
	ID *string `json:"id"`
}

func (c Repair) run(s *Session) (none, error) {
	_, err := s.destroy(func(system *destruction.System) error {
		if c.ID == nil {
			return system.Load(destruction.Overlay{})
		}
		id, err := s.object(*c.ID)
		if err != nil {
			return err
		}
		return system.Reset(id)
	})
	return none{}, err
}

func (s *Session) object(name string) (destruction.ID, error) {
	e, err := s.names.find(name)
	if err == nil && e.kind != "a destructible" {
		err = fmt.Errorf("%q is %s, not a destructible", name, e.kind)
	}
	return objectID(name), err
}

// Volumes accounts for a destructible's matter. Its reply is [Matter].
type Volumes struct {
	ID string `json:"id" need:""`
}

// Matter is what has become of a destructible, in m³.
type Matter struct {
	Standing  float64 `json:"standing"`
	Pieces    float64 `json:"pieces"`
	Rubble    float64 `json:"rubble"`
	Vaporised float64 `json:"vaporised"`
}

func (c Volumes) run(s *Session) (Matter, error) {
	id, err := s.object(c.ID)
	if err != nil {
		return Matter{}, err
	}
	volumes, _ := destruction.Of(s.world).Volumes(id)
	return Matter(volumes), nil
}
