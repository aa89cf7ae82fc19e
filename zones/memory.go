package zones

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// Memory is a shared store for servers in one process, as in a test or an example. It lasts as long as the process, and a
// lease lasts until it is closed. The zero value is empty.
type Memory struct {
	mutex   sync.Mutex
	records store.Memory
	// leases is those that are open, by their numbers.
	leases map[uint16]*memoryLease
	joined uint64
	land   map[landblock.ID]*memoryLand
}

type memoryLand struct {
	holder, asker, locker *memoryLease
	own, granted          bool
	arrivals              uint64
}

// memoryLease is a [store.Shared].
type memoryLease struct {
	store.Reader
	memory  *Memory
	name    string
	fence   uint64
	number  uint16
	closed  atomic.Bool
	revised map[landblock.ID]bool
}

// Join opens the store as one of many servers, with a new lease and no landblocks. Any goroutine may call it.
func (m *Memory) Join(name string) (store.Shared, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.leases == nil {
		m.leases, m.land = map[uint16]*memoryLease{}, map[landblock.ID]*memoryLand{}
	}
	if len(m.leases) == math.MaxUint16 {
		return nil, fmt.Errorf("%d servers have joined, which is the most", len(m.leases))
	}
	m.joined++
	l := &memoryLease{Reader: &m.records, memory: m, name: name, fence: m.joined, number: 1, revised: map[landblock.ID]bool{}}
	for m.leases[l.number] != nil {
		l.number++
	}
	m.leases[l.number] = l
	return l, nil
}

func (m *Memory) at(id landblock.ID) *memoryLand {
	if m.land[id] == nil {
		m.land[id] = new(memoryLand)
	}
	return m.land[id]
}

func (l *memoryLease) Fence() uint64 {
	if l == nil {
		return 0
	}
	return l.fence
}

func (l *memoryLease) Number() uint16 { return l.number }

func (l *memoryLease) Lease() error {
	if l.closed.Load() {
		return store.ErrClosed
	}
	return nil
}

func (l *memoryLease) Close() error {
	l.memory.mutex.Lock()
	defer l.memory.mutex.Unlock()
	if wasClosed := l.closed.Swap(true); !wasClosed {
		l.giveUp(nil)
		delete(l.memory.leases, l.number)
	}
	return nil
}

// giveUp lets go of the holds and the locks that some claims do not keep.
func (l *memoryLease) giveUp(claims []store.Claim) {
	kept := map[landblock.ID]store.Claim{}
	for _, c := range claims {
		kept[c.Landblock] = c
	}
	for id, land := range l.memory.land {
		if land.asker == l && l.closed.Load() {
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

func (l *memoryLease) Claim(_ context.Context, claims []store.Claim) (holdings []store.Holding, revised []landblock.ID, _ error) {
	m := l.memory
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if l.closed.Load() {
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

// hasGroup reports whether an entity's record has bodies, which may be live on a server. docs/entities.md has the format.
func hasGroup(r store.Record) bool { return len(r.Data) > 1 && r.Data[1] == 1 }

// isLand reports whether a record is a landblock's own edits or damage.
func isLand(r store.Record) bool { return strings.HasPrefix(string(r.Kind), "terrane.land.") }

func (l *memoryLease) mayChange(r store.Record) bool {
	switch land := l.memory.at(r.Home); {
	case r.Home == store.Nowhere || r.Kind == entity.RecordKind && !hasGroup(r):
		return true
	case isLand(r) && land.granted:
		return land.locker == l
	default:
		return land.holder == l
	}
}

func (l *memoryLease) Commit(ctx context.Context, changes []store.Change) error {
	m := l.memory
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if l.closed.Load() {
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
	if err := m.records.Commit(ctx, changes); err != nil {
		return err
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
	return nil
}
