package pack

import (
	"context"
	"slices"
	"sync"

	"github.com/terrane/terrane/internal/keylock"
)

// lruSize is how many values an lru keeps. A ring of radius 12 lies on at most 4 pages and 50 of their rows.
const lruSize = 64

// lru caches the values that were most recently asked for. Errors are not cached.
type lru[K comparable, V any] struct {
	locks  keylock.Locks[K]
	mu     sync.Mutex
	keys   []K // oldest first
	values []V
}

func (r *lru[K, V]) get(ctx context.Context, key K, read func() (V, error)) (value V, err error) {
	if value, ok := r.find(key); ok {
		return value, nil
	}
	if err := r.locks.Lock(ctx, key); err != nil {
		return value, err
	}
	defer r.locks.Unlock(key)
	if value, ok := r.find(key); ok {
		return value, nil
	}
	if value, err = read(); err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.keys) == lruSize {
			r.remove(0)
		}
		r.keys, r.values = append(r.keys, key), append(r.values, value)
	}
	return value, err
}

func (r *lru[K, V]) find(key K) (value V, ok bool) {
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

func (r *lru[K, V]) forget(key K) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.Index(r.keys, key); i >= 0 {
		r.remove(i)
	}
}

func (r *lru[K, V]) remove(i int) {
	r.keys, r.values = slices.Delete(r.keys, i, i+1), slices.Delete(r.values, i, i+1)
}
