package landblock

import (
	"context"
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
)

// Detail is how much of a landblock is wanted or resident.
type Detail uint8

// The levels of detail, least first.
const (
	// Absent is none of it.
	Absent Detail = iota
	// Far is the terrain and the placed layers, such as water.
	Far
	// Near is everything.
	Near
)

// String returns "absent", "far" or "near".
func (d Detail) String() string { return [...]string{"absent", "far", "near"}[min(d, Near)] }

// Source supplies a world's content. Its methods are called from several goroutines at once.
//
// A source may also implement [Manifests], [Hashed], [Named], [Fingerprinted] and [Landmarks]. One that wraps another
// has only those that it passes on.
type Source interface {
	// Layout is called once, when the world opens.
	Layout() Layout
	// Load returns a landblock. It may take its time, and should give up when ctx ends. Asked for Far, it may
	// leave out everything but the terrain, the visitors and the placed layers, such as water. A place with nothing in
	// it is the zero Content, not an error. The caller does not change what it is given.
	Load(ctx context.Context, id ID, detail Detail) (Content, error)
}

// Layout is what a source says of its whole world.
type Layout struct {
	Grid Grid
	// Overhang is the farthest, in metres, that content reaches beyond its own landblock without being listed
	// among the Visitors of those that it reaches.
	Overhang float64
	// Bounds holds all the content; beyond it queries are clear. The zero box means that the world has no end.
	Bounds geom.Box
	// Sea is the world's, or nil. It has no end, whatever the Bounds.
	Sea *Sea
}

// Sea is water that fills all the outdoors beneath a level, where a landblock has no water of its own. Only package water
// gives it any effect.
type Sea struct {
	// Level is the height of its surface.
	Level float64
	// Density is in kg/m³. 0 means 1,000.
	Density float64
	// Current is its velocity.
	Current geom.Vec3
}

// The most that water may have, in kg/m³ and m/s.
const (
	MaxDensity = 1e5
	MaxCurrent = 100
)

// Err says why the sea cannot be used, or is nil. It may be called on a nil sea.
func (s *Sea) Err() error {
	switch {
	case s == nil:
	case !(math.Abs(s.Level) <= MaxHeight):
		return fmt.Errorf("the level must be within %g m of 0, not %g", MaxHeight, s.Level)
	case !(s.Density >= 0 && s.Density <= MaxDensity):
		return fmt.Errorf("the density must be from 0 to %g kg/m³, not %g", MaxDensity, s.Density)
	case !s.Current.Within(MaxCurrent):
		return fmt.Errorf("the current must be within %d m/s along each axis, not %v", MaxCurrent, s.Current)
	}
	return nil
}

// Manifest says what is in a landblock's column without loading it, counting whatever reaches in from others.
// It may overstate.
type Manifest struct {
	// Empty is true if there is nothing at all.
	Empty bool
	// Low and High bound the heights of whatever there is.
	Low, High float64
}

// Manifests is implemented by a Source that can describe landblocks cheaply. Without it, a landblock that is
// not resident is unknown at every height within the layout's bounds.
type Manifests interface {
	// Manifest is called by queries, so it must not block or allocate, and must always answer the same. If it panics,
	// the landblock is unknown at every height, and the streamer reports a failure.
	Manifest(id ID) Manifest
}

// Hashed is implemented by a Source that can say which content it has. A recording or a saved snapshot is then
// refused at once on any other, and not only when a landblock turns out to differ.
type Hashed interface {
	// ContentHash is the same for the same content in every process. 0 means that it is not known.
	ContentHash() uint64
}

// Named is implemented by a Source that knows which world it is, so that another world's store is refused.
type Named interface {
	// Name is the same for every version of the world. It is empty if there is none.
	Name() string
}

// Fingerprinted is implemented by a pack, so that a store can tell a later version of a world that has no name from
// another world.
type Fingerprinted interface {
	Fingerprint() Fingerprint
}

// Fingerprint is a small sample of what a pack holds.
type Fingerprint struct {
	// File is the name of the pack's file. It is only for messages.
	File string `json:"file"`
	Data []byte `json:"data"`
}

// Landmarks is implemented by a Source that knows its busiest places. The soak and the inspector start from them.
type Landmarks interface {
	// Landmarks returns them, best first, in a slice that is the caller's.
	Landmarks() []ID
}
