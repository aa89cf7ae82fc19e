package sim

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/internal/scene"
	"github.com/terrane/terrane/shadow"
)

// Sensed is an owner that is within a sensor.
type Sensed struct {
	Sensor shadow.Owner `wire:"Sensor"`
	Owner  shadow.Owner `wire:"Owner"`
}

func (a Sensed) compare(b Sensed) int {
	return cmp.Or(cmp.Compare(a.Sensor.Index, b.Sensor.Index), cmp.Compare(a.Sensor.Generation, b.Sensor.Generation),
		cmp.Compare(a.Owner.Index, b.Owner.Index), cmp.Compare(a.Owner.Generation, b.Owner.Generation))
}

// sensing is what the sensors overlap.
type sensing struct {
	// Sensed is in order, as of the last tick.
	Sensed []Sensed
	found  []Sensed
}

// sense reports how what the sensors overlap differs from the last tick. Sensors do not sense each other.
func (w *World) sense() {
	s := w.Scene
	now := w.found[:0]
	for _, i := range w.Sensors {
		sensor := &s.Owners[i]
		s.EachOwner(sensor.Bounds, func(other int32) {
			o := &s.Owners[other]
			if o.Kind == scene.OwnerKind && o.Layers&w.Bodies[i].Mask != 0 && overlap(sensor, o) {
				now = append(now, Sensed{s.Handle(i), s.Handle(other)})
			}
		})
	}
	slices.SortFunc(now, Sensed.compare)
	w.report(SensorLeft, w.Sensed, now)
	w.report(SensorEntered, now, w.Sensed)
	w.Sensed, w.found = now, w.Sensed
}

// report emits an event for each pair that is in one ordered list and not in another.
func (w *World) report(kind EventKind, in, notIn []Sensed) {
	for _, pair := range in {
		for len(notIn) > 0 && notIn[0].compare(pair) < 0 {
			notIn = notIn[1:]
		}
		if len(notIn) == 0 || notIn[0] != pair {
			w.Events = append(w.Events, Event{Kind: kind, Tick: w.Tick, Body: pair.Sensor, Other: collision.Thing{Kind: collision.Owner, Owner: pair.Owner}})
		}
	}
}

func overlap(a, b *scene.Owner) bool {
	rotA, rotB := a.Rot.Matrix(), b.Rot.Matrix()
	var first, second narrow.Convex
	var c narrow.Contact
	for i := range a.Pieces {
		frame := a.Pieces[i].Placed(&rotA, geom.Vec3{})
		first.Set(a.Pieces[i].Shape, &frame)
		for j := range b.Pieces {
			frame = b.Pieces[j].Placed(&rotB, b.Pos.Sub(a.Pos))
			if second.Set(b.Pieces[j].Shape, &frame); narrow.Closest(&first, &second, 0, &c) {
				return true
			}
		}
	}
	return false
}
