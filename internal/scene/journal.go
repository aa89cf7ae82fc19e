package scene

import (
	"slices"

	"github.com/terrane/terrane/landblock"
)

// Journal is told of every change that the game or the streamer makes, in order, while a recording is on. Its
// methods are called within the guard.
type Journal interface {
	// Committed says that a landblock now has a block, or none.
	Committed(id landblock.Square, b *landblock.Record)
	// Called says that a method of the public API has been called, and has changed something. name is
	// "package.Type.Method", and the arguments start with the receiver.
	Called(name string, arguments ...any)
	// Stepped says that a tick has run, and Jumped that a snapshot has been restored.
	Stepped()
	Jumped()
}

type commit struct {
	id    landblock.Square
	block *landblock.Record
}

// journal holds commits back, since a commit may not allocate or run other code.
type journal struct {
	to      Journal
	commits []commit
	// open is the number of changes that may yet be applied. commits has room for them.
	open int
}

func (j *journal) reserve() {
	if j.to != nil {
		j.commits = slices.Grow(j.commits, j.open)
	}
}

// SetJournal starts a recording, or with nil ends it. It reports false if another is on.
func (s *Scene) SetJournal(to Journal) bool {
	if s.Journal() != nil && to != nil {
		return false
	}
	s.journal.to = to
	s.journal.reserve()
	return true
}

// Journal returns the recording that is on, which has then been told of all commits; or nil.
func (s *Scene) Journal() Journal {
	if len(s.journal.commits) > 0 {
		s.journal.flush()
	}
	return s.journal.to
}

func (j *journal) flush() {
	for _, c := range j.commits {
		j.to.Committed(c.id, c.block)
	}
	j.forget()
}

func (j *journal) forget() {
	clear(j.commits)
	j.commits = j.commits[:0]
}
