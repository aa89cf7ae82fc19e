package protocol

import (
	"errors"
	"fmt"
	"math"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

type atCommand struct {
	named
	At *address `json:"at" need:""`
}

type putCommand struct {
	atCommand
	content
}

type commitReply struct {
	Installed int `json:"installed"`
	Removed   int `json:"removed"`
	Unchanged int `json:"unchanged"`
	Reflooded int `json:"reflooded"`
	Visited   int `json:"visited"`
	// Key is that of the one static that was edited.
	Key landblock.Key `json:"key,omitempty"`
}

func committed(r staging.Result, err error) (commitReply, error) {
	return commitReply{Installed: r.Installed, Removed: r.Removed, Unchanged: r.Unchanged, Reflooded: r.Reflooded, Visited: r.Visited}, err
}

func (s *Session) put(c *putCommand) (commitReply, error) {
	record, err := c.prepare(s.world.Grid(), c.At.id())
	if err != nil {
		return commitReply{}, err
	}
	return committed(s.world.Streamer().Put(record))
}

func (s *Session) retire(c *atCommand) (commitReply, error) {
	return committed(s.world.Streamer().Retire(c.At.id()))
}

type staticCommand struct {
	atCommand
	Put    *placed       `json:"put"`
	Remove landblock.Key `json:"remove"`
}

func (s *Session) static(c *staticCommand) (commitReply, error) {
	if (c.Put == nil) == (c.Remove == 0) {
		return commitReply{}, errors.New(`give either "put", a static, or "remove", a key`)
	}
	if c.Put == nil {
		return committed(s.world.Streamer().RemoveStatic(c.At.id(), c.Remove))
	}
	static, err := c.Put.build(s.world.Grid().Origin(c.At.id()))
	if err != nil {
		return commitReply{}, err
	}
	key, work, err := s.world.Streamer().PutStatic(c.At.id(), static)
	reply, err := committed(work, err)
	reply.Key = key
	return reply, err
}

type admitCommand struct {
	putCommand
	Retire bool `json:"retire"`
}

func (s *Session) admit(c *admitCommand) (none, error) {
	id, p := c.At.id(), new(staging.Publication)
	record, err := c.prepare(s.world.Grid(), id)
	switch {
	case err != nil:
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

func (s *Session) publication(at *address) (*staging.Publication, error) {
	if p := s.staged[at.id()]; p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("nothing is admitted for %v", at.id())
}

type sealCommand struct {
	atCommand
	Units *int `json:"units"`
}

type sealReply struct {
	Sealed bool `json:"sealed"`
	Units  int  `json:"units"`
}

func (s *Session) seal(c *sealCommand) (sealReply, error) {
	units, errUnits := amount("units", c.Units, 0)
	p, err := s.publication(c.At)
	if err := errors.Join(err, errUnits); err != nil {
		return sealReply{}, err
	}
	if units == 0 {
		units = math.MaxInt
	}
	sealed, err := p.Seal(units)
	return sealReply{sealed, p.Progress().Units}, err
}

type commitCommand struct {
	named
	Group []address `json:"group" need:""`
}

func (s *Session) commit(c *commitCommand) (commitReply, error) {
	group := make([]*staging.Publication, len(c.Group))
	for i := range c.Group {
		var err error
		if group[i], err = s.publication(&c.Group[i]); err != nil {
			return commitReply{}, err
		}
	}
	work, err := s.world.Streamer().Commit(group...)
	for i := 0; err == nil && i < len(group); i++ {
		delete(s.staged, group[i].ID())
	}
	return committed(work, err)
}

func (s *Session) cancel(c *atCommand) (none, error) {
	p, err := s.publication(c.At)
	if err != nil {
		return none{}, err
	}
	delete(s.staged, p.ID())
	return none{}, p.Cancel()
}
