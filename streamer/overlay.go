package streamer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
	"github.com/terrane/terrane/store"
)

// Whatever way a record takes into the root, it gets the edits of every overlay first. A load does so on its worker, and
// again here only if an overlay has changed since.

// Overlay edits each landblock on its way into the root, as destruction does. It is immutable, and any goroutine may
// call it: to change the world, set another in its place.
type Overlay interface {
	// Edits returns what the overlay changes in a record, which already has the edits of the overlays before it. was is
	// what the record has from this one, or nil. It should cost only what has changed since, and return was if that is
	// nothing. It is asked again if an earlier overlay edits a static that is marked as destructible. If it needs
	// something from a store, it gives the context to [store.Read]. After an error the landblock fails to load, or the change is refused.
	Edits(ctx context.Context, record *landblock.Record, was *landblock.Edits) (*landblock.Edits, error)
	// Bound widens some bounds to hold all that the overlay may put in their column.
	Bound(bounds *collision.EditBounds)
}

// StoredOverlay is an overlay that has some of its data in a store.
type StoredOverlay interface {
	Overlay
	// Fetch reads what Edits will need for some content, so that a slow store holds up no worker. That stays in memory while the load
	// holds what it returns.
	Fetch(ctx context.Context, id landblock.ID, detail landblock.Detail, content *landblock.Content) (held any, err error)
}

// editsName is that of the overlay that holds the game's own edits. It is the first in order.
const editsName = ""

type namedOverlay struct {
	name string
	Overlay
}

// Overlays is the game's edits, and the overlays that apply after them in the order of their names. It is immutable.
type Overlays struct {
	space landblock.Space
	edits edit.Set
	list  []namedOverlay
}

func (o *Overlays) find(name string) (int, bool) {
	return slices.BinarySearchFunc(o.list, name, func(n namedOverlay, name string) int { return cmp.Compare(n.name, name) })
}

// Get returns the overlay with a name, or nil.
func (o *Overlays) Get(name string) Overlay {
	if i, ok := o.find(name); ok {
		return o.list[i].Overlay
	}
	return nil
}

// With returns the overlays with one in place of any with its name.
func (o *Overlays) With(name string, overlay Overlay) *Overlays {
	next := *o
	i, had := o.find(name)
	if next.list = slices.Clone(o.list); had {
		next.list[i].Overlay = overlay
	} else {
		next.list = slices.Insert(next.list, i, namedOverlay{name, overlay})
	}
	return &next
}

func (o *Overlays) withEdits(edits edit.Set) *Overlays { return &Overlays{o.space, edits, o.list} }

// Compose returns a record with the edits of all the overlays, in place of any that it has. It returns the record itself if
// those are the same. It may read from a store, and gives the context to [store.Read].
func (o *Overlays) Compose(ctx context.Context, record *landblock.Record) (*landblock.Record, error) {
	edits, err := o.edits.Read(ctx, record.ID())
	if err != nil {
		return nil, err
	}
	record = record.WithEdits(editsName, edits)
	for _, n := range o.list {
		if edits, err = n.Edits(ctx, record, record.Edits(n.name)); err != nil {
			return nil, err
		}
		record = record.WithEdits(n.name, edits)
	}
	for _, had := range record.Overlays() {
		if _, ok := o.find(had.Name); !ok && had.Name != editsName {
			record = record.WithEdits(had.Name, nil)
		}
	}
	return record, nil
}

// compose is Compose for a call that waits for the store.
func (o *Overlays) compose(record *landblock.Record) (*landblock.Record, error) {
	return o.Compose(context.Background(), record)
}

// composeNow is Compose for the update thread.
func (o *Overlays) composeNow(record *landblock.Record) (*landblock.Record, error) {
	return o.Compose(o.edits.NoWait(), record)
}

// recompose is composeNow for a record that is up to date with all but one overlay.
func (o *Overlays) recompose(record *landblock.Record, name string) (_ *landblock.Record, err error) {
	var now *landblock.Edits
	was := record.Edits(name)
	if name == editsName {
		now, err = o.edits.Read(o.edits.NoWait(), record.ID())
	} else {
		now, err = o.Get(name).Edits(o.edits.NoWait(), record, was)
	}
	if err != nil {
		return nil, err
	}
	if record = record.WithEdits(name, now); record.MarksChanged(was, now) {
		return o.composeNow(record)
	}
	return record, nil
}

// fetch reads what the overlays have in a store for a job's content.
func (o *Overlays) fetch(ctx context.Context, j *job) error {
	for _, n := range o.list {
		if stored, ok := n.Overlay.(StoredOverlay); ok {
			held, err := stored.Fetch(ctx, j.ID, j.detail, &j.fetched)
			if err != nil {
				return err
			}
			j.held = append(j.held, held)
		}
	}
	return nil
}

// bounds returns what the overlays may put in a column.
func (o *Overlays) bounds(id landblock.ID) collision.EditBounds {
	bounds := collision.EditBounds{ID: o.space.InID(id)}
	bounds.IncludeOutline(o.space, o.edits.Outline(id))
	for _, n := range o.list {
		n.Bound(&bounds)
	}
	return bounds
}

// Overlays returns the streamer's overlays. Any goroutine may call it.
func (s *Streamer) Overlays() *Overlays { return s.overlays.Load() }

