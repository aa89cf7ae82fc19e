package streamer

import (
	"context"
	"time"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer/internal/budget"
	"github.com/terrane/terrane/streamer/internal/loader"
)

// jobState is the part of a job that a snapshot copies. Workers read only its detail, which never changes.
type jobState struct {
	detail landblock.Detail `wire:"detail"`
	rank   uint8            `wire:"rank"`
	urgent bool             `wire:"urgent"`
	stage  jobStage         `wire:"stage"`
	// order is a serial number from when it was last queued, or finished.
	order      uint64        `wire:"order"`
	finishedAt time.Duration `wire:"finishedAt"`
	// restarts counts the edits to its landblock that have made its seal start again.
	restarts uint8 `wire:"restarts"`
}

// job is one load.
type job struct {
	loader.Job[*job]
	jobState
	table *table
	feed  *feed
	entry *entry
	// repeatable is true if the source would give the same again, so a recording need not keep it.
	repeatable bool
	askedAt    time.Duration
	wasSealing bool // when the snapshot that brought it back was taken

	// These are the worker's until it is done.
	fetched landblock.Content
	// edits and held keep in memory what was read from the store.
	edits *landblock.Edits
	held  []any
	content
	size int64 // in bytes, with the shapes
	// composed is the overlays that the content has.
	composed *Overlays
}

type jobStage uint8

const (
	loading jobStage = iota
	deferred
	publishing
	ended
)

// Fetch asks the store and the source, off the frame.
func (j *job) Fetch(ctx context.Context) (err error) {
	if j.edits, err = j.table.overlays.Load().edits.Read(ctx, j.ID); err != nil {
		return err
	}
	if j.fetched, err = j.feed.promises.Fetch(ctx, j.feed.source, j.ID, j.detail); err != nil {
		return err
	}
	return j.table.overlays.Load().fetch(ctx, j)
}

// Prepare builds the record of what was fetched, off the frame.
func (j *job) Prepare() error {
	world, fetched := j.feed.promises, j.fetched
	j.fetched = landblock.Content{}
	var from landblock.Provenance
	if j.repeatable {
		from.Streamed = j.detail
	}
	record, err := world.Prepare(j.ID, fetched, j.detail, from)
	if err != nil {
		return err
	}
	j.content = contentOf(record, fetched.Payload)
	if j.reaches, err = world.CheckPromises(record); err != nil {
		return err
	}
	if j.payload == nil && record.Far() == record {
		j.asked = landblock.Far // there would be nothing to gain by loading it again for the far ring
	} else {
		j.asked = j.detail
	}
	overlays := j.table.overlays.Load()
	if err := j.compose(overlays); err != nil {
		return err
	}
	if overlays.edits.Stored() && record.Detail() == landblock.Near {
		j.orphans = j.record.Edits(editsName).Orphans(record)
	}
	j.record = j.record.Folded()
	j.size = new(budget.Memory).Growth(j.bytes, j.shapes)
	return nil
}

// newJob gives an entry a job that is not yet queued.
func (t *table) newJob(e *entry, state jobState) *job {
	j := &job{jobState: state, table: t, feed: t.feed.Load(), entry: e, repeatable: !t.reloaded[e.id], askedAt: t.now}
	j.ID, j.Task, j.stage, e.job = t.world.Space.OutID(e.id), j, loading, j
	t.tally(j, 1)
	return j
}

func contentOf(record *landblock.Record, payload any) content {
	return content{record: record, asked: record.Detail(), shapes: record.Base().Shapes(), bytes: int64(record.Bytes()), payload: payload}
}
