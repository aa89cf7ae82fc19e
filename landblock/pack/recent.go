package pack

import (
	"context"
	"slices"
	"sync"
)

// turns lets one goroutine at a time work on a key, so that the others find its result and do not repeat it.
type turns[K comparable] struct {
	mu   sync.Mutex
	busy map[K]chan struct{}
}

// take waits for a turn, which the caller must end with give.
func (t *turns[K]) take(ctx context.Context, key K) error {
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

func (t *turns[K]) give(key K) {
	t.mu.Lock()
	defer t.mu.Unlock()
	close(t.busy[key])
	delete(t.busy, key)
}

// recentSize is how many values a recent keeps. A ring of radius 12 lies on at most 4 pages and 50 of their rows.
const recentSize = 64

// recent keeps the values that were last asked for. It keeps no error.
type recent[K comparable, V any] struct {
	turns  turns[K]
	mu     sync.Mutex
	keys   []K // oldest first
	values []V
}

func (r *recent[K, V]) get(ctx context.Context, key K, read func() (V, error)) (value V, err error) {
	if value, ok := r.find(key); ok {
		return value, nil
	}
	if err := r.turns.take(ctx, key); err != nil {
		return value, err
	}
	defer r.turns.give(key)
	if value, ok := r.find(key); ok {
		return value, nil
	}
	if value, err = read(); err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.keys) == recentSize {
			r.remove(0)
		}
		r.keys, r.values = append(r.keys, key), append(r.values, value)
	}
	return value, err
}

func (r *recent[K, V]) find(key K) (value V, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.Index(r.keys, key)
	if i >= 0 {
		value = r.values[i]
		r.remove(i)
		r.keys, r.values = append(r.keys, key), append(r.values, value)
	}
	return value, i >= 0
}

func (r *recent[K, V]) forget(key K) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.Index(r.keys, key); i >= 0 {
		r.remove(i)
	}
}

func (r *recent[K, V]) remove(i int) {
	r.keys, r.values = slices.Delete(r.keys, i, i+1), slices.Delete(r.values, i, i+1)
}
