package physics

import (
	"errors"
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/physics/internal/character"
	"github.com/terrane/terrane/shadow"
)

// CharacterInput is what a player asks of a character for one tick.
type CharacterInput struct {
	// Move and Mode are as for [Character.Move] and [Character.SetMode].
	Move geom.Vec3
	Mode Mode
	// Unless they are zero, these are as for [Character.Jump], [Character.SetHeight] and [Body.SetVelocity].
	Jump, Height float64
	Throw        geom.Vec3
}

func (in *CharacterInput) check(params character.Params) error {
	switch {
	case !in.Move.Within(MaxCharacterSpeed) || !in.Throw.Within(MaxCharacterSpeed) || !(in.Jump >= 0 && in.Jump <= MaxCharacterSpeed):
		return errSpeed
	case in.Mode > Flying:
		return errMode
	case in.Height == 0:
		return nil
	}
	params.Height = in.Height
	return checkParams(&params)
}

// Control gives the character its input for the next tick. If there is no room for the height, it keeps the one that it has.
func (c Character) Control(in CharacterInput) error {
	_, s, err := c.state()
	if err == nil {
		err = in.check(s.Params)
	}
	if err == nil {
		err = errors.Join(c.SetMode(in.Mode), c.Move(in.Move))
	}
	if err == nil && in.Jump != 0 {
		err = c.Jump(in.Jump)
	}
	if err == nil && in.Height != 0 && in.Height != s.Height {
		_, err = c.SetHeight(in.Height)
	}
	if err == nil && in.Throw != (geom.Vec3{}) {
		err = c.SetVelocity(in.Throw, geom.Vec3{})
	}
	return err
}

// Resimulate corrects a predicted character. inputs are those of the world's last ticks, oldest first, and from is its true
// state before them. It is stepped through them again, against the other bodies where they were in each, and ends in the
// present. Nothing else is stepped or pushed, and there are no events. The world's History must be at least len(inputs).
//
// Unless it is nil, states is as long as inputs, and is given the state after each.
func (c Character) Resimulate(from CharacterState, inputs []CharacterInput, states []CharacterState) error {
	last, err := c.rerun(&from, inputs, states)
	if err != nil {
		return err
	}
	return c.SetState(last) // which is all that a recording needs
}

func (c Character) rerun(from *CharacterState, inputs []CharacterInput, states []CharacterState) (last CharacterState, err error) {
	if c.world == nil {
		return last, ErrRemoved
	}
	if err := c.world.root.Guard().Enter(guard.Change); err != nil {
		return last, err
	}
	defer c.world.root.Guard().Leave()
	t, now, err := c.state()
	if err == nil {
		err = t.checkInputs(now, inputs, states)
	}
	if err != nil {
		return last, err
	}
	run := &t.rerun
	*run = rerun{pastBodies: pastBodies{stepBodies{t}, now.Owner, uint64(len(inputs))}}
	if run.state, run.feet, err = t.importState(now, from, run.ago); err != nil {
		return last, err
	}
	last = *from
	for k := range inputs {
		velocity := run.step(&inputs[k])
		if states != nil || run.ago == 0 {
			last = t.exportState(&run.state, run.feet, velocity, run.ago)
		}
		if states != nil {
			states[k] = last
		}
	}
	return last, nil
}

func (w *BodyTable) checkInputs(c *character.State, inputs []CharacterInput, states []CharacterState) error {
	if kept := w.Owners.HistoryTicks(); uint64(len(inputs)) > kept {
		return fmt.Errorf("%w: %d ticks cannot be run again, because the world's History has %d", collision.ErrArgument, len(inputs), kept)
	}
	if states != nil && len(states) != len(inputs) {
		return fmt.Errorf("%w: there are %d inputs and room for %d states", collision.ErrArgument, len(inputs), len(states))
	}
	for k := range inputs {
		if err := inputs[k].check(c.Params); err != nil {
			return fmt.Errorf("input %d: %w", k, err)
		}
	}
	return nil
}

// rerun is a character on its way through the past. The bodies are as they were after its last step.
type rerun struct {
	pastBodies
	state character.State
	feet  geom.Vec3
}

// step does what Control and the next tick did, and returns the character's velocity.
func (r *rerun) step(in *CharacterInput) (velocity geom.Vec3) {
	c := &r.state
	ctl := r.control(c, &r.pastBodies)
	c.SetMode(in.Mode)
	c.SetWish(r.Space.In(in.Move))
	if in.Jump != 0 {
		c.Jump = in.Jump
	}
	if in.Height != 0 && ctl.Fits(c, r.feet, in.Height) {
		c.Height = in.Height
	}
	if in.Throw != (geom.Vec3{}) {
		c.Throw(r.Space.In(in.Throw))
	}
	ctl.FindPlatform(c, r.feet)

	r.ago--
	ctl = r.control(c, &r.pastBodies)
	ctl.Sweeping = r.sweptBy()
	// A blow or a shove counts only if the character is about where it was then.
	blow, shoved := lookUp(r.log().blows, c.Owner), lookUp(r.log().shoved, c.Owner)
	if (blow != Blow{} || shoved != geom.Vec3{}) && r.Owners.Past(c.Owner, r.ago+1).Pos.Sub(r.feet).Within(c.Radius) {
		ctl.Blow, ctl.Shoved = blow, shoved
	}
	r.feet, velocity = r.stepCharacter(ctl, c, r.feet)
	return velocity
}

// sweptBy lists the kinematic bodies that came for the character in the tick.
func (r *rerun) sweptBy() []int32 {
	r.sweeping = r.sweeping[:0]
	bounds, moves := r.state.Bounds(r.feet).Grow(sweepMargin), r.log().moves
	for k := range moves {
		if m := &moves[k]; m.swept.Overlaps(bounds) && r.Owners.At(m.body).Kind != shadow.Sensor && r.Blocks(m.body, r.character) {
			r.sweeping = append(r.sweeping, m.body)
		}
	}
	return r.sweeping
}
