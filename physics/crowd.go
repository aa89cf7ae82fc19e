package physics

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics/internal/character"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/shadow"
)

// crowd is the characters of a world, and the controller that moves them.
type crowd struct {
	// Characters lists their bodies in order, and states is indexed by their Slot.
	Characters []int32
	states     []character.State
	controller character.Controller

	// stepBodies is the table as characters see it in this tick, and recent has what they saw in the last few.
	stepBodies stepBodies
	recent     []tickLog
	// The rest is scratch. pending and rests are indexed by Slot, and stepping is the character whose turn it is.
	pending  []pendingMove
	rests    []rest
	stepping int32
	sweeps   []sweep
	sweeping []int32
	// shoved lists the characters that have been shoved before their steps.
	shoved []int32
	rerun  rerun
}

// Character returns the state of a character.
func (w *BodyTable) Character(i int32) *character.State { return &w.states[w.Bodies[i].Slot] }

// addCharacter adds a checked body of kind CharacterBody.
func (w *BodyTable) addCharacter(o shadow.Placement, b BodyData, params character.Params) int32 {
	b.Slot = int32(len(w.states))
	i := w.Add(o, b)
	w.states = append(w.states, character.State{Params: params, Owner: i, Placed: true})
	w.pending, w.rests = append(w.pending, pendingMove{}), append(w.rests, rest{})
	w.Characters = insertSorted(w.Characters, i)
	return i
}

func (w *BodyTable) removeCharacter(i int32) {
	slot, last := w.Bodies[i].Slot, len(w.states)-1
	w.states[slot] = w.states[last]
	w.Bodies[w.states[slot].Owner].Slot = slot
	w.pending[slot] = pendingMove{}
	w.states, w.pending, w.rests, w.Characters = w.states[:last], w.pending[:last], w.rests[:last], removeSorted(w.Characters, i)
}

// resetCrowd fits the scratch to the characters that a snapshot has brought back.
func (w *BodyTable) resetCrowd() {
	n := len(w.states)
	w.pending, w.rests = slices.Grow(w.pending[:0], n)[:n], slices.Grow(w.rests[:0], n)[:n]
	clear(w.pending)
}

// capsule returns the shape of a character.
func (w *BodyTable) capsule(b *character.Params) Part {
	return Part{Shape: shape.Capsule(b.Radius, float64(b.Height/2)-b.Radius), Position: w.Space.Out(geom.V(0, float64(b.Height/2), 0))}
}

// resize gives a character another height.
func (w *BodyTable) resize(c *character.State, height float64) error {
	params := c.Params
	params.Height = height
	o, part := w.Owners.At(c.Owner), w.capsule(&params)
	piece, err := shadow.NewPiece(w.Space, part.Shape, part.Position, part.Rotation)
	if err != nil {
		return err
	}
	c.Params, w.Owners.Changing(c.Owner).Pieces = params, []shadow.Piece{piece}
	w.Owners.Move(c.Owner, o.Pos, o.Rot, params.Bounds(o.Pos))
	w.Changed(c.Owner)
	return nil
}

// control returns the controller, set up for a character and a view of the other bodies.
func (w *BodyTable) control(c *character.State, bodies characterView) *character.Controller {
	ctl, carrier := &w.controller, w.Carrier(c.Owner)
	ctl.World = character.World{Search: w.Search, Owners: w.Owners, Bodies: bodies, Gravity: w.Gravity, Dt: TickSeconds}
	ctl.Situation = character.Situation{Mask: w.Bodies[c.Owner].Mask, Carrier: carrier}
	ctl.Ago, ctl.Past = bodies.ticksAgo()
	if carrier < 0 {
		carrier = c.Ride.Find(w.Owners)
	}
	ctl.IgnoreAbsent = carrier >= 0 && bodies.underway(carrier) && (!c.Grounded || c.Ground.Kind == collision.Owner)
	return ctl
}

// controlNow is control for the present.
func (w *BodyTable) controlNow(c *character.State) *character.Controller {
	w.stepBodies.BodyTable = w
	return w.control(c, &w.stepBodies)
}
