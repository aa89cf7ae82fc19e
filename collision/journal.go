package collision

import (
	"slices"

	"github.com/terrane/terrane/landblock"
)

// Journal is a recording. It is told of every change that the game or the streamer makes, in order.
type Journal interface {
	// Committed says that a landblock now has a record, or none.
	Committed(id landblock.ID, record *landblock.Record)
	// Applied says that a command has run.
	Applied(Command)
	// AddedSystem says that a deterministic system has been added, which a replay needs too.
	AddedSystem(name string)
	// Stepped says that a tick's simulation has run, and EndedTick that the systems after it have too.
	Stepped()
	EndedTick()
	// Restored says that a snapshot has been restored.
	Restored()
}

type commit struct {
	id     landblock.ID
	record *landblock.Record
}

// journal holds commits back, since a commit may not allocate or run other code.
type journal struct {
	to      Journal
	commits []commit
	// open is the number of changes that may yet be applied. commits has room for them.
	open  int
	muted bool
}

// SetJournal starts a recording, or with nil ends it.
func (r *Root) SetJournal(to Journal) {
	r.journal.flush()
	r.journal.to = to
	r.journal.reserve()
}

// Journal returns the recording that is on, which has then been told of all commits; or nil.
func (r *Root) Journal() Journal {
	if r.journal.to == nil || r.journal.muted {
		return nil
	}
	r.journal.flush()
	return r.journal.to
}

// Unrecorded runs code that a replay will run too. The commands that it applies are left out of the recording.
func (r *Root) Unrecorded(run func() error) error {
	was := r.journal.muted
	r.journal.muted = true
	defer func() { r.journal.muted = was }()
	return run()
}

func (j *journal) reserve() {
	if j.to != nil {
		j.commits = slices.Grow(j.commits, j.open)
	}
}

func (j *journal) committed(id landblock.ID, record *landblock.Record) {
	j.open--
	if j.to != nil {
		j.commits = append(j.commits, commit{id, record})
	}
}

func (j *journal) flush() {
	for _, c := range j.commits {
		j.to.Committed(c.id, c.record)
	}
	j.forget()
}

func (j *journal) forget() {
	clear(j.commits)
	j.commits = j.commits[:0]
}
