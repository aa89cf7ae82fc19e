package collision

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Paths measures how far things are from the nearest of some origins, by way of portals. Within a cell, and outdoors,
// a path is straight. It passes each portal at the point nearest to the last, so it may be a little longer than the
// shortest, and is never shorter than the straight line.
//
// It works in the inner axes: a game uses [Root.Reachable]. It is good until the root next changes. The zero value is
// ready for [Paths.Start], and one that is used again stops allocating.
type Paths struct {
	search *Searcher
	limit  float64
	// A room's mark is one more than the index in arrivals of the last arrival there.
	interiors
	arrivals []arrival
	// waiting is a binary heap, nearest first.
	waiting []arrival
}

// arrival is a path that has come to a point of a room.
type arrival struct {
	at       geom.Vec3
	distance float64
	room     roomID
	// earlier is one more than the index of the arrival before it in the same room, or 0.
	earlier int32
}

// leastGain is how much shorter, in metres, another way into a room must be to be followed. Without it, paths that
// differ by a hair would multiply.
const leastGain = 0.25

// Unreachable is the distance of what no path reaches within the limit.
const Unreachable = math.MaxFloat64

// Start follows the paths from some origins, up to a length. This is Dijkstra's algorithm, over the interiors that the
// origins are in. Any other interior is followed from its doors only once something in it is asked about: to pass through
// it is never shorter than to go straight.
func (p *Paths) Start(search *Searcher, origins []geom.Vec3, limit float64) {
	p.search, p.limit, p.arrivals = search, limit, p.arrivals[:0]
	p.reset()
	for _, origin := range origins {
		id := outdoors
		if home, room := search.roomAt(origin); home != nil {
			id.interior, _ = p.enter(home)
			id.room = room
		}
		p.push(arrival{at: origin, room: id})
	}
	p.follow()
}

// Forget lets go of the records that the paths have entered.
func (p *Paths) Forget() { p.reset() }

// ToOwner returns the distance to a point of an owner, through any of its shadows.
func (p *Paths) ToOwner(index int32, point geom.Vec3) float64 {
	distance := Unreachable
	if p.search.owners.Outdoors(index) {
		distance = p.within(outdoors, point)
	}
	p.search.owners.EachRoom(index, func(home *landblock.Record, room int) {
		distance = min(distance, p.within(roomID{p.explore(home), int32(room)}, point))
	})
	return distance
}

// ToPoint returns the distance to a point.
func (p *Paths) ToPoint(point geom.Vec3) float64 {
	if home, room := p.search.roomAt(point); home != nil {
		return p.within(roomID{p.explore(home), room}, point)
	}
	return p.within(outdoors, point)
}

// within returns the distance to a point of a room, by the paths that have arrived there.
func (p *Paths) within(room roomID, point geom.Vec3) float64 {
	distance := Unreachable
	for i := *p.mark(room); i != 0; i = p.arrivals[i-1].earlier {
		a := &p.arrivals[i-1]
		distance = min(distance, a.distance+point.Sub(a.at).Len())
	}
	return distance
}

// explore follows the paths into an interior, unless that has been done, and returns its index.
func (p *Paths) explore(home *landblock.Record) int32 {
	interior, opened := p.enter(home)
	if opened {
		for i := *p.mark(outdoors); i != 0; i = p.arrivals[i-1].earlier {
			p.eachDoor(interior, func(opening geom.Box, to roomID) { p.pass(&p.arrivals[i-1], opening, to) })
		}
		p.follow()
	}
	return interior
}

func (p *Paths) follow() {
	for len(p.waiting) > 0 {
		a := p.pop()
		if a.distance > 0 && !p.gains(&a) {
			continue
		}
		mark := p.mark(a.room)
		a.earlier = *mark
		p.arrivals = append(p.arrivals, a)
		*mark = int32(len(p.arrivals))
		p.eachWayOut(a.room, func(opening geom.Box, to roomID) { p.pass(&a, opening, to) })
	}
}

func (p *Paths) gains(a *arrival) bool { return a.distance+leastGain < p.within(a.room, a.at) }

// pass continues a path through an opening.
func (p *Paths) pass(from *arrival, opening geom.Box, to roomID) {
	at := from.at.Max(opening.Min).Min(opening.Max)
	// A path is never of no length, which marks an origin.
	next := arrival{at: at, distance: max(from.distance+at.Sub(from.at).Len(), math.SmallestNonzeroFloat32), room: to}
	if next.distance <= p.limit && p.gains(&next) {
		p.push(next)
	}
}

func (p *Paths) push(a arrival) {
	p.waiting = append(p.waiting, a)
	for i, h := len(p.waiting)-1, p.waiting; i > 0 && h[i].distance < h[(i-1)/2].distance; i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
}

func (p *Paths) pop() arrival {
	h, last := p.waiting, len(p.waiting)-1
	nearest := h[0]
	h[0], p.waiting = h[last], h[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && h[child+1].distance < h[child].distance {
			child++
		}
		if h[i].distance <= h[child].distance {
			break
		}
		h[i], h[child] = h[child], h[i]
	}
	return nearest
}
