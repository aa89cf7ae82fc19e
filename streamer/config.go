package streamer

import (
	"cmp"
	"fmt"
	"runtime"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/streamer/internal/loader"
)

// Config sets up a streamer. The zero value works.
type Config struct {
	Budget Budget
	// MaxBytes caps the memory of resident landblocks, their shapes and their navigation tiles; past it the farthest go first. What is
	// pinned, put or next to an observer is kept even so. 0 means no cap.
	MaxBytes int64
	// Workers is the number of goroutines that load. More are started while loads wait on I/O. 0 means half the
	// CPUs, from 1 to 8.
	Workers int
	// LoadTimeout is how long a load may take before it has failed. 0 means 30 s.
	LoadTimeout time.Duration
	// Synchronous loads within Update, starts no goroutine, and counts work in place of time, so that the same
	// calls give the same commits in the same frames on every machine.
	Synchronous bool
	// Lockstep, if it is above 0, is for peers that exchange only inputs. A landblock is then committed that many
	// ticks after it is first wanted, whatever the budget, and a tick waits if it is late. So commits follow from
	// the observers' positions alone. It cannot be used with MaxBytes.
	Lockstep int
	// Clock is what the budget is measured by, such as the thread's CPU time. nil means the wall clock.
	Clock func() time.Duration
}

// Budget is what one Update may spend. Each field that is 0 takes its default.
type Budget struct {
	// Time is 2 ms by default, and HeldTime, for when an observer waits for its own landblock, 8 ms.
	Time, HeldTime time.Duration
	// Completions is the most loads that it takes up, 64 by default, and Bytes their size, 8 MiB.
	Completions int
	Bytes       int64
}

func (b Budget) filled() (Budget, error) {
	if b.Time < 0 || b.HeldTime < 0 || b.Completions < 0 || b.Bytes < 0 {
		return b, fmt.Errorf("%w: no part of a streaming budget may be negative: %+v", collision.ErrArgument, b)
	}
	b.Time = cmp.Or(b.Time, 2*time.Millisecond)
	b.HeldTime = max(b.Time, cmp.Or(b.HeldTime, 8*time.Millisecond))
	b.Completions, b.Bytes = cmp.Or(b.Completions, 64), cmp.Or(b.Bytes, 8<<20)
	return b, nil
}

func (c Config) filled() (_ Config, err error) {
	if c.MaxBytes < 0 || c.Workers < 0 || c.Workers > loader.MaxLoads || c.LoadTimeout < 0 {
		return c, fmt.Errorf("%w: MaxBytes and LoadTimeout may not be negative, and Workers must be from 0 to %d", collision.ErrArgument, loader.MaxLoads)
	}
	if c.Lockstep < 0 || c.Lockstep > 0 && c.MaxBytes > 0 {
		return c, fmt.Errorf("%w: Lockstep may not be negative, or be used with MaxBytes", collision.ErrArgument)
	}
	c.Workers = cmp.Or(c.Workers, max(1, min(8, runtime.GOMAXPROCS(0)/2)))
	c.LoadTimeout = cmp.Or(c.LoadTimeout, 30*time.Second)
	c.Budget, err = c.Budget.filled()
	return c, err
}

// workers returns how many goroutines prepare landblocks.
func (c *Config) workers() int {
	if c.Synchronous {
		return 0
	}
	return c.Workers
}
