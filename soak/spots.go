package soak

import (
	"math"
	"slices"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

const (
	// spotSpacing is the least distance between spots, in metres, and spotClearance a spot's height over its floor.
	spotSpacing, spotClearance = 1.2, 0.25
	// levelEnough is the least upward part of a floor's normal.
	levelEnough  = 0.75
	triesPerSpot = 40
)

// spot is a place where a character fits, just above a floor.
type spot struct {
	feet geom.Vec3
	// deep is true if it is too far indoors to get out of during a stop.
	deep bool
}

// spotFinder looks for spots by dropping rays from random points of boxes.
type spotFinder struct {
	world  *terrane.World
	random rng.Rand
	within area
	// lane, if there is one, is kept clear.
	lane *lane
	// Open ground, statics and rooms take turns, so that each gets its share of the crowd however few there are.
	ground, statics, rooms []geom.Box
	// deep is the interior that the rooms are deep in, if they are.
	deep     *interior
	deepRoom func(*room) bool
}

func (f *spotFinder) addSurface(id landblock.ID) {
	record := f.world.Record(id)
	if record == nil || record.Leaves() == 0 {
		return
	}
	c, origin := record.Content(), f.world.Grid().Origin(id)
	if c.Terrain != nil {
		f.ground = append(f.ground, record.Far().Bounds())
	}
	for _, s := range slices.Concat(c.Statics, c.Buildings) {
		f.statics = append(f.statics, placedBounds(s.Shape, s.Position, s.Rotation, s.Scale).Grow(1).Shift(origin))
	}
}

// addRooms adds a landblock's deep rooms, or all of them if deep is nil.
func (f *spotFinder) addRooms(id landblock.ID, deep func(*room) bool) {
	record := f.world.Record(id)
	if record == nil {
		return
	}
	in := newInterior(f.world.Grid(), id, record.Content())
	if deep != nil {
		f.deep, f.deepRoom = in, deep
	}
	for i := range in.rooms {
		if r := &in.rooms[i]; deep == nil || deep(r) {
			f.rooms = append(f.rooms, r.bounds.Shift(in.origin))
		}
	}
}

// find returns as many spots as it can, up to count.
func (f *spotFinder) find(count int) (spots []spot) {
	kinds := [][]geom.Box{f.rooms, f.ground, f.statics}
	if f.deep != nil {
		kinds = append(kinds, f.rooms, f.rooms, f.rooms)
	}
	kinds = slices.DeleteFunc(kinds, func(boxes []geom.Box) bool { return len(boxes) == 0 })
	capsule := shape.Capsule(characterRadius, characterHeight/2-characterRadius)
	for try := 0; len(kinds) > 0 && len(spots) < count && try < triesPerSpot*count; try++ {
		boxes := kinds[try%len(kinds)]
		s, ok := f.drop(f.random.In(boxes[f.random.Intn(len(boxes))]), capsule)
		if ok && !f.lane.near(s.feet) && !slices.ContainsFunc(spots, func(other spot) bool {
			gap := other.feet.Sub(s.feet)
			a, b, height := f.world.Grid().Split(gap)
			return math.Hypot(a, b) < spotSpacing && math.Abs(height) < characterHeight+spotClearance
		}) {
			spots = append(spots, s)
		}
	}
	return spots
}

// drop tries the floor beneath a point.
func (f *spotFinder) drop(from geom.Vec3, capsule *shape.Shape) (spot, bool) {
	grid := f.world.Grid()
	up := grid.Point(0, 0, 1)
	floor := f.world.Raycast(from.AddScaled(up, spotClearance), up.Neg(), math.Inf(1), collision.Filter{})
	feet := floor.Point.AddScaled(up, spotClearance)
	centre := feet.AddScaled(up, characterHeight/2)
	if floor.Status != collision.Hit || floor.Distance == 0 || floor.Normal.Dot(up) < levelEnough || !f.within.has(grid.At(feet)) ||
		f.world.OverlapAny(collision.Probe{Shape: capsule, Position: centre}, collision.Filter{}).Status != collision.Clear {
		return spot{}, false
	}
	return spot{feet, f.deep != nil && f.deepRoom(f.deep.roomAt(centre))}, true
}
