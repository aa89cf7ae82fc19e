package streamer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
)

// settlePause is how long Settle leaves the workers alone after a frame in which nothing arrived.
const settlePause = time.Millisecond

var errSettleInLockstep = fmt.Errorf("%w: in lockstep only ticks load landblocks, so a world cannot settle", collision.ErrArgument)

// Settle runs Update until nothing is left to load or unload, as a server does before it opens. Events then has
// those of all its frames.
//
// It returns ctx's error if that ends first, and an error that wraps the last load's if any landblock is left
// failed. Either way, what has loaded stays and Update carries on. It cannot be used in lockstep.
func (s *Streamer) Settle(ctx context.Context) error {
	if s.config.Lockstep > 0 {
		return errSettleInLockstep
	}
	var events []Event
	for {
		if err := s.Update(); err != nil {
			return err
		}
		events = append(events, s.events...)
		if stats := s.Stats(); stats.Idle() {
			s.events = events
			return cmp.Or(s.settleFolds(), leftFailed(stats.Failed, events))
		}
		if err := ctx.Err(); err != nil {
			s.events = events
			return err
		}
		if len(s.events) == 0 && !s.config.Synchronous {
			time.Sleep(settlePause)
		}
	}
}

func (s *Streamer) settleFolds() error {
	if err := s.enter(guard.Update); err != nil {
		return err
	}
	defer s.guard.Leave()
	return s.foldAll()
}

// leftFailed is the error of a Settle that ends with some landblocks waiting to be tried again.
func leftFailed(count int, events []Event) error {
	if count == 0 {
		return nil
	}
	for _, e := range slices.Backward(events) {
		if e.Kind == Failed {
			return fmt.Errorf("%d of the landblocks failed to load: %w", count, e.Err)
		}
	}
	return fmt.Errorf("%d of the landblocks failed to load earlier, and wait to be tried again", count)
}
