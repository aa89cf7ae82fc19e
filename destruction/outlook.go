package destruction

import (
	"math"
	"time"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

const (
	// A fall makes all its pieces within fullRange of an observer, and leastDetail of them from leastRange on.
	fullRange, leastRange = 90, 257
	leastDetail           = 0.35
	// keptOutlooks is how many ticks are remembered, which is as many as the governor repeats.
	keptOutlooks = 128
)

// outlook is what the governor and the observers say to one tick.
type outlook struct {
	tick uint64
	// cap is the most pieces that may move.
	cap        int
	fullDetail bool
	observers  []geom.Vec3
}

// outlooks is those of recent ticks.
type outlooks struct {
	kept [keptOutlooks]outlook
	// undone is the latest tick that a restore has taken back, and latest the one that the world is at.
	undone, latest uint64
}

// outlook returns the present one, whose observers will be overwritten. A governor with a clock, and observers with workers, do not go back with a
// snapshot. So there a tick that is run again is told what it was the first time.
func (s *System) outlook() outlook {
	tick := s.world.Physics().Tick()
	o := &s.outlooks.kept[tick%keptOutlooks]
	if o.tick != tick || o.cap == 0 || tick > s.outlooks.undone || s.world.Physics().Table().Clock == nil {
		o.tick, o.cap, o.fullDetail = tick, math.MaxInt32, s.config.FullDetail
		if !s.config.NoCap {
			// The rules take seconds to lower the cap, and a collapse is over by then. The load factor takes a few ticks.
			levers := s.world.Governor().Levers()
			o.cap = max(1, int(float64(levers.Debris)*levers.LoadFactor))
		}
		o.observers = s.world.Streamer().AppendPositions(o.observers[:0])
	}
	return *o
}

// usage is the system's line of the budget table. Its memory is that of the moving pieces, less their bodies, since damage and rubble
// are in their landblocks. The governor keeps it to the line by the cap on debris.
func (s *System) usage() physics.Usage {
	const pieceCost, pieceBytes = 100 * time.Nanosecond, 2048
	return physics.Usage{Time: time.Duration(len(s.pieces)) * pieceCost, Bytes: int64(len(s.pieces)) * pieceBytes}
}

// distance returns that from a box to the nearest observer, up to leastRange. With no observers it is 0.
func (o *outlook) distance(at geom.Box) float64 {
	if len(o.observers) == 0 {
		return 0
	}
	nearest := float64(leastRange)
	for _, eye := range o.observers {
		nearest = min(nearest, eye.Max(at.Min).Min(at.Max).Sub(eye).Len())
	}
	return nearest
}

// detail returns the share of its pieces that a fall makes.
func (o *outlook) detail(at geom.Box) float64 {
	if o.fullDetail {
		return 1
	}
	return 1 - float64(max(0, o.distance(at)-fullRange)*((1-leastDetail)/(leastRange-fullRange)))
}
