package interest

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// hysteresis is how many landblocks beyond a ring something stays before it is unloaded.
const hysteresis = 2

// An observer is deep indoors from when its cell is farther than the first of these from the outside, in metres
// through portals, until it is nearer than the second.
const deepAfter, deepUntil = 96, 64

// World is what planning reads of the root.
type World struct {
	Space     landblock.Space
	Residency *collision.Residency
}

// Overhang returns the layout's overhang in whole landblocks.
func (w World) Overhang() int32 { return int32(math.Ceil(w.Residency.Overhang() / w.Space.Size)) }

// Rings is where an observer is, and what it asks for.
type Rings struct {
	Near         int32     `wire:"near"`
	Far          int32     `wire:"far"`
	KeepOutdoors bool      `wire:"keepOutdoors"`
	Position     geom.Vec3 `wire:"position"`
	// Moved is true if any of those has changed since the last Plan.
	Moved bool `wire:"moved"`
	// planned is the position when the window last moved, and Centre is its landblock.
	planned  geom.Vec3        `wire:"planned"`
	Centre   landblock.Square `wire:"centre"`
	interior interior         `wire:"interior"`
	Window   Window           `wire:"window"`
}

// interior is the version of a landblock that an observer is deep in, if it is.
type interior struct {
	deep bool             `wire:"deep"`
	home landblock.Square `wire:"home"`
	hash uint64           `wire:"hash"`
}

// Deep reports whether the last Plan found the observer deep indoors.
func (r *Rings) Deep() bool { return r.interior.deep }

// Place takes a position in the game's axes, and reports whether it is in the world.
func (r *Rings) Place(space landblock.Space, p geom.Vec3) bool {
	if p = space.In(p); !space.Holds(p) {
		return false
	}
	r.Position, r.Moved = p, r.Moved || p != r.Position
	return true
}

// CheckInterior asks for another Plan if a commit has changed the interior that the observer is deep in.
func (r *Rings) CheckInterior(w World) { r.Moved = r.Moved || r.findInterior(w) != r.interior }

func (r *Rings) findInterior(w World) interior {
	depth := float64(deepAfter)
	if r.interior.deep {
		depth = deepUntil
	}
	if home, cell := w.Residency.CellAt(r.Position); cell != nil && cell.Depth > depth && !r.KeepOutdoors {
		return interior{true, home.Square(), home.Hash()}
	}
	return interior{}
}

// Plan reports whether the window must move, to where, and whether that is a teleport. The caller then moves it.
func (r *Rings) Plan(w World) (to Rects, teleport, move bool) {
	was, centre := r.interior, w.Space.At(r.Position)
	own := landblock.Rect{Min: centre, Max: centre}
	r.Moved, r.interior = false, r.findInterior(w)
	switch {
	case !r.interior.deep:
		to = RectsFor(grow(own, r.Near), grow(own, r.Far), own, hysteresis, w.Overhang())
		// A character cannot reach a border until what is beyond it is resident.
		to[Essential] = to[Essential].With(grow(own, 1).Min).With(grow(own, 1).Max)
	case r.interior != was || centre != r.Centre:
		home, bounds := w.Residency.Record(r.interior.home), geom.EmptyBox()
		for i := range home.Rooms() {
			bounds = bounds.Union(home.Rooms()[i].Bounds)
		}
		needed := w.Space.Under(bounds.Shift(w.Space.Origin(home.Square()))).With(home.Square())
		to = RectsFor(needed, needed, needed, 0, w.Overhang())
	default:
		return to, false, false
	}
	if to == r.Window.Rects && centre == r.Centre {
		return to, false, false
	}
	teleport = !grow(r.Window.Rects[NearRing], 1).Has(centre)
	r.Window.Focus = r.Position.Scale(1 / w.Space.Size)
	if step := r.Position.Sub(r.planned); !teleport {
		r.Window.Focus = r.Window.Focus.Add(geom.V(step.X, 0, step.Z).Unit()) // one landblock ahead
	}
	r.planned, r.Centre = r.Position, centre
	return to, teleport, true
}
