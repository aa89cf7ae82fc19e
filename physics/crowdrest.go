package physics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/internal/character"
	"github.com/terrane/terrane/shadow"
)

// Most characters of a game stand still for most of the time. A step that changed nothing would change nothing again, so it
// is not run until the character, the static world or the bodies near it have changed. That alters no result, and so what is
// kept here is no part of the state.

// rest is the last step of a character that did not move it, and met no body.
type rest struct {
	state   character.State
	feet    geom.Vec3
	seen    geom.Box
	commits uint64
	liquid  Liquid
	// settled is true if the step began with that state too.
	settled bool
}

// atRest reports whether a character's step would be the same as its last, which changed nothing.
func (w *BodyTable) atRest(c *character.State, ctl *character.Controller) bool {
	slot := w.Bodies[c.Owner].Slot
	if !w.pending[slot].resting {
		return false
	}
	r := &w.rests[slot]
	same := r.commits == w.Commits() && r.liquid == w.Liquid && r.feet == w.Owners.At(c.Owner).Pos && r.state == *c && leftAlone(ctl)
	if w.pending[slot].resting = same; !same || !r.settled {
		return false
	}
	w.Owners.Each(r.seen, func(i int32) { same = same && (i == c.Owner || w.Owners.At(i).Kind != shadow.Solid) })
	return same
}

func leftAlone(ctl *character.Controller) bool {
	return ctl.Carrier < 0 && len(ctl.Sweeping) == 0 && ctl.Shoved == geom.Vec3{} && ctl.Blow == character.Blow{}
}

// noteRest is told of each step that has been run.
func (w *BodyTable) noteRest(c *character.State, ctl *character.Controller, moved bool) {
	slot := w.Bodies[c.Owner].Slot
	p := &w.pending[slot]
	if moved || !c.Grounded || !leftAlone(ctl) || ctl.Water != (character.Water{}) {
		p.resting = false
		return
	}
	r := &w.rests[slot]
	r.settled, r.state, r.feet = p.resting && r.state == *c, *c, w.Owners.At(c.Owner).Pos
	r.commits, r.liquid = w.Commits(), w.Liquid
	r.seen, p.resting = ctl.Alone()
}
