package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/terrane/terrane/internal/kernel"
	"github.com/terrane/terrane/physics"
)

// version is the tag or commit that the go command built, and what else a report of a fault needs.
func version() string {
	built := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return fmt.Sprintf("terrane %s (simulation %d, %s kernel, %s %s/%s)", built, physics.SimulationVersion, kernel.Name(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
