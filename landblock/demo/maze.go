package demo

import (
	"slices"

	"github.com/terrane/terrane/internal/rng"
)

// galleryTiles takes a dungeon's first corridor 72 m past the border of its home.
const galleryTiles = 12

// maze digs a dungeon one floor at a time.
type maze struct {
	*dungeon
	plan   floorPlan
	chance rng.Rand
	// taken has, for each tile of the floor being dug, the number of its room, or bedrock, or 0 if it is free.
	taken []int16
	// landing is the floor's first room. All later ones are flat, and on the same level.
	landing int
}

const bedrock = -1

// dig returns a connected plan with exactly the dungeon's number of cells.
func dig(d *dungeon, chance rng.Rand) floorPlan {
	side := 2*d.radius + 1
	m := maze{dungeon: d, chance: chance, plan: slices.Grow(newFloorPlan(tile{}, south), d.cells), taken: make([]int16, side*side)}
	landing := 0
	for i := range d.flights {
		landing = m.plan.addFlight(landing, [...]heading{east, south, west, north}[i%4], down, ramp)
	}
	m.startFloor(landing)
	m.corridor(landing, d.gallery(), galleryTiles)
	for left := d.floors; ; left-- {
		m.spread(len(m.plan) + (d.cells-len(m.plan))/left)
		if left == 1 {
			return m.plan
		}
		m.descend()
	}
}

func (m *maze) slot(t tile) *int16 { return &m.taken[(t.z+m.radius)*(2*m.radius+1)+t.x+m.radius] }

// at returns what has a tile. Beyond the radius and under the centre of a landblock there is bedrock.
func (m *maze) at(t tile) int {
	const tiles = size / cryptTile
	central := func(t, hole int) bool { return (t+3*hole+2*tiles+1)%tiles/2 == tiles/4 }
	if max(t.x, -t.x, t.z, -t.z) > m.radius || central(t.x, m.col) && central(t.z, m.row) {
		return bedrock
	}
	return int(*m.slot(t))
}

func (m *maze) startFloor(landing int) {
	clear(m.taken)
	m.landing = landing
	*m.slot(m.plan[landing-1].tile), *m.slot(m.plan[landing].tile) = bedrock, int16(landing)
}

// pick returns a room of this floor, and half the time the latest, which makes the maze sprawl.
func (m *maze) pick() (int, heading) {
	from := len(m.plan) - 1
	if m.chance.Intn(2) == 0 {
		from -= m.chance.Intn(len(m.plan) - m.landing)
	}
	return from, heading(m.chance.Intn(4))
}

// spread digs until the plan has so many cells. A floor has at least ten times the tiles that it needs.
func (m *maze) spread(cells int) {
	for len(m.plan) < cells {
		from, h := m.pick()
		m.corridor(from, h, min(1+m.chance.Intn(6), cells-len(m.plan)))
	}
}

// corridor digs straight on until it meets something, and sometimes breaks through to make a loop.
func (m *maze) corridor(from int, h heading, length int) {
	for range length {
		next := m.plan[from].toward(h)
		if met := m.at(next); met != 0 {
			if met != bedrock && m.plan[from].doors>>h&1 == 0 && m.chance.Intn(4) == 0 {
				m.plan.join(from, met, h, next.level)
			}
			return
		}
		from = m.plan.addRoom(from, h)
		*m.slot(next) = int16(from)
	}
}

func (m *maze) descend() {
	for {
		from, h := m.pick()
		if flight := m.plan[from].toward(h); m.at(flight) == 0 && m.at(flight.toward(h)) != bedrock {
			m.startFloor(m.plan.addFlight(from, h, down, ramp+floor(m.chance.Intn(2))))
			return
		}
	}
}
