package chaos

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// pressBodies has a thin ram push some bodies along a thin kinematic floor and crush them against a wall, high above the country.
// None may get under the floor or beyond the wall, nor behind the ram unless the game has been told that it is crushed. It is
// rolled back while they are squeezed.
func (r *run) pressBodies() {
	r.note("press bodies")
	d, east := &r.fate, r.grid.Point(1, 0, 0)
	a, b, _ := r.grid.Split(get(r.cast[theHero].Position()))
	at := r.grid.Point(a, b, ceiling+60)
	bench := get(r.Physics().AddKinematic(physics.KinematicDef{Position: at, Parts: []physics.Part{
		{Shape: shape.Box(r.grid.Point(40, 40, 0.005))}, {Shape: shape.Box(r.grid.Point(0.005, 40, 40)), Position: east.Scale(3)},
	}}))
	ticks := 4 + d.Intn(20)
	ram := get(r.Physics().AddKinematic(physics.KinematicDef{
		Shape: shape.Box(r.grid.Point(d.Range(0.005, 0.2), 30, 30)), Position: at, Velocity: east.Scale(3.2 * physics.TickRate / float64(ticks)),
	}))
	forms := [...]*shape.Shape{shape.Sphere(0.2), shape.Box(geom.V(0.2, 0.2, 0.2)), shape.Cylinder(0.2, 0.2)}
	var bodies []physics.Body
	for k := range 4 {
		place := at.Add(r.grid.Point(0.5+0.6*float64(k), d.Range(-0.1, 0.1), 0.21))
		bodies = append(bodies, get(r.solver.AddBody(rigid.BodyDef{Shape: forms[d.Intn(len(forms))], Position: place, Mass: d.Range(1, 300)})))
	}
	// Kinematic bodies pass through one that is parked, which it is if the ground far below is absent.
	excused := map[physics.Body]bool{}
	for range ticks {
		r.tick()
		for _, e := range r.Physics().Events() {
			if e.Kind == physics.Crushed && e.Other == ram.Thing() {
				excused[e.Body] = true
				r.done["crushed"]++
			}
		}
		face := get(ram.Position()).Sub(at).Dot(east)
		for _, body := range bodies {
			m := get(body.Motion())
			excused[body] = excused[body] || m.State == physics.Parked
			if p := m.Position.Sub(at); p.Within(25) && (r.height(p) < 0 || p.Dot(east) > 3 || p.Dot(east) < face && !excused[body]) {
				failf("passed through: in tick %d a body is at %v on a bench, and the ram at %.2f", r.Physics().Tick(), p, face)
			}
		}
	}
	r.rollBack()
	for _, body := range append(bodies, ram, bench) {
		must(body.Remove())
	}
}
