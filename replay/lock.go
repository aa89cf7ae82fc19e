package replay

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/terrane/terrane/internal/redact"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

// ErrWrongWorld is wrapped by the error for a source that is not the one that a file was made on.
var ErrWrongWorld = errors.New("wrong world")

// Lock says what a file was made on. The seed and the rest of the configuration are in its states.
type Lock struct {
	// World is the name that the game gave its source. Of a URL it lacks the user, the password and the query.
	World string
	// Sourced is false if the world had no source.
	Sourced bool
	Layout  landblock.Layout
	// Content is the source's ContentHash, or 0 if it has none. Each landblock is checked as it is loaded anyway.
	Content uint64
	// Simulation is the version of the simulation.
	Simulation int
}

// Verifiable reports whether this program has the simulation that the file was made with.
func (l Lock) Verifiable() bool { return l.Simulation == physics.SimulationVersion }

func lockOf(name string, source landblock.Source, grid landblock.Grid) Lock {
	l := Lock{World: redact.URL(name), Sourced: source != nil, Simulation: physics.SimulationVersion}
	if source != nil {
		l.Layout = source.Layout()
		grid = l.Layout.Grid
	}
	l.Layout.Grid = landblock.Grid{Size: grid.Side(), Up: grid.Up}
	if hashed, ok := source.(landblock.Hashed); ok {
		l.Content = hashed.ContentHash()
	}
	return l
}

func (l *Lock) check(source landblock.Source, grid landblock.Grid) error {
	switch given := lockOf("", source, grid); {
	case l.Sourced && !given.Sourced:
		return l.wrongWorld("this one has no source")
	case !l.Sourced && given.Sourced:
		return l.wrongWorld("that had no source, and this one has")
	case !reflect.DeepEqual(given.Layout, l.Layout):
		return l.wrongWorld("this one has another grid, other bounds or another sea")
	case given.Content != l.Content && given.Content != 0 && l.Content != 0:
		return l.wrongWorld(fmt.Sprintf("its content had the hash %016x, and this one's has %016x", l.Content, given.Content))
	}
	return nil
}

func (l *Lock) wrongWorld(why string) error {
	if l.World == "" {
		return fmt.Errorf("%w: it was made on a world with no name; %s", ErrWrongWorld, why)
	}
	return fmt.Errorf("%w: it was made on %q; %s", ErrWrongWorld, l.World, why)
}

// era says which source a state of a recording is on, once the world has switched.
type era struct {
	// Switches counts from the start of the recording.
	Switches uint64 `wire:"Switches"`
	Lock     Lock   `wire:"Lock"`
}
