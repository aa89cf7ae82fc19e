package physics

import (
	"cmp"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics/internal/character"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// crowd is the characters of a world, and the controller that moves them.
type crowd struct {
	// Characters lists their bodies in order, and states is indexed by their Slot.
	Characters []int32
	states     []character.State
	controller character.Controller
}

// Character returns the state of a character.
func (w *BodyTable) Character(i int32) *character.State { return &w.states[w.Bodies[i].Slot] }

// addCharacter adds a checked body of kind CharacterBody.
func (w *BodyTable) addCharacter(o shadow.Placement, b BodyData, params character.Params) int32 {
	b.Slot = int32(len(w.states))
	i := w.Add(o, b)
	w.states = append(w.states, character.State{Params: params, Owner: i, Placed: true})
	w.Characters = insertSorted(w.Characters, i)
	return i
}

func (w *BodyTable) removeCharacter(i int32) {
	slot, last := w.Bodies[i].Slot, len(w.states)-1
	w.states[slot] = w.states[last]
	w.Bodies[w.states[slot].Owner].Slot = slot
	w.states, w.Characters = w.states[:last], removeSorted(w.Characters, i)
}

// capsule returns the shape of a character.
func (w *BodyTable) capsule(b *character.Params) Part {
	return Part{Shape: shape.Capsule(b.Radius, float64(b.Height/2)-b.Radius), Position: w.Space.Out(geom.V(0, float64(b.Height/2), 0))}
}

// resize gives a character another height, if there is room.
func (w *BodyTable) resize(c *character.State, b *character.Params) error {
	o := w.Owners.At(c.Owner)
	part := w.capsule(b)
	piece, err := shadow.NewPiece(w.Space, part.Shape, part.Position, part.Rotation)
	ctl := w.resetController()
	ctl.IgnoreAbsent = w.Carrier(c.Owner) >= 0 && w.InMotion(w.Carrier(c.Owner))
	if err != nil || !ctl.Fits(c, o.Pos, b.Height, w.Bodies[c.Owner].Mask) {
		return cmp.Or(err, errNoRoom)
	}
	c.Params, w.Owners.Changing(c.Owner).Pieces = *b, []shadow.Piece{piece}
	w.Owners.Move(c.Owner, o.Pos, o.Rot, b.Bounds(o.Pos))
	w.Changed(c.Owner)
	return nil
}

func (w *BodyTable) resetController() *character.Controller {
	ctl := &w.controller
	ctl.Carrier, ctl.IgnoreAbsent = -1, false
	ctl.Search, ctl.Owners, ctl.Bodies, ctl.Gravity, ctl.Dt = w.Search, w.Owners, (*characterBodies)(w), w.Gravity, TickSeconds
	return ctl
}

func (w *BodyTable) moveCharacters() {
	ctl := w.resetController()
	for _, i := range w.Characters {
		c, b, o := w.Character(i), &w.Bodies[i], w.Owners.At(i)
		if w.setCarrier(i, ctl); c.Parked && !c.Recheck {
			continue
		}
		w.Owners.Touch(i)
		feet, velocity := o.Pos, geom.Vec3{}
		// It waits with its carrier, even in the middle of a jump.
		if c.Parked, c.Recheck = true, true; ctl.Carrier < 0 || w.Bodies[ctl.Carrier].State != Parked {
			feet, velocity = ctl.Step(c, o.Pos, b.Mask)
		}
		switch {
		case c.Parked && b.State != Parked:
			b.State = Parked
			w.Emit(WasParked, i)
		case !c.Parked && b.State == Parked:
			b.State = Awake
			w.Emit(Resumed, i)
		}
		b.Vel = velocity
		if bounds := c.Bounds(feet); c.Parked {
			// What it waits for may be far below, such as a dungeon that reaches in.
			bounds.Min.Y = -landblock.MaxHeight
			w.Owners.Want(i, bounds.Union(o.Bounds))
		} else if feet != o.Pos && w.Owners.Holds(bounds) {
			w.Move(i, feet, o.Rot, bounds)
		}
	}
}

// setCarrier tells the controller which body's frame a character is in. One that has just been put there starts at
// rest in that frame.
func (w *BodyTable) setCarrier(i int32, ctl *character.Controller) {
	c := w.Character(i)
	ctl.Carrier = w.Carrier(i)
	if ctl.IgnoreAbsent = ctl.Carrier >= 0 && w.InMotion(ctl.Carrier) && (!c.Grounded || c.Ground.Kind == collision.Owner); !ctl.IgnoreAbsent {
		return
	}
	if c.Recheck = true; c.Placed && c.Drift == (geom.Vec3{}) && c.Rise == 0 {
		c.Drift = (*characterBodies)(w).Carry(ctl.Carrier, w.Owners.At(i).Pos).Scale(TickRate)
	}
}

// Anticipate gives a character the velocity that it will have in this tick if its own walk stays the same. Without
// it, cargo that starts or stops with a carriage would run into a passenger who had yet to.
func (w *BodyTable) Anticipate(i int32) {
	c, b := w.Character(i), &w.Bodies[i]
	ground := c.GroundOwner()
	if c.Placed && c.Drift == (geom.Vec3{}) && c.Rise == 0 {
		ground = w.Carrier(i)
	} else if ground >= 0 && w.Owners.At(ground).Generation != c.Ground.Generation {
		return
	}
	if ground >= 0 && b.State == Awake {
		carried := w.PointVelocity(ground, w.Owners.At(i).Pos)
		b.Vel, c.Carried = b.Vel.Sub(c.Carried).Add(carried), carried
	}
}

// StandsOn returns the owner that a character stands on, or -1.
func (w *BodyTable) StandsOn(i int32) int32 { return w.Character(i).GroundOwner() }

// characterBodies is the table as a [character.Bodies].
type characterBodies BodyTable

func (n *characterBodies) Blocks(i, character int32) bool {
	return (*BodyTable)(n).Kind(i) == NoBody || (*BodyTable)(n).MayCollide(character, i)
}

func (n *characterBodies) Yields(i int32) bool { return (*BodyTable)(n).Kind(i) == DynamicBody }

func (n *characterBodies) Carry(i int32, p geom.Vec3) geom.Vec3 {
	if (*BodyTable)(n).Kind(i) == NoBody || n.Bodies[i].Moved != n.Tick {
		return geom.Vec3{}
	}
	b, o := &n.Bodies[i], n.Owners.At(i)
	carry := o.Pos.Sub(b.PrevPos)
	if arm := p.Sub(b.PrevPos); o.Rot != b.PrevRot {
		carry = carry.Add(o.Rot.Mul(b.PrevRot.Inverse()).Rotate(arm).Sub(arm))
	}
	return carry
}

func (n *characterBodies) PointVelocity(i int32, p geom.Vec3) geom.Vec3 {
	return (*BodyTable)(n).PointVelocity(i, p)
}

func (n *characterBodies) Push(i int32, point, direction geom.Vec3, speed, most float64) {
	if n.Yields(i) {
		n.Stepper.Push(i, point, direction, speed, most)
	}
}
