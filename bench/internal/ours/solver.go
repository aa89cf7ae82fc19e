package ours

import (
	"io"

	"github.com/terrane/terrane/physics"
)

type solver struct {
	*World
	bodies []physics.Body
	closer io.Closer
}

// Solver steps the scene's dynamic bodies.
func Solver(w *World, threads int) (Side, error) {
	bodies, closer, err := addBodies(w, threads)
	if err != nil {
		return nil, err
	}
	return &solver{w, bodies, closer}, nil
}

func (s *solver) Round() (float64, error) { return s.run(s.scene.Ticks) }

// Answers returns the bodies' positions and rotations.
func (s *solver) Answers() (out []float32, err error) {
	for _, b := range s.bodies {
		m, err := b.Motion()
		if err != nil {
			return nil, err
		}
		p, q := m.Position.Narrow(), m.Rotation
		out = append(out, p.X, p.Y, p.Z, float32(q.X), float32(q.Y), float32(q.Z), float32(q.W))
	}
	return out, nil
}

func (s *solver) Close() error { return s.closer.Close() }
