package collision

import (
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// Snapshot is a root at one moment. It refers to its records, and copies none. It is part of a physics.Snapshot.
type Snapshot struct {
	space   landblock.Space     `wire:"Space"`
	records []*landblock.Record `wire:"Blocks"`
	owners  shadow.Snapshot     `wire:"inline"`
	edits   savedEditBounds     `wire:"surplus"`
	// version is that of records, or nothing if they were read from a file.
	version version `wire:"-"`
}

// Space returns that of the root that was saved.
func (s *Snapshot) Space() landblock.Space { return s.space }

// version names one set of resident records. No number is used twice by a root, even after a restore.
type version struct {
	root   *Root
	number uint64
}

// rollback is what Save and Restore keep in a root.
type rollback struct {
	version, versions uint64
	// restored lists the landblocks that the last Restore changed.
	restored []landblock.Square
	stamp    uint32
	change   Change
}

func (r *rollback) newVersion() {
	r.versions++
	r.version = r.versions
}

// Save copies the root into a snapshot, within the guard. It allocates only if that has never been as large.
func (r *Root) Save(to *Snapshot) {
	if now := (version{r, r.version}); to.version != now {
		clear(to.records)
		to.space, to.records, to.version = r.Space(), to.records[:0], now
		for record := range r.Records() {
			to.records = append(to.records, record)
		}
	}
	to.edits.save(&r.search.Residency)
	r.Owners().Save(&to.owners)
}

// Restore puts the root back as a snapshot with the same Space has it, within the guard. It supersedes the open
// changes of the landblocks that it replaces.
func (r *Root) Restore(from *Snapshot) {
	r.restored = r.restored[:0]
	r.search.restoreEditBounds(&from.edits)
	if from.version != (version{r, r.version}) {
		r.journal.flush()
		r.restoreRecords(from.records)
		r.journal.forget() // a recording is given the whole state instead
		if from.version.root == r {
			r.version = from.version.number
		}
	}
	r.Owners().Restore(&from.owners)
	r.changes.list = r.changes.list[:0]
}

// Restored returns the landblocks that the last Restore changed.
func (r *Root) Restored() []landblock.Square { return r.restored }

// restoring stands for Restore as the owner of a change.
type restoring struct{}

func (restoring) Supersede() {}

func (r *Root) restoreRecords(records []*landblock.Record) {
	s := &r.search
	r.stamp++
	for _, b := range records {
		if s.Record(b.Square()) != b {
			r.replace(b.Square(), b)
			r.restored = append(r.restored, b.Square())
		}
		s.table.Get(b.Square()).Stamp = r.stamp
	}
	replaced := len(r.restored)
	for c := range s.table.All {
		if c.Record != nil && c.Stamp != r.stamp {
			r.restored = append(r.restored, c.ID)
		}
	}
	for _, id := range r.restored[replaced:] {
		r.replace(id, nil)
	}
	s.owners.Reflood()
}

// replace does a whole change at once, as if all its leaves differed.
func (r *Root) replace(id landblock.Square, b *landblock.Record) {
	c := &r.change
	c.Open(r, id, b, restoring{})
	for c.Reserve() {
	}
	if !c.ReplacesAll() && (c.Old.RoomTree() != nil || c.New.RoomTree() != nil) {
		c.Edited = append(c.Edited, c.Old.LocalBounds().Union(*c.New.LocalBounds()))
	}
	c.Apply()
}
