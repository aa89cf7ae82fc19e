package zones_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// model is a shared store in memory, which does the obvious thing under one lock. A lease lasts until it is closed.
type model struct {
	sync.Mutex
	records store.Memory
	leases  []*modelLease
	land    map[landblock.ID]*modelLand
}

type modelLand struct {
	holder, asker, locker *modelLease
	own, granted          bool
	arrivals              uint64
}

// modelLease is a [store.Shared].
type modelLease struct {
	store.Reader
	model   *model
	name    string
	fence   uint64
	closed  bool
	revised map[landblock.ID]bool
}

func newModel() *model { return &model{land: map[landblock.ID]*modelLand{}} }

func (m *model) join(name string) store.Shared {
	m.Lock()
	defer m.Unlock()
	l := &modelLease{Reader: &m.records, model: m, name: name, fence: uint64(len(m.leases) + 1), revised: map[landblock.ID]bool{}}
	m.leases = append(m.leases, l)
	return l
}

func (m *model) at(id landblock.ID) *modelLand {
	if m.land[id] == nil {
		m.land[id] = new(modelLand)
	}
	return m.land[id]
}

func (l *modelLease) Fence() uint64 {
	if l == nil {
		return 0
	}
	return l.fence
}

func (l *modelLease) Number() uint16 { return uint16(l.fence) }
func (l *modelLease) Lease() error   { return nil }

func (l *modelLease) Close() error {
	l.model.Lock()
	defer l.model.Unlock()
	l.closed = true
	l.giveUp(nil)
	return nil
}

// giveUp lets go of the holds and the locks that some claims do not keep.
func (l *modelLease) giveUp(claims []store.Claim) {
	kept := map[landblock.ID]store.Claim{}
	for _, c := range claims {
		kept[c.Landblock] = c
	}
	for id, land := range l.model.land {
		if land.asker == l && l.closed {
			land.asker = nil
		}
		if land.holder == l && kept[id].Want == store.Watch {
			land.holder, land.asker, land.own = land.asker, nil, true
		}
		if land.locker == l && !kept[id].Lock {
			land.locker, land.granted = nil, false
		}
	}
}

func (l *modelLease) Claim(_ context.Context, claims []store.Claim) (holdings []store.Holding, revised []landblock.ID, _ error) {
	m := l.model
	m.Lock()
	defer m.Unlock()
	if l.closed {
		return nil, nil, store.ErrClosed
	}
	l.giveUp(claims)
	blocked := slices.ContainsFunc(claims, func(c store.Claim) bool {
		locker := m.at(c.Landblock).locker
		return c.Lock && locker != nil && locker != l
	})
	holdings = make([]store.Holding, len(claims))
	for n, c := range claims {
		land := m.at(c.Landblock)
		if c.Want != store.Watch && (land.holder == nil || land.holder == l) {
			land.holder, land.own = l, c.Want == store.Own
		} else if c.Want == store.Own && !land.own {
			land.asker = l
		}
		land.granted = land.granted || c.Grant && land.holder == l && land.locker != nil
		if c.Lock && !blocked {
			land.locker = l
		}
		holdings[n] = store.Holding{Fence: land.holder.Fence(), Asked: land.asker != nil, Locker: land.locker.Fence(), Granted: land.granted, Arrivals: land.arrivals}
		if land.holder != nil {
			holdings[n].Holder = land.holder.name
		}
	}
	revised = slices.Collect(maps.Keys(l.revised))
	clear(l.revised)
	return holdings, revised, nil
}

func isLand(r store.Record) bool { return strings.HasPrefix(string(r.Kind), "terrane.land.") }

func (l *modelLease) mayChange(r store.Record) bool {
	switch land := l.model.at(r.Home); {
	case r.Home == store.Nowhere || r.Kind == entity.RecordKind && r.Data[1] != 1:
		return true
	case isLand(r) && land.granted:
		return land.locker == l
	default:
		return land.holder == l
	}
}

func (l *modelLease) Commit(ctx context.Context, changes []store.Change) error {
	m := l.model
	m.Lock()
	defer m.Unlock()
	if l.closed {
		return store.ErrClosed
	}
	var guarded []store.Record
	for _, c := range changes {
		was, err := l.Find(ctx, c.Kind, c.ID)
		if err != nil {
			return err
		}
		if guarded = append(guarded, was...); !c.Delete && isLand(c.Record) {
			guarded = append(guarded, c.Record)
		}
	}
	if slices.ContainsFunc(guarded, func(r store.Record) bool { return !l.mayChange(r) }) {
		return store.ErrNotHeld
	}
	for _, r := range guarded {
		for _, other := range m.leases {
			if other != l && isLand(r) && r.Home != store.Nowhere {
				other.revised[r.Home] = true
			}
		}
	}
	for _, c := range changes {
		if land := m.at(c.Home); !c.Delete && land.holder != l {
			land.arrivals++
		}
	}
	return m.records.Commit(ctx, changes)
}
