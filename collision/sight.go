package collision

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// sight finds what may be seen from a point through portals. It is portal culling in every direction at once: each room
// has a window on each face of a cube around the eye, which holds all the directions in which the eye can see into it.
// A window only grows, and is a rectangle, so sight errs toward seeing too much.
type sight struct {
	search *Searcher
	eye    geom.Vec3
	limit  float64
	// A room's mark is one more than its index in seen.
	interiors
	seen []seenRoom
	// grown lists, by index in seen, the rooms whose windows have grown and have yet to be passed on.
	grown []int32
}

type seenRoom struct {
	room    roomID
	windows windows
	queued  bool
}

// windows has a rectangle for each face of the cube: low u, high u, low v, high v, from -1 to 1.
type windows [6][4]float64

var shut = [4]float64{1, -1, 1, -1}

func (v *sight) start(search *Searcher, eye geom.Vec3, limit float64) {
	v.search, v.eye, v.limit, v.seen = search, eye, limit, v.seen[:0]
	v.reset()
	id := outdoors
	if home, room := search.roomAt(eye); home != nil {
		id.interior, _ = v.enter(home)
		id.room = room
	}
	var all windows
	for face := range all {
		all[face] = [4]float64{-1, 1, -1, 1}
	}
	v.widen(id, &all)
	v.follow()
}

// sees reports whether any of an owner's bounds is in the window of one of its shadows.
func (v *sight) sees(index int32) (seen bool) {
	owners := &v.search.owners
	look := func(room roomID) {
		if mark := *v.mark(room); mark != 0 && !seen {
			_, seen = v.clip(&v.seen[mark-1].windows, owners.At(index).Bounds)
		}
	}
	if owners.Outdoors(index) {
		look(outdoors)
	}
	owners.EachRoom(index, func(home *landblock.Record, room int) {
		interior, opened := v.enter(home)
		if mark := *v.mark(outdoors); opened && mark != 0 {
			v.eachDoor(interior, func(opening geom.Box, to roomID) { v.pass(mark-1, opening, to) })
			v.follow()
		}
		look(roomID{interior, int32(room)})
	})
	return seen
}

func (v *sight) follow() {
	for next := 0; next < len(v.grown); next++ {
		from := v.grown[next]
		v.seen[from].queued = false
		v.eachWayOut(v.seen[from].room, func(opening geom.Box, to roomID) { v.pass(from, opening, to) })
	}
	v.grown = v.grown[:0]
}

// pass widens a room's windows by what is seen of an opening into it.
func (v *sight) pass(from int32, opening geom.Box, to roomID) {
	// The margin gives a flat opening a depth, for an eye that is in its plane.
	if through, open := v.clip(&v.seen[from].windows, opening.Grow(0.01)); open {
		v.widen(to, &through)
	}
}

func (v *sight) widen(room roomID, by *windows) {
	mark := v.mark(room)
	if *mark == 0 {
		v.seen = append(v.seen, seenRoom{room: room, windows: windows{shut, shut, shut, shut, shut, shut}})
		*mark = int32(len(v.seen))
	}
	r := &v.seen[*mark-1]
	was := r.windows
	for face, w := range by {
		old := &r.windows[face]
		*old = [4]float64{min(old[0], w[0]), max(old[1], w[1]), min(old[2], w[2]), max(old[3], w[3])}
	}
	if r.windows != was && !r.queued {
		r.queued, v.grown = true, append(v.grown, *mark-1)
	}
}

// clip returns the part of some windows that a box covers, and whether there is any within the limit.
func (v *sight) clip(w *windows, box geom.Box) (clipped windows, open bool) {
	box = box.Shift(v.eye.Neg())
	if (geom.Vec3{}).Max(box.Min).Min(box.Max).Len() > v.limit {
		return clipped, false
	}
	low, high := [3]float64{box.Min.X, box.Min.Y, box.Min.Z}, [3]float64{box.Max.X, box.Max.Y, box.Max.Z}
	for face, old := range w {
		axis := face / 2
		near, far := low[axis], high[axis]
		if face%2 == 1 {
			near, far = -far, -near
		}
		clipped[face] = shut
		if far <= 0 || old == shut {
			continue
		}
		// A point at depth d is seen at its other two coordinates over d. The extremes are at the box's corners.
		near = max(near, 1e-9)
		u, t := (axis+1)%3, (axis+2)%3
		c := [4]float64{
			max(old[0], min(low[u]/near, low[u]/far)), min(old[1], max(high[u]/near, high[u]/far)),
			max(old[2], min(low[t]/near, low[t]/far)), min(old[3], max(high[t]/near, high[t]/far)),
		}
		if c[0] <= c[1] && c[2] <= c[3] {
			clipped[face], open = c, true
		}
	}
	return clipped, open
}
