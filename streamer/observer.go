package streamer

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/streamer/internal/interest"
)

// The default radii of an observer's rings, in landblocks, and the greatest.
const (
	DefaultNear = 4
	DefaultFar  = 12
	MaxRadius   = 128
)

// None is the radius of a ring that holds only the observer's own landblock, since 0 means the default.
const None = -1

// Follower is something that moves, such as a physics.Body.
type Follower interface {
	// Position returns an error if there is none, and then the observer stays where it is.
	Position() (geom.Vec3, error)
}

// ObserverDef describes an observer.
type ObserverDef struct {
	Position geom.Vec3
	// Follow, if it is set, gives the position in each Update.
	Follow Follower
	// Near and Far are the radii of the two square rings, in landblocks. 0 means the default, or the other radius
	// if the default would put the near ring outside the far one.
	Near, Far int
	// KeepOutdoors holds the rings even deep indoors, where otherwise only the landblocks that the interior lies
	// in are held.
	KeepOutdoors bool
}

// Observer is a place that the world is kept resident around.
type Observer struct {
	streamer *Streamer // nil once removed
	observerState
	// commits is the root's count when held was worked out.
	commits uint64
}

// observerState is the part of an observer that a snapshot copies.
type observerState struct {
	follow    Follower       `wire:"-"`
	rings     interest.Rings `wire:"inline"`
	held      bool           `wire:"held"`
	heldSince time.Duration  `wire:"heldSince"`
}

var (
	errRemoved  = fmt.Errorf("%w: the observer has been removed", collision.ErrStale)
	errPosition = fmt.Errorf("%w: the position is not finite, or is outside the world", collision.ErrArgument)
)

// AddObserver adds an observer. Loading starts in the next Update.
func (s *Streamer) AddObserver(def ObserverDef) (*Observer, error) {
	def = def.followed()
	if err := s.enterWatch(); err != nil {
		return nil, err
	}
	defer s.leaveWatch()
	o := &Observer{streamer: s}
	o.rings.Window.Rects = interest.NoRects()
	if err := o.define(def); err != nil {
		return nil, err
	}
	s.watch.observers = append(s.watch.observers, o)
	s.changed()
	return o, nil
}

// Observers returns the observers, in the order in which they were added.
func (s *Streamer) Observers() []*Observer { return slices.Clone(s.watch.observers) }

func radii(near, far int) (int32, int32, error) {
	n, f := max(0, cmp.Or(near, DefaultNear)), max(0, cmp.Or(far, DefaultFar))
	if near == 0 {
		n = min(n, f)
	} else if far == 0 {
		f = max(n, f)
	}
	if min(near, far) < None || n > f || f > MaxRadius {
		return 0, 0, fmt.Errorf("%w: the near radius (%d) must be at most the far one (%d), and both from 0 to %d", collision.ErrArgument, near, far, MaxRadius)
	}
	return int32(n), int32(f), nil
}

func (o *Observer) enter() (*Streamer, error) {
	if o.streamer == nil {
		return nil, errRemoved
	}
	return o.streamer, o.streamer.enterWatch()
}

// Redefine changes everything about the observer.
func (o *Observer) Redefine(def ObserverDef) error {
	def = def.followed()
	s, err := o.enter()
	if err != nil {
		return err
	}
	defer s.leaveWatch()
	return o.define(def)
}

// followed returns the definition with the position of what it follows, if that has one.
func (def ObserverDef) followed() ObserverDef {
	if def.Follow != nil {
		if p, err := def.Follow.Position(); err == nil {
			def.Position = p
		}
	}
	return def
}

func (o *Observer) define(def ObserverDef) error {
	near, far, err := radii(def.Near, def.Far)
	if err != nil {
		return err
	}
	if !o.rings.Place(o.streamer.space, def.Position) {
		return errPosition
	}
	r := &o.rings
	o.follow, r.Near, r.Far, r.KeepOutdoors, r.Moved = def.Follow, near, far, def.KeepOutdoors, true
	return nil
}

// MoveTo puts the observer somewhere. A move beyond its near ring is a teleport, whose destination is loaded ahead
// of other work. One that follows something goes back to that in the next Update: first call Follow with nil.
func (o *Observer) MoveTo(position geom.Vec3) error {
	s, err := o.enter()
	if err != nil {
		return err
	}
	defer s.leaveWatch()
	if !o.rings.Place(s.space, position) {
		return errPosition
	}
	return nil
}

// Follow makes the observer take its position from something in each Update, or with nil stay where it is.
func (o *Observer) Follow(follower Follower) error {
	s, err := o.enter()
	if err == nil {
		o.follow = follower
		s.leaveWatch()
	}
	return err
}

// Remove gives up what the observer holds.
func (o *Observer) Remove() error {
	s, err := o.enter()
	if err != nil {
		return err
	}
	defer s.leaveWatch()
	s.watch.remove(&o.rings.Window)
	s.watch.setHeld(o, false)
	s.watch.observers = slices.DeleteFunc(s.watch.observers, func(other *Observer) bool { return other == o })
	o.streamer = nil
	s.changed()
	return nil
}

// Held reports whether, as of the last Update, the observer is waiting for its own landblock or for what reaches
// into it, and for how long it has been. A game shows its loading cue by this.
func (o *Observer) Held() (bool, time.Duration) {
	if !o.held {
		return false, 0
	}
	return true, o.streamer.now - o.heldSince
}

// Deep reports whether the observer is so far indoors that it holds only the interior's landblocks.
func (o *Observer) Deep() bool { return o.rings.Deep() }

// Def returns the observer's definition as it is now, with its radii filled in.
func (o *Observer) Def() ObserverDef {
	if o.streamer == nil {
		return ObserverDef{}
	}
	return ObserverDef{
		Position: o.streamer.space.Out(o.rings.Position), Follow: o.follow, KeepOutdoors: o.rings.KeepOutdoors,
		Near: cmp.Or(int(o.rings.Near), None), Far: cmp.Or(int(o.rings.Far), None),
	}
}

// AppendPositions appends where each observer is now, in the order in which they were added.
func (s *Streamer) AppendPositions(to []geom.Vec3) []geom.Vec3 {
	space := s.space
	for _, o := range s.watch.observers {
		at := space.Out(o.rings.Position)
		if o.follow != nil {
			if p, err := o.follow.Position(); err == nil && space.Holds(space.In(p)) {
				at = p
			}
		}
		to = append(to, at)
	}
	return to
}
