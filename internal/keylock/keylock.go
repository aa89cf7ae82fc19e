// Package keylock has a lock for each of any number of keys.
package keylock

import (
	"context"
	"sync"
)

// Locks lets one goroutine at a time work on a key, so that the others find its result and do not repeat it.
type Locks[K comparable] struct {
	mu   sync.Mutex
	busy map[K]chan struct{}
}

// Lock waits until the key is free or ctx ends. Unless it fails, the caller must unlock the key.
func (t *Locks[K]) Lock(ctx context.Context, key K) error {
	for {
		t.mu.Lock()
		done, taken := t.busy[key]
		if !taken {
			if t.busy == nil {
				t.busy = map[K]chan struct{}{}
			}
			t.busy[key] = make(chan struct{})
		}
		t.mu.Unlock()
		if !taken {
			return nil
		}
		select {
		case <-done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Unlock frees a key.
func (t *Locks[K]) Unlock(key K) {
	t.mu.Lock()
	defer t.mu.Unlock()
	close(t.busy[key])
	delete(t.busy, key)
}
