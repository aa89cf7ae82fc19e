package physics

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/internal/character"
	"github.com/terrane/terrane/shadow"
)

// sweepMargin is how near a kinematic body's path must come to a character to concern it, in metres.
const sweepMargin = 2 * character.Skin

// sweep is a kinematic body whose path in this tick comes near a character.
type sweep struct{ character, body int32 }

// pendingMove is how far a character that has yet to step is expected to go, by no will of its own.
type pendingMove struct {
	// It will be carried by its ground, has been shoved by other characters, and is foreseen to be driven by a kinematic body.
	carried, shoved, driven geom.Vec3
	// passive is the velocity that the solver takes all that to give it.
	passive geom.Vec3
	// resting is true while its rest is up to date.
	resting bool
}

// prepareCharacters is called before anything moves. It finds the platforms of those that have been placed, and the
// kinematic bodies that are coming for each.
func (w *BodyTable) prepareCharacters(log *tickLog) {
	if w.sweeps, w.shoved, w.stepping = w.sweeps[:0], w.shoved[:0], -1; len(w.states) == 0 {
		return
	}
	for k := range w.states {
		if c := &w.states[k]; c.Placed && !c.Parked {
			w.Owners.Touch(c.Owner)
			w.controlNow(c).FindPlatform(c, w.Owners.At(c.Owner).Pos)
		}
	}
	for k := range log.moves {
		m := &log.moves[k]
		if w.Owners.At(m.body).Kind == shadow.Solid {
			w.Owners.Each(m.swept.Grow(sweepMargin), func(i int32) {
				if w.Kind(i) == CharacterBody && w.MayCollide(i, m.body) {
					w.sweeps = append(w.sweeps, sweep{i, m.body})
				}
			})
		}
	}
	slices.SortFunc(w.sweeps, func(a, b sweep) int {
		return cmp.Or(cmp.Compare(a.character, b.character), cmp.Compare(a.body, b.body))
	})
	if w.Stepper != nil {
		w.foreseeDrives()
	}
}

// sweepingOf lists the kinematic bodies that are coming for a character. The next call reuses the list.
func (w *BodyTable) sweepingOf(i int32) []int32 {
	w.sweeping = w.sweeping[:0]
	at, _ := slices.BinarySearchFunc(w.sweeps, i, func(s sweep, i int32) int { return cmp.Compare(s.character, i) })
	for ; at < len(w.sweeps) && w.sweeps[at].character == i; at++ {
		w.sweeping = append(w.sweeping, w.sweeps[at].body)
	}
	return w.sweeping
}

// moveCharacters steps each character in turn, once all else has moved. It returns how many did not sit out the tick.
func (w *BodyTable) moveCharacters(log *tickLog) (stepped int) {
	for _, i := range w.Characters {
		c := w.Character(i)
		if c.Parked || c.Stalled || c.Grounded && c.Ground.Kind != collision.Owner {
			continue
		}
		if ahead := w.controlNow(c).GroundMotion(c, w.Owners.At(i).Pos); ahead != (geom.Vec3{}) {
			w.pending[w.Bodies[i].Slot].carried, log.ahead = ahead, append(log.ahead, logged[geom.Vec3]{i, ahead})
		}
	}
	for _, i := range w.Characters {
		p := &w.pending[w.Bodies[i].Slot]
		shoved := p.shoved
		if *p, w.stepping = (pendingMove{resting: p.resting}), i; shoved != (geom.Vec3{}) {
			log.shoved = append(log.shoved, logged[geom.Vec3]{i, shoved})
		}
		if ticks := w.ticksOf(i, log); ticks > 0 {
			w.moveCharacter(i, ticks, log)
			stepped++
		} else {
			w.Owners.Touch(i) // Anticipate has set its velocity
		}
	}
	return stepped
}

// ticksOf returns how many ticks a character takes in this one. While their line is cut, those that are not near and are strolling
// take turns at long steps: of two ticks, and of four if they are far and the cut is over a half.
func (w *BodyTable) ticksOf(i int32, log *tickLog) int {
	cut, relevance := w.Savings.Limits[CharacterLine].Cut, w.Bodies[i].Relevance
	if cut == 0 || relevance == Near || len(w.Observers) == 0 || !w.strolls(i, log) {
		return 1
	}
	stride := 2
	if cut > 0.5 && relevance >= Far {
		stride = MaxStride
	}
	if (w.Tick+uint64(i))%uint64(stride) != 0 {
		return 0
	}
	return stride
}

