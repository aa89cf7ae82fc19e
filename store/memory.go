package store

import (
	"bytes"
	"cmp"
	"context"
	"sync"

	"github.com/terrane/terrane/landblock"
)

// Memory is a store that lasts as long as the process. The zero value is empty. One world after another may open it.
type Memory struct {
	mutex   sync.Mutex
	records layer
	closed  bool
}

func (m *Memory) err(ctx context.Context) error {
	if m.closed {
		return ErrClosed
	}
	return ctx.Err()
}

func (m *Memory) view(ctx context.Context) (View, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if err := m.err(ctx); err != nil {
		return View{}, err
	}
	return View{top: m.records}, nil
}

// Load implements [Reader].
func (m *Memory) Load(ctx context.Context, kind Kind, home landblock.ID) ([]Record, error) {
	v, closed := m.view(ctx)
	records, err := v.Load(ctx, kind, home)
	return records, cmp.Or(closed, err)
}

// Find implements [Reader].
func (m *Memory) Find(ctx context.Context, kind Kind, ids ...uint64) ([]Record, error) {
	v, closed := m.view(ctx)
	records, err := v.Find(ctx, kind, ids...)
	return records, cmp.Or(closed, err)
}

// Scan implements [Reader].
func (m *Memory) Scan(ctx context.Context, kind Kind, yield func(Record) error) error {
	v, closed := m.view(ctx)
	return cmp.Or(closed, v.Scan(ctx, kind, yield))
}

// Commit implements [Store].
func (m *Memory) Commit(ctx context.Context, changes []Change) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if err := m.err(ctx); err != nil {
		return err
	}
	next := m.records
	for _, c := range changes {
		if err := c.Err(); err != nil {
			return err
		}
		c.Data = bytes.Clone(c.Data)
		next = next.with(&c, true)
	}
	m.records = next
	return nil
}

// Close implements [Store].
func (m *Memory) Close() error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.closed = true
	return nil
}
