package soak

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// interior is the soak's own model of one landblock's cells. It is made from the Content alone, and has no index,
// so that it shares no fault with the root. Its positions are relative to origin.
type interior struct {
	home    landblock.ID
	origin  geom.Vec3
	rooms   []room // in the order of their keys
	portals []landblock.Portal
}

type room struct {
	landblock.Cell
	// bounds holds the volume and the portals.
	bounds geom.Box
}

// newInterior takes content as Record.Content gives it, with its defaults filled in.
func newInterior(grid landblock.Grid, home landblock.ID, c landblock.Content) *interior {
	in := &interior{home: home, origin: grid.Origin(home), portals: c.Portals}
	for _, cell := range c.Cells {
		in.rooms = append(in.rooms, room{cell, placedBounds(cell.Volume, cell.Position, cell.Rotation, cell.Scale).Grow(2 * shape.Slack)})
	}
	slices.SortFunc(in.rooms, func(a, b room) int { return cmp.Compare(a.Key, b.Key) })
	for _, p := range in.portals {
		for _, key := range [...]landblock.Key{p.A, p.B} {
			if r := in.room(key); r != nil {
				r.bounds = r.bounds.Union(p.Bounds)
			}
		}
	}
	return in
}

// room returns nil for the outside.
func (in *interior) room(key landblock.Key) *room {
	if i, ok := slices.BinarySearchFunc(in.rooms, key, func(r room, key landblock.Key) int { return cmp.Compare(r.Key, key) }); ok {
		return &in.rooms[i]
	}
	return nil
}

// roomAt returns the room with the least key that holds a position of the world, or nil.
func (in *interior) roomAt(p geom.Vec3) *room {
	p = p.Sub(in.origin)
	for i := range in.rooms {
		if r := &in.rooms[i]; r.bounds.Grow(roomReach).Overlaps(geom.Box{Min: p, Max: p}) && r.holds(p) {
			return r
		}
	}
	return nil
}

// roomReach is more than the slack of any volume, however it is scaled.
const roomReach = 0.1

func (r *room) holds(p geom.Vec3) bool {
	turn := r.Rotation.Matrix()
	p = turn.ApplyTransposed(p.Sub(r.Position)).Mul(geom.V(1/r.Scale.X, 1/r.Scale.Y, 1/r.Scale.Z))
	if r.Volume.Kind() == shape.KindBox {
		return r.Volume.Bounds().Grow(shape.Slack).Overlaps(geom.Box{Min: p, Max: p})
	}
	vertices, triangles := r.Volume.Triangles()
	for _, t := range triangles {
		a, b, c := vertices[t[0]].Wide(), vertices[t[1]].Wide(), vertices[t[2]].Wide()
		if b.Sub(a).Cross(c.Sub(a)).Unit().Dot(p.Sub(a)) > shape.Slack {
			return false
		}
	}
	return true
}

// depths returns how far each room is from the outside, from centre to centre through portals. With no way out
// that is infinite.
func (in *interior) depths() map[landblock.Key]float64 {
	depths := map[landblock.Key]float64{landblock.Outside: 0}
	for i := range in.rooms {
		depths[in.rooms[i].Key] = math.Inf(1)
	}
	lengths := make([]float64, len(in.portals))
	for i, p := range in.portals {
		for _, key := range [...]landblock.Key{p.A, p.B} {
			if r := in.room(key); r != nil {
				lengths[i] += r.bounds.Centre().Sub(p.Bounds.Centre()).Len()
			}
		}
	}
	for improved := true; improved; {
		improved = false
		for i, p := range in.portals {
			for _, way := range [...][2]landblock.Key{{p.A, p.B}, {p.B, p.A}} {
				if depth := depths[way[0]] + lengths[i]; depth < depths[way[1]] {
					depths[way[1]], improved = depth, true
				}
			}
		}
	}
	return depths
}

// needs returns the landblocks that an observer deep inside should hold.
func (in *interior) needs(grid landblock.Grid) area {
	bounds := geom.EmptyBox()
	for i := range in.rooms {
		bounds = bounds.Union(in.rooms[i].bounds)
	}
	return under(grid, bounds.Shift(in.origin)).with(in.home)
}

// placedBounds returns a box that holds a placed shape. It is the least for a box or a hull.
func placedBounds(form *shape.Shape, position geom.Vec3, rotation geom.Quat, scale geom.Vec3) geom.Box {
	bounds, turn := geom.EmptyBox(), rotation.Matrix()
	include := func(p geom.Vec3) { bounds = bounds.Include(turn.Apply(p.Mul(scale)).Add(position)) }
	if form.Kind() == shape.KindHull {
		vertices, _ := form.Triangles()
		for _, v := range vertices {
			include(v.Wide())
		}
		return bounds
	}
	own := form.Bounds()
	for _, x := range [...]float64{own.Min.X, own.Max.X} {
		for _, y := range [...]float64{own.Min.Y, own.Max.Y} {
			include(geom.V(x, y, own.Min.Z))
			include(geom.V(x, y, own.Max.Z))
		}
	}
	return bounds
}
