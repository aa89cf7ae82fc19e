package protocol

import (
	"errors"
	"fmt"
	"math"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

// Put replaces a landblock at once. Its reply is a [Delta].
type Put struct {
	At Address `json:"at" need:""`
	Content
}

// Delta counts what a commit did, as a staging.Result does.
type Delta struct {
	Installed int `json:"installed"`
	Removed   int `json:"removed"`
	Unchanged int `json:"unchanged"`
	Reflooded int `json:"reflooded"`
	Visited   int `json:"visited"`
	// Key is that of the one static that was edited.
	Key landblock.Key `json:"key,omitempty"`
}

func committed(r staging.Result, err error) (Delta, error) {
	return Delta{Installed: r.Installed, Removed: r.Removed, Unchanged: r.Unchanged, Reflooded: r.Reflooded, Visited: r.Visited}, err
}

func (c Put) run(s *Session) (Delta, error) {
	record, err := c.prepare(s.world.Grid(), c.At.id())
	if err != nil {
		return Delta{}, err
	}
	return committed(s.world.Streamer().Put(record))
}

func (c Put) watch(s *Session) (func() (Delta, error), error) {
	grid := s.world.Grid()
	return inBackground(s,
		func() (*landblock.Record, error) { return c.prepare(grid, c.At.id()) },
		func(record *landblock.Record) (Delta, error) { return committed(s.world.Streamer().Put(record)) },
	), nil
}

// Retire unloads a landblock at once. Its reply is a [Delta].
type Retire struct {
	At Address `json:"at" need:""`
}

func (c Retire) run(s *Session) (Delta, error) {
	return committed(s.world.Streamer().Retire(c.At.id()))
}

// EditStatic is the op "static": it puts or removes one static. Its reply is a [Delta].
type EditStatic struct {
	At Address `json:"at" need:""`
	// Give either Put, which replaces any static with its key, or the key to Remove.
	Put    *Static       `json:"put"`
	Remove landblock.Key `json:"remove"`
}

func (c EditStatic) run(s *Session) (Delta, error) {
	static, err := c.build(s.world.Grid())
	if err != nil {
		return Delta{}, err
	}
	return c.edit(s, static)
}

func (c EditStatic) watch(s *Session) (func() (Delta, error), error) {
	grid := s.world.Grid()
	return inBackground(s,
		func() (landblock.Static, error) { return c.build(grid) },
		func(static landblock.Static) (Delta, error) { return c.edit(s, static) },
	), nil
}

// build returns the zero static for a removal.
func (c EditStatic) build(grid landblock.Grid) (landblock.Static, error) {
	switch {
	case (c.Put == nil) == (c.Remove == 0):
		return landblock.Static{}, errors.New(`give either "put", a static, or "remove", a key`)
	case c.Put == nil:
		return landblock.Static{}, nil
	}
	return c.Put.build(grid.Origin(c.At.id()))
}

func (c EditStatic) edit(s *Session, static landblock.Static) (Delta, error) {
	streamer, id := s.world.Streamer(), c.At.id()
	before := s.world.Record(id)
	var key landblock.Key
	var err error
	if c.Put == nil {
		err = streamer.RemoveStatic(id, c.Remove)
	} else {
		key, err = streamer.PutStatic(id, static)
	}
	var work staging.Result
	if status, _ := streamer.Status(id); s.world.Record(id) != before {
		work = status.Last.Work
	}
	reply, err := committed(work, err)
	reply.Key = key
	return reply, err
}

// Admit stages a publication, for [Seal] and then [Commit]. With Retire it has no content, and unloads the landblock.
type Admit struct {
	At Address `json:"at" need:""`
	Content
	Retire bool `json:"retire"`
}

func (c Admit) run(s *Session) (none, error) {
	record, err := c.prepare(s.world.Grid(), c.At.id())
	if err != nil {
		return none{}, err
	}
	return c.stage(s, record)
}

func (c Admit) watch(s *Session) (func() (none, error), error) {
	grid := s.world.Grid()
	return inBackground(s,
		func() (*landblock.Record, error) { return c.prepare(grid, c.At.id()) },
		func(record *landblock.Record) (none, error) { return c.stage(s, record) },
	), nil
}

func (c *Admit) stage(s *Session, record *landblock.Record) (_ none, err error) {
	id, p := c.At.id(), new(staging.Publication)
	switch {
	case !c.Retire:
		err = p.Admit(s.world.Root(), record)
	case record.Leaves() > 0:
		err = errors.New("a retirement has no content")
	default:
		err = p.Retire(s.world.Root(), id)
	}
	if err == nil {
		s.staged[id] = p
	}
	return none{}, err
}

func (s *Session) publication(at *Address) (*staging.Publication, error) {
	if p := s.staged[at.id()]; p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("nothing is admitted for %v", at.id())
}

// Seal does some units of a staged publication's work, or all. Its reply is [Sealed].
type Seal struct {
	At    Address `json:"at" need:""`
	Units *int    `json:"units"`
}

// Sealed says whether a publication is ready to commit, and how many Units it has taken so far.
type Sealed struct {
	Sealed bool `json:"sealed"`
	Units  int  `json:"units"`
}

func (c Seal) run(s *Session) (Sealed, error) {
	units, errUnits := amount("units", c.Units, 0)
	p, err := s.publication(&c.At)
	if err := errors.Join(err, errUnits); err != nil {
		return Sealed{}, err
	}
	if units == 0 {
		units = math.MaxInt
	}
	sealed, err := p.Seal(units)
	return Sealed{sealed, p.Progress().Units}, err
}

// Commit commits sealed publications as one. Its reply is a [Delta].
type Commit struct {
	Group []Address `json:"group" need:""`
}

func (c Commit) run(s *Session) (Delta, error) {
	group := make([]*staging.Publication, len(c.Group))
	for i := range c.Group {
		var err error
		if group[i], err = s.publication(&c.Group[i]); err != nil {
			return Delta{}, err
		}
	}
	work, err := s.world.Streamer().Commit(group...)
	for i := 0; err == nil && i < len(group); i++ {
		delete(s.staged, group[i].ID())
	}
	return committed(work, err)
}

// Cancel drops a staged publication.
type Cancel struct {
	At Address `json:"at" need:""`
}

func (c Cancel) run(s *Session) (none, error) {
	p, err := s.publication(&c.At)
	if err != nil {
		return none{}, err
	}
	delete(s.staged, p.ID())
	return none{}, p.Cancel()
}
