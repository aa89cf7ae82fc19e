package entity

import (
	"fmt"
	"slices"
	"time"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

const (
	// A landblock that cannot be read is tried again after firstRetry ticks, and then twice as many each time up to lastRetry.
	firstRetry, lastRetry = physics.TickRate / 4, 30 * physics.TickRate
	// maxRewritten bounds the ids that are remembered for the sake of old reads. Beyond it those are made again.
	maxRewritten = 1 << 16
)

// read is a near landblock whose entities have not all arrived.
type read struct {
	home landblock.ID `wire:"home"`
	// done is the last item that has been seen to.
	done position `wire:"done"`
	// In lockstep it is taken up in the tick due. One that has failed waits for the tick retry, after a wait of backoff.
	due     uint64 `wire:"due"`
	retry   uint64 `wire:"retry"`
	backoff uint64 `wire:"backoff"`

	job   *job  `wire:"-"` // or nil, until it is started
	ready bool  `wire:"-"`
	err   error `wire:"-"`
}

// follow takes up the landblocks that have come near, or are near no longer.
func (s *System) follow(near landblockSet) {
	near.Since(s.near, func(key uint64, _, now bool) {
		s.reread(landblockOf(key), now)
	})
	s.near = near
}

// reread drops any read of a landblock, and begins another if it is near. Otherwise its entities may have to leave.
func (s *System) reread(id landblock.ID, near bool) {
	s.reads = slices.DeleteFunc(s.reads, func(r read) bool { return r.home == id })
	if near && s.allows(id) {
		s.reads = append(s.reads, read{home: id, due: s.world.Physics().Tick() + s.reader.lockstep})
		return
	}
	s.unchecked = len(s.live)
	s.epoch++
}

// start begins a read's job, unless it has one.
func (s *System) start(r *read) {
	if r.job != nil {
		return
	}
	record := s.world.Record(r.home)
	j := &job{jobKey: jobKey{home: r.home, writes: s.writes, storedHash: s.storedHash}, space: s.table.Space, done: make(chan struct{})}
	if record != nil {
		j.content = record.Hash()
	}
	if !s.reader.repeatable() {
		r.job = s.history.startedBefore(j)
	}
	if r.ready = false; r.job == nil {
		r.job = j
		s.reader.run(j, s.saver.View(), record)
	}
}

// restartReads has each read go on from where it is, with a new view of the store.
func (s *System) restartReads() {
	for k := range s.reads {
		s.reads[k].job = nil
	}
	s.rewritten = state{}.rewritten
}

// arrive brings the entities of the landblocks that have been read, oldest first, until the budget is spent. If settling, all have been.
func (s *System) arrive(settling bool) {
	tick := s.world.Physics().Tick()
	for k := range s.reads {
		if r := &s.reads[k]; r.retry <= tick {
			s.start(r)
			r.ready = r.ready || settling || s.isDue(r, tick)
		}
	}
	for k := 0; k < len(s.reads); k++ {
		r := &s.reads[k]
		if r.job == nil || !r.ready {
			continue
		}
		<-r.job.done
		if r.err = r.job.err; r.err != nil {
			r.backoff = min(max(firstRetry, 2*r.backoff), lastRetry)
			r.job, r.retry = nil, tick+r.backoff
			s.fail(0, r.home, r.err)
			continue
		}
		if !s.takeItems(k) {
			break
		}
		s.reads, k = slices.Delete(s.reads, k, k+1), k-1
	}
	if s.rewritten.Len() > 0 && (len(s.reads) == 0 || s.rewritten.Len() > maxRewritten) {
		s.restartReads()
	}
}

// late reports whether the next tick in lockstep would take up a read that has not ended.
func (s *System) late() (late bool) {
	next := s.world.Physics().Tick() + 1
	for k := range s.reads {
		if r := &s.reads[k]; !s.closed && !s.transit.busy() && max(r.due, r.retry) <= next {
			s.start(r)
			late = late || !r.job.ended()
		}
	}
	return late
}

// isDue reports whether this tick takes up a read.
func (s *System) isDue(r *read, tick uint64) bool {
	if s.reader.repeatable() {
		return tick >= r.due
	}
	return s.history.ready(r.job)
}

// takeItems sees to the items of a read, and reports whether there was time for all.
func (s *System) takeItems(k int) bool {
	j := s.reads[k].job
	next, had := slices.BinarySearchFunc(j.items, s.reads[k].done, func(it item, at position) int { return it.compare(at) })
	if had {
		next++
	}
	for ; next < len(j.items); next++ {
		it, take := &j.items[next], s.takeRecord
		if it.isMarker {
			take = s.takeMarker
		}
		if !take(j, it) || k >= len(s.reads) || s.reads[k].job != j { // Spawn may have called Refresh
			return false
		}
		s.reads[k].done = it.position
	}
	return true
}

// current reports whether what a job read of an entity still holds: it has not been live since.
func (s *System) current(j *job, id ID) bool {
	_, live := s.index.byID[id]
	return !live && s.rewritten.Get(id).number <= j.writes
}

// takeRecord brings an item's group, unless it has come already. It reports false if there is no time.
func (s *System) takeRecord(j *job, it *item) bool {
	switch g := it.group; {
	case !s.current(j, it.id):
	case it.err != nil:
		s.fail(it.id, j.home, it.err)
	case g != nil && s.current(j, g.id()) && s.readable(j, g):
		if g.tiers != nil && s.meter.limit != unlimited {
			s.transit, s.storedHash = transit{phase: arriving, parts: g.tiers, home: g.home}, s.storedHash-g.hash
			return false
		}
		if !s.meter.take(g.arrivalCost()) {
			return false
		}
		if err := s.bring(g); err != nil {
			s.fail(it.id, j.home, err)
		}
	}
	return true
}

func (g *group) arrivalCost() time.Duration {
	bodies, joints := g.assembly.Len()
	return arriveGroupCost + time.Duration(bodies+joints)*arriveBodyCost
}

// bring makes a group live. Its records stay as they are until it changes.
func (s *System) bring(g *group) error {
	for k := range g.members {
		if _, live := s.index.byID[g.members[k].id]; live {
			return fmt.Errorf("entity %d is in the record of %d, but %w", g.members[k].id, g.id(), ErrExists)
		}
	}
	bodies, joints, err := s.solver.AddAssembly(g.assembly)
	if err != nil {
		return fmt.Errorf("entity %d: %w", g.id(), err)
	}
	for k := range g.members {
		m := &g.members[k]
		e := entry{identity: m.identity, bodies: make([]shadow.Owner, len(m.bodies)), joints: make([]uint64, len(m.joints))}
		e.written = written{exists: true, home: g.home}
		for n, place := range m.bodies {
			if place != 0 {
				e.bodies[n] = bodies[place-1].Owner()
			}
		}
		for n, place := range m.joints {
			if place != 0 {
				e.joints[n] = joints[place-1].ID()
			}
		}
		e.stamp = s.stamp(&e)
		slot := s.insert(e)
		s.addMate(s.index.byID[g.id()], slot)
	}
	s.storedHash -= g.hash
	s.stats.Arrived += uint64(len(g.members))
	return nil
}

// Ready reports whether a landblock is near, and all its entities that can have arrived. The error is why it cannot be read.
func (s *System) Ready(id landblock.ID) (bool, error) {
	for k := range s.reads {
		if s.reads[k].home == id {
			return false, s.reads[k].err
		}
	}
	return s.near.Get(keyOf(id)) && s.allows(id), nil
}
