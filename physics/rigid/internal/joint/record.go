package joint

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// This file turns a stored joint into the record that the kernels read, and back.

// A limit beyond farLimit is never reached, and an impulse above anyImpulse never needed. Both leave room in a float32.
const farLimit, anyImpulse = 1e9, 1e30

// formOf returns the rows of a joint, and what acts on them.
func (s *Store) formOf(j *Entry) wide.JointForm {
	form := j.Kind.form()
	switch j.Kind {
	case Weld:
	case Rope:
		form.Acting = 1 << wide.AxisRow
	case Prismatic, Distance:
		if j.addTo(&form, wide.AxisRow); j.isRod() {
			form.Acting = 1 << wide.AxisRow
		}
	case Revolute:
		j.addTo(&form, wide.TwistRow)
	case Spherical:
		j.addTo(&form, wide.TwistRow)
		if j.Frequency > 0 || j.Friction > 0 {
			form.Acting, form.Driven = 0b111<<wide.FirstTurnRow, 0b111<<wide.FirstTurnRow
		}
		if j.Cone > 0 {
			form.Acting |= 1 << wide.ConeRow
		}
	case SixAxis:
		axes := s.AxesOf(j)
		form.Locked &^= int32(axes.Free)
		for row := range axes.Axis {
			axes.Axis[row].addTo(&form, row)
		}
	}
	return form
}

func (a *Axis) addTo(form *wide.JointForm, row int) {
	if a.MotorMax > 0 || a.Frequency > 0 || a.Friction > 0 {
		form.Driven |= 1 << row
		form.Acting |= 1 << row
	} else if a.Limited {
		form.Acting |= 1 << row
	}
}

// wholeTurns returns the part of a twist that the kernels do without, so that they keep their precision.
func wholeTurns(twist float64) float64 {
	if math.Abs(twist) <= math.Pi {
		return 0
	}
	return float64(2 * math.Pi * math.Round(twist/(2*math.Pi)))
}

// slot returns the index in the step of a body, or of the world.
func (s *Store) slot(i int32) int32 {
	if i == none {
		return int32(len(s.step.Motions) - 1)
	}
	return s.bodies.Slots[i]
}

// write fills a joint's record, for a bundle in which some rows are acting.
func (s *Store) write(j *Entry, r *wide.Joint, acting int32) {
	r.AnchorA, r.AnchorB, r.RotA, r.Base = wide.Pack(j.A.Anchor, 0), wide.Pack(j.B.Anchor, 0), wide.PackRotation(j.A.Rot), wide.Place{Rot: wide.PackRotation(j.B.Rot)}
	if j.Bodies[1] == none {
		r.AnchorB, r.Base = wide.Quad{}, wide.NewPlace(j.B.Anchor, j.B.Rot)
	}
	r.Preload = wide.Pack(j.Preload.Wide(), 0)
	own, turns := s.formOf(j), 0.0
	if r.Target, r.Twist, r.ExactTwist, r.Cone = (wide.Quad{W: 1}), 0, 0, farLimit; j.Kind.twists() {
		turns = wholeTurns(j.Position)
		r.Twist = float32(j.Position - turns)
	}
	for row, slot := range j.Kind.slots() {
		if r.Impulses[row] = 0; (own.Locked|acting)&(1<<row) != 0 {
			r.Impulses[row] = float32(j.impulse(slot))
		}
	}
	if acting == 0 {
		return
	}
	for row := range r.Axes {
		switch {
		case own.Acting&(1<<row) != 0:
			s.writeAxis(j, row, &r.Axes[row], turns)
		case acting&(1<<row) != 0:
			r.Axes[row] = wide.JointAxis{Low: -farLimit, High: farLimit}
		}
	}
	if j.Kind == Spherical {
		j.writeBall(r)
	}
}

func (j *Joint) writeBall(r *wide.Joint) {
	swing := geom.V(j.TargetSwing[0], j.TargetSwing[1], 0)
	if j.Cone > 0 {
		r.Cone = float32(j.Cone)
	}
	if j.Limited || j.MotorMax > 0 {
		r.ExactTwist = 1
	}
	if j.Frequency == 0 {
		return
	}
	// The spring does not pull beyond the cone or the limits. The series for a rotation is exact for half of one.
	twist := j.Target
	if angle := swing.Len(); j.Cone > 0 && angle > j.Cone {
		swing = swing.Scale(j.Cone / angle)
	}
	if j.Limited {
		twist = max(j.Low, min(j.High, twist))
	}
	halfSwing, halfTwist := geom.RotationVector(swing.Scale(0.5)), geom.RotationVector(vec{Z: float64((twist - wholeTurns(twist)) / 2)})
	r.Target = wide.PackRotation(halfSwing.Mul(halfSwing).Mul(halfTwist).Mul(halfTwist).Unit())
}

