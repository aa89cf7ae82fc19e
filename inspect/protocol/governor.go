package protocol

import (
	"github.com/terrane/terrane/physics/rigid"
)

// Load pins the governor's load factor.
type Load struct {
	// Factor is above 0 and at most 1, or nil to free it.
	Factor *float64 `json:"factor" need:"a number, or null"`
}

func (c Load) run(s *Session) (none, error) {
	if c.Factor == nil {
		s.world.Governor().Unpin()
		return none{}, nil
	}
	return none{}, s.world.Governor().Pin(*c.Factor)
}

// Wind sets the wind, which carries bodies that have a DragArea. Turbulence is the most that gusts add, in m/s.
type Wind struct {
	Vel        Vec     `json:"vel" need:""`
	Turbulence float64 `json:"turbulence"`
}

func (c Wind) run(s *Session) (none, error) {
	if err := s.needSolver(true); err != nil {
		return none{}, err
	}
	return none{}, s.solver.SetWind(rigid.Wind{Velocity: c.Vel.get(), Turbulence: c.Turbulence})
}

// Relevance replies "near", "mid", "far" or "dormant" for a body.
type Relevance struct {
	ID string `json:"id" need:""`
}

func (c Relevance) run(s *Session) (string, error) {
	e, err := s.names.body(c.ID)
	if err != nil {
		return "", err
	}
	r, err := e.body.Relevance()
	return r.String(), err
}
