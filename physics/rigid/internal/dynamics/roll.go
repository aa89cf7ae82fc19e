package dynamics

import (
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/wheel"
)

// traffic is the scratch of the vehicles.
type traffic struct {
	// rolling lists the chassis that take part in this step, of which the first cast have had their rays cast.
	rolling []int32
	cast    int
	// cars runs in step with rolling. The first apart of them stand on nothing that can be pushed, so workers may
	// take any. tyres runs in step with the wheels.
	cars      []wheel.Solver
	apart     int
	tyres     []wheel.Tyre
	wheelPass func(*wheel.Solver)
}

// holdWheels claims a place in the sub-steps for each vehicle that was not parked, and for what it stands on.
func (e *Engine) holdWheels() {
	e.rolling = slices.DeleteFunc(e.rolling, func(i int32) bool { return !e.awake.has(i) })
	for _, i := range e.rolling {
		e.taken[i] = 1
	}
	e.eachSupport(func(support, chassis int32) {
		if e.taken[support] = 1; e.poses[support].kind == physics.DynamicBody {
			e.marks[support], e.marks[chassis] = true, true
		}
	})
	e.apart = 0
	for k, i := range e.rolling {
		if !e.marks[i] {
			e.rolling[k], e.rolling[e.apart] = e.rolling[e.apart], i
			e.apart++
		}
	}
	e.eachSupport(func(support, chassis int32) { e.marks[support], e.marks[chassis] = false, false })
}

func (e *Engine) prepareWheels() {
	e.cars, e.tyres = resize(e.cars, len(e.rolling)), resize(e.tyres, len(e.wheels))
	e.pool.Run(e.jobs.mount, len(e.rolling), 16)
}

func (e *Engine) wheelBody(i int32) wheel.Body {
	return wheel.Body{Motion: &e.step.Motions[e.slot[i]], Frame: &e.step.Frames[e.slot[i]], Centre: e.poses[i].centre}
}

func (e *Engine) mountJob(_, first, end int) {
	for k := first; k < end; k++ {
		i := e.rolling[k]
		v := e.Vehicle(i)
		wheels, treads := e.Wheels(v)
		tyres := e.tyres[v.wheels.first:v.wheels.end]
		for n := range treads {
			t := &treads[n]
			tyres[n].Ground = wheel.Ground{Point: t.Point, Normal: t.holds, Compression: t.lift, Friction: v.grip(&wheels[n], t), Found: t.Kind != 0}
			if support := e.support(t); support != none {
				tyres[n].Body = e.wheelBody(support)
			}
		}
		chassis := e.wheelBody(i)
		air, _ := e.air(i)
		e.cars[k].Prepare(&v.Car, wheels, tyres, &chassis, &e.poses[i].axes, air, e.lapse, e.h)
	}
}

// bearing returns the direction in which the ground holds a wheel up, given the last tread and the vehicle's own up.
// The solver takes that for an endless ramp, so the side of a kerb or a stone would stop the vehicle dead or launch
// it. Those are steps: a thing that the wheel has only just rolled onto, and a face that is steep both to the world
// and to an upright vehicle. A real ramp is felt a tick later or, if it is that steep, meets the chassis.
func (t *Tread) bearing(last *Tread, up vec) vec {
	const steep, upright = 0.9, 0.7
	switch {
	case last.Kind != 0 && t.Kind != collision.Terrain && t.Ref != last.Ref:
		return last.holds
	case t.Normal.Y < steep && t.Normal.Dot(up) < steep && up.Y > upright:
		return up
	}
	return t.Normal
}

// grip returns the coefficient of friction of a tyre on the ground. Like a contact's, it is a geometric mean.
func (v *Vehicle) grip(w *wheel.Wheel, t *Tread) float64 {
	grip := math.Sqrt(w.Friction * float64(t.Friction))
	for _, g := range v.Grips[:v.GripCount] {
		if g.Material == t.Material {
			return float64(grip * float64(g.Scale))
		}
	}
	return grip
}

// runWheels makes one pass over the vehicles.
func (e *Engine) runWheels(pass func(*wheel.Solver)) {
	if len(e.rolling) == 0 {
		return
	}
	e.wheelPass = pass
	e.pool.Run(e.jobs.roll, e.apart, 32)
	e.rollJob(0, e.apart, len(e.rolling))
}

func (e *Engine) rollJob(_, first, end int) {
	for k := first; k < end; k++ {
		e.wheelPass(&e.cars[k])
	}
}

// finishWheels also keeps a vehicle awake while its engine pulls.
func (e *Engine) finishWheels() {
	for k, i := range e.rolling {
		if e.cars[k].Finish(e.lapse); e.Vehicle(i).Throttle != 0 {
			e.bodies[i].quiet = 0
		}
	}
}
