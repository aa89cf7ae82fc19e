package store

import (
	"context"
	"errors"
	"slices"

	"github.com/terrane/terrane/landblock"
)

// View is a world's records at one moment, durable or not. It is a [Reader] that no later change of this world affects,
// and its reads may wait for the store. One that is kept holds what each later save replaces. The zero value is empty.
type View struct {
	top layer
	// under is nil if there is nothing beneath top.
	under *version
}

// ViewOf returns a view that has just some records, which must be valid.
func ViewOf(records []Record) (v View) {
	for _, r := range records {
		v.top = v.top.with(&Change{Record: r}, true)
	}
	return v
}

// read returns the layers that lie over what a function has read from the store, if it had to.
func (v View) read(ctx context.Context, from func(Store, stack) error) (stack, error) {
	layers, root, err := v.under.path(ctx, stack{v.top})
	if root == nil {
		return layers, err
	}
	if err := from(root.base.store, layers); err != nil {
		return nil, err
	}
	// A commit may have begun meanwhile. It has then left what it replaces on the path from the old root.
	layers, _, err = root.path(ctx, layers)
	return layers, err
}

// Load implements [Reader].
func (v View) Load(ctx context.Context, kind Kind, home landblock.ID) ([]Record, error) {
	var stored []Record
	layers, err := v.read(ctx, func(s Store, _ stack) (err error) {
		if !mayWait(ctx) {
			return ErrPending
		}
		stored, err = s.Load(ctx, kind, home)
		return err
	})
	if err != nil {
		return nil, err
	}
	return layers.load(kind, home, stored), nil
}

// Find implements [Reader]. It does not ask the store for a record that has been put or deleted since the last save.
func (v View) Find(ctx context.Context, kind Kind, ids ...uint64) ([]Record, error) {
	var stored []Record
	layers, err := v.read(ctx, func(s Store, over stack) (err error) {
		if rest := slices.DeleteFunc(slices.Clone(ids), func(id uint64) bool { return over.get(kind, id) != nil }); len(rest) > 0 {
			if !mayWait(ctx) {
				return ErrPending
			}
			stored, err = s.Find(ctx, kind, rest...)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return layers.find(kind, ids, stored), nil
}

// Scan implements [Reader]. Saves wait for it.
func (v View) Scan(ctx context.Context, kind Kind, yield func(Record) error) error {
	if v.under != nil {
		if !mayWait(ctx) {
			return ErrPending
		}
		v.under.base.committing.RLock()
		defer v.under.base.committing.RUnlock()
	}
	layers, root, err := v.under.path(ctx, stack{v.top})
	if err != nil {
		return err
	}
	over := slices.Collect(layers.merged(kind).all)
	// yieldUpTo yields the changes as far as a record, or all of them, and reports whether one hides it.
	yieldUpTo := func(r *Record) (hidden bool, err error) {
		for ; err == nil && len(over) > 0 && (r == nil || compareRecords(over[0].Record, *r) <= 0); over = over[1:] {
			if hidden = r != nil && compareRecords(over[0].Record, *r) == 0; !over[0].Delete {
				err = yield(over[0].Record)
			}
		}
		return hidden, err
	}
	var damaged []Record
	if root != nil {
		err := root.base.store.Scan(ctx, kind, func(r Record) error {
			if hidden, err := yieldUpTo(&r); hidden || err != nil {
				return err
			}
			return yield(r)
		})
		if some, ok := errors.AsType[*DamagedError](err); ok {
			damaged = slices.DeleteFunc(slices.Clone(some.Records), func(r Record) bool { return layers.get(r.Kind, r.ID) != nil })
		} else if err != nil {
			return err
		}
	}
	if _, err = yieldUpTo(nil); err == nil && len(damaged) > 0 {
		err = &DamagedError{damaged}
	}
	return err
}
