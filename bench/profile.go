package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/pprof"
	"time"
)

const profileTime = 2 * time.Second

// profile runs terrane's side of a row alone, writes a CPU profile of its rounds, and prints their median.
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
	for start := time.Now(); err == nil && time.Since(start) < profileTime; {
		var cost float64
		cost, err = us.Round()
		us.costs = append(us.costs, cost)
	}
	pprof.StopCPUProfile()
	if err == nil {
		fmt.Printf("%s: %s, the median of %d rounds\n", r.name, amount(us.median(), r.work.unit), len(us.costs))
	}
	return errors.Join(err, file.Close())
}
