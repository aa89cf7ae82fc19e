package store

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
)

// The records as each save left them form a tree of versions. One is the root, which lies on the store, and each other
// is a layer of changes over its parent. A commit makes another version the root, and turns the old root into a layer
// of the records that it replaces (Baker's rerooting of persistent arrays). So a version always reads the same, taking
// and restoring one cost nothing, and the garbage collector frees those that no view holds.

// base is what the versions of one store share.
type base struct {
	store Store
	// links guards the parent and the layer of every version. It is never held while the store is called.
	links sync.Mutex
	// committing keeps commits and scans apart.
	committing sync.RWMutex
	root       *version
}

type version struct {
	base *base
	// parent is nil for the root, and for a version that has nothing beneath its layer.
	parent *version
	layer  layer

	// shares go into the layer before it is first read.
	shares  []Share
	encoded sync.Once
	// unencoded is true until then.
	unencoded atomic.Bool
	// err is why a change in a share was left out.
	err error
	// lost is why the version cannot be read: a commit has replaced a damaged record of its.
	lost error
}

func newBase(s Store) *base {
	b := &base{store: s}
	b.root = &version{base: b}
	return b
}

func (v *version) encode() {
	v.encoded.Do(func() {
		if len(v.shares) == 0 {
			return
		}
		l := v.layer
		for _, share := range v.shares {
			for _, c := range share() {
				if err := c.Err(); err != nil {
					v.err = err
					continue
				}
				l = l.with(&c, v.parent == nil)
			}
		}
		v.base.links.Lock()
		defer v.base.links.Unlock()
		v.layer, v.shares = l, nil
		v.unencoded.Store(false)
	})
}

// path appends the layers from a version down. It returns the root too, if they lie on the store.
func (v *version) path(ctx context.Context, layers stack) (stack, *version, error) {
	for v != nil {
		if v.unencoded.Load() && !mayWait(ctx) {
			return nil, nil, ErrPending
		}
		v.encode()
		v.base.links.Lock()
		l, parent, isRoot, lost := v.layer, v.parent, v == v.base.root, v.lost
		v.base.links.Unlock()
		if lost != nil {
			return nil, nil, lost
		}
		if len(l) > 0 {
			layers = append(layers, l)
		}
		if isRoot {
			return layers, v, nil
		}
		v = parent
	}
	return layers, nil, nil
}

// commit makes the store hold a version, and returns what it wrote. If it fails, the next one writes that too.
func (b *base) commit(ctx context.Context, to *version) ([]Change, error) {
	b.committing.Lock()
	defer b.committing.Unlock()
	write, err := b.changesTo(ctx, to)
	if err != nil {
		return nil, err
	}
	undo, lost := b.replaced(ctx, write)
	if lost != nil && !errors.Is(lost, ErrDamaged) {
		return nil, lost
	}
	b.links.Lock()
	b.root.layer, b.root.parent, b.root.lost = undo, to, lost
	b.root, to.layer, to.parent = to, write, nil
	b.links.Unlock()

	changes := make([]Change, 0, write.len())
	for c := range write.all {
		changes = append(changes, *c)
	}
	if len(changes) > 0 {
		if err := b.store.Commit(ctx, changes); err != nil {
			return nil, err
		}
	}
	b.links.Lock()
	defer b.links.Unlock()
	to.layer = nil
	return changes, nil
}

// changesTo returns what to write for the store to hold a version. One that does not lie on this store replaces all of it.
func (b *base) changesTo(ctx context.Context, to *version) (layer, error) {
	layers, root, err := to.path(ctx, nil)
	write := layers.merged("")
	if root == b.root || err != nil {
		return write, err
	}
	if root != nil {
		other := View{top: layers.merged(""), under: root}
		err := other.Scan(ctx, "", func(r Record) error {
			write = write.with(&Change{Record: r}, false)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	drop := func(r Record) {
		if write.of(r.Kind).byID.Get(r.ID) == nil {
			write = write.with(&Change{Record: Record{Kind: r.Kind, ID: r.ID}, Delete: true}, false)
		}
	}
	for c := range b.root.layer.all {
		drop(c.Record)
	}
	err = b.store.Scan(ctx, "", func(r Record) error {
		drop(r)
		return nil
	})
	return write, err
}

// replaced returns the layer that gives the root's records back once another has been written.
func (b *base) replaced(ctx context.Context, write layer) (layer, error) {
	undo := b.root.layer
	for _, t := range write {
		var ids []uint64
		for id := range t.byID.All {
			if undo.of(t.kind).byID.Get(id) == nil {
				ids = append(ids, id)
			}
		}
		if len(ids) == 0 {
			continue
		}
		stored, err := b.store.Find(ctx, t.kind, ids...)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			was := &Change{Record: Record{Kind: t.kind, ID: id}, Delete: true}
			if len(stored) > 0 && stored[0].ID == id {
				was, stored = &Change{Record: stored[0]}, stored[1:]
			}
			undo = undo.with(was, false)
		}
	}
	return undo, nil
}
