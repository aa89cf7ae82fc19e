package physics

import (
	"cmp"
	"slices"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/shadow"
)

// sensorPair is an owner that is within a sensor.
type sensorPair struct {
	Sensor shadow.Owner `wire:"Sensor"`
	Owner  shadow.Owner `wire:"Owner"`
}

func (a sensorPair) compare(b sensorPair) int {
	return cmp.Or(cmp.Compare(a.Sensor.Index, b.Sensor.Index), cmp.Compare(a.Sensor.Generation, b.Sensor.Generation),
		cmp.Compare(a.Owner.Index, b.Owner.Index), cmp.Compare(a.Owner.Generation, b.Owner.Generation))
}

// crossing is a pair that met and parted within one step. It met some ticks from now.
type crossing struct {
	sensorPair
	when float64
}

// sensorOverlaps is what the sensors overlap.
type sensorOverlaps struct {
	// pairs is in order, as of the last tick.
	pairs []sensorPair
	// placed holds, by body, the number of ticks that had begun when it was last added or teleported.
	placed []uint64

	// The rest is scratch.
	spare     []sensorPair
	crossings []crossing
	search    sensorSearch
	sweeper   sensorSweeper
}

// notePlaced is told of a body that has been added or teleported. What passed its new place earlier did not meet it.
func (w *BodyTable) notePlaced(i int32) {
	s := &w.world.sensors
	for int(i) >= len(s.placed) {
		s.placed = append(s.placed, 0)
	}
	s.placed[i] = w.Tick
}

// ticksSincePlaced returns how many ticks, with this one, an owner has been where its own motion took it.
func (s *sensorOverlaps) ticksSincePlaced(t *BodyTable, i int32) uint64 {
	switch {
	case t.Kind(i) == NoBody:
		return t.Owners.Now() + 1 - t.Owners.At(i).Since
	case int(i) < len(s.placed):
		return t.Tick - s.placed[i]
	}
	return t.Tick
}

// update emits an event for each overlap that has begun or ended in this tick, and returns what that is taken to cost.
// Those that ended come first, then those that did both in the order in which they began, and then those that last.
func (s *sensorOverlaps) update(t *BodyTable) time.Duration {
	near, now := s.search.find(t), s.spare[:0]
	s.crossings, s.sweeper.steps = s.crossings[:0], 0
	if t.Savings.Stride > 1 {
		s.keepUp(t, near)
	}
	for _, pair := range near {
		sensor, other := t.Owners.At(int32(pair.Sensor.Index)), t.Owners.At(int32(pair.Owner.Index))
		if sensor.Bounds.Overlaps(other.Bounds) && ownersOverlap(sensor, other, &s.sweeper.mesh) {
			now = append(now, pair)
		} else if when := s.crossed(t, pair); when != never {
			s.crossings = append(s.crossings, crossing{pair, when})
		}
	}
	slices.SortStableFunc(s.crossings, func(a, b crossing) int { return cmp.Compare(a.when, b.when) })
	t.emitDifference(SensorLeft, s.pairs, now)
	for _, c := range s.crossings {
		t.emitSensed(SensorEntered, c.sensorPair)
		t.emitSensed(SensorLeft, c.sensorPair)
	}
	t.emitDifference(SensorEntered, now, s.pairs)
	s.pairs, s.spare = now, s.pairs
	return time.Duration(len(t.Sensors))*sensorCost + time.Duration(len(near)+s.sweeper.steps)*sensingCost
}

func (s *sensorOverlaps) overlapped(pair sensorPair) bool {
	_, found := slices.BinarySearchFunc(s.pairs, pair, sensorPair.compare)
	return found
}

// keepUp brings to this tick the bodies at the reduced rate that may meet a sensor, so that the two are compared at the
// same moment. One that is inside a sensor at rest can only leave it, and keeps its rate.
func (s *sensorOverlaps) keepUp(t *BodyTable, near []sensorPair) {
	for _, pair := range near {
		if i := int32(pair.Owner.Index); t.lags(i) && (t.Owners.Find(pair.Sensor).Since+1 >= t.Owners.Now() || !s.overlapped(pair)) {
			t.Stepper.KeepUp(i)
		}
	}
}

// crossed returns when a pair that is apart met on its way, if it was also apart before, or else never.
func (s *sensorOverlaps) crossed(t *BodyTable, pair sensorPair) float64 {
	i, j := int32(pair.Sensor.Index), int32(pair.Owner.Index)
	if !t.hasMoved(i) && !t.hasMoved(j) {
		return never
	}
	sensor, other := t.pathOf(i), t.pathOf(j)
	if !sensor.bounds().Overlaps(other.bounds()) || s.overlapped(pair) {
		return never
	}
	// The start of the longer step does not count, as far as it came before the other was put in place.
	if sensor.ticks < other.ticks {
		i, j = j, i
	}
	long := max(sensor.ticks, other.ticks)
	own := min(long, s.ticksSincePlaced(t, i))
	return s.sweeper.meeting(&sensor, &other, long-own+min(own, s.ticksSincePlaced(t, j)))
}

// emitDifference emits an event for each pair that is in one ordered list and not in another.
func (w *BodyTable) emitDifference(kind EventKind, in, notIn []sensorPair) {
	for _, pair := range in {
		for len(notIn) > 0 && notIn[0].compare(pair) < 0 {
			notIn = notIn[1:]
		}
		if len(notIn) == 0 || notIn[0] != pair {
			w.emitSensed(kind, pair)
		}
	}
}

func (w *BodyTable) emitSensed(kind EventKind, pair sensorPair) {
	w.events = append(w.events, Event{Kind: kind, Tick: w.Tick, Body: Body{w.world, pair.Sensor}, Other: collision.Thing{Kind: collision.Owner, Owner: pair.Owner}})
}

// ownersOverlap reports whether a, which has no mesh, overlaps b. mesh is scratch.
func ownersOverlap(a, b *shadow.Placement, mesh *collision.Gathered) bool {
	rotA, rotB := a.Rot.Matrix(), b.Rot.Matrix()
	var first, second narrow.Convex
	var c narrow.Contact
	for i := range a.Pieces {
		frame := a.Pieces[i].Placed(&rotA, geom.Vec3{})
		first.Set(a.Pieces[i].Shape, &frame)
		box := a.Pieces[i].Shape.BoundsIn(&frame)
		for j := range b.Pieces {
			frame = b.Pieces[j].Placed(&rotB, b.Pos.Sub(a.Pos))
			if form := b.Pieces[j].Shape; form.Kind() == shape.KindMesh {
				mesh.SetMesh(form, &frame, &box)
				for k := range mesh.Triangles {
					if narrow.ClosestTriangle(&first, &mesh.Triangles[k].Corners, 0, &c) {
						return true
					}
				}
			} else if second.Set(form, &frame); narrow.Closest(&first, &second, 0, &c) {
				return true
			}
		}
	}
	return false
}

// WouldOverlap reports whether two bodies would overlap at two poses, which are in the game's axes. The first has no mesh.
func (w *BodyTable) WouldOverlap(i, j int32, poseI, poseJ Pose) bool {
	a, b := *w.Owners.At(i), *w.Owners.At(j)
	a.Pos, a.Rot, a.Bounds, _ = w.Owners.Pose(a.Pieces, poseI.Position, poseI.Rotation)
	b.Pos, b.Rot, b.Bounds, _ = w.Owners.Pose(b.Pieces, poseJ.Position, poseJ.Rotation)
	return a.Bounds.Overlaps(b.Bounds) && ownersOverlap(&a, &b, new(collision.Gathered))
}
