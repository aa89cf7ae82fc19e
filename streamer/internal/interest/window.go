// Package interest works out which landblocks are wanted, at what detail, and in what order.
//
// Each observer and pin has a [Window], which is a rectangle of landblocks for each kind of [Claim]. Each landblock has a
// [Demand], which counts the claims on it. When a window moves, a [Sweep] brings the demands up to date
// one [Tile] at a time.
package interest

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Claim is a reason for a landblock to be resident.
type Claim uint8

// The kinds of claim.
const (
	NearRing Claim = iota
	FarRing
	// Reaching is on a landblock whose content may reach into a near ring.
	Reaching
	// KeepNear and KeepFar do not load a landblock, but stop it being unloaded.
	KeepNear
	KeepFar
	// Essential stops it being evicted.
	Essential
	claimKinds
)

// LastRank is the rank of the farthest landblocks, and of those that no window covers.
const LastRank = math.MaxUint8

// Claims counts the claims of each kind.
type Claims [claimKinds]int32

// Demand is how much one landblock is wanted.
type Demand struct {
	Claims Claims `wire:"claims"`
	// Rank is about twice the distance, in landblocks, from the nearest window, which is RankedBy. The least loads first.
	Rank     uint8   `wire:"rank"`
	RankedBy *Window `wire:"-"`
	Urgent   bool    `wire:"urgent"` // part of a teleport's destination
}

// Rects is the rectangle that each kind of claim covers. That of KeepFar holds all the others.
type Rects [claimKinds]landblock.Rect

// NoRects claims nothing.
func NoRects() (rects Rects) {
	for c := range rects {
		rects[c] = landblock.NoRect()
	}
	return rects
}

func grow(r landblock.Rect, by int32) landblock.Rect {
	if r.Count() == 0 {
		return r
	}
	return landblock.Rect{Min: landblock.Square{X: r.Min.X - by, Z: r.Min.Z - by}, Max: landblock.Square{X: r.Max.X + by, Z: r.Max.Z + by}}
}

// RectsFor returns the claims of a near rectangle within a far one. Landblocks are kept for a margin beyond each, and
// those of core are never evicted. overhang is how many landblocks away content may come from.
func RectsFor(near, far, core landblock.Rect, margin, overhang int32) (rects Rects) {
	rects[NearRing], rects[FarRing] = near, far
	rects[Reaching], rects[KeepNear] = grow(near, overhang), grow(near, max(margin, overhang))
	rects[KeepFar], rects[Essential] = grow(far, margin), grow(core, overhang)
	if kept := rects[KeepNear]; kept.Count() > 0 {
		rects[KeepFar] = rects[KeepFar].With(kept.Min).With(kept.Max)
	}
	return rects
}

// Window is the claims of one observer or pin.
type Window struct {
	Rects Rects `wire:"rects"`
	// Focus is where landblocks are ranked from, in landblocks.
	Focus geom.Vec3 `wire:"focus"`
	// Pending is the tiles whose demands do not yet match Rects, nearest first. Snapshots share it, so it is never written.
	Pending []Tile `wire:"pending"`
	// Index is the window's place in the last snapshot, or -1 once it has been removed.
	Index int `wire:"index"`
}

func (w *Window) rank(id landblock.Square) uint8 {
	if w.Rects[Essential].Has(id) {
		return 0
	}
	distance := geom.V(float64(id.X)+0.5-w.Focus.X, 0, float64(id.Z)+0.5-w.Focus.Z).Len()
	return uint8(min(LastRank, 1+float64(2*distance)))
}
