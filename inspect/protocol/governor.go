package protocol

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/physics/rigid"
)

type loadCommand struct {
	named
	// Factor is raw, so that null can be told from a key that is left out.
	Factor json.RawMessage `json:"factor"`
}

func (s *Session) load(c *loadCommand) (none, error) {
	var factor *float64
	if json.Unmarshal(c.Factor, &factor) != nil {
		return none{}, errors.New(`"factor" must be a number, or null`)
	}
	if factor == nil {
		s.world.Governor().Unpin()
		return none{}, nil
	}
	return none{}, s.world.Governor().Pin(*factor)
}

type windCommand struct {
	named
	Vel        *vec    `json:"vel" need:""`
	Turbulence float64 `json:"turbulence"`
}

func (s *Session) wind(c *windCommand) (none, error) {
	return none{}, s.solver.SetWind(rigid.Wind{Velocity: c.Vel.get(), Turbulence: c.Turbulence})
}

type relevanceReply struct {
	Relevance string `json:"relevance"`
}

func (s *Session) relevance(c *idCommand) (relevanceReply, error) {
	e, err := s.names.body(c.ID)
	if err != nil {
		return relevanceReply{}, err
	}
	r, err := e.body.Relevance()
	return relevanceReply{r.String()}, err
}

// governorStats is the governor's part of the reply to stats.
type governorStats struct {
	LoadFactor    float64 `json:"loadFactor"`
	PhysicsStride int     `json:"physicsStride"`
	Level         int     `json:"governorLevel"`
	StepMs        float64 `json:"meanStepMs"`
	TimeScale     float64 `json:"timeScale"`
	Reduced       int     `json:"reducedBodies"`
	Frozen        int     `json:"frozenBodies"`
}

func (s *Session) governorStats() governorStats {
	r, bodies := s.world.Governor().Report(), s.solver.Stats()
	return governorStats{r.LoadFactor, r.PhysicsStride, r.Level, float64(float64(r.Mean) / float64(time.Millisecond)), r.TimeScale, bodies.Reduced, bodies.Frozen}
}

// takeMoves appends the governor's moves since they were last taken.
func (s *Session) takeMoves(to []governor.Move) []governor.Move {
	return append(to, s.world.Governor().TakeMoves()...)
}
