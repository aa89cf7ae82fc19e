package physics

import (
	"fmt"

	"github.com/terrane/terrane/collision"
)

// Group is a number of the game's choice. Bodies in the same group pass through each other, and a sensor does not sense
// its own group. 0 is no group.
type Group uint32

// Group returns the body's group.
func (b Body) Group() (Group, error) {
	t, i, err := b.find()
	if err != nil {
		return 0, err
	}
	return t.Bodies[i].Group, nil
}

// SetGroup moves the body to another group. That wakes it, and whatever it then meets or stops touching.
func (b Body) SetGroup(group Group) error { return apply(b, setGroup{b, group}) }

type setGroup struct {
	body  Body  `wire:"body"`
	group Group `wire:"group"`
}

func (setGroup) Name() string { return "physics.Body.SetGroup" }

func (c setGroup) Run() error {
	t, i, err := c.body.find()
	if err == nil && t.Bodies[i].Group != c.group {
		t.Bodies[i].Group = c.group
		t.filterChanged(i)
	}
	return err
}

// SetIgnored makes the body and another pass through each other, or with false ends that. A change wakes both. Neither
// senses the other, and the pair is forgotten when either is removed.
func (b Body) SetIgnored(other Body, ignored bool) error {
	return apply(b, setIgnored{b, other, ignored})
}

type setIgnored struct {
	body    Body `wire:"body"`
	other   Body `wire:"other"`
	ignored bool `wire:"ignored"`
}

func (setIgnored) Name() string { return "physics.Body.SetIgnored" }

func (c setIgnored) Run() error {
	t, i, j, err := c.body.findPair(c.other)
	if err == nil && t.exclusions.between(i, j).ignored != c.ignored {
		t.exclusions.setIgnored(i, j, c.ignored)
		t.filterChanged(i)
		t.filterChanged(j)
	}
	return err
}

// Ignores reports what SetIgnored last set for the body and another, on either of the two.
func (b Body) Ignores(other Body) (bool, error) {
	t, i, j, err := b.findPair(other)
	return err == nil && t.exclusions.between(i, j).ignored, err
}

var errPair = fmt.Errorf("%w: a body can ignore only another body of its own world", collision.ErrArgument)

func (b Body) findPair(other Body) (t *BodyTable, i, j int32, err error) {
	if t, i, err = b.find(); err == nil {
		_, j, err = other.find()
	}
	if err == nil && (other.world != b.world || i == j) {
		err = errPair
	}
	return t, i, j, err
}

func (w *BodyTable) filterChanged(i int32) {
	w.Owners.Touch(i)
	if w.Stepper != nil {
		w.Stepper.FilterChanged(i)
	}
}

// MayCollide reports whether two different bodies stop each other: each is on a layer in the other's mask, and no group,
// ignored pair or joint keeps them apart. Wherever two bodies meet, this decides. It only reads, so workers may call it.
func (w *BodyTable) MayCollide(i, j int32) bool {
	a, b := &w.Bodies[i], &w.Bodies[j]
	return a.Mask&w.Owners.At(j).Layers != 0 && b.Mask&w.Owners.At(i).Layers != 0 && !a.Group.shared(b.Group) && !w.exclusions.between(i, j).holds()
}

// senses reports whether a sensor reports an owner. A joint between them does not hide it.
func (w *BodyTable) senses(sensor, i int32) bool {
	s := &w.Bodies[sensor]
	return s.Mask&w.Owners.At(i).Layers != 0 &&
		(w.Kind(i) == NoBody || !s.Group.shared(w.Bodies[i].Group) && !w.exclusions.between(sensor, i).ignored)
}

func (g Group) shared(other Group) bool { return g != 0 && g == other }

// ExcludeJoined counts one more joint that keeps two bodies from colliding or, with -1, one fewer. A restore forgets the
// counts, and the stepper gives them again.
func (w *BodyTable) ExcludeJoined(i, j, joints int32) {
	e := w.exclusions.between(i, j)
	e.joints += joints
	w.exclusions.set(i, j, e)
}
