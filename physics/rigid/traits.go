package rigid

import (
	"math"

	"github.com/terrane/terrane/physics"
)

func checkDamping(linear, angular float64) error {
	if !(linear >= 0 && linear <= maxDamping && angular >= 0 && angular <= maxDamping) {
		return badArgument("damping must be from 0 to %g, not %g and %g", maxDamping, linear, angular)
	}
	return nil
}

func checkGravityScale(scale float64) error {
	if !(math.Abs(scale) <= maxGravityScale) {
		return badArgument("a gravity scale must be from -%g to %[1]g, not %g", maxGravityScale, scale)
	}
	return nil
}

// SetDamping sets the rates at which a body's velocity and spin decay, and wakes it.
func (s *Solver) SetDamping(body physics.Body, linear, angular float64) error {
	return apply(s, setDamping{s, body, linear, angular})
}

type setDamping struct {
	solver  *Solver      `wire:"solver"`
	body    physics.Body `wire:"body"`
	linear  float64      `wire:"linear"`
	angular float64      `wire:"angular"`
}

func (setDamping) Name() string { return "rigid.Solver.SetDamping" }

func (c setDamping) Run() error {
	i, err := c.solver.wake(c.body, checkDamping(c.linear, c.angular))
	if err == nil {
		t := c.solver.stepper.bodies.At(i)
		t.LinearDamping, t.AngularDamping = c.linear, c.angular
	}
	return err
}

// SetGravityScale sets what gravity is multiplied by for a body, and wakes it. Here 0 means none.
func (s *Solver) SetGravityScale(body physics.Body, scale float64) error {
	return apply(s, setGravityScale{s, body, scale})
}

type setGravityScale struct {
	solver *Solver      `wire:"solver"`
	body   physics.Body `wire:"body"`
	scale  float64      `wire:"scale"`
}

func (setGravityScale) Name() string { return "rigid.Solver.SetGravityScale" }

func (c setGravityScale) Run() error {
	i, err := c.solver.wake(c.body, checkGravityScale(c.scale))
	if err == nil {
		c.solver.stepper.bodies.At(i).GravityScale = c.scale
	}
	return err
}

// SetSleepSpeed sets the speed under which a body may go to sleep, and wakes it. 0 means 0.05 m/s.
func (s *Solver) SetSleepSpeed(body physics.Body, speed float64) error {
	return apply(s, setSleepSpeed{s, body, speed})
}

type setSleepSpeed struct {
	solver *Solver      `wire:"solver"`
	body   physics.Body `wire:"body"`
	speed  float64      `wire:"speed"`
}

func (setSleepSpeed) Name() string { return "rigid.Solver.SetSleepSpeed" }

func (c setSleepSpeed) Run() error {
	i, err := c.solver.wake(c.body, checkSleepSpeed(c.speed))
	if err == nil {
		c.solver.stepper.bodies.At(i).SleepSpeed = c.speed
	}
	return err
}

func checkSleepSpeed(speed float64) error {
	if !(speed >= 0 && speed <= MaxSpeed) {
		return badArgument("a sleep speed must be from 0 to %d m/s, not %g", MaxSpeed, speed)
	}
	return nil
}

// SetRollingResistance sets a body's rolling resistance, as when a ball leaves the road for grass, and wakes it.
func (s *Solver) SetRollingResistance(body physics.Body, resistance float64) error {
	return apply(s, setRollingResistance{s, body, resistance})
}

type setRollingResistance struct {
	solver     *Solver      `wire:"solver"`
	body       physics.Body `wire:"body"`
	resistance float64      `wire:"resistance"`
}

func (setRollingResistance) Name() string { return "rigid.Solver.SetRollingResistance" }

func (c setRollingResistance) Run() error {
	i, err := c.solver.wake(c.body, checkRollingResistance(c.resistance))
	if err == nil {
		c.solver.stepper.bodies.At(i).RollingResistance = c.resistance
	}
	return err
}

func checkRollingResistance(resistance float64) error {
	if !(resistance >= 0 && resistance <= 1) {
		return badArgument("rolling resistance must be from 0 to 1, not %g", resistance)
	}
	return nil
}
