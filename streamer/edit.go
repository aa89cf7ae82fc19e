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
	work, err := staging.Publish(s.root, records...)
	for i := range s.lanes {
		// Even a Put that fails may have superseded a seal.
		if l := &s.lanes[i]; l.current != nil && l.publication.State() == staging.Superseded {
			e := l.current.entry
			s.cancelJob(e)
			s.review(e)
		}
	}
	if err != nil {
		return work, err
	}
	share, spent := work, s.meter.charge(Committing, 0)
	for _, record := range records {
		e := s.entryOf(record.ID())
		e.put, e.stale = true, false
		s.committed(e, contentOf(record, e.resident.payload), share, spent)
		share, spent = staging.Result{}, 0 // the first event carries the whole group's
	}
	return work, nil
}

func (s *Streamer) entryOf(id landblock.ID) *entry { return s.entry(s.scene.Space.InID(id.I, id.J)) }

// PutStatic adds a static to a landblock, or moves or replaces the one with its key, and returns the key. It
// commits at once, and disturbs only the owners around the static. The landblock then stays, as after Put.
func (s *Streamer) PutStatic(id landblock.ID, static landblock.Static) (key landblock.Key, work staging.Result, err error) {
	work, err = s.edit(id, func(r *landblock.Record) (edited *landblock.Record, err error) {
		edited, key, err = r.With(static)
		return edited, err
	})
	return key, work, err
}

// RemoveStatic is PutStatic for taking one away.
func (s *Streamer) RemoveStatic(id landblock.ID, key landblock.Key) (staging.Result, error) {
	return s.edit(id, func(r *landblock.Record) (*landblock.Record, error) { return r.Without(key) })
}

func (s *Streamer) edit(id landblock.ID, change func(*landblock.Record) (*landblock.Record, error)) (staging.Result, error) {
	if err := s.enter(guard.Change); err != nil {
		return staging.Result{}, err
	}
	defer s.guard.Leave()
	record := s.root.Record(id)
	if record.Detail() != landblock.Near {
		return staging.Result{}, fmt.Errorf("landblock %v is %w with its statics", id, ErrNotResident)
	}
	record, err := change(record)
	if err != nil {
		return staging.Result{}, err
	}
	return s.put(record)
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
	return s.retire(s.entryOf(id))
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
	s.stopWaiting(e)
	e.put, e.stale = false, e.resident.record != nil
	s.review(e)
	return nil
}
