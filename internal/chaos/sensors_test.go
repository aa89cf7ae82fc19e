package chaos

import (
	"slices"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// crossSensors shoots a ball and a thin sensor at each other, high above the country and under whatever the governor is
// giving up. Whenever the ball has changed sides the sensor must say so, and a twin out of its way must say nothing.
func (r *run) crossSensors() {
	r.note("cross sensors")
	d, east := &r.fate, r.grid.Point(1, 0, 0)
	a, b, _ := r.grid.Split(get(r.cast[theHero].Position()))
	at := r.grid.Point(a, b, ceiling+30)
	sheet := physics.KinematicDef{
		Shape: shape.Box(r.grid.Point(0.005, 2, 2)), Position: at, Velocity: east.Scale(-[...]float64{0, d.Range(40, 300)}[d.Intn(2)]),
		Spin: east.Scale(d.Range(0, 50)), Sensor: true,
	}
	gate := get(r.Physics().AddKinematic(sheet))
	sheet.Position = at.Add(r.grid.Point(0, 0, 3.1))
	twin := get(r.Physics().AddKinematic(sheet))
	ball := get(r.solver.AddBody(rigid.BodyDef{
		Shape: shape.Sphere(0.1), Position: at.AddScaled(east, -d.Range(1, 4)), Velocity: east.Scale(d.Range(40, 200)), Weightless: true,
	}))
	var told []physics.EventKind
	for range 3 * physics.MaxStride {
		r.tick()
		for _, e := range r.Physics().Events() {
			if e.Other == ball.Thing() && e.Body == twin {
				failf("false report: %+v", e)
			} else if e.Other == ball.Thing() && e.Body == gate {
				told = append(told, e.Kind)
			}
		}
	}
	// The ball may have been parked on its way.
	past := get(ball.Position()).Sub(get(gate.Position())).Dot(east)
	if past > 0.11 && !slices.Equal(told, []physics.EventKind{physics.SensorEntered, physics.SensorLeft}) || past < -0.11 && told != nil {
		failf("passed through: a ball is %.2f m past a sensor that has reported %v", past, told)
	}
	r.done["sensor event"] += len(told)
	for _, body := range [...]physics.Body{gate, twin, ball} {
		must(body.Remove())
	}
}
