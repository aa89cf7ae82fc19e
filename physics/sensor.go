package physics

import (
	"cmp"
	"slices"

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

// sensorOverlaps is what the sensors overlap.
type sensorOverlaps struct {
	// pairs is in order, as of the last tick, and the rest is scratch.
	pairs, spare []sensorPair
	mesh         collision.Gathered
}

// update emits an event for each overlap that has begun or ended in this tick. Sensors do not sense each other.
func (s *sensorOverlaps) update(t *BodyTable) {
	now := s.spare[:0]
	for _, i := range t.Sensors {
		sensor := t.Owners.At(i)
		t.Owners.Each(sensor.Bounds, func(other int32) {
			o := t.Owners.At(other)
			if o.Kind == shadow.Solid && t.senses(i, other) && ownersOverlap(sensor, o, &s.mesh) {
				now = append(now, sensorPair{t.Owners.Handle(i), t.Owners.Handle(other)})
			}
		})
	}
	slices.SortFunc(now, sensorPair.compare)
	t.emitDifference(SensorLeft, s.pairs, now)
	t.emitDifference(SensorEntered, now, s.pairs)
	s.pairs, s.spare = now, s.pairs
}

// emitDifference emits an event for each pair that is in one ordered list and not in another.
func (w *BodyTable) emitDifference(kind EventKind, in, notIn []sensorPair) {
	for _, pair := range in {
		for len(notIn) > 0 && notIn[0].compare(pair) < 0 {
			notIn = notIn[1:]
		}
		if len(notIn) == 0 || notIn[0] != pair {
			w.events = append(w.events, Event{Kind: kind, Tick: w.Tick, Body: Body{w.world, pair.Sensor}, Other: collision.Thing{Kind: collision.Owner, Owner: pair.Owner}})
		}
	}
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
