package collision

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// interiors is the records that a search through portals has entered, with a number that it keeps for each room.
type interiors struct {
	open []openInterior
	// marks has those numbers, which start at 0.
	marks []int32
}

type openInterior struct {
	record *landblock.Record
	origin geom.Vec3
	// first is the index in marks of its first room.
	first int
}

// roomID is a room of an open interior, or the outdoors.
type roomID struct{ interior, room int32 }

var outdoors = roomID{0, landblock.Outdoors}

func (in *interiors) reset() {
	clear(in.open)
	in.open, in.marks = in.open[:0], append(in.marks[:0], 0) // the first is the outdoors'
}

// enter returns the index of a record among the open ones, and whether it has only now been opened.
func (in *interiors) enter(record *landblock.Record) (interior int32, opened bool) {
	for i := range in.open {
		if in.open[i].record == record {
			return int32(i), false
		}
	}
	in.open = append(in.open, openInterior{record, record.Space().Origin(record.Square()), len(in.marks)})
	in.marks = append(in.marks, make([]int32, len(record.Rooms()))...)
	return int32(len(in.open) - 1), true
}

func (in *interiors) mark(id roomID) *int32 {
	if id.room == landblock.Outdoors {
		return &in.marks[0]
	}
	return &in.marks[in.open[id.interior].first+int(id.room)]
}

// eachWayOut yields the openings of a room, in the world, each with where it leads. Those of the outdoors are the doors
// of the open interiors.
func (in *interiors) eachWayOut(id roomID, yield func(opening geom.Box, to roomID)) {
	if id.room == landblock.Outdoors {
		for i := range in.open {
			in.eachDoor(int32(i), yield)
		}
		return
	}
	o := in.open[id.interior]
	for _, doorway := range o.record.Rooms()[id.room].Portals {
		yield(doorway.Bounds.Shift(o.origin), roomID{id.interior, doorway.To})
	}
}

// eachDoor yields the ways into an interior from the outdoors.
func (in *interiors) eachDoor(interior int32, yield func(opening geom.Box, to roomID)) {
	o := in.open[interior]
	for _, room := range o.record.Entrances() {
		for _, doorway := range o.record.Rooms()[room].Portals {
			if doorway.To == landblock.Outdoors {
				yield(doorway.Bounds.Shift(o.origin), roomID{interior, room})
			}
		}
	}
}

// strayMargin is how far below a room a point may be, in metres, and count as in it. Feet are often just outside.
const strayMargin = 0.25

// roomAt returns the room that a search from a point starts in, and its record. That is nil for the outdoors.
func (s *Residency) roomAt(p geom.Vec3) (home *landblock.Record, room int32) {
	for _, rise := range [...]float64{0, strayMargin} {
		if home, found := s.CellAt(p.Add(geom.V(0, rise, 0))); found != nil {
			return home, int32(home.FindRoom(found.Volume.Key))
		}
	}
	return nil, landblock.Outdoors
}

// Indoors reports whether paths from a point start in a room.
func (s *Residency) Indoors(p geom.Vec3) bool {
	home, _ := s.roomAt(p)
	return home != nil
}
