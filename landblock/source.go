package landblock

import (
	"context"

	"github.com/terrane/terrane/geom"
)

// Detail is how much of a landblock is wanted or resident.
type Detail uint8

// The levels of detail, least first.
const (
	// Absent is none of it.
	Absent Detail = iota
	// Far is the terrain alone.
	Far
	// Near is everything.
	Near
)

// String returns "absent", "far" or "near".
func (d Detail) String() string { return [...]string{"absent", "far", "near"}[min(d, Near)] }

// Source supplies a world's content. Its methods are called from several goroutines at once.
//
// A source may also implement [Manifests], [Hashed] and [Landmarks]. One that wraps another has only those that it
// passes on.
type Source interface {
	// Layout is called once, when the world opens.
	Layout() Layout
	// Load returns a landblock. It may take its time, and should give up when ctx ends. Asked for Far, it may
	// leave out everything but the terrain and the visitors. A place with nothing in it is the zero Content,
	// not an error. The caller does not change what it is given.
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

// Landmarks is implemented by a Source that knows its busiest places. The soak and the inspector start from them.
type Landmarks interface {
	// Landmarks returns them, best first, in a slice that is the caller's.
	Landmarks() []ID
}
