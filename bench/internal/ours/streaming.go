package ours

import (
	"errors"
	"runtime"
	"time"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

// streaming answers with the scene's rays, cast at what the work left resident.
type streaming struct{ *World }

func (s streaming) Answers() ([]float32, error) {
	out := make([]float32, AnswerSize*len(s.scene.Queries))
	s.rays(out)
	return out, nil
}

type swaps struct {
	streaming
	oldest      int
	publication staging.Publication
}

// Swaps retires the oldest landblock and publishes the one that has been absent longest.
func Swaps(w *World, _ int) (Side, error) { return &swaps{streaming: streaming{w}}, nil }

func (s *swaps) Round() (float64, error) {
	var total time.Duration
	batch := make([]*landblock.Record, s.scene.Batch)
	for range s.scene.Batches {
		for k := range batch {
			var err error
			if batch[k], err = s.prepare(s.oldest + int(s.scene.Resident) + k); err != nil {
				return 0, err
			}
		}
		for _, record := range batch {
			cost, err := s.swap(s.id(s.oldest), record)
			if err != nil {
				return 0, err
			}
			total += cost
			s.oldest++
		}
	}
	return float64(total) / float64(s.scene.Batches*s.scene.Batch), nil
}

// swap returns the time of a swap and a step, less that of a step alone.
func (s *swaps) swap(leaving landblock.ID, arriving *landblock.Record) (time.Duration, error) {
	var errs [6]error
	p := &s.publication
	start := time.Now()
	errs[0] = p.Retire(s.Root, leaving)
	_, errs[1] = p.Finish()
	errs[2] = p.Admit(s.Root, arriving)
	_, errs[3] = p.Finish()
	errs[4] = s.Physics.Step()
	swapped := time.Since(start)
	errs[5] = s.Physics.Step()
	stepped := time.Since(start) - swapped
	return swapped - stepped, errors.Join(errs[:]...)
}

type prepares struct{ streaming }

// Prepares builds every landblock's record.
func Prepares(w *World, _ int) (Side, error) { return prepares{streaming{w}}, nil }

func (p prepares) Round() (float64, error) {
	var total time.Duration
	for range p.scene.Batches {
		cost, err := p.fill()
		if err != nil {
			return 0, err
		}
		total += cost
	}
	return float64(total) / float64(p.scene.Batches*p.scene.Resident), nil
}

type memory struct{ streaming }

// Memory weighs a root with every landblock resident.
func Memory(w *World, _ int) (Side, error) { return memory{streaming{w}}, nil }

func (m memory) Round() (float64, error) {
	m.Root, m.Physics = nil, nil
	before := heap()
	_, err := m.fill()
	after := heap()
	return (after - before) / float64(m.scene.Resident), err
}

func heap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
