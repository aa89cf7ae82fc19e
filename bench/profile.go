package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/pprof"
	"time"
)

const profileTime = 2 * time.Second

// profile runs terrane's side of a row alone, writes a CPU profile of its rounds, and prints their cost.
func profile(r row, path string) error {
	c := &contest{row: r, scene: r.scene()}
	defer c.close()
	if err := c.enterOurs(); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	us := c.entrants[0]
	err = pprof.StartCPUProfile(file)
	start := time.Now()
	done := func() bool {
		if r.work.pace == fromStart {
			return len(us.costs) == sceneRounds
		}
		return time.Since(start) >= profileTime
	}
	for err == nil && !done() {
		var cost float64
		cost, err = us.Round()
		us.costs = append(us.costs, cost)
	}
	pprof.StopCPUProfile()
	if err == nil {
		fmt.Printf("%s: %s, over %d rounds\n", r.name, amount(us.cost(r.work.pace), r.work.unit), len(us.costs))
	}
	return errors.Join(err, file.Close())
}
