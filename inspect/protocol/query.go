package protocol

import (
	"cmp"
	"errors"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// filter is the optional keys of every query.
type filter struct {
	TerrainOnly bool             `json:"terrainOnly"`
	Layers      landblock.Layers `json:"layers"`
	// Ignore lists the ids of bodies and characters.
	Ignore []string `json:"ignore"`
}

func (s *Session) filter(f *filter) (collision.Filter, error) {
	built := collision.Filter{Layers: f.Layers}
	if f.TerrainOnly {
		built.Only = collision.Terrain
	}
	for _, id := range f.Ignore {
		e, err := s.names.body(id)
		if err != nil {
			return built, err
		}
		built.Ignore = append(built.Ignore, collision.Thing{Kind: collision.Owner, Owner: e.body.Owner()})
	}
	return built, nil
}

type answerReply struct {
	Status   string   `json:"status"`
	Distance *float64 `json:"distance,omitempty"`
	Point    *vec     `json:"point,omitempty"`
	Normal   *vec     `json:"normal,omitempty"`
	Tag      *uint64  `json:"tag,omitempty"`
	ID       string   `json:"id,omitempty"`
	Material uint16   `json:"material,omitempty"`
	Triangle *int32   `json:"triangle,omitempty"`
}

func (s *Session) answer(a collision.Answer) (answerReply, error) {
	reply := answerReply{Status: a.Status.String()}
	if a.Distance += 0; a.Status != collision.Clear {
		reply.Distance = &a.Distance
	}
	if a.Status != collision.Hit {
		return reply, a.Err
	}
	reply.Point, reply.Normal, reply.Material = vecOf(a.Point), vecOf(a.Normal), a.Material
	if reply.ID = s.names.byOwner[a.Thing.Owner]; reply.ID == "" {
		if reply.Tag = &a.Tag; a.Triangle >= 0 {
			reply.Triangle = &a.Triangle
		}
	}
	return reply, nil
}

type rayCommand struct {
	named
	From *vec     `json:"from" need:""`
	Dir  *vec     `json:"dir"  need:""`
	Max  *float64 `json:"max"  need:""`
	filter
}

func (s *Session) ray(c *rayCommand) (answerReply, error) {
	filter, err := s.filter(&c.filter)
	if err != nil {
		return answerReply{}, err
	}
	return s.answer(s.world.Raycast(c.From.get(), c.Dir.get(), *c.Max, filter))
}

func (s *Session) probe(shape *form, pos *vec, rot *quat, f *filter) (collision.Probe, collision.Filter, error) {
	built, errShape := shape.build()
	filter, errFilter := s.filter(f)
	return collision.Probe{Shape: built, Position: pos.get(), Rotation: rot.get()}, filter, errors.Join(errShape, errFilter)
}

type sweepCommand struct {
	rayCommand
	Shape *form `json:"shape" need:""`
	Rot   *quat `json:"rot"`
}

func (s *Session) sweep(c *sweepCommand) (answerReply, error) {
	probe, filter, err := s.probe(c.Shape, c.From, c.Rot, &c.filter)
	if err != nil {
		return answerReply{}, err
	}
	return s.answer(s.world.Sweep(probe, c.Dir.get(), *c.Max, filter))
}

type posCommand struct {
	named
	Pos *vec `json:"pos" need:""`
}

type overlapCommand struct {
	posCommand
	Shape *form `json:"shape" need:""`
	Rot   *quat `json:"rot"`
	filter
}

// overlapReply describes the deepest contact, if there is one.
type overlapReply struct {
	answerReply
	Count int     `json:"count"`
	Depth float64 `json:"depth,omitempty"`
}

func (s *Session) overlap(c *overlapCommand) (reply overlapReply, err error) {
	probe, filter, err := s.probe(c.Shape, c.Pos, c.Rot, &c.filter)
	if err != nil {
		return reply, err
	}
	all := collision.Many{Truncated: true}
	for room := 16; all.Truncated; room *= 4 {
		all = s.world.OverlapAll(probe, filter, make([]collision.Answer, room))
	}
	if reply.Count = len(all.Hits); reply.Count > 0 {
		reply.answerReply, _ = s.answer(all.Hits[0]) // a hit has no error
		reply.Depth, reply.Distance = -all.Hits[0].Distance, nil
	}
	reply.Status = all.Status.String()
	return reply, all.Err
}

type closestCommand struct {
	posCommand
	Shape *form    `json:"shape"`
	Rot   *quat    `json:"rot"`
	Max   *float64 `json:"max" need:""`
	filter
}

func (s *Session) closest(c *closestCommand) (answerReply, error) {
	probe, filter, err := s.probe(c.Shape, c.Pos, c.Rot, &c.filter)
	if err != nil {
		return answerReply{}, err
	}
	return s.answer(s.world.Closest(probe, *c.Max, filter))
}

func (s *Session) ground(c *posCommand) (answerReply, error) {
	return s.answer(s.world.GroundHeight(c.Pos.get()))
}

// cellName is an indoor cell by its key, or an outdoor one by its square.
type cellName struct {
	At     address       `json:"at"`
	Key    landblock.Key `json:"key,omitempty"`
	Square *address      `json:"square,omitempty"`
}

func nameOf(c shadow.Cell) cellName {
	name := cellName{At: address{c.Landblock.I, c.Landblock.J}, Key: c.Key}
	if !c.Indoor() {
		name.Square = &address{int32(c.Column), int32(c.Row)}
	}
	return name
}

type cellReply struct {
	Status string `json:"status"`
	cellName
}

func (s *Session) cell(c *posCommand) (cellReply, error) {
	cell, status := s.world.CellAt(c.Pos.get())
	if status == collision.Refused {
		return cellReply{}, errors.New("the position is outside the world")
	}
	return cellReply{status.String(), nameOf(cell)}, nil
}

type shadowsReply struct {
	Cells []cellName `json:"cells"`
}

func (s *Session) shadows(c *idCommand) (shadowsReply, error) {
	e, err := s.names.body(c.ID)
	if err != nil {
		return shadowsReply{}, err
	}
	flood, err := s.world.Root().Shadows(e.body.Owner(), nil)
	slices.SortStableFunc(flood.Cells, func(a, b shadow.Cell) int {
		return cmp.Or(cmp.Compare(a.Landblock.J, b.Landblock.J), cmp.Compare(a.Landblock.I, b.Landblock.I), cmp.Compare(a.Key, b.Key))
	})
	reply := shadowsReply{[]cellName{}}
	for _, cell := range flood.Cells {
		reply.Cells = append(reply.Cells, nameOf(cell))
	}
	return reply, err
}
