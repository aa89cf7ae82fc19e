package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"github.com/terrane/terrane/bench/internal/judge"
	"github.com/terrane/terrane/bench/internal/ours"
	"github.com/terrane/terrane/bench/internal/scene"
)

// entrant is one side of a row, and what it has scored.
type entrant struct {
	ours.Side
	peer, layout string
	costs        []float64
	answers      judge.Answers
}

func (e *entrant) cost(p pace) (cost float64) {
	if p != fromStart {
		return slices.Sorted(slices.Values(e.costs))[len(e.costs)/2]
	}
	for _, c := range e.costs {
		cost += c / float64(len(e.costs))
	}
	return cost
}

// contest is one row being run. The first entrant is terrane.
type contest struct {
	row      row
	scene    *scene.Scene
	world    *ours.World
	entrants []*entrant
}

// compete runs a row, with the drivers in one folder and its scene in another, and returns a result for each peer.
// Of the runs of a row that is played from its start, that with the median ratio counts.
func compete(r row, e effort, drivers, scratch string) (_ []result, err error) {
	switch r.work.pace {
	case steady:
		return competeOnce(r, e.rounds, drivers, scratch)
	case long:
		return competeOnce(r, e.runs, drivers, scratch)
	case exact:
		return competeOnce(r, 1, drivers, scratch)
	case fromStart:
	}
	runs := make([][]result, e.runs)
	for i := range runs {
		if runs[i], err = competeOnce(r, sceneRounds, drivers, scratch); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(runs, func(a, b []result) int { return cmp.Compare(a[0].Ratio, b[0].Ratio) })
	return runs[len(runs)/2], nil
}

func competeOnce(r row, rounds int, drivers, scratch string) ([]result, error) {
	c := &contest{row: r, scene: r.scene()}
	defer c.close()
	if err := c.enterOurs(); err != nil {
		return nil, err
	}
	if err := c.enterPeers(drivers, filepath.Join(scratch, r.name)); err != nil {
		return nil, err
	}
	if err := c.play(rounds); err != nil {
		return nil, err
	}
	var results []result
	for _, p := range r.peers {
		result, err := c.against(p)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

// enterOurs also holds Go to the row's threads, so that the collector has no core of its own.
func (c *contest) enterOurs() error {
	runtime.GOMAXPROCS(c.row.threads)
	w, err := ours.Open(c.scene)
	if err != nil {
		return err
	}
	side, err := c.row.work.ours(w, c.row.threads)
	if err != nil {
		return err
	}
	c.world, c.entrants = w, append(c.entrants, &entrant{Side: side})
	runtime.GC()
	return nil
}

func (c *contest) enterPeers(drivers, path string) error {
	if err := c.scene.Write(path); err != nil {
		return err
	}
	for _, p := range c.row.peers {
		if p.ours != nil {
			side, err := p.ours(c.world, c.row.threads)
			if err != nil {
				return err
			}
			c.entrants = append(c.entrants, &entrant{Side: side, peer: p.name, layout: "calls"})
		}
		for _, layout := range p.layouts {
			d, err := startDriver(filepath.Join(drivers, p.name), c.row.work.name, layout, strconv.Itoa(c.row.threads), path)
			if err != nil {
				return err
			}
			c.entrants = append(c.entrants, &entrant{Side: d, peer: p.name, layout: layout})
		}
	}
	return os.Remove(path) // a dense scene is 140 MB
}

// play gives the entrants a round each in turn. Round 0 only warms up.
func (c *contest) play(rounds int) error {
	start, firstAnswers := 0, 0
	if c.row.work.pace != steady {
		start, firstAnswers = 1, rounds-1
	}
	for round := start; round <= rounds; round++ {
		for _, e := range c.entrants {
			cost, err := e.Round()
			if err != nil {
				return err
			}
			if round > 0 {
				e.costs = append(e.costs, cost)
			}
			switch round {
			case firstAnswers:
				e.answers.First, err = e.Answers()
			case rounds:
				e.answers.Last, err = e.Answers()
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// against compares terrane with a peer's best layout.
func (c *contest) against(p peer) (r result, err error) {
	us, pace := c.entrants[0], c.row.work.pace
	r = result{Name: c.row.name, Peer: p.name, Ours: us.cost(pace), Unit: c.row.work.unit, Target: p.target, Layouts: map[string]float64{}}
	var best *entrant
	for _, e := range c.entrants {
		if e.peer == p.name {
			r.Layouts[e.layout] = e.cost(pace)
			if best == nil || e.cost(pace) < best.cost(pace) {
				best = e
			}
		}
	}
	r.Theirs, r.Layout = best.cost(pace), best.layout
	if got, want := len(best.answers.Last), len(us.answers.Last); got != want {
		return r, fmt.Errorf("%s answered with %d numbers, not %d", p.name, got, want)
	}
	if r.Verdict, err = c.row.work.judge(c.scene, us.answers, best.answers); r.Void == "" {
		r.Ratio = r.Theirs / r.Ours
	}
	return r, err
}

func (c *contest) close() {
	for _, e := range c.entrants {
		_ = e.Close() // a side that failed has been reported by the call that found it
	}
}