// SetOverlay sets the overlay with a name, and commits as one the resident landblocks that this changes. ids must have
// each landblock whose edits or bounds change, once. prepared may have records that were composed for it beforehand. On
// an error nothing changes.
func (s *Streamer) SetOverlay(name string, overlay Overlay, ids []landblock.ID, prepared []*landblock.Record) error {
	if overlay == nil || name == editsName {
		return fmt.Errorf("%w: an overlay needs a name, and may not be nil", collision.ErrArgument)
	}
	if err := s.enter(guard.Change); err != nil {
		return err
	}
	defer s.guard.Leave()
	return s.show(s.Overlays().With(name, overlay), name, ids, prepared)
}

// RestoreOverlay sets an overlay for a system that is being restored. It commits nothing, since the root goes back too.
func (s *Streamer) RestoreOverlay(name string, overlay Overlay) {
	s.overlays.Store(s.Overlays().With(name, overlay))
}

// show makes some overlays the world's. They differ from the last in the one with a name, and only in some landblocks.
func (s *Streamer) show(next *Overlays, name string, ids []landblock.ID, prepared []*landblock.Record) error {
	if err := s.root.Guard().Check(guard.Commit); err != nil {
		return err
	}
	if name == editsName { // their order follows from which a save has paged out, and must not reach a listener
		slices.SortFunc(ids, landblock.ID.Compare)
	}
	records := make([]*landblock.Record, 0, 4)
	for _, id := range ids {
		resident := s.root.Record(id)
		if resident == nil {
			continue
		}
		var record *landblock.Record
		var err error
		if i := slices.IndexFunc(prepared, func(r *landblock.Record) bool { return r.Base() == resident.Base() }); i >= 0 {
			record, err = next.composeNow(prepared[i])
		} else {
			record, err = next.recompose(resident, name)
		}
		if err != nil {
			return err
		}
		if record != resident {
			records = append(records, record)
		}
	}
	err := s.replace(records)
	if err != nil {
		return err
	}
	if was := s.overlays.Swap(next); name == editsName {
		s.tellEdited(ids, was.edits, next.edits)
	}
	for i := range s.lanes {
		if l := &s.lanes[i]; l.current != nil && slices.Contains(records, l.current.entry.resident.record) {
			// The commit has superseded this seal. The load is still good.
			if l.publication.Progress().Units > 0 {
				l.current.restarts = min(l.current.restarts+1, maxRestarts)
			}
			err = cmp.Or(err, s.recompose(l))
		}
	}
	for i := 0; i < len(ids) && err == nil; i++ {
		err = s.root.SetEditBounds(next.bounds(ids[i]))
	}
	return err
}

// replace commits records that differ from those resident only in their edits.
func (s *Streamer) replace(records []*landblock.Record) error {
	if len(records) == 0 {
		return nil
	}
	s.meter.begin(0)
	work, err := s.publishNow(records)
	spent := s.meter.charge(Committing, 0)
	for i := 0; err == nil && i < len(records); i++ {
		e := s.entryOf(records[i].ID())
		s.book(e, e.resident.with(records[i]), work, spent)
		s.review(e)
		work, spent = staging.Result{}, 0
	}
	return err
}

// publishNow is staging.Publish, which for one record needs no new publication.
func (s *Streamer) publishNow(records []*landblock.Record) (staging.Result, error) {
	if len(records) > 1 {
		return staging.Publish(s.root, records...)
	}
	if err := s.immediate.Admit(s.root, records[0]); err != nil {
		return staging.Result{}, err
	}
	return s.immediate.Finish()
}

// with returns the content with other edits in its record.
func (c content) with(record *landblock.Record) content {
	c.record, c.bytes = record, int64(record.Bytes())
	return c
}

// compose brings a job's content up to date with the overlays, on its worker.
func (j *job) compose(overlays *Overlays) error {
	ctx, cancel := context.WithTimeout(context.Background(), store.ReadTimeout)
	defer cancel()
	return j.composeIn(ctx, overlays)
}

func (j *job) composeIn(ctx context.Context, overlays *Overlays) error {
	if j.composed == overlays {
		return nil
	}
	record, err := overlays.Compose(ctx, j.record)
	if err == nil {
		j.content, j.composed = j.with(record), overlays
	}
	return err
}

// composeOrFail is for a job that has finished, and reports whether it goes on.
func (s *Streamer) composeOrFail(j *job) bool {
	err := j.composeIn(s.Edits().NoWait(), s.Overlays())
	if err != nil {
		s.cancelJob(j.entry)
		s.fail(j.entry, err)
	}
	return err == nil
}

// recompose starts a lane's seal again if an overlay has changed what it holds. It may leave the lane with no job.
func (s *Streamer) recompose(l *lane) error {
	j := l.current
	if !s.composeOrFail(j) || j.record == l.publication.Staged() {
		return nil
	}
	if err := l.publication.Cancel(); err != nil {
		return err
	}
	return l.publication.Admit(s.root, j.record)
}

// composePut returns a record of the game's own with the overlays in it.
func (s *Streamer) composePut(record *landblock.Record) (*landblock.Record, error) {
	record, err := record.Unedited()
	if err != nil {
		return nil, err
	}
	return s.Overlays().composeNow(record)
}
