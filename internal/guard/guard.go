// Package guard catches calls that overlap when only one goroutine at a time may make them.
package guard

import (
	"errors"
	"fmt"
	"sync/atomic"
)

// ErrBusy is wrapped by the error for a call that overlaps another.
var ErrBusy = errors.New("one goroutine at a time may change a world")

// Op names a guarded call.
type Op uint32

// The guarded calls.
const (
	Admit Op = iota + 1
	Seal
	Commit
	Cancel
	View
	Update
	Step
	Change
	Snapshot
	Close
	Query
)

func (op Op) String() string {
	return [...]string{"nothing", "an admission", "a seal", "a commit", "a cancellation", "taking a view",
		"an update", "a physics step", "a change", "a snapshot, a restore or a hash", "closing", "a query"}[op]
}

// Guard remembers which call is under way. It never waits.
type Guard struct{ held atomic.Uint32 }

// Enter claims the guard, or says what holds it.
func (g *Guard) Enter(op Op) error {
	if g.held.CompareAndSwap(0, uint32(op)) {
		return nil
	}
	return g.clash(op)
}

// Leave ends a call that entered.
func (g *Guard) Leave() { g.held.Store(0) }

// Free reports whether no call is under way.
func (g *Guard) Free() bool { return g.held.Load() == 0 }

// Check returns an error if any call is under way.
func (g *Guard) Check(op Op) error {
	if g.Free() {
		return nil
	}
	return g.clash(op)
}

func (g *Guard) clash(op Op) error {
	if other := Op(g.held.Load()); other != 0 {
		return fmt.Errorf("%v began during %v: %w", op, other, ErrBusy)
	}
	return fmt.Errorf("%v overlapped another call: %w", op, ErrBusy)
}
