package character

import (
	"math"

	"github.com/terrane/terrane/geom"
)

var up, down = geom.V(0, 1, 0), geom.V(0, -1, 0)

const (
	maxSlides = 8
	// minMove is the length below which a move is not made.
	minMove = 1e-7
)

func horizontal(v geom.Vec3) geom.Vec3 { return geom.V(v.X, 0, v.Z) }

// slideResult is the outcome of a horizontal move.
type slideResult struct {
	feet geom.Vec3
	// wall is the first thing in its way that was not ground.
	wall castHit
	// lowest is the height of the lowest point at which it met any such thing.
	lowest float64
}

// slideHorizontally makes a horizontal move, rising and falling with the plane whose normal is floor and with
// any ground that it meets. Ground costs it no horizontal speed. Whatever is too steep acts as an upright wall, so it
// cannot be climbed.
func (set *obstacleSet) slideHorizontally(feet, move, floor geom.Vec3) slideResult {
	s := slideResult{feet: feet}
	var storage [maxSlides]geom.Vec3
	walls := storage[:0]
	for range maxSlides {
		step := clipToWalls(move, walls, floor)
		step.Y = -step.Dot(floor) / floor.Y
		length := step.Len()
		if length < minMove {
			break
		}
		dir := step.Scale(1 / length)
		hit := set.cast(s.feet, dir, length)
		if s.feet = s.feet.AddScaled(dir, hit.Distance); hit.obstacle == nil {
			break
		}
		move = move.Scale(1 - hit.Distance/length)
		if hit.Normal.Y >= set.params.MinUp {
			floor = hit.Normal
			continue
		}
		if walls = append(walls, hit.Normal); s.wall.obstacle == nil {
			s.wall, s.lowest = hit, hit.Point.Y
		}
		s.lowest = min(s.lowest, hit.Point.Y)
	}
	return s
}

// clipToWalls returns the nearest horizontal move to the wished one that, made along the floor, enters no wall.
// That is the wish itself, the wish slid along one wall, or nothing.
func clipToWalls(wish geom.Vec3, walls []geom.Vec3, floor geom.Vec3) geom.Vec3 {
	// A move d climbs by -d·floor / floor.Y, so a wall of normal w bounds it by d·(w - floor·w.Y/floor.Y) ≥ 0.
	bound := func(wall geom.Vec3) geom.Vec3 { return horizontal(wall.AddScaled(floor, -wall.Y/floor.Y)) }
	allowed := func(move geom.Vec3) bool {
		for _, wall := range walls {
			if move.Dot(bound(wall)) < -1e-12 {
				return false
			}
		}
		return true
	}
	if allowed(wish) {
		return wish
	}
	for _, wall := range walls {
		b := bound(wall)
		if into := wish.Dot(b); into < 0 {
			if slid := wish.AddScaled(b, -into/b.LenSq()); allowed(slid) {
				return slid
			}
		}
	}
	return geom.Vec3{}
}

// slide makes a move in any direction, sliding along what it meets and down the crease between two things. If
// land is true it stops at the first ground. It returns the last thing that it met.
func (set *obstacleSet) slide(feet, move geom.Vec3, land bool) (geom.Vec3, castHit) {
	var last castHit
	step := move
	for range maxSlides {
		length := step.Len()
		if length < minMove {
			break
		}
		dir := step.Scale(1 / length)
		hit := set.cast(feet, dir, length)
		if feet = feet.AddScaled(dir, hit.Distance); hit.obstacle == nil {
			break
		}
		move = move.Scale(1 - hit.Distance/length)
		step = move.AddScaled(hit.Normal, -min(0, move.Dot(hit.Normal)))
		if last.obstacle != nil && step.Dot(last.Normal) < -1e-12 {
			crease := hit.Normal.Cross(last.Normal).Unit()
			step = crease.Scale(move.Dot(crease))
		}
		if last = hit; land && hit.Normal.Y >= set.params.MinUp {
			break
		}
	}
	return feet, last
}

// MinUpFor returns the MinUp of a slope limit. It leaves a margin, so that ground at exactly the limit, or exactly
// level, can be stood on. Whatever the limit, a wall cannot.
func MinUpFor(slope float64) float64 { return math.Max(0.02, geom.Cos(slope)-1e-6) }
