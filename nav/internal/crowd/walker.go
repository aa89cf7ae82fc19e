package crowd

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/route"
	"github.com/terrane/terrane/shadow"
)

// Goal is where a walker is going, and how.
type Goal struct {
	Position geom.Vec3 `wire:"position"`
	Speed    float64   `wire:"speed"`
	// Radius is how near counts as there.
	Radius float64 `wire:"radius"`
}

// Activity is what a walker is doing.
type Activity uint8

// The activities.
const (
	// Idle has no goal.
	Idle Activity = iota
	// Planning waits for its first path.
	Planning
	Walking
	// Crossing is on a link.
	Crossing
	// Waiting has come as far as is known, and goes on when more ground is there.
	Waiting
	// Blocked has long made no headway along its path, or keeps failing to cross a link.
	Blocked
	// Stranded has no path, and looks for one again when the world changes.
	Stranded
)

// String returns the activity's name in lower case.
func (a Activity) String() string {
	return [...]string{"idle", "planning", "walking", "crossing", "waiting", "blocked", "stranded"}[min(a, Stranded)]
}

// EventKind says what happened to a walker.
type EventKind uint8

// The kinds of event.
const (
	// Arrived has come to its goal, and is Idle.
	Arrived EventKind = iota + 1
	// Stuck has become Blocked.
	Stuck
	// NoPath has become Stranded.
	NoPath
	// AtLink has come to a link, and is Crossing.
	AtLink
)

// String returns "arrived", "stuck", "no path" or "at link".
func (k EventKind) String() string {
	return [...]string{"", "arrived", "stuck", "no path", "at link"}[min(k, AtLink)]
}

// Event is something that happened to a walker.
type Event struct {
	Kind  EventKind
	Owner shadow.Owner
	Map   uint64
	// For AtLink, Crossing is the link and To its far end.
	Crossing route.Crossing
	To       geom.Vec3
}

// Walker is a character that has a goal.
type Walker struct {
	Owner    shadow.Owner `wire:"owner"`
	Map      uint64       `wire:"map"`
	Goal     Goal         `wire:"goal"`
	Activity Activity     `wire:"activity"`

	// Path never changes, and may be nil. Next is the point that it is heading for, and Beyond the path's length from there on.
	Path   *route.Path `wire:"path"`
	Next   int         `wire:"next"`
	Beyond float64     `wire:"beyond"`
	// Outdated is true if the path is to an earlier goal. Checked is the hash of the last mesh that it was seen to hold on.
	Outdated bool   `wire:"outdated"`
	Checked  uint64 `wire:"checked"`
	// PlanAt is the tick from which it wants a new path, or 0. Planned is that in which it got the last.
	PlanAt  uint64 `wire:"planAt"`
	Planned uint64 `wire:"planned"`

	// Least is the least that it has had left to walk. Flowed is the last tick in which it, or a queue that it is in, made headway.
	Least  float64 `wire:"least"`
	Flowed uint64  `wire:"flowed"`

	// Heading is the unit direction, in plan, in which its path goes; or zero.
	Heading geom.Vec3 `wire:"heading"`
	// Course is that of a point well along its path, which is the same for all who go one way through a door.
	Course geom.Vec3 `wire:"course"`
	// Serial counts walkers as they are added.
	Serial uint64 `wire:"serial"`
	// The lower rank has the right of way. OwnRank is at first the serial. Rank is the least in its stream, as of RankAge ticks ago.
	OwnRank int64 `wire:"ownRank"`
	Rank    int64 `wire:"rank"`
	RankAge int   `wire:"rankAge"`
	// Cornered counts the ticks for which it has given way to a stream that gets nowhere.
	Cornered int `wire:"cornered"`
	// Side is 1 or -1 while it goes round something to the left or to the right.
	Side float64 `wire:"side"`
	// Throng is how far away its farthest neighbour was, if it had too many to heed them all; or 0.
	Throng float64 `wire:"throng"`

	// Link is the kind that it is Crossing, since the tick Began. Leap is its speed in plan, in a jump.
	Link  route.LinkKind `wire:"link"`
	Began uint64         `wire:"began"`
	Leap  float64        `wire:"leap"`
	// Misses counts the times running that it has failed to cross the link with the id Missed.
	Misses uint8  `wire:"misses"`
	Missed uint64 `wire:"missed"`
}

// wantPlan asks for a new path from some tick on, unless it has asked for one sooner.
func (w *Walker) wantPlan(tick uint64) {
	if w.PlanAt == 0 || tick < w.PlanAt {
		w.PlanAt = max(tick, 1)
	}
}

// crossingFrom returns the link that starts at a point of the path, or nil.
func (w *Walker) crossingFrom(point int) *route.Crossing {
	for i := range w.Path.Crossings {
		if w.Path.Crossings[i].From == point {
			return &w.Path.Crossings[i]
		}
	}
	return nil
}

// headFor makes a point of the path the next.
func (w *Walker) headFor(point int) {
	w.Next, w.Beyond = point, 0
	for i := point + 1; i < len(w.Path.Points); i++ {
		w.Beyond += w.Path.Points[i].Sub(w.Path.Points[i-1]).Len()
	}
}

// hasWay reports whether it has points to follow.
func (w *Walker) hasWay() bool { return w.Path != nil && len(w.Path.Points) > 0 }

// left returns how far it has to go along its path from some feet.
func (w *Walker) left(feet geom.Vec3) float64 {
	return w.Beyond + w.Path.Points[w.Next].Sub(feet).Len()
}

// pointAlong returns the point of its path that is some metres on from its feet, or else the last.
func (w *Walker) pointAlong(feet geom.Vec3, distance float64) geom.Vec3 {
	for _, p := range w.Path.Points[w.Next:] {
		length := p.Sub(feet).Len()
		if length > distance {
			return feet.AddScaled(p.Sub(feet), distance/length)
		}
		feet, distance = p, distance-length
	}
	return feet
}

func (c *Crowd) emit(w *Walker, kind EventKind) *Event {
	c.Events = append(c.Events, Event{Kind: kind, Owner: w.Owner, Map: w.Map})
	return &c.Events[len(c.Events)-1]
}