// writeAxis fills in what acts on one row.
func (s *Store) writeAxis(j *Entry, row int, r *wide.JointAxis, turns float64) {
	a := &j.Axis
	if j.Kind == SixAxis {
		a = &s.AxesOf(j).Axis[row]
	}
	if row != wide.TwistRow {
		turns = 0
	}
	impulse := func(force float64) float32 { return float32(min(float64(force*s.h), anyImpulse)) }
	*r = wide.JointAxis{Low: -farLimit, High: farLimit, FrictionImpulse: impulse(a.Friction), Target: float32(a.Target - turns)}
	if j.Kind != Spherical || row == wide.TwistRow {
		r.MotorSpeed, r.MotorImpulse = float32(a.MotorSpeed), impulse(a.MotorMax)
		if a.Limited {
			r.Low, r.High = float32(max(a.Low-turns, -farLimit)), float32(min(a.High-turns, farLimit))
		}
	}
	if j.Kind == Rope {
		r.High = float32(a.High)
	} else if j.isRod() {
		r.Low, r.High = max(r.Target, 0), max(r.Target, 0)
	}
	if a.Frequency == 0 {
		return
	}
	// The spring's impulse is -m·(hω²·C + hω·damping·Ċ), with Ċ as it leaves it. At a damping of hω that is an implicit
	// Euler step, which is stable however stiff it is. A slow spring needs far less, and so keeps its swing.
	omega := float64(2 * math.Pi * a.Frequency)
	step := float64(s.h * omega)
	b := float64(step * max(float64(2*a.Damping), min(step, float64(step*step))))
	r.SpringRate, r.SpringScale, r.SpringImpulse = float32(step*omega/(1+b)), float32(b/(1+b)), anyImpulse
	if a.SpringMax > 0 {
		r.SpringImpulse = impulse(a.SpringMax)
	}
}

// outcome is what a step leaves to be done about a joint, on one goroutine.
type outcome uint8

const (
	// driving says that a motor is turning, however slowly, and keeps its bodies awake.
	driving outcome = 1 << iota
	broken
	// rerouted says that it has begun or ceased to ask for the direct solver.
	rerouted
	// overrun says that it is driven against its limits, and is past one.
	overrun
	// changed says that it is no longer as its bundle has it.
	changed
)

// read takes a step's results from a joint's record. If they are not finite, it forgets the impulses. Only a joint that
// is driven can have a motor.
func (s *Store) read(at int32, r *wide.Joint, driven bool) (result outcome) {
	j, rate := &s.joints[at], 1/s.h
	position := j.positionIn(r)
	j.Force, j.Torque, j.Impulses = r.Linear.Vec().Scale(rate), r.Angular.Vec().Scale(rate), [impulseSlots]float64{}
	force, torque := j.Force.LenSq(), j.Torque.LenSq()
	if !(force+torque+math.Abs(position) <= math.MaxFloat64) {
		j.Force, j.Torque, j.Preload, j.Position, j.last = vec{}, vec{}, geom.Vec3f{}, 0, 0
		return changed
	}
	if j.Kind.twists() && max(math.Abs(j.Position), math.Abs(position)) > math.Pi {
		result |= changed // its whole turns may have
	}
	for row, slot := range j.Kind.slots() {
		j.Impulses[slot] = float64(r.Impulses[row])
	}
	if j.Preload = (geom.Vec3f{}); s.firm[at] {
		j.Preload = geom.Vec3f{X: r.Preload.X, Y: r.Preload.Y, Z: r.Preload.Z}
	}
	if driven && j.drives(position-j.last) {
		result |= driving
	}
	if j.Position, j.last = position, position; j.Kind == SixAxis && s.AxesOf(j).follow(r, position) {
		result |= driving
	}
	if driven && r.Angular.W > 2*slack && s.solvable[at] && s.drivenAgainstLimits(j) {
		result |= overrun
		s.anyOverrun.Store(true)
	}
	if j.BreakForce > 0 && math.Sqrt(force) > j.BreakForce || j.BreakTorque > 0 && math.Sqrt(torque) > j.BreakTorque {
		result |= broken
	}
	if s.solvable[at] && s.watchStrain(j, r) {
		result |= rerouted
	}
	return result
}

// positionIn returns the joint's position as its record has it.
func (j *Joint) positionIn(r *wide.Joint) float64 {
	switch {
	case j.Kind.twists():
		return wholeTurns(j.Position) + float64(r.Position[wide.TwistRow])
	case j.Kind == Weld:
		return 0
	}
	return float64(r.Position[wide.AxisRow])
}

// drives reports whether a motor has moved its axis by as much as it means to in a step, or nearly.
func (a *Axis) drives(moved float64) bool {
	return a.MotorMax > 0 && a.MotorSpeed != 0 && math.Abs(moved) > math.Abs(a.MotorSpeed)*(physics.TickSeconds/2)
}

// follow notes where each axis now is, and reports whether any motor drives.
func (a *Axes) follow(r *wide.Joint, twist float64) (driven bool) {
	for row, before := range a.Position {
		if a.Position[row] = float64(r.Position[row]); row == wide.TwistRow {
			a.Position[row] = twist
		}
		driven = driven || a.Axis[row].drives(a.Position[row]-before)
	}
	return driven
}
