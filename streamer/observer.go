package streamer

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/guard"

	"github.com/terrane/terrane/landblock"
)

// The default radii of an observer's rings, in landblocks, and the greatest.
const (
	DefaultNear = 4
	DefaultFar  = 12
	MaxRadius   = 128
)

// None is the radius of a ring that holds only the observer's own landblock, since 0 means the default.
const None = -1

// An observer is deep indoors from when its cell is farther than the first of these from the outside, in metres
// through portals, until it is nearer than the second.
const deepAfter, deepUntil = 96, 64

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
	sight
	// commits is the root's count when held was worked out.
	commits uint64
}

// sight is the state of an observer, which a snapshot copies.
type sight struct {
	follow       Follower `wire:"-"`
	near         int32    `wire:"near"`
	far          int32    `wire:"far"`
	keepOutdoors bool     `wire:"keepOutdoors"`

	position geom.Vec3 `wire:"position"`
	// moved is true if the position or the rings have changed since they were planned for.
	moved bool `wire:"moved"`
	// planned is the position when the window last moved, in the landblock centre.
	planned  geom.Vec3        `wire:"planned"`
	centre   landblock.Square `wire:"centre"`
	interior interior         `wire:"interior"`
	window   window           `wire:"window"`

	held      bool          `wire:"held"`
	heldSince time.Duration `wire:"heldSince"`
}

// interior is the version of a landblock that an observer is deep in, if it is.
type interior struct {
	deep bool             `wire:"deep"`
	home landblock.Square `wire:"home"`
	hash uint64           `wire:"hash"`
}

// watch is the observers.
type watch struct {
	observers []*Observer
	pins      []*Pin
	// rivals is scratch space for moving a window.
	rivals []*window
	// turn is the observer to plan for first, so that none starves when the budget runs out.
	turn int
	held int
}

var (
	errRemoved  = fmt.Errorf("%w: the observer has been removed", collision.ErrStale)
	errPosition = fmt.Errorf("%w: the position is not finite, or is outside the world", collision.ErrArgument)
)

// AddObserver adds an observer. Loading starts in the next Update.
func (s *Streamer) AddObserver(def ObserverDef) (*Observer, error) {
	o := &Observer{streamer: s, sight: sight{window: window{rects: noRects()}}}
	if err := o.Redefine(def); err != nil {
		return nil, err
	}
	s.observers = append(s.observers, o)
	s.changed()
	return o, nil
}

// Observers returns the observers, in the order in which they were added.
func (s *Streamer) Observers() []*Observer { return slices.Clone(s.observers) }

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
	return o.streamer, o.streamer.enter(guard.Change)
}

// Redefine changes everything about the observer.
func (o *Observer) Redefine(def ObserverDef) error {
	s, err := o.enter()
	if err != nil {
		return err
	}
	defer s.guard.Leave()
	near, far, err := radii(def.Near, def.Far)
	if err != nil {
		return err
	}
	if def.Follow != nil {
		if p, err := def.Follow.Position(); err == nil {
			def.Position = p
		}
	}
	if !o.place(def.Position) {
		return errPosition
	}
	o.follow, o.near, o.far, o.keepOutdoors, o.moved = def.Follow, near, far, def.KeepOutdoors, true
	return nil
}

func (o *Observer) place(p geom.Vec3) bool {
	space := o.streamer.space
	if p = space.In(p); !space.Holds(p) {
		return false
	}
	o.position, o.moved = p, o.moved || p != o.position
	return true
}

// MoveTo puts the observer somewhere. A move beyond its near ring is a teleport, whose destination is loaded ahead
// of other work. One that follows something goes back to that in the next Update: first call Follow with nil.
func (o *Observer) MoveTo(position geom.Vec3) error {
	s, err := o.enter()
	if err != nil {
		return err
	}
	defer s.guard.Leave()
	if !o.place(position) {
		return errPosition
	}
	return nil
}

// Follow makes the observer take its position from something in each Update, or with nil stay where it is.
func (o *Observer) Follow(follower Follower) error {
	s, err := o.enter()
	if err == nil {
		o.follow = follower
		s.guard.Leave()
	}
	return err
}

