package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/shadow"
)

// sensorSlack is how far, in metres, a body's path may leave its padded bounds. One that may go farther is fast.
const sensorSlack = 0.25

// sensorSearch finds the sensors and the owners whose paths may meet. Each sensor searches the padded bounds of the root's
// owners, which leaves only the fast bodies. It holds only scratch.
type sensorSearch struct {
	// strays lists the bodies whose padded bounds may not hold their step in this tick, some more than once.
	strays        []int32
	sensors, fast []sweptOwner
	found         []sensorPair
}

// sweptOwner is an owner, and a box that holds its path.
type sweptOwner struct {
	box   geom.Box
	index int32
}

func (s *sensorSearch) beginTick() { s.strays = s.strays[:0] }

// noteStray is told of a body that may have left its padded bounds, or been given others.
func (w *BodyTable) noteStray(i int32) {
	if s := &w.world.sensors.search; len(w.Sensors) > 0 {
		s.strays = append(s.strays, i)
	}
}

// swingsWide reports whether a body that turns to a rotation may pass far outside its bounds at both ends. A point at a
// distance r leaves its chord by r·(1 - cos(θ/2)).
func (w *BodyTable) swingsWide(i int32, to geom.Quat) bool {
	o := w.Owners.At(i)
	share := 1 - math.Abs(to.Mul(o.Rot.Inverse()).W)
	return float64(share*share)*o.Bounds.Max.Sub(o.Bounds.Min).LenSq() > sensorSlack*sensorSlack
}

// lags reports whether a body may have skipped this tick. If it is at the reduced rate, its padded bounds hold the path
// that it has yet to take.
func (w *BodyTable) lags(i int32) bool {
	return w.Kind(i) == DynamicBody && w.Bodies[i].State == Awake && w.Bodies[i].Moved != w.Tick
}

// find returns, in order, the pairs that may have met in this tick.
func (s *sensorSearch) find(t *BodyTable) []sensorPair {
	s.sensors, s.fast, s.found = s.sensors[:0], s.fast[:0], s.found[:0]
	for _, i := range t.Sensors {
		p := t.pathOf(i)
		box := p.bounds()
		s.sensors = append(s.sensors, sweptOwner{box, i})
		box = box.Grow(sensorSlack)
		t.Owners.EachNear(box, func(other int32) {
			if t.Owners.Padded(other).Overlaps(box) {
				s.add(t, i, other)
			}
		})
	}
	for _, i := range s.strays {
		if p := t.pathOf(i); p.Kind == shadow.Solid && p.travel.Len()+p.swing() > sensorSlack {
			s.fast = append(s.fast, sweptOwner{p.bounds(), i})
		}
	}
	s.join(t, s.sensors, s.fast)
	slices.SortFunc(s.found, sensorPair.compare)
	return slices.Compact(s.found)
}

// add lists a pair if the sensor reports the other. Sensors do not sense each other.
func (s *sensorSearch) add(t *BodyTable, sensor, other int32) {
	if t.Owners.At(other).Kind == shadow.Solid && t.senses(sensor, other) {
		s.found = append(s.found, sensorPair{t.Owners.Handle(sensor), t.Owners.Handle(other)})
	}
}

// join adds the sensors and the bodies whose boxes overlap. It halves the space of the sensors, for as long as any body is
// in it. Both lists are reordered.
func (s *sensorSearch) join(t *BodyTable, sensors, bodies []sweptOwner) {
	if len(sensors) == 0 || len(bodies) == 0 {
		return
	}
	all, centres := geom.EmptyBox(), geom.EmptyBox()
	for k := range sensors {
		all, centres = all.Union(sensors[k].box), centres.Include(sensors[k].box.Centre())
	}
	bodies = bodies[:partition(bodies, all.Overlaps)]
	if len(sensors) == 1 {
		for k := range bodies {
			s.add(t, sensors[0].index, bodies[k].index)
		}
		return
	}
	size, middle, axis := centres.Half(), centres.Centre(), geom.V(0, 0, 1)
	if size.X >= max(size.Y, size.Z) {
		axis = geom.V(1, 0, 0)
	} else if size.Y >= size.Z {
		axis = geom.V(0, 1, 0)
	}
	half := cmp.Or(partition(sensors, func(b geom.Box) bool { return b.Centre().Sub(middle).Dot(axis) < 0 }), len(sensors)/2)
	s.join(t, sensors[:half], bodies)
	s.join(t, sensors[half:], bodies)
}

// partition puts first the owners whose boxes pass a test, and returns how many do.
func partition(list []sweptOwner, passes func(geom.Box) bool) (n int) {
	for k := range list {
		if passes(list[k].box) {
			list[n], list[k] = list[k], list[n]
			n++
		}
	}
	return n
}

// SensesSoon reports whether a kinematic body or a character may come to an awake dynamic body in this tick, where one
// of the two is a sensor. Only a step's own motion is kept, so the solver should then not skip the tick. The dynamic
// bodies are some seconds behind, and none that is off the ballistic path is faster than fastest.
func (w *BodyTable) SensesSoon(i int32, seconds, fastest float64) (soon bool) {
	b, o := &w.Bodies[i], w.Owners.At(i)
	next := path{Placement: o, centre: o.Pos.AddScaled(b.Vel, TickSeconds), travel: b.Vel.Scale(-TickSeconds), turn: b.Spin.Scale(TickSeconds)}
	box := next.bounds().Grow(sensorSlack)
	w.Owners.EachNear(box.Grow(float64(fastest*seconds)), func(j int32) {
		other := w.Owners.At(j)
		if soon || !w.lags(j) || other.Kind == o.Kind || o.Kind == shadow.Sensor && !w.senses(i, j) || o.Kind == shadow.Solid && !w.senses(j, i) {
			return
		}
		// Whichever way it bounces.
		owed := path{Placement: other, centre: other.Pos, turn: w.Bodies[j].Spin.Scale(seconds)}
		soon = owed.bounds().Grow(float64(w.Bodies[j].Vel.Len() * seconds)).Overlaps(box)
	})
	return soon
}
