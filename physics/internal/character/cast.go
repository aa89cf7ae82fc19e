package character

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/landblock"
)

// castHit is where a cast stopped. Its Distance is how far the capsule may go and keep its skin.
type castHit struct {
	narrow.Contact
	obstacle *obstacle // nil if there was none
}

type filter uint8

const (
	everything filter = iota
	onlyOne
	allButPassing
)

// skips reports whether the filter hides an obstacle.
func (set *obstacleSet) skips(o *obstacle) bool {
	if set.filter == onlyOne {
		return o.owner() != set.only
	}
	return set.filter == allButPassing && !o.fixed && slices.Contains(set.passing, o.owner())
}

// headOn is the least cosine between a move and the way to what the capsule already touches, at which no edge can curve out
// of its way. Then the move is stopped where it is, and needs no sweep.
const headOn = 0.6

// candidate is an obstacle that a cast may hit. It is convex, so it lies behind its separating plane, and the capsule
// cannot hit it sooner than it gets to that.
type candidate struct {
	obstacle *obstacle
	soonest  float64
}

// listCandidates lists the obstacles whose planes a cast would come to.
func (set *obstacleSet) listCandidates(feet, dir geom.Vec3, length float64) {
	end := feet.AddScaled(dir, length)
	var box geom.Box
	set.sweptBounds(&box, feet.Min(end), feet.Max(end), castMargin)
	set.candidates = set.candidates[:0]
	for i := range set.obstacles {
		o := &set.obstacles[i]
		gap, closing := feet.Dot(o.planeNormal)-o.planeOffset-(castMargin+planeSlack), -dir.Dot(o.planeNormal)
		if gap > 0 && gap > closing*length || !landblock.Overlap(&o.bounds, &box) || set.filter != everything && set.skips(o) {
			continue
		}
		c := candidate{obstacle: o}
		if gap > 0 {
			c.soonest = gap / closing
		}
		set.candidates = append(set.candidates, c)
	}
}

// soonest returns the index of the first of the candidates that may be hit soonest.
func (set *obstacleSet) soonest() (best int) {
	for k := range set.candidates {
		if set.candidates[k].soonest < set.candidates[best].soonest {
			best = k
		}
	}
	return best
}

// cast sweeps the capsule along a unit direction, and returns the first hit. It takes the candidates in order, and tightens
// the plane of each before it sweeps, so that it seldom sweeps more than one.
func (set *obstacleSet) cast(feet, dir geom.Vec3, length float64) castHit {
	// Looking a little farther finds what the skin would reach by the end.
	first := castHit{Contact: narrow.Contact{Distance: length + 2*(Skin-castMargin)}}
	set.listCandidates(feet, dir, first.Distance)
	for len(set.candidates) > 0 {
		k, last := set.soonest(), len(set.candidates)-1
		next := &set.candidates[k]
		if next.soonest > first.Distance {
			break
		}
		o := next.obstacle
		near := set.closestTo(o, feet)
		gap, closing := near.Distance-castMargin, -dir.Dot(near.Normal)
		switch {
		case closing < 1e-6 || gap > closing*first.Distance:
		case gap <= 1e-6:
			if first.Distance > 0 || closing > -dir.Dot(first.Normal) {
				first = castHit{narrow.Contact{Point: near.Point, Normal: near.Normal}, o}
			}
		case gap < Skin-castMargin+planeSlack && closing > headOn:
			first = castHit{narrow.Contact{Point: near.Point, Normal: near.Normal, Distance: gap / closing}, o}
		case next.soonest < gap/closing:
			next.soonest = gap / closing
			continue
		default:
			var c narrow.Contact
			if capsule := set.capsule(feet, castMargin); narrow.Sweep(&capsule, &o.Convex, dir, first.Distance, &c) && c.Distance < first.Distance {
				first = castHit{c, o}
			}
		}
		set.candidates[k], set.candidates = set.candidates[last], set.candidates[:last]
	}
	if first.obstacle != nil {
		first.Distance = set.backOff(&first, feet, dir, length)
	}
	if first.obstacle == nil || first.Distance > length {
		return castHit{Contact: narrow.Contact{Distance: length}}
	}
	return first
}

// backOff returns how far along a cast the capsule is a skin away from what it hit. Backing off from the plane of
// the hit is exact for a face. It goes too far for an edge, and Newton's method then closes in, always from outside.
func (set *obstacleSet) backOff(hit *castHit, feet, dir geom.Vec3, length float64) float64 {
	t := hit.Distance - (Skin-castMargin)/max(1e-9, -dir.Dot(hit.Normal))
	if t < 1e-6 {
		t = 0
	}
	for i := 0; i < 8 && t <= length; i++ {
		near := set.closestTo(hit.obstacle, feet.AddScaled(dir, t))
		if near.Distance < Skin+1e-5 {
			break
		}
		t = min(hit.Distance, t+(near.Distance-Skin)/max(1e-9, -dir.Dot(near.Normal)))
	}
	return t
}

// floorWithin reports whether there is anything straight below a point, within a depth.
func (set *obstacleSet) floorWithin(p geom.Vec3, depth float64) bool {
	var probe narrow.Convex
	var c narrow.Contact
	probe.SetCapsule(p, p, castMargin)
	for i := range set.obstacles {
		if narrow.Sweep(&probe, &set.obstacles[i].Convex, down, depth, &c) {
			return true
		}
	}
	return false
}