// Remove gives up what the observer holds.
func (o *Observer) Remove() error {
	s, err := o.enter()
	if err != nil {
		return err
	}
	defer s.guard.Leave()
	s.moveWindow(&o.window, noRects(), false)
	s.setHeld(o, false)
	s.observers = slices.DeleteFunc(s.observers, func(other *Observer) bool { return other == o })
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
func (o *Observer) Deep() bool { return o.interior.deep }

func (s *Streamer) followObservers() {
	for _, o := range s.observers {
		if o.follow != nil {
			if p, err := o.follow.Position(); err == nil {
				o.place(p)
			}
		}
		if o.moved && !o.held && s.space.At(o.position) != o.centre || o.window.rects[keepFar].Count() == 0 {
			s.checkHeld(o)
		}
	}
	if s.held > 0 && s.config.Lockstep == 0 {
		s.meter.frame.Budget = s.config.Budget.HeldTime
	}
	// Planning may take half of the frame, so that publishing never starves.
	for range s.observers {
		s.turn = (s.turn + 1) % len(s.observers)
		if o := s.observers[s.turn]; o.moved && s.plan(o) {
			if s.meter.charge(Planning, 0); !s.meter.hasTime(2) {
				break
			}
		}
	}
}

// plan moves an observer's window if it must, and reports whether it did.
func (s *Streamer) plan(o *Observer) bool {
	o.moved = false
	space, was := s.space, o.interior
	centre := space.At(o.position)
	own := landblock.Rect{Min: centre, Max: centre}
	var rects [claims]landblock.Rect
	switch o.interior = s.interiorAround(o); {
	case !o.interior.deep:
		rects = s.rectsFor(grow(own, o.near), grow(own, o.far), own, hysteresis)
		// A character cannot reach a border until what is beyond it is resident.
		rects[essential] = rects[essential].With(grow(own, 1).Min).With(grow(own, 1).Max)
	case o.interior != was || centre != o.centre:
		home, bounds := s.residency.Record(o.interior.home), geom.EmptyBox()
		for i := range home.Rooms() {
			bounds = bounds.Union(home.Rooms()[i].Bounds)
		}
		needed := space.Under(bounds.Shift(space.Origin(home.Square()))).With(home.Square())
		rects = s.rectsFor(needed, needed, needed, 0)
	default:
		return false
	}
	if rects == o.window.rects && centre == o.centre {
		return false
	}
	teleport := !grow(o.window.rects[nearRing], 1).Has(centre)
	o.window.focus = o.position.Scale(1 / space.Size)
	if step := o.position.Sub(o.planned); !teleport {
		o.window.focus = o.window.focus.Add(geom.V(step.X, 0, step.Z).Unit())
	}
	o.planned, o.centre = o.position, centre
	s.moveWindow(&o.window, rects, teleport)
	s.checkHeld(o)
	return true
}

func (s *Streamer) interiorAround(o *Observer) interior {
	depth := float64(deepAfter)
	if o.interior.deep {
		depth = deepUntil
	}
	if home, cell := s.residency.CellAt(o.position); cell != nil && cell.Depth > depth && !o.keepOutdoors {
		return interior{true, home.Square(), home.Hash()}
	}
	return interior{}
}

// checkObservers looks again at what commits may have changed: whether each is held, and whether it is deep.
func (s *Streamer) checkObservers() {
	for _, o := range s.observers {
		if o.commits != s.root.Commits() {
			s.checkHeld(o)
			o.moved = o.moved || s.interiorAround(o) != o.interior
		}
	}
}

func (s *Streamer) checkHeld(o *Observer) {
	o.commits = s.root.Commits()
	id := s.space.At(o.position)
	s.setHeld(o, s.loader != nil && !s.residency.Ready(landblock.Rect{Min: id, Max: id}, collision.Fixed))
}

func (s *Streamer) setHeld(o *Observer, held bool) {
	switch {
	case held && !o.held:
		s.held++
		o.heldSince = s.now
	case o.held && !held:
		s.held--
	}
	o.held = held
}
