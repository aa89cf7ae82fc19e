package streamer

import (
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/overlay"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

// Whatever way a record takes into the root, it goes through the overlay first. A load does so on its worker, and again
// here only if the overlay has changed since.

type hook = overlay.Handle //nolint:unused // overlay.Of reaches the inside through it

// compose puts the present overlay in some content.
func compose(h *overlay.Hook, c *content) error {
	record, err := h.Compose(c.record)
	if err == nil && record != c.record {
		*c = c.with(record)
	}
	return err
}

// with returns the content with another version of its record.
func (c *content) with(record *landblock.Record) content {
	now := contentOf(record, c.payload)
	now.asked = c.asked
	return now
}

// compose brings a job's content up to date with the overlay.
func (j *job) compose(h *overlay.Hook) error {
	version := h.Version()
	if j.composed == version+1 {
		return nil
	}
	j.composed = version + 1
	return compose(h, &j.content)
}

// composeJob is compose for a job that has been collected. If that fails, so has the load.
func (s *Streamer) composeJob(j *job) bool {
	err := j.compose(overlay.Of(s))
	if err != nil {
		s.cancelJob(j.entry)
		s.fail(j.entry, err)
	}
	return err == nil
}

// recompose starts a lane's seal again if the overlay has changed what it holds.
func (s *Streamer) recompose(l *lane) error {
	j := l.current
	if !s.composeJob(j) || j.record == l.publication.Staged() {
		return nil
	}
	if err := l.publication.Cancel(); err != nil {
		return err
	}
	return l.publication.Admit(s.root, j.record)
}

// composeAll returns records with the present overlay in them, and leaves the slice as it is.
func (s *Streamer) composeAll(records []*landblock.Record) ([]*landblock.Record, error) {
	composed := make([]*landblock.Record, len(records))
	for i, record := range records {
		var err error
		if composed[i] = record; record != nil && record.Space() == s.scene.Space {
			if composed[i], err = overlay.Of(s).Compose(record); err != nil {
				return nil, err
			}
		}
	}
	return composed, nil
}

// composeCommitted puts the overlay in what the game has committed itself, before anything can see that without it.
func (s *Streamer) composeCommitted(group []*staging.Publication) error {
	var records []*landblock.Record
	for _, p := range group {
		record, err := overlay.Of(s).Compose(s.root.Record(p.ID()))
		if err != nil {
			return err
		}
		if record != s.root.Record(p.ID()) {
			records = append(records, record)
		}
	}
	return s.replace(records)
}

// replaceGuarded is the hook's Replace.
func (s *Streamer) replaceGuarded(records []*landblock.Record) error {
	if err := s.enter(guard.Change); err != nil {
		return err
	}
	defer s.guard.Leave()
	return s.replace(records)
}

func (s *Streamer) replace(records []*landblock.Record) error {
	if len(records) == 0 {
		return nil
	}
	s.meter.begin(0)
	work, err := staging.Publish(s.root, records...)
	spent := s.meter.charge(Committing, 0)
	for i := 0; err == nil && i < len(records); i++ {
		e := s.entryOf(records[i].ID())
		s.book(e, e.resident.with(records[i]), work, spent)
		s.review(e)
		work, spent = staging.Result{}, 0
	}
	return err
}
