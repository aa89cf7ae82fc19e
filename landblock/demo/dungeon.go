package demo

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

const (
	// cryptTile is a third of a quad, so the shaft, which winds around 3×3 tiles, fills one hole in the terrain.
	cryptTile   = quad / 3
	cryptStorey = 4
	cryptHeight = 3.5
	// topFloor is the highest that a dungeon's first floor lies.
	topFloor = -14
)

// dungeon is as much of one as its neighbours need to know. Tile 0 is the gatehouse, in the hole's low corner.
type dungeon struct {
	home     landblock.ID
	col, row int     // of the hole
	gate     float64 // the height of the surface
	flights  int     // in the shaft
	floors   int
	radius   int // in tiles
	cells    int
	// bounds holds the floors, in world space. The shaft is above it, within the home.
	bounds geom.Box
}

func (w *Source) planDungeon(corner landblock.ID, cells int, chance *rng.Rand) dungeon {
	d := dungeon{
		home: landblock.ID{I: corner.I + 2 + int32(chance.Intn(3)), J: corner.J + 2 + int32(chance.Intn(3))},
		row:  [...]int{1, 2, 5, 6}[chance.Intn(4)], col: 1,
		floors: 2 + cells/600, radius: 16 + cells/100, cells: cells,
	}
	d.gate = w.plateau(d.home)
	d.flights = int(math.Ceil((d.gate - topFloor) / cryptStorey))
	if d.gallery() == east {
		d.col = quads - 2
	}
	reach, top := float64((float64(d.radius)+0.5)*cryptTile), float64(-cryptStorey*float64(d.flights))
	d.bounds = geom.Box{Min: geom.V(-reach, top-float64(cryptStorey*float64(d.floors-1)), -reach), Max: geom.V(reach, top+cryptHeight, reach)}.
		Grow(0.125).Shift(d.gatehouse().Add(origin(d.home)))
	return d
}

// gallery returns the way out of the shaft's last landing. The hole is put near the border on that side.
func (d *dungeon) gallery() heading { return [...]heading{west, east, east, west}[d.flights%4] }

// gatehouse returns the middle of tile 0's floor, in the home.
func (d *dungeon) gatehouse() geom.Vec3 {
	return geom.V(float64(d.col*quad+cryptTile/2), d.gate, float64(d.row*quad+cryptTile/2))
}

func (d *dungeon) openHole(t *landblock.Terrain) {
	t.Quads = make([]landblock.Quad, quads*quads)
	t.Quads[d.row*quads+d.col].Hole = true
}

// newPaving covers the hole, but for the gatehouse and the first flight.
func newPaving() *shape.Shape {
	var s sheet
	for i := 2; i < 9; i++ {
		const h = cryptTile / 2
		x, z := float64(i%3*cryptTile), float64(i/3*cryptTile)
		s.quad(geom.V(x-h, 0, z-h), geom.V(x-h, 0, z+h), geom.V(x+h, 0, z+h), geom.V(x+h, 0, z-h))
	}
	return s.shape()
}

func (s *site) addDungeon(d *dungeon, chance rng.Rand) {
	at := d.gatehouse()
	s.addStatic(s.shapes.paving, Stone, at, geom.Quat{}, geom.Vec3{})
	s.reserve(geom.BoxAround(at.Add(geom.V(cryptTile, 0, cryptTile)), geom.V(quad/2, 0, quad/2)).Grow(overhang))
	s.addInterior(s.shapes.crypt, dig(d, chance), 0, at, geom.Identity())
}
