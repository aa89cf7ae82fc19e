package streamer

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

// Put commits records at once, all or none, in place of what the source has. Their landblocks then stay resident
// whatever the observers do, until they are reloaded or retired. Edits and damage apply on top of them. A record that was
// prepared from the Content of an edited one has those already, and does not get them twice.
func (s *Streamer) Put(records ...*landblock.Record) (staging.Result, error) {
	if err := s.enter(guard.Change); err != nil {
		return staging.Result{}, err
	}
	defer s.guard.Leave()
	s.meter.begin(0)
	records = slices.Clone(records)
	for i, record := range records {
		if record != nil && record.Space() == s.space {
			var err error
			if records[i], err = s.composePut(record); err != nil {
				return staging.Result{}, err
			}
		}
	}
	work, err := staging.Publish(s.root, records...)
	if err == nil {
		s.adopt(work, len(records), func(i int) (landblock.ID, *landblock.Record) { return records[i].ID(), records[i] })
	}
	return work, err
}

// Commit is Put and Retire for publications that the game has admitted to the root and sealed itself, as slowly as
// it liked. If the streamer admits one of their landblocks meanwhile, that supersedes them.
func (s *Streamer) Commit(group ...*staging.Publication) (staging.Result, error) {
	if err := s.enter(guard.Change); err != nil {
		return staging.Result{}, err
	}
	defer s.guard.Leave()
	s.meter.begin(0)
	for _, p := range group {
		// What the overlays have in a store is read first, since the commit cannot be taken back.
		if p != nil && p.Staged() != nil && s.Edits().Stored() {
			held, err := s.composePut(p.Staged())
			if err != nil {
				return staging.Result{}, err
			}
			defer runtime.KeepAlive(held)
		}
	}
	work, err := staging.CommitGroup(group...)
	if err != nil {
		return work, err
	}
	// The overlays go in before anything can see the records without them.
	var composed []*landblock.Record
	for _, p := range group {
		if committed := s.root.Record(p.ID()); committed != nil {
			record, failed := s.composePut(committed)
			if err = cmp.Or(err, failed); failed == nil && record != committed {
				composed = append(composed, record)
			}
		}
	}
	_, failed := staging.Publish(s.root, composed...)
	s.adopt(work, len(group), func(i int) (landblock.ID, *landblock.Record) { return group[i].ID(), s.root.Record(group[i].ID()) })
	return work, cmp.Or(err, failed)
}

// adopt enters the game's own commit in the books. The first event carries the whole group's work.
func (s *Streamer) adopt(work staging.Result, count int, committed func(i int) (landblock.ID, *landblock.Record)) {
	spent := s.meter.charge(Committing, 0)
	for i := range count {
		id, record := committed(i)
		e, now := s.entryOf(id), content{}
		if e.put, e.stale = record != nil, false; e.put {
			now = contentOf(record, e.resident.payload)
		}
		s.book(e, now, work, spent)
		s.review(e)
		work, spent = staging.Result{}, 0
	}
}

func (s *Streamer) entryOf(id landblock.ID) *entry { return s.entry(s.space.InID(id)) }

// Retire unloads a landblock at once, and forgets what was put there. Its edits stay. If it is wanted, it streams in again.
func (s *Streamer) Retire(id landblock.ID) (staging.Result, error) {
	if err := s.enter(guard.Change); err != nil {
		return staging.Result{}, err
	}
	defer s.guard.Leave()
	if s.root.Record(id) == nil {
		return staging.Result{}, nil
	}
	s.meter.begin(0)
	if err := s.immediate.Retire(s.root, id); err != nil {
		return staging.Result{}, err
	}
	work, err := s.immediate.Finish()
	if err == nil {
		s.adopt(work, 1, func(int) (landblock.ID, *landblock.Record) { return id, nil })
	}
	return work, err
}

// Reload asks the source for a landblock again, because its content has changed there, and forgets what was put.
// What is resident stays until the new content is committed, and the edits then apply to that.
func (s *Streamer) Reload(id landblock.ID) error {
	if err := s.enter(guard.Change); err != nil {
		return err
	}
	defer s.guard.Leave()
	e := s.entryOf(id)
	if e.job != nil {
		s.cancelJob(e)
	}
	e.stopWaiting()
	e.put, e.stale, s.reloaded[e.id] = false, e.resident.record != nil, true
	s.review(e)
	return nil
}
