package scene

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/flood"
	"github.com/terrane/terrane/landblock"
)

// State is a scene at one moment. It refers to its blocks, and copies none.
type State struct {
	Space   landblock.Space     `wire:"Space"`
	Records []*landblock.Record `wire:"Blocks"`
	Owners  []Owner             `wire:"Owners"`
	free    []int32             `wire:"free"`
	shades  []shade             `wire:"shades"`
	now     uint64              `wire:"now"`
	surplus savedSurplus        `wire:"surplus"`
	// residency is the version of Blocks, or nothing if they were read from a file.
	residency version `wire:"-"`
}

// shade is what an owner's shadows follow from, and why it has been disturbed since the last tick.
type shade struct {
	box    geom.Box    `wire:"box"`
	centre geom.Vec3   `wire:"centre"`
	cause  flood.Cause `wire:"cause"`
}

// version names one set of resident blocks. No number is used twice by a scene, even after a restore.
type version struct {
	scene  *Scene
	number uint64
}

// Save copies the scene into a state. It allocates only if that has never been as large.
func (s *Scene) Save(to *State) {
	if now := (version{s, s.version}); to.residency != now {
		clear(to.Records)
		to.Space, to.Records, to.residency = s.Space, to.Records[:0], now
		for b := range s.Records {
			to.Records = append(to.Records, b)
		}
	}
	to.now = s.History.Now
	to.surplus.save(s.surplus)
	to.Owners, to.free, to.shades = append(to.Owners[:0], s.Owners...), append(to.free[:0], s.free...), to.shades[:0]
	for i := range s.Owners {
		kept := &s.Shadows.Shadows[i]
		to.shades = append(to.shades, shade{kept.Box, kept.Centre, kept.Cause})
	}
}

// Restore puts the scene back in a state with the same Space. It supersedes the open changes of the landblocks
// that it replaces, and leaves those in Restored.
func (s *Scene) Restore(from *State) {
	s.Restored = s.Restored[:0]
	s.restoreSurplus(&from.surplus)
	if from.residency != (version{s, s.version}) {
		s.Journal()
		s.restoreRecords(from.Records)
		s.journal.forget() // a recording is given the whole state instead
		if from.residency.scene == s {
			s.version = from.residency.number
		}
	}
	s.Shadows.TakeDisturbed(func(int32, flood.Cause) {})
	for i := range s.Owners {
		if i >= len(from.Owners) || from.Owners[i].Kind == 0 {
			s.Shadows.Remove(int32(i))
		}
	}
	s.Owners, s.free = append(s.Owners[:0], from.Owners...), append(s.free[:0], from.free...)
	s.Shadows.Grow(len(s.Owners))
	for i := range s.Owners {
		if s.Owners[i].Kind == 0 {
			continue
		}
		was, kept := &from.shades[i], &s.Shadows.Shadows[i]
		if len(kept.Links) == 0 || kept.Box != was.box || kept.Centre != was.centre {
			s.Shadows.Place(int32(i), was.box, was.centre)
			s.include(was.box)
		}
		s.Shadows.Mark(int32(i), was.cause)
	}
	s.Touched.Stop()
	s.rewind(from.now-1, from.residency.scene == s)
}

// restoring stands for Restore as the owner of a change.
type restoring struct{}

func (restoring) Supersede() {}

func (s *Scene) restoreRecords(blocks []*landblock.Record) {
	s.stamp++
	for _, b := range blocks {
		if s.Record(b.Square()) != b {
			s.replace(b.Square(), b)
		}
		s.table.Get(b.Square()).Stamp = s.stamp
	}
	replaced := len(s.Restored)
	for c := range s.table.All {
		if c.Record != nil && c.Stamp != s.stamp {
			s.Restored = append(s.Restored, c.ID)
		}
	}
	extra := s.Restored[replaced:]
	s.Restored = s.Restored[:replaced]
	for _, id := range extra {
		s.replace(id, nil)
	}
	s.Shadows.Reflood()
}

// replace does a whole change at once, as if all its leaves differed.
func (s *Scene) replace(id landblock.Square, b *landblock.Record) {
	c := &s.restoration
	for s.Open(c, id, b, restoring{}); s.Reserve(c); {
	}
	if !c.Wholesale() && (c.Old.RoomTree() != nil || c.New.RoomTree() != nil) {
		c.Edited = append(c.Edited, c.Old.LocalBounds().Union(*c.New.LocalBounds()))
	}
	s.Apply(c)
	s.Restored = append(s.Restored, id)
}

// rollback is what Save and Restore keep in a scene.
type rollback struct {
	// Restored lists the landblocks that the last Restore changed.
	Restored []landblock.Square
	// Residency is a hash of which version of each landblock is installed.
	Residency uint64

	version, versions uint64
	stamp             uint32
	restoration       Change
}

// installed notes that one block has taken the place of another. Either may be nil.
func (r *rollback) installed(old, now *landblock.Record) {
	r.versions++
	r.version, r.Residency = r.versions, r.Residency-old.PlacedHash()+now.PlacedHash()
}

// Touched lists the owners that have changed, for as long as somebody wants to know.
type Touched struct {
	on     bool
	listed []bool
	list   []int32
}

// Add notes an owner.
func (t *Touched) Add(owner int32) {
	if t.on {
		t.add(owner)
	}
}

func (t *Touched) add(owner int32) {
	for int(owner) >= len(t.listed) {
		t.listed = append(t.listed, false)
	}
	if !t.listed[owner] {
		t.listed[owner], t.list = true, append(t.list, owner)
	}
}

// Take returns the owners noted since it was last called, or false if the list was not being kept. It is from now.
func (t *Touched) Take() ([]int32, bool) {
	list, kept := t.list, t.on
	for _, owner := range list {
		t.listed[owner] = false
	}
	t.list, t.on = list[:0], true
	return list, kept
}

// Stop gives up the list, so that the next Take returns false.
func (t *Touched) Stop() { t.on = false }
