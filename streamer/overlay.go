package streamer

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

// Whatever way a record takes into the root, it goes through the overlay first. A load does so on its worker, and again
// here only if the overlay has changed since.

// Overlay changes each landblock on its way into the root, as destruction does. It is immutable, and any goroutine
// may call it: to change the world, set another in its place.
type Overlay interface {
	// Stamp returns a hash of all that the overlay changes in a landblock, or 0 if that is nothing. base is the
	// landblock with no overlay.
	Stamp(base *landblock.Record) uint64
	// Apply makes those changes to its content, which has those of the overlays before it.
	Apply(base *landblock.Record, content *landblock.Content)
}

// Overlays is an immutable list of named overlays, in the order in which they apply. nil is the empty list.
type Overlays struct {
	names []string
	list  []Overlay
}

// With returns the list with an overlay in place of the one with its name, or else at the end.
func (o *Overlays) With(name string, overlay Overlay) *Overlays {
	next := new(Overlays)
	if o != nil {
		next.names, next.list = slices.Clone(o.names), slices.Clone(o.list)
	}
	if i := slices.Index(next.names, name); i >= 0 {
		next.list[i] = overlay
	} else {
		next.names, next.list = append(next.names, name), append(next.list, overlay)
	}
	return next
}

// Compose returns a record with the overlays in it, in place of any that it has. It returns the record itself if those
// are the same, or if it is nil.
func (o *Overlays) Compose(record *landblock.Record) (*landblock.Record, error) {
	if o == nil || record == nil {
		return record, nil
	}
	base, stamp := record.Base(), uint64(0)
	for _, overlay := range o.list {
		if own := overlay.Stamp(base); own != 0 {
			stamp = bits.RotateLeft64(stamp, 1) + own
		}
	}
	switch stamp {
	case 0:
		return base, nil
	case record.Provenance().Stamp:
		return record, nil
	}
	content := base.Content()
	for _, overlay := range o.list {
		overlay.Apply(base, &content)
	}
	return landblock.PrepareAt(base.Space().Grid(), base.ID(), content, base.Detail(), landblock.Provenance{Base: base, Stamp: stamp})
}

// Overlays returns the streamer's overlays. Any goroutine may call it.
func (s *Streamer) Overlays() *Overlays { return s.overlays.Load() }

// SetOverlay sets the overlay with a name, and commits as one the resident landblocks that this changes, which must be
// among ids. prepared may have records that were composed for it beforehand. On an error nothing changes.
func (s *Streamer) SetOverlay(name string, overlay Overlay, ids []landblock.ID, prepared []*landblock.Record) error {
	if overlay == nil {
		return fmt.Errorf("%w: the overlay is nil", collision.ErrArgument)
	}
	if err := s.enter(guard.Change); err != nil {
		return err
	}
	defer s.guard.Leave()
	next := s.Overlays().With(name, overlay)
	var records []*landblock.Record
	for _, id := range ids {
		resident := s.root.Record(id)
		from := resident
		if i := slices.IndexFunc(prepared, func(r *landblock.Record) bool { return r.Base() == resident.Base() }); i >= 0 {
			from = prepared[i]
		}
		record, err := next.Compose(from)
		if err != nil {
			return err
		}
		if record != resident {
			records = append(records, record)
		}
	}
	err := s.replace(records)
	if err == nil {
		s.overlays.Store(next)
	}
	return err
}

// RestoreOverlays replaces the overlays, for a system that is being restored. It commits nothing, since the root goes
// back too.
func (s *Streamer) RestoreOverlays(overlays *Overlays) { s.overlays.Store(overlays) }

// compose puts overlays in some content.
func compose(overlays *Overlays, c *content) error {
	record, err := overlays.Compose(c.record)
	if err == nil && record != c.record {
		*c = c.with(record)
	}
	return err
}

// with returns the content with another version of its record.
func (c *content) with(record *landblock.Record) content {
	now := contentOf(record, c.payload)
	now.asked, now.reaches = c.asked, c.reaches
	return now
}

// compose brings a job's content up to date with the overlay.
func (j *job) compose(overlays *Overlays) error {
	if j.composed == overlays {
		return nil
	}
	j.composed = overlays
	return compose(overlays, &j.content)
}

// composeJob is compose for a job that has been collected. If that fails, so has the load.
func (s *Streamer) composeJob(j *job) bool {
	err := j.compose(s.Overlays())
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
		if composed[i] = record; record != nil && record.Space() == s.space {
			if composed[i], err = s.Overlays().Compose(record); err != nil {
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
		record, err := s.Overlays().Compose(s.root.Record(p.ID()))
		if err != nil {
			return err
		}
		if record != s.root.Record(p.ID()) {
			records = append(records, record)
		}
	}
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
