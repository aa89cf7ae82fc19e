package packhttp

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// maxWait is the longest that a read waits before an attempt.
const maxWait = 30 * time.Second

// health is what the reads of one pack have learnt about its server, so that each need not find it out for itself.
type health struct {
	mu sync.Mutex
	// pausedUntil is when the server's Retry-After ends, and pausedBy the reply that had it.
	pausedUntil time.Time
	pausedBy    error
	// down is why a read got no reply in any of its attempts, until one does. Until silentUntil none tries.
	down        error
	silentUntil time.Time
}

// pause keeps every request back for a time.
func (h *health) pause(length time.Duration, cause error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if until := time.Now().Add(length); length > 0 && until.After(h.pausedUntil) {
		h.pausedUntil, h.pausedBy = until, cause
	}
}

// setDown says why the server cannot be reached, or with nil that it can. Reads then fail at once for a time.
func (h *health) setDown(cause error, silence time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.down, h.silentUntil = cause, time.Now().Add(silence)
}

func (h *health) isDown() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.down != nil
}

// await waits out a back-off, and then until a request may be sent. It fails at once if that is far off.
func (h *health) await(ctx context.Context, backoff time.Duration) error {
	for {
		pause, err := h.pauseLeft()
		wait := max(pause, backoff)
		if err != nil || wait <= 0 {
			return err
		}
		select {
		case <-time.After(wait):
			backoff = 0
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (h *health) pauseLeft() (time.Duration, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	left := time.Until(h.pausedUntil)
	if left > maxWait {
		return 0, fmt.Errorf("%w; it asks to be left alone for another %v", h.pausedBy, left.Round(time.Second))
	} else if h.down != nil && time.Now().Before(h.silentUntil) {
		return 0, h.down
	}
	return left, nil
}
