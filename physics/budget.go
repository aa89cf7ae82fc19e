package physics

import (
	"fmt"
	"time"

	"github.com/terrane/terrane/collision"
)

// Line is a part of a world that has a budget of its own, of time and of memory.
type Line uint8

// The lines.
const (
	StreamingLine Line = iota
	SolverLine
	CharacterLine
	DestructionLine
	NavigationLine
	EntityLine
	// Lines is how many there are.
	Lines
)

// String returns the line's name, as in "solver".
func (l Line) String() string {
	return [...]string{"streaming", "solver", "characters", "destruction", "navigation", "entities"}[min(l, EntityLine)]
}

// Usage is an amount of time in a tick, and of memory.
type Usage struct {
	Time  time.Duration
	Bytes int64
}

// Limit is how a line is held to its budget. The zero value is no limit.
type Limit struct {
	// Cut is the share of its usual work, from 0 to under 1, that it leaves out of a tick.
	Cut float64
	// Full says that it has no memory left, and must take on nothing more.
	Full bool
}

// Of returns what is left of an amount of work, which is at least 1.
func (l Limit) Of(work int) int { return max(1, int(float64(float64(work)*(1-l.Cut)))) }

// ErrFull is wrapped by the error for adding a body or a character while its line has no memory left. It wraps collision.ErrArgument.
var ErrFull = fmt.Errorf("%w: the budget of memory is spent", collision.ErrArgument)

// Admit returns an error if a line is full.
func (w *BodyTable) Admit(line Line) error {
	if w.Savings.Limits[line].Full {
		return fmt.Errorf("%w: that of the %v, with %d bytes", ErrFull, line, w.Used[line].Bytes)
	}
	return nil
}
