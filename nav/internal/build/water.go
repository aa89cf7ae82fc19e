package build

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/internal/waterlayer"
	"github.com/terrane/terrane/internal/watersearch"
	"github.com/terrane/terrane/landblock"
)

// ankleDepth is the depth, in metres, up to which water costs nothing.
const ankleDepth = 0.1

// waterCells is boxes that hold the water of a scene and do not overlap, for an agent that is outdoors and for one indoors.
type waterCells struct {
	outdoors, indoors []geom.Box
	// differs is true if those are not the same, and hasRooms if there are indoor cells.
	differs, hasRooms bool
}

func (w *waterCells) any() bool { return len(w.outdoors)+len(w.indoors) > 0 }

func (w *waterCells) touches(box geom.Box) bool {
	return slices.ContainsFunc(w.outdoors, box.Overlaps) || slices.ContainsFunc(w.indoors, box.Overlaps)
}

func (s *scene) surveyWater() (h uint64) {
	w, world, inWorld := &s.water, &s.World.Residency, s.box.Shift(s.origin)
	w.outdoors, w.indoors, w.hasRooms = w.outdoors[:0], w.indoors[:0], false
	if !s.Water {
		return 0
	}
	for _, cells := range [...]*[]geom.Box{&w.outdoors, &w.indoors} {
		search := watersearch.ForAny(world, cells == &w.indoors)
		search.EachCell(inWorld, func(v waterlayer.Volume) {
			*cells = append(*cells, v.Bounds.Shift(s.origin.Neg()))
			h = rng.Hash(h, hashBox(v.Bounds), uint64(len(*cells)))
		})
	}
	if w.differs = !slices.Equal(w.outdoors, w.indoors); w.differs {
		world.EachRecord(world.Space().Under(inWorld), func(record *landblock.Record) {
			origin := world.Space().Origin(record.Square())
			for i := range record.Rooms() {
				if bounds := record.Rooms()[i].Bounds.Shift(origin); bounds.Overlaps(inWorld) {
					w.hasRooms, h = true, rng.Hash(h, hashBox(bounds))
				}
			}
		})
	}
	return h
}

// surfaceOver returns the height of the water's surface over some feet, or theirs if they are dry.
func surfaceOver(cells []geom.Box, feet geom.Vec3) float64 {
	for rising := true; rising; {
		rising = false
		for i := range cells {
			if c := &cells[i]; c.Max.Y > feet.Y && c.Min.Y <= feet.Y+ankleDepth && c.Min.X <= feet.X && feet.X < c.Max.X && c.Min.Z <= feet.Z && feet.Z < c.Max.Z {
				feet.Y, rising = c.Max.Y, true
			}
		}
	}
	return feet.Y
}

// addWater gives wet floors their cost. Where the agent would float, it raises the floor to where the feet then are.
func (b *Builder) addWater() {
	if !b.water.any() {
		return
	}
	wade, swim := b.areas.ofCost(b.Wade), b.areas.ofCost(b.Swim)
	b.eachFloor(b.bounds, func(x, z int, floor int32) {
		s := &b.spans[floor]
		feet := geom.V(b.centre(x), s.high, b.centre(z))
		level := surfaceOver(b.water.outdoors, feet)
		if b.water.differs && (!s.terrain || b.water.hasRooms) {
			if indoors := surfaceOver(b.water.indoors, feet); indoors != level && b.isIndoors(feet) {
				level = indoors
			}
		}
		if afloat := level - b.Build.Draught(); afloat > s.high+tie {
			b.add(column(x, z), s.high, &top{high: afloat, contact: afloat, surface: surface{area: swim, afloat: true}})
		} else if level > s.high+ankleDepth && b.areas.list[s.area].Cost < b.Wade {
			s.area = wade
		}
	})
}

func (b *Builder) isIndoors(feet geom.Vec3) bool {
	search := watersearch.For(&b.World.Residency, b.Build.Bounds(feet.Add(b.origin)))
	return search.Indoors()
}
