package soak

import (
	"math"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
)

const (
	driveSpeed = 50
	// A lane starts runUp metres before a border, and is laneLength long. It is judged every laneStep.
	runUp, laneLength, laneStep = 30, 150, 5
	// laneRadius is the room that the van needs about its middle, and laneMargin how far off the crowd starts.
	laneRadius, laneMargin = 3, 20
	// A lane's slope is at most maxGrade, and changes by at most maxBend in a step.
	maxGrade, maxBend = 0.3, 0.2
	lanesTried        = 64
)

// lane is a straight run over terrain.
type lane struct {
	// start is on the ground, whose normal there is normal. ahead and left are level.
	start, normal, ahead, left geom.Vec3
}

// near reports whether a point is beside the lane. It is false if there is none.
func (l *lane) near(p geom.Vec3) bool {
	if l == nil {
		return false
	}
	along := p.Sub(l.start).Dot(l.ahead)
	return math.Abs(p.Sub(l.start).Dot(l.left)) < laneMargin && along > -laneMargin && along < laneLength+laneMargin
}

// planDrive replaces a flight by the smoothest clear lane out of the home landblock, if there is one.
func (pl *place) planDrive(finder *spotFinder, far int32) {
	grid := finder.world.Grid()
	least := math.Inf(1)
	for k := range 2 * lanesTried {
		across, before := grid.Side()*(float64(k/2)+0.5)/lanesTried, grid.Side()-runUp
		l := lane{start: grid.Point(before, across, 0), ahead: grid.Point(1, 0, 0)}
		if k%2 == 1 {
			l = lane{start: grid.Point(across, before, 0), ahead: grid.Point(0, 1, 0)}
		}
		l.start, l.left = l.start.Add(grid.Origin(pl.home)), grid.Point(0, 0, 1).Cross(l.ahead)
		// Of equally smooth lanes, that farthest from the borders beside it is taken.
		if bend := l.survey(finder.world) + 1e-9*math.Abs(across-grid.Side()/2); bend < least {
			least, pl.lane = bend, &l
		}
	}
	if finder.lane = pl.lane; pl.lane != nil {
		end := pl.lane.start.AddScaled(pl.lane.ahead, driveSpeed*travelFrames/physics.TickRate)
		pl.path, pl.expected = []geom.Vec3{finder.world.GroundHeight(end).Point.Add(grid.Point(0, 0, characterHeight))}, around(grid.At(end), far)
	}
}

// survey puts the lane's start on the ground and returns its sharpest bend, or infinity if it cannot be driven.
func (l *lane) survey(world *terrane.World) (sharpest float64) {
	up, room := world.Grid().Point(0, 0, 1), shape.Sphere(laneRadius)
	for _, side := range []float64{laneRadius / 2.0, -laneRadius / 2.0, 0} {
		var last collision.Answer
		var lastGrade float64
		for step := range laneLength/laneStep + 1 {
			ground := world.GroundHeight(l.start.AddScaled(l.ahead, float64(step*laneStep)).AddScaled(l.left, side))
			if ground.Status != collision.Hit || ground.Normal.Dot(up) < 1/math.Hypot(1, maxGrade) {
				return math.Inf(1)
			}
			stride := ground.Point.Sub(last.Point)
			grade := stride.Dot(up) / laneStep
			if step > 1 {
				sharpest = max(sharpest, math.Abs(grade-lastGrade))
			}
			if side == 0 && step == 0 {
				l.start, l.normal = ground.Point, ground.Normal
			} else if side == 0 {
				probe := collision.Probe{Shape: room, Position: last.Point.Add(up)}
				if sharpest > maxBend || world.Sweep(probe, stride, stride.Len(), collision.Filter{Only: collision.Fixed &^ collision.Terrain}).Status != collision.Clear {
					return math.Inf(1)
				}
			}
			last, lastGrade = ground, grade
		}
	}
	return sharpest
}
