package joint

import (
	"math"

	"github.com/terrane/terrane/physics/rigid/internal/direct"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// This file says what each row of a mechanism asks for. It is what wide/joint.go asks, but as the straight line on which the
// row's impulse and speed lie: a motor holds its speed or gives all it has, a limit stops the row or does nothing.

// role is what a row of a mechanism does.
type role uint8

const (
	locked role = iota
	free
	// across steadies a taut rope: see steady.go.
	across
)

// row is a row of a mechanism.
type row struct {
	wide.JointRow
	link  *link
	index int
	role  role
	// compliance is that of a law that holds a speed, and fastest the most speed at which it is drawn back.
	compliance, fastest float64
	// speed is Ċ after the last solve, start the impulse before this pass, and pull the spring's C before the bodies moved.
	speed, start, pull float64
	// mobility is the speed that a unit impulse would give it alone, as the step began.
	mobility float64
}

// A contact or a stop that lets go cannot take back the speed that closing a joint gives a load. So a joint closes at no more
// than these speeds, in m/s or rad/s, and a wide gap is left to correct.go. The first must outdo a contact that pushes out.
const fastestClosing, fastestAtStops = 5, 1

// complianceFor returns that of a joint's spring, tuned to a mass.
func complianceFor(step *wide.JointStep, mass float64) float64 {
	return float64(step.Softness.ImpulseScale) / (float64(step.Softness.MassScale) * mass)
}

func (m *mechanism) addRow(step *wide.JointStep, l *link, i int) {
	mass, form := m.mass, l.joint.Form()
	if i >= wide.FirstTurnRow {
		mass = m.inertia
	}
	r := row{link: l, index: i, role: across, compliance: complianceFor(step, float64(m.stiffness*mass))}
	if r.fastest = fastestClosing; len(m.stops) > 0 {
		r.fastest = fastestAtStops
	}
	switch {
	case form.Locked&(1<<i) != 0:
		r.role = locked
	case form.Acting&(1<<i) != 0:
		r.role = free
	}
	m.rows = append(m.rows, r)
	m.system.Rows = append(m.system.Rows, direct.Row{Child: l.child, Parent: l.a ^ l.b ^ l.child, Impulse: float64(l.joint.Impulses()[i])})
}

// violation returns how far a row is from where it is locked, or past a limit.
func (r *row) violation() float64 {
	switch {
	case r.role != free:
		return math.Abs(r.Position)
	case r.index == wide.ConeRow:
		return -r.Position
	}
	axis := r.link.joint.Axis(r.index)
	return max(float64(axis.Low)-r.Position, r.Position-float64(axis.High))
}

// holding returns the law that holds a speed. Its compliance acts only on the change of the impulse, so it does not creep.
func (r *row) holding(speed float64) direct.Law {
	return direct.Law{Compliance: r.compliance, Goal: speed + float64(r.compliance*r.start)}
}

// restoring returns the law that undoes an error before the bodies move, and keeps it from growing afterwards.
func (r *row) restoring(step *wide.JointStep, soft bool, wrong float64) direct.Law {
	if !soft {
		return r.holding(0)
	}
	return r.holding(max(-r.fastest, min(r.fastest, -float64(float64(step.Softness.BiasRate)*wrong)-float64(r.compliance*r.start))))
}

// begin gives a row its law for a pass, from how the last one ended.
func (r *row) begin(system *direct.System, own *direct.Row, step *wide.JointStep, soft bool) {
	r.start = own.Impulse
	switch r.role {
	case locked:
		system.SetLaw(own, r.restoring(step, soft, r.Position))
	case free:
		if soft {
			r.pull = r.Stretch
		}
		system.SetLaw(own, r.choose(own.Impulse, float64(caution*r.mobility), step, soft).Law)
	case across:
		r.speed = system.Speed(own)
	}
}

// revise gives a free row another law if the last solve has taken it off its own, and reports whether it did.
func (r *row) revise(system *direct.System, own *direct.Row, step *wide.JointStep, soft bool) bool {
	was, mobility := own.Law(), float64(caution*r.mobility)
	if was.Compliance == r.compliance {
		mobility = 0
	}
	next := r.choose(own.Impulse, mobility, step, soft)
	if next.Law == was || math.Abs(next.change)*r.mobility*caution <= tolerance {
		return false
	}
	if r.passedRest(was) {
		next.Law = r.holding(0)
	}
	system.SetLaw(own, next.Law)
	return true
}

// passedRest reports whether a row is on the law of a spring with friction, and is moving the way that this friction
// pushes. Its next law is then friction's hold, which is too narrow for choose to find.
func (r *row) passedRest(law direct.Law) bool {
	if law.Fixed || law.Compliance == r.compliance {
		return false
	}
	c := chooser{row: r, axis: r.link.joint.Axis(r.index)}
	return c.axis.FrictionImpulse > 0 && law == c.spring(math.Copysign(float64(c.axis.FrictionImpulse), r.speed))
}

// Laws are compared by where each would take the row, if it alone moved. A row that holds a speed is taken not to move
// at all, and any other to move caution times more easily than it does. That leads it to the next law along, and not past it.
const caution = 1e3

// option is a law, and how much it would change the row's impulse.
type option struct {
	direct.Law
	change float64
}

func between(x, low, high option) option {
	if x.change < low.change {
		x = low
	}
	if x.change > high.change {
		x = high
	}
	return x
}

// chooser compares laws for a row that has an impulse, and is taken to gain give of speed from each unit more.
type chooser struct {
	*row
	impulse, give float64
	axis          *wide.JointAxis
}

func (c *chooser) option(law direct.Law) option {
	return option{law, (law.Goal - c.speed - float64(law.Compliance*c.impulse)) / (c.give + law.Compliance)}
}

func (c *chooser) fixed(impulse float64) option {
	return option{direct.Law{Fixed: true, Goal: impulse}, impulse - c.impulse}
}

// choose returns the law that a free row is on, or the next toward where it should be.
func (r *row) choose(impulse, mobility float64, step *wide.JointStep, soft bool) option {
	c := chooser{row: r, impulse: impulse, give: mobility}
	// limit is the law of one that is some way off, below the row if side is 1 and above it if that is -1.
	limit := func(room, side float64) option {
		if room > 0 {
			return c.option(r.holding(-float64(side * room * float64(step.InvH))))
		}
		return c.option(r.restoring(step, soft, float64(side*room)))
	}
	best := c.fixed(0)
	if r.index == wide.ConeRow {
		return between(best, limit(r.Position, 1), option{change: math.Inf(1)})
	}
	if c.axis = r.link.joint.Axis(r.index); r.link.joint.Form().Driven&(1<<r.index) != 0 {
		friction := float64(c.axis.FrictionImpulse)
		if best = c.withMotor(friction); friction > 0 {
			best = between(c.option(r.holding(0)), c.withMotor(-friction), best)
		}
	}
	return between(best, limit(r.Position-float64(c.axis.Low), 1), limit(float64(c.axis.High)-r.Position, -1))
}

// withMotor and withSpring return the law of the row, given the impulse of the rest that acts on it.
func (c *chooser) withMotor(rest float64) option {
	most := float64(c.axis.MotorImpulse)
	if most == 0 {
		return c.withSpring(rest)
	}
	return between(c.option(c.holding(float64(c.axis.MotorSpeed))), c.withSpring(rest-most), c.withSpring(rest+most))
}

func (c *chooser) withSpring(rest float64) option {
	most := float64(c.axis.SpringImpulse)
	if most == 0 || c.Mass == 0 || c.axis.SpringScale == 0 {
		return c.fixed(rest)
	}
	return between(c.option(c.spring(rest)), c.fixed(rest-most), c.fixed(rest+most))
}

// spring returns the law of a spring that is within its strength.
func (c *chooser) spring(rest float64) direct.Law {
	rate, scale := float64(c.axis.SpringRate), float64(c.axis.SpringScale)
	compliance := max((1-scale)/(scale*c.Mass), c.compliance)
	return direct.Law{Compliance: compliance, Goal: float64(compliance*rest) - rate*c.pull/scale}
}
