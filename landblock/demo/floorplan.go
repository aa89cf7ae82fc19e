package demo

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// heading is a side of a tile. Each is a quarter turn about +Y from the one before.
type heading uint8

const (
	south heading = iota // +z
	east                 // +x
	north
	west
)

func (h heading) opposite() heading { return h ^ 2 }

func (h heading) turn() geom.Quat {
	return [...]geom.Quat{{W: 1}, {Y: 1, W: 1}, {Y: 1}, {Y: -1, W: 1}}[h]
}

// tile is a place in the grid of an interior. Levels count upward.
type tile struct{ x, level, z int }

func (t tile) toward(h heading) tile {
	return tile{t.x + [...]int{0, 1, 0, -1}[h], t.level, t.z + [...]int{1, 0, -1, 0}[h]}
}

type floor uint8

const (
	flat floor = iota
	ramp
	stairs
)

const up, down = 1, -1

// room is one cell. A flight stands on its lower level and fills the one above too.
type room struct {
	tile
	floor floor
	rises heading // the way that a flight climbs
	doors uint8   // a bit for each heading, if the floor is flat
	// joins has, by heading, the doors whose portals this room lists. The room beyond does not.
	joins [4]join
	// exit is true if the door on the side named outside leads outdoors.
	exit    bool
	outside heading
}

// join is a door at a level. The zero value is none.
type join struct {
	open        bool
	room, level int16
}

type floorPlan []room

// newFloorPlan starts with the room whose door leads outdoors.
func newFloorPlan(at tile, outside heading) floorPlan {
	return floorPlan{{tile: at, doors: 1 << outside, exit: true, outside: outside}}
}

// join opens a door from one room to the next toward h.
func (p floorPlan) join(from, to int, h heading, level int) {
	p[from].doors |= 1 << h
	p[to].doors |= 1 << h.opposite()
	p[to].joins[h.opposite()] = join{true, int16(from), int16(level)}
}

func (p *floorPlan) add(from int, h heading, level int, r room) int {
	*p = append(*p, r)
	p.join(from, len(*p)-1, h, level)
	return len(*p) - 1
}

// addRoom adds a room beside a flat one, and returns it.
func (p *floorPlan) addRoom(from int, h heading) int {
	at := (*p)[from].toward(h)
	return p.add(from, h, at.level, room{tile: at})
}

// addFlight adds a flight beside a flat room and a landing beyond it, and returns the landing.
func (p *floorPlan) addFlight(from int, h heading, climb int, of floor) int {
	flight := room{tile: (*p)[from].toward(h), floor: of, rises: h}
	start, landing := flight.level, flight.toward(h)
	if landing.level += climb; climb == down {
		flight.level, flight.rises = landing.level, h.opposite()
	}
	return p.add(p.add(from, h, start, flight), h, landing.level, room{tile: landing})
}

// addInterior adds a plan's cells and portals, with the floor of tile 0 centred on at.
func (s *site) addInterior(k *kit, p floorPlan, building landblock.Key, at geom.Vec3, turn geom.Quat) {
	m, base := turn.Matrix(), s.keys+1
	opening := func(t tile, h heading, depth float64) geom.Box {
		b := k.doorway(t, h, depth)
		half := b.Half()
		return geom.BoxAround(m.Apply(b.Centre()).Add(at), m.X.Abs().Scale(half.X).AddScaled(m.Y.Abs(), half.Y).AddScaled(m.Z.Abs(), half.Z))
	}
	s.Cells, s.Portals = slices.Grow(s.Cells, len(p)), slices.Grow(s.Portals, len(p)+len(p)/8)
	for i := range p {
		r := &p[i]
		cell := landblock.Cell{
			Key: s.nextKey(), Building: building, Volume: k.roomVolume, Walls: k.rooms[r.doors],
			Position: m.Apply(k.centre(r.tile)).Add(at), Rotation: turn, Surface: landblock.Surface{Material: k.material},
		}
		if r.floor != flat {
			cell.Volume, cell.Walls, cell.Rotation = k.flightVolume, k.flights[r.floor-ramp], turn.Mul(r.rises.turn())
		}
		s.Cells = append(s.Cells, cell)
		for h, j := range r.joins {
			if j.open {
				door := opening(tile{r.x, int(j.level), r.z}, heading(h), 0)
				s.Portals = append(s.Portals, landblock.Portal{A: cell.Key, B: base + landblock.Key(j.room), Bounds: door})
			}
		}
		if r.exit {
			s.Portals = append(s.Portals, landblock.Portal{A: cell.Key, B: landblock.Outside, Bounds: opening(r.tile, r.outside, wallThickness)})
		}
	}
}
