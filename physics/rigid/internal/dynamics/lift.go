package dynamics

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
)

// bearing is the least upward part of a contact's normal at which one body is taken to carry the other.
const bearing = 0.3

// liftBuried puts on top of the terrain the bodies that it has risen over, and raises what they carry with them.
func (e *Engine) liftBuried() {
	if len(e.buried) == 0 {
		return
	}
	e.rise, e.lifted = resize(e.rise, len(e.bodies)), e.lifted[:0]
	for _, i := range e.buried {
		// Until its landblock is whole, a body in a cellar cannot be told from one under a field.
		if b := &e.bodies[i]; b.buried && e.World.Search.Known(e.World.Owners.At(i).Bounds, b.Kinds) {
			b.buried = false
			if depth := e.depth(i); depth > margin {
				e.raise(i, depth)
			}
		}
	}
	e.buried = e.buried[:0]

	for next := 0; next < len(e.lifted); next++ {
		i := e.lifted[next]
		e.marks[i] = false
		e.eachContact(i, func(c int32) {
			if l, up := &e.links[c], e.normal(c).Y; l.a == i && up > bearing || l.b == i && up < -bearing {
				e.raise(l.a^l.b^i, e.rise[i])
			}
		})
		for at := e.bodies[i].joints; at != none; at = e.joints[at].after(i) {
			e.raise(e.joints[at].other(i), e.rise[i])
		}
		if e.Frame(i) != nil {
			e.eachRider(i, func(j int32) { e.raise(j, e.rise[i]) })
		}
		e.eachSupport(func(support, chassis int32) {
			if support == i {
				e.raise(chassis, e.rise[i])
			}
		})
	}
	e.lifting = true
	defer func() { e.lifting = false }()
	for _, i := range e.lifted {
		o, by := e.World.Owners.At(i), vec{Y: e.rise[i]}
		if e.rise[i] = 0; by.Y > 0 && e.World.Owners.Holds(o.Bounds.Shift(by)) {
			e.World.Teleport(i, o.Pos.Add(by), o.Rot, o.Bounds.Shift(by))
		}
	}
}

// checkSunk queues a body that has been placed through the terrain with its centre beneath or barely over it, where
// its contacts could push it out on the underside. One that is wholly beneath is left there.
func (e *Engine) checkSunk(i int32) {
	b, centre, sc := &e.bodies[i], e.poses[i].centre, e.World
	if hit, ok := sc.Search.TerrainAt(centre); ok && !b.buried && hit.Distance < b.inner/2 && centre.Y-hit.Distance < sc.Owners.At(i).Bounds.Max.Y {
		b.buried, e.buried = true, append(e.buried, i)
	}
}

// raise queues a dynamic body to be lifted, unless it is to go about as far already.
func (e *Engine) raise(i int32, by float64) {
	if i == none || e.poses[i].kind != physics.DynamicBody || by <= e.rise[i]+drift || e.heldDown(i) {
		return
	}
	if e.rise[i] = by; !e.marks[i] {
		e.marks[i], e.lifted = true, append(e.lifted, i)
	}
}

// heldDown reports whether a body is welded to the world, or pinned to it under the terrain. If it were lifted, the
// joint and the ground would fight over it.
func (e *Engine) heldDown(i int32) bool {
	for at := e.bodies[i].joints; at != none; at = e.joints[at].after(i) {
		if j := &e.joints[at]; j.other(i) == none && j.Kind.Traits().PinsAnchor {
			if hit, ok := e.World.Search.TerrainAt(j.B.Anchor); j.Kind.Traits().LocksRotation || ok && hit.Distance < 0 {
				return true
			}
		}
	}
	return false
}

func (e *Engine) outdoors(i int32) bool {
	_, cell := e.World.Search.CellAt(e.poses[i].centre)
	return cell == nil
}

// layOnTerrain reports whether terrain bore a body when its contacts were last found.
func (e *Engine) layOnTerrain(i int32) bool {
	for c := e.bodies[i].ground.first; c != none; c = e.links[c].next {
		if e.contacts[c].thing.Kind == collision.Terrain && e.normal(c).Y > bearing {
			return true
		}
	}
	return false
}

// depth returns how far an outdoor body must rise to lie on the terrain: it is lowered onto that from above.
func (e *Engine) depth(i int32) float64 {
	w, p, o := &e.workers[0], &e.poses[i], e.World.Owners.At(i)
	if _, ok := e.World.Search.TerrainAt(p.centre); !ok && !e.layOnTerrain(i) || !e.outdoors(i) {
		return 0
	}
	column := o.Bounds.Shift(p.centre.Neg())
	column.Max.Y = max(column.Max.Y, landblock.MaxHeight-p.centre.Y)
	e.gather(w, i, collision.Terrain, p.centre, column)
	top := -math.MaxFloat64
	for k := range w.patch.Triangles {
		t := &w.patch.Triangles[k].Corners
		top = max(top, t[0].Y, t[1].Y, t[2].Y)
	}
	if top <= column.Min.Y {
		return 0
	}
	w.placeFeatures()
	above, share := top-column.Min.Y+margin, 1.0
	for k := range o.Pieces {
		place(&w.piece, &o.Pieces[k], &p.axes, o.Pos.Sub(p.centre).Add(geom.V(0, above, 0)))
		fall, _ := w.finder.Cast(&w.piece, geom.V(0, -above, 0), drift/5)
		share = min(share, fall)
	}
	return float64(above * (1 - share))
}
