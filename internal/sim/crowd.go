package sim

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/scene"
	"github.com/terrane/terrane/internal/walker"
	"github.com/terrane/terrane/landblock"
)

// crowd is the characters.
type crowd struct {
	// Characters lists them in order, and Walkers is indexed by their Slot.
	Characters []int32
	Walkers    []walker.Walker
	mover      walker.Mover
}

// Walker returns the state of a character.
func (w *World) Walker(i int32) *walker.Walker { return &w.Walkers[w.Bodies[i].Slot] }

// AddCharacter adds a checked body of kind Character.
func (w *World) AddCharacter(o scene.Owner, b Body, build walker.Build) int32 {
	b.Slot = int32(len(w.Walkers))
	i := w.Add(o, b)
	w.Walkers = append(w.Walkers, walker.Walker{Build: build, Owner: i, Placed: true})
	w.Characters = insert(w.Characters, i)
	return i
}

func (w *World) removeWalker(i int32) {
	slot, last := w.Bodies[i].Slot, len(w.Walkers)-1
	w.Walkers[slot] = w.Walkers[last]
	w.Bodies[w.Walkers[slot].Owner].Slot = slot
	w.Walkers, w.Characters = w.Walkers[:last], remove(w.Characters, i)
}

// Capsule returns the shape of a character.
func (w *World) Capsule(b *walker.Build) Part {
	return Part{Shape: shape.Capsule(b.Radius, float64(b.Height/2)-b.Radius), Position: w.Scene.Space.Out(geom.V(0, float64(b.Height/2), 0))}
}

// Resize gives a character another height, if there is room.
func (w *World) Resize(c *walker.Walker, b *walker.Build) (bool, error) {
	o := &w.Scene.Owners[c.Owner]
	part := w.Capsule(b)
	piece, err := w.Scene.NewPiece(part.Shape, part.Position, part.Rotation)
	m := w.readyMover()
	m.Sheltered = w.Carrier(c.Owner) >= 0 && w.Underway(w.Carrier(c.Owner))
	if err != nil || !m.Fits(c, o.Pos, b.Height, w.Bodies[c.Owner].Mask) {
		return false, err
	}
	c.Build, w.Scene.Changing(c.Owner).Pieces = *b, []scene.Piece{piece}
	w.Scene.MoveOwner(c.Owner, o.Pos, o.Rot, b.Bounds(o.Pos))
	w.Changed(c.Owner)
	return true, nil
}

func (w *World) readyMover() *walker.Mover {
	m := &w.mover
	m.Carrier, m.Sheltered = -1, false
	m.Scene, m.Bodies, m.Gravity, m.Dt = w.Scene, (*neighbours)(w), w.Gravity, Dt
	return m
}

func (w *World) moveCharacters() {
	m := w.readyMover()
	for _, i := range w.Characters {
		c, b, o := w.Walker(i), &w.Bodies[i], &w.Scene.Owners[i]
		if w.ride(i, m); c.Parked && !c.Recheck {
			continue
		}
		w.Scene.Touched.Add(i)
		feet, velocity := o.Pos, geom.Vec3{}
		// It waits with its carrier, even in the middle of a jump.
		if c.Parked, c.Recheck = true, true; m.Carrier < 0 || w.Bodies[m.Carrier].State != Parked {
			feet, velocity = m.Step(c, o.Pos, b.Mask)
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
			w.Scene.Want(i, bounds.Union(o.Bounds))
		} else if feet != o.Pos && w.Scene.Shadows.Holds(bounds) {
			w.Move(i, feet, o.Rot, bounds)
		}
	}
}

// ride tells the mover of the frame that a character is in. One that has just been put there starts at rest in it.
func (w *World) ride(i int32, m *walker.Mover) {
	c := w.Walker(i)
	m.Carrier = w.Carrier(i)
	if m.Sheltered = m.Carrier >= 0 && w.Underway(m.Carrier) && (!c.Grounded || c.Ground.Kind == scene.OwnerKind); !m.Sheltered {
		return
	}
	if c.Recheck = true; c.Placed && c.Drift == (geom.Vec3{}) && c.Rise == 0 {
		c.Drift = (*neighbours)(w).Carry(m.Carrier, w.Scene.Owners[i].Pos).Scale(Rate)
	}
}

// Anticipate gives a character the velocity that it will have in this tick if its own walk stays the same. Without
// it, cargo that starts or stops with a carriage would run into a passenger who had yet to.
func (w *World) Anticipate(i int32) {
	c, b := w.Walker(i), &w.Bodies[i]
	deck := c.Deck()
	if c.Placed && c.Drift == (geom.Vec3{}) && c.Rise == 0 {
		deck = w.Carrier(i)
	} else if deck >= 0 && w.Scene.Owners[deck].Generation != c.Ground.Generation {
		return
	}
	if deck >= 0 && b.State == Awake {
		carried := w.PointVelocity(deck, w.Scene.Owners[i].Pos)
		b.Vel, c.Carried = b.Vel.Sub(c.Carried).Add(carried), carried
	}
}

// StandsOn returns the owner that a character stands on, or -1.
func (w *World) StandsOn(i int32) int32 { return w.Walker(i).Deck() }

// neighbours is the world as a character sees it.
type neighbours World

func (n *neighbours) Blocks(i int32, layers landblock.Layers) bool {
	return (*World)(n).Kind(i) == None || n.Bodies[i].Mask&layers != 0
}

func (n *neighbours) Yields(i int32) bool { return (*World)(n).Kind(i) == Dynamic }

func (n *neighbours) Carry(i int32, p geom.Vec3) geom.Vec3 {
	if (*World)(n).Kind(i) == None || n.Bodies[i].Moved != n.Tick {
		return geom.Vec3{}
	}
	b, o := &n.Bodies[i], &n.Scene.Owners[i]
	carry := o.Pos.Sub(b.PrevPos)
	if arm := p.Sub(b.PrevPos); o.Rot != b.PrevRot {
		carry = carry.Add(o.Rot.Mul(b.PrevRot.Inverse()).Rotate(arm).Sub(arm))
	}
	return carry
}

func (n *neighbours) PointVelocity(i int32, p geom.Vec3) geom.Vec3 {
	return (*World)(n).PointVelocity(i, p)
}

func (n *neighbours) Push(i int32, point, direction geom.Vec3, speed, most float64) {
	if n.Yields(i) {
		n.Stepper.Push(i, point, direction, speed, most)
	}
}
