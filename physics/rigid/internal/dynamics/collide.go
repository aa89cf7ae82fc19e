package dynamics

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/shadow"
)

const (
	// drift is how far two bodies may move against each other before their contacts are found again.
	drift = 0.005
	// slow is the motion in one step that contacts found at rest, with their margin, allow for.
	slow = margin - 2*drift
)

// memo is where one body was, in the other's axes, when their contacts were found. They hold until it has moved
// by slack.
type memo struct {
	place geom.Vec3f `wire:"place"`
	slack float32    `wire:"slack"`
	turn  [4]float32 `wire:"turn"`
}

// holds reports whether the contacts are still good, with the body now at place and turn and about to move by coming.
func (m *memo) holds(place vec, turn geom.Quat, core, coming float64) bool {
	left := float64(m.slack) - max(0, coming-slow)
	if left <= 0 {
		return false
	}
	// The distance between two quaternions is half the angle between them.
	x, y, z, w := turn.X-float64(m.turn[0]), turn.Y-float64(m.turn[1]), turn.Z-float64(m.turn[2]), turn.W-float64(m.turn[3])
	return place.Sub(m.place.Wide()).Len()+float64(2*core*math.Sqrt(float64(x*x)+float64(y*y)+float64(z*z)+float64(w*w))) < left
}

// set remembers a pose at which the bodies were at least gap apart. inner is the size of the smaller.
func (m *memo) set(place vec, turn geom.Quat, gap, inner, coming float64) {
	slack := max(min(drift, inner/20), gap-margin+drift)
	if coming > slow && gap < margin+coming {
		slack = 0 // the contacts were found along a path
	}
	*m = memo{place.Narrow(), float32(slack), [4]float32{float32(turn.X), float32(turn.Y), float32(turn.Z), float32(turn.W)}}
}

// collide brings the contacts of the active pairs up to date, and wakes the bodies that they newly touch.
func (e *Engine) collide() {
	e.near = e.active.list(e.near)
	e.pool.Run(e.jobs.collide, len(e.near), 128)
	for _, i := range e.searching {
		e.poses[i].refitted = false
	}
	e.roused = false
	for _, c := range e.takeChanges() {
		if c.count < 0 {
			e.removePair(c.id)
			continue
		}
		p := &e.pairs[c.id]
		e.replaceContacts(&p.first, p.body[0], p.body[1], c.id, e.drafts(c))
		e.rousePair(p)
	}
	e.restDriven()
	if e.roused {
		e.moving = e.awake.list(e.moving)
	}
}

func (e *Engine) collideJob(worker, first, end int) {
	w := &e.workers[worker]
	for _, at := range e.near[first:end] {
		p := &e.pairs[at]
		i, j := p.body[0], p.body[1]
		a, b := &e.poses[i], &e.poses[j]
		if (a.refitted || b.refitted) && !e.tree.Box(e.bodies[i].leaf).Overlaps(*e.tree.Box(e.bodies[j].leaf)) {
			w.changes = append(w.changes, change{id: at, count: -1})
			continue
		}
		if a.kind != physics.DynamicBody && !e.awake.has(j) && e.World.Bodies[j].State == physics.Parked || e.ridesWith(i, j) || e.ridesWith(j, i) {
			continue
		}
		start := len(w.fresh)
		if p.first != none || a.sweep.Overlaps(b.sweep) {
			offset, travel := b.centre.Sub(a.centre), b.travel.Sub(a.travel)
			place, turn, coming := a.axes.ApplyTransposed(offset), a.rot.Inverse().Mul(b.rot), travel.Len()+a.sway+b.sway
			if p.holds(place, turn, b.core, coming) && (a.kind == physics.DynamicBody || p.first == none || a.kind == physics.KinematicBody && e.awake.has(j)) {
				continue
			}
			gap := e.collidePair(w, i, j, offset, travel)
			p.set(place, turn, gap, min(e.bodies[i].inner, e.bodies[j].inner), coming)
		}
		if p.first != none || len(w.fresh) > start {
			// A sleeper must be woken even if its contacts are like the old ones.
			e.settle(w, at, p.first, start, !e.awake.has(j) || a.kind == physics.DynamicBody && !e.awake.has(i))
		}
	}
}

// collidePair appends the contacts of two bodies to w.fresh, and returns a distance that they are at least apart.
func (e *Engine) collidePair(w *worker, i, j int32, offset, travel vec) float64 {
	a, b, owners := &e.poses[i], &e.poses[j], e.World.Owners
	near := margin + a.sway + b.sway
	reach := e.bodies[j].reach + near + travel.Len()
	if gap := offset.Len() - e.bodies[i].reach - e.bodies[j].reach; gap > near+travel.Len() {
		return gap
	}
	w.collided++
	w.finder.Reset()
	gap := math.MaxFloat64
	origin := owners.At(i).Pos.Sub(b.centre)
	for k := range owners.At(i).Pieces {
		piece := &owners.At(i).Pieces[k]
		if len(owners.At(i).Pieces) > 1 {
			bounds := piece.Shape.Bounds()
			if a.axes.Apply(piece.Frame.Pos).Add(origin).Len()-bounds.Max.Max(bounds.Min.Neg()).Len() > reach {
				gap = near
				continue
			}
		}
		// Patches merge only if they are about cores of the same radius.
		place(&w.finder.Add(math.Float64bits(piece.Shape.Radius()), k).Collider, piece, &a.axes, origin)
	}

	surface := surface{
		friction:    owners.At(i).Friction,
		restitution: max(e.World.Bodies[i].Restitution, e.World.Bodies[j].Restitution),
		thing:       ownerThing(i),
	}
	origin = owners.At(j).Pos.Sub(b.centre)
	for k := range owners.At(j).Pieces {
		place(&w.piece, &owners.At(j).Pieces[k], &b.axes, origin)
		gap = min(gap, w.finder.Find(&w.piece, travel, near))
		for n := range w.finder.Manifolds {
			if patch := &w.finder.Manifolds[n]; a.kind != physics.CharacterBody || e.meetsCharacter(i, j, patch.Normal) {
				w.addDraft(patch, &a.axes, &b.axes, offset, k, &surface, owners.At(j).Friction)
			}
		}
	}
	if a.kind == physics.CharacterBody {
		return min(gap, margin)
	}
	return gap
}

func ownerThing(i int32) collision.Ref { return collision.Ref{Key: uint64(i), Kind: collision.Owner} }

// meetsCharacter reports whether a contact is the solver's business: the body lies on the character or runs into
// it. A character that stands on a body or walks into one says how hard by Push.
func (e *Engine) meetsCharacter(character, i int32, normal vec) bool {
	const steep, closing = 0.5, 0.05
	w := e.World
	if w.Carrier(character) == i || w.StandsOn(character) == i {
		return false
	}
	vel := w.Bodies[i].Vel.Sub(w.Character(character).Carried)
	return normal.Y > steep || normal.Y > -steep && normal.Dot(vel) < -closing
}

// place sets c to a piece of a body whose origin is at origin.
func place(c *narrow.Collider, piece *shadow.Piece, axes *geom.Mat3, origin vec) {
	f := &piece.Frame
	if f.Pos != (vec{}) {
		origin = origin.Add(axes.Apply(f.Pos))
	}
	if piece.Shape.Kind() == shape.KindSphere || f.Rot == identity {
		c.Set(piece.Shape, axes, origin)
		return
	}
	rot := axes.Mul(&f.Rot)
	c.Set(piece.Shape, &rot, origin)
}

var identity = geom.Mat3{X: vec{X: 1}, Y: vec{Y: 1}, Z: vec{Z: 1}}
