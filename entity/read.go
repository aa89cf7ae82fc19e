package entity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

// readers is how many landblocks are read at once.
const readers = 4

// reader runs the jobs that read landblocks.
type reader struct {
	synchronous bool
	lockstep    uint64

	ctx     context.Context //nolint:containedctx // it ends the jobs when the world is closed
	cancel  context.CancelFunc
	turns   chan struct{}
	running sync.WaitGroup
}

func (r *reader) open(s *streamer.Streamer) {
	synchronous, lockstep := s.Mode()
	r.synchronous, r.lockstep, r.turns = synchronous, uint64(lockstep), make(chan struct{}, readers)
	r.ctx, r.cancel = context.WithCancel(context.Background())
}

// repeatable reports whether no clock decides when a read is taken up.
func (r *reader) repeatable() bool { return r.synchronous || r.lockstep > 0 }

func (r *reader) close() {
	r.cancel()
	r.running.Wait()
}

func (r *reader) run(j *job, view store.View, record *landblock.Record) {
	if r.synchronous {
		j.run(r.ctx, view, record)
		return
	}
	r.running.Go(func() {
		r.turns <- struct{}{}
		defer func() { <-r.turns }()
		j.run(r.ctx, view, record)
	})
}

// job reads one landblock from one view of the store. Once it is done it never changes, so snapshots share it.
type job struct {
	jobKey
	space landblock.Space
	done  chan struct{}
	items []item
	err   error
}

func (j *job) ended() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// jobKey is what decides a job's result.
type jobKey struct {
	home               landblock.ID
	content            uint64 // the hash of its record
	writes, storedHash uint64
}

// item is something for the update thread to see to. It may be out of date by then.
type item struct {
	position
	// group is the one that has the entity, unless it has no record, has been taken, or has an err.
	group *group
	err   error
	// marker is nil for one that the landblock no longer has. fresh is true if its entity has no record.
	marker *marker.Marker
	fresh  bool
}

// position orders the items of a landblock: its records, and then its markers from the lowest up, so that none is spawned before
// what it stands on.
type position struct {
	isMarker bool    `wire:"isMarker"`
	height   float64 `wire:"height"`
	id       ID      `wire:"id"`
}

func (a position) compare(b position) int {
	switch {
	case a.isMarker == b.isMarker:
		return cmp.Or(cmp.Compare(a.height, b.height), cmp.Compare(a.id, b.id))
	case a.isMarker:
		return 1
	}
	return -1
}

func (j *job) run(ctx context.Context, view store.View, record *landblock.Record) {
	defer close(j.done)
	ctx, cancel := context.WithTimeout(ctx, store.ReadTimeout)
	defer cancel()
	if err := j.read(ctx, &finder{view: view, codec: new(codec)}, record); err != nil {
		j.items, j.err = nil, fmt.Errorf("the entities of landblock %v: %w", j.home, err)
	}
}

func (j *job) read(ctx context.Context, f *finder, record *landblock.Record) error {
	records, err := f.view.Load(ctx, RecordKind, j.home)
	if err != nil {
		return err
	}
	markers, err := marker.Of(record)
	if err != nil {
		return err
	}
	for k := range records {
		it, err := itemOf(ctx, f, &records[k])
		if err != nil {
			return err
		}
		if j.items = append(j.items, it); it.group != nil && it.group.tiers == nil {
			it.group.tiers = it.group.divide()
		}
	}
	if record.Detail() == landblock.Near {
		err = j.readMarkers(ctx, f, markers)
	}
	slices.SortFunc(j.items, func(a, b item) int { return a.compare(b.position) })
	return err
}

// itemOf returns an error only if the store failed. A record that is damaged costs no other.
func itemOf(ctx context.Context, f *finder, r *store.Record) (item, error) {
	g, err := f.groupOf(ctx, r)
	if err != nil && !errors.Is(err, store.ErrDamaged) && !errors.Is(err, store.ErrVersion) {
		return item{}, err
	}
	return item{position: position{id: ID(r.ID)}, group: g, err: err}, nil
}

// readMarkers adds an item for each of the landblock's markers, and for each that its entities came from and that is there no more.
func (j *job) readMarkers(ctx context.Context, f *finder, markers []marker.Marker) error {
	known := make(map[ID]item, len(j.items))
	for _, it := range j.items {
		known[it.id] = it
		if it.group == nil {
			continue
		}
		_, there := slices.BinarySearchFunc(markers, it.id, func(m marker.Marker, id ID) int { return cmp.Compare(ID(m.ID), id) })
		if o := it.group.member(it.id).origin; !there && o != nil && o.home == j.home {
			j.items = append(j.items, item{position: position{true, -math.MaxFloat64, it.id}, group: it.group})
		}
	}
	var elsewhere []uint64
	for k := range markers {
		if _, ok := known[ID(markers[k].ID)]; !ok {
			elsewhere = append(elsewhere, markers[k].ID)
		}
	}
	found, err := f.view.Find(ctx, RecordKind, elsewhere...)
	for k := 0; k < len(found) && err == nil; k++ {
		known[ID(found[k].ID)], err = itemOf(ctx, f, &found[k])
	}
	for k := range markers {
		id := ID(markers[k].ID)
		it, recorded := known[id]
		j.items = append(j.items, item{position: position{true, j.space.In(markers[k].Position).Y, id}, group: it.group, marker: &markers[k], fresh: !recorded})
	}
	return err
}
