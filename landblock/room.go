package landblock

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
)

// Outdoors is the far side of a door.
const Outdoors = -1

// Doorway is an opening in a cell.
type Doorway struct {
	Bounds geom.Box
	To     int32 // an index in the record's rooms, or Outdoors
}

// Room is a convex indoor volume.
type Room struct {
	Volume   Part
	Building Key
	// Bounds holds the volume and the portals.
	Bounds  geom.Box
	Portals []Doorway
	// Depth is how far the cell's centre is from the outside, through portals. With no way out it is MaxFloat32.
	Depth float64
}

// Holds reports whether a local point is in the room.
func (r *Room) Holds(p geom.Vec3) bool {
	f := r.Volume.Frame()
	return r.Volume.Shape.Contains(f.Local(p))
}

// Entrances returns the indices of the rooms that have a door to the outdoors.
func (r *Record) Entrances() []int32 { return r.entrances }

// RoomAt returns the index of the cell with the lowest key that holds a local point, or -1.
func (r *Record) RoomAt(p geom.Vec3) int {
	best := -1
	if r.roomTree == nil {
		return best
	}
	var walk bvh.Walk
	walk.AimBox(geom.Box{Min: p, Max: p})
	for i := walk.Next(r.roomTree); i >= 0; i = walk.Next(r.roomTree) {
		if (best < 0 || i < best) && r.rooms[i].Holds(p) {
			best = i
		}
	}
	return best
}

// FindRoom returns the index of the cell with a key, or -1.
func (r *Record) FindRoom(key Key) int {
	if i, ok := slices.BinarySearchFunc(r.rooms, key, func(c Room, key Key) int { return cmp.Compare(c.Volume.Key, key) }); ok {
		return i
	}
	return -1
}

// Rooms returns the indoor cells, sorted by key.
func (r *Record) Rooms() []Room { return r.rooms }

// RoomTree returns the tree that has a leaf for each room, or nil if there are none.
func (r *Record) RoomTree() []bvh.Node { return r.roomTree }
