package protocol

import (
	"cmp"
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
)

// In a game's world, the part of a search that is in the frame has a shape of at most maxLiveProbe metres from its
// middle, and meets at most maxLiveOwners.
const maxLiveProbe, maxLiveOwners = 32, 1024

// search is a query with a shape, whose cost has no useful bound.
type search[Reply any] struct {
	shape  *Shape
	pos    Vec
	rot    *Quat
	reach  float64
	filter Filter
	ask    func(in *collision.Querier, probe collision.Probe, filter collision.Filter, reach float64) found
	reply  func(*Session, found) (Reply, error)
}

// found is the nearest or deepest answer. Only an overlap has a status and a count beside it.
type found struct {
	best   collision.Answer
	status collision.Status
	count  int
}

func (q search[Reply]) probe(live bool) (collision.Probe, error) {
	built, err := q.shape.build()
	if err == nil && built != nil && live && built.Bounds().Half().Len() > maxLiveProbe {
		err = fmt.Errorf("in a running world, a query's shape may be at most %d m across its bounds", 2*maxLiveProbe)
	}
	return collision.Probe{Shape: built, Position: q.pos.get(), Rotation: q.rot.get()}, err
}

func (q search[Reply]) run(s *Session) (reply Reply, err error) {
	probe, errProbe := q.probe(s.attached)
	filter, errFilter := s.filter(&q.filter)
	if err := cmp.Or(errProbe, errFilter); err != nil {
		return reply, err
	}
	return q.reply(s, q.ask(s.world.Querier, probe, filter, q.reach))
}

// watch searches the landblocks aside, in a view, and leaves only the owners to the frame.
func (q search[Reply]) watch(s *Session) (func() (Reply, error), error) {
	filter, errFilter := s.filter(&q.filter)
	view, errView := s.world.Root().View()
	var probe collision.Probe
	return inBackground(s, func() (fixed found, err error) {
		if probe, err = q.probe(true); err == nil {
			fixed = q.ask(view, probe, filter, q.reach)
		}
		return fixed, cmp.Or(err, fixed.best.Err)
	}, func(all found) (reply Reply, err error) {
		if !q.filter.TerrainOnly {
			if err := q.addOwners(&all, s, probe, filter); err != nil {
				return reply, err
			}
		}
		return q.reply(s, all)
	}), cmp.Or(errFilter, errView)
}

func (q search[Reply]) addOwners(to *found, s *Session, probe collision.Probe, filter collision.Filter) error {
	reach, met := q.reach, map[collision.Thing]bool{}
	if to.best.Status != collision.Clear {
		reach = max(0, to.best.Distance)
	}
	filter.Only, filter.Accept = collision.Owner, func(t collision.Thing, _ landblock.Surface) bool {
		met[t] = true
		return len(met) <= maxLiveOwners
	}
	owners := q.ask(s.world.Querier, probe, filter, reach)
	if len(met) > maxLiveOwners {
		return fmt.Errorf("in a running world, a query may come near at most %d bodies", maxLiveOwners)
	}
	if owners.best.Status == collision.Hit && (to.best.Status == collision.Clear || owners.best.Distance < to.best.Distance) {
		to.best = owners.best
	}
	if to.count += owners.count; to.count > 0 && to.status == collision.Clear {
		to.status = collision.Hit
	}
	return owners.best.Err
}

func nearest(s *Session, f found) (Answer, error) { return s.answer(f.best) }

// Sweep casts a shape as [Ray] does a point. Its reply is an [Answer], at a Distance of 0 if it starts in contact.
type Sweep struct {
	From Vec     `json:"from" need:""`
	Dir  Vec     `json:"dir" need:""`
	Max  float64 `json:"max" need:""`
	Filter
	Shape Shape `json:"shape" need:""`
	Rot   *Quat `json:"rot"`
}

func (c Sweep) search() search[Answer] {
	ask := func(in *collision.Querier, probe collision.Probe, filter collision.Filter, reach float64) found {
		return found{best: in.Sweep(probe, c.Dir.get(), reach, filter)}
	}
	return search[Answer]{&c.Shape, c.From, c.Rot, c.Max, c.Filter, ask, nearest}
}

func (c Sweep) run(s *Session) (Answer, error)                   { return c.search().run(s) }
func (c Sweep) watch(s *Session) (func() (Answer, error), error) { return c.search().watch(s) }

// Closest finds what is nearest to a point or a shape, within Max metres. Its reply is an [Answer].
type Closest struct {
	Pos   Vec     `json:"pos" need:""`
	Shape *Shape  `json:"shape"`
	Rot   *Quat   `json:"rot"`
	Max   float64 `json:"max" need:""`
	Filter
}

func (c Closest) search() search[Answer] {
	ask := func(in *collision.Querier, probe collision.Probe, filter collision.Filter, reach float64) found {
		return found{best: in.Closest(probe, reach, filter)}
	}
	return search[Answer]{c.Shape, c.Pos, c.Rot, c.Max, c.Filter, ask, nearest}
}

func (c Closest) run(s *Session) (Answer, error)                   { return c.search().run(s) }
func (c Closest) watch(s *Session) (func() (Answer, error), error) { return c.search().watch(s) }

// Overlap counts what a shape touches. Its reply is [Overlaps].
type Overlap struct {
	Pos   Vec   `json:"pos" need:""`
	Shape Shape `json:"shape" need:""`
	Rot   *Quat `json:"rot"`
	Filter
}

// Overlaps is the Count of things touched, each once, and the deepest contact if there is one. Its Status is "unknown"
// if any part of the shape reaches absent content.
type Overlaps struct {
	Answer
	Count int     `json:"count"`
	Depth float64 `json:"depth,omitempty"`
}

func (c Overlap) search() search[Overlaps] {
	return search[Overlaps]{&c.Shape, c.Pos, c.Rot, 0, c.Filter, touching, overlaps}
}

func (c Overlap) run(s *Session) (Overlaps, error)                   { return c.search().run(s) }
func (c Overlap) watch(s *Session) (func() (Overlaps, error), error) { return c.search().watch(s) }

func touching(in *collision.Querier, probe collision.Probe, filter collision.Filter, _ float64) found {
	all := collision.Many{Truncated: true}
	for room := maxLiveOwners; all.Truncated; room *= 4 {
		all = in.OverlapAll(probe, filter, make([]collision.Answer, room))
	}
	f := found{collision.Answer{Status: collision.Clear, Err: all.Err}, all.Status, len(all.Hits)}
	if f.count > 0 {
		f.best = all.Hits[0]
	}
	return f
}

func overlaps(s *Session, f found) (reply Overlaps, err error) {
	if reply.Count = f.count; f.count > 0 {
		reply.Answer, _ = s.answer(f.best) // a hit has no error
		reply.Depth, reply.Distance = -f.best.Distance, nil
	}
	reply.Status = f.status.String()
	return reply, f.best.Err
}
