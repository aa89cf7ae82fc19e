package streamer

import (
	"errors"
	"fmt"

	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

// ErrNotResident is wrapped by the error for editing a landblock that is not resident at Near.
var ErrNotResident = errors.New("not resident")

// Put commits records at once, all or none, in place of what the source has. Their landblocks then stay resident
// as they are, whatever the observers do, until they are put again, reloaded or retired.
func (s *Streamer) Put(records ...*landblock.Record) (staging.Result, error) {
	if err := s.enter(guard.Change); err != nil {
		return staging.Result{}, err
	}
	defer s.guard.Leave()
	return s.put(records...)
}

func (s *Streamer) put(records ...*landblock.Record) (staging.Result, error) {
	s.meter.begin(0)
	records, err := s.composeAll(records)
	if err != nil {
		return staging.Result{}, err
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
	work, err := staging.CommitGroup(group...)
	if err == nil {
		s.adopt(work, len(group), func(i int) (landblock.ID, *landblock.Record) { return group[i].ID(), s.root.Record(group[i].ID()) })
		err = s.composeCommitted(group)
	}
	return work, err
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

// PutStatic adds a static to a landblock, or moves or replaces the one with its key, and returns the key. It
// commits at once, and disturbs only the owners around the static. The landblock then stays, as after Put, and its
// Status has the work that this did.
func (s *Streamer) PutStatic(id landblock.ID, static landblock.Static) (key landblock.Key, err error) {
	err = s.edit(id, func(r *landblock.Record) (edited *landblock.Record, err error) {
		edited, key, err = r.With(static)
		return edited, err
	})
	return key, err
}

// RemoveStatic is PutStatic for taking one away.
func (s *Streamer) RemoveStatic(id landblock.ID, key landblock.Key) error {
	return s.edit(id, func(r *landblock.Record) (*landblock.Record, error) { return r.Without(key) })
}

func (s *Streamer) edit(id landblock.ID, change func(*landblock.Record) (*landblock.Record, error)) error {
	if err := s.enter(guard.Change); err != nil {
		return err
	}
	defer s.guard.Leave()
	record := s.root.Record(id)
	if record.Detail() != landblock.Near {
		return fmt.Errorf("landblock %v is %w with its statics", id, ErrNotResident)
	}
	record, err := change(record)
	if err != nil {
		return err
	}
	_, err = s.put(record)
	return err
}

// Retire unloads a landblock at once, and forgets what was put there. If it is wanted, it streams in again.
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
// What is resident stays until the new content is committed.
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