// strolls reports whether a character stands or walks on the static world, much as it did in its last step, and nothing else moves it.
// One that is turning or stopping must answer at once, or it would overshoot its goal again and again. So must one whose terrain has
// changed, or it would be left beneath it until its turn.
func (w *BodyTable) strolls(i int32, log *tickLog) bool {
	const change = 0.25
	b, c := &w.Bodies[i], w.Character(i)
	lack := c.Wish.Sub(c.Walked)
	lack.Y = 0
	return c.Grounded && c.Ground.Kind != collision.Owner && c.Jump == 0 && !c.Placed && !c.Buried &&
		lack.LenSq() <= float64(change*change*c.Wish.LenSq()) &&
		b.Aboard == 0 && !b.Wet && len(w.sweepingOf(i)) == 0 && lookUp(log.blows, i) == character.Blow{} && lookUp(log.shoved, i) == geom.Vec3{}
}

func (w *BodyTable) moveCharacter(i int32, ticks int, log *tickLog) {
	c, b, o := w.Character(i), &w.Bodies[i], w.Owners.At(i)
	ctl := w.controlNow(c)
	if c.Parked && !c.Recheck && !ctl.IgnoreAbsent {
		return
	}
	if ctl.Sweeping, ctl.Blow, ctl.Shoved = w.sweepingOf(i), lookUp(log.blows, i), lookUp(log.shoved, i); w.atRest(c, ctl) {
		return
	}
	w.Owners.Touch(i)
	was := touching{c.Grounded || c.Placed || c.Swimming, c.AtWall, c.AtCeiling, c.Crushed}
	ctl.Dt = float64(float64(ticks) * TickSeconds)
	feet, velocity := w.stepCharacter(ctl, c, o.Pos)
	w.noteRest(c, ctl, feet != o.Pos || c.Parked)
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
	} else {
		w.Skipped = uint8(ticks - 1)
		w.placeCharacter(c, feet)
		w.Skipped = 0
		w.reportImpacts(c, was, &ctl.Impacts)
	}
}

func (w *BodyTable) placeCharacter(c *character.State, feet geom.Vec3) {
	if o, bounds := w.Owners.At(c.Owner), c.Bounds(feet); feet != o.Pos && w.Owners.Holds(bounds) {
		w.Move(c.Owner, feet, o.Rot, bounds)
	}
}

// stepCharacter runs a character's tick in the present or the past. It waits with its carrier, even in the middle of a jump,
// and for its water.
func (w *BodyTable) stepCharacter(ctl *character.Controller, c *character.State, feet geom.Vec3) (to, velocity geom.Vec3) {
	var water Immersion
	if w.Liquid != nil {
		water = w.Liquid.Around(feet, c.Height)
	}
	if ctl.Carrier >= 0 && w.Bodies[ctl.Carrier].State == Parked || water.Unknown && !ctl.IgnoreAbsent {
		c.Parked, c.Recheck = true, true
		return feet, geom.Vec3{}
	}
	if water.Density > 0 {
		ctl.Water = character.Water{Depth: max(0, water.Surface-feet.Y), Current: water.Current}
	}
	return ctl.Step(c, feet)
}

// touching is what a character's events compare with.
type touching struct{ ground, wall, ceiling, crushed bool }

func (w *BodyTable) reportImpacts(c *character.State, was touching, impacts *character.Impacts) {
	report := func(kind EventKind, t *character.Touch, speed float64) {
		e := w.Emit(kind, c.Owner)
		e.Other, e.Point, e.Normal, e.Speed = w.thingOf(t.Ref, t.Generation), t.Point, t.Normal, speed
	}
	if g := &c.Ground; c.Grounded && !was.ground {
		report(Landed, &character.Touch{Ref: g.Ref, Generation: g.Generation, Point: g.Point, Normal: g.Normal}, impacts.Ground)
	}
	if c.AtWall && !was.wall {
		report(HitWall, &c.Wall, impacts.Wall)
	}
	if c.AtCeiling && !was.ceiling {
		report(HitCeiling, &c.Ceiling, impacts.Ceiling)
	}
	if c.Crushed && !was.crushed {
		e := w.Emit(Crushed, c.Owner)
		e.Other = collision.Thing{Kind: collision.Owner, Owner: w.Owners.Handle(impacts.Crusher.Find(w.Owners))}
		e.Point, e.Normal = w.Owners.At(c.Owner).Bounds.Centre(), c.Squeezes[0].Offset.Unit()
	}
}
