package wide

import "github.com/terrane/terrane/geom"

// SingleJoint gives the rows of one joint to a solver other than a bundle's.
type SingleJoint struct {
	constraint jointConstraint
	form       JointForm
	a, b       int32
}

// JointRow is one row, with J = [Linear, AngularA, -Linear, -AngularB].
type JointRow struct {
	Linear, AngularA, AngularB geom.Vec3
	// Position is C, and Stretch is C as a spring counts it.
	Position, Stretch float64
	// Mass is the effective mass that a spring on it is tuned to. Only a driven row has one.
	Mass float64
}

func (j *SingleJoint) lane(s *JointStep) jointLane {
	return jointLane{jointConstraint: &j.constraint, form: &j.form, motionA: &s.Motions[j.a], motionB: &s.Motions[j.b]}
}

// Prepare reads a joint between two indexes of the step, and builds its rows.
func (j *SingleJoint) Prepare(s *JointStep, from *Joint, form JointForm, first, second int32) {
	j.form, j.a, j.b = form, first, second
	c := j.lane(s)
	c.read(from)
	c.place(s, first, second)
	c.follow()
	if form.Driven != 0 {
		c.withRows(func(rows int) { c.factor(rows) })
	}
}

// Follow builds the rows where the bodies now are.
func (j *SingleJoint) Follow(s *JointStep) {
	c := j.lane(s)
	c.follow()
}

// Form returns the joint's form.
func (j *SingleJoint) Form() *JointForm { return &j.form }

// Axis returns what acts on a row.
func (j *SingleJoint) Axis(row int) *JointAxis { return &j.constraint.axes[row] }

// Impulses returns the impulse of each row, which the solver keeps up to date.
func (j *SingleJoint) Impulses() *[JointRows]float32 { return &j.constraint.impulse }

// Arms returns the arms to the points where the bodies take the impulse.
func (j *SingleJoint) Arms() (a, b geom.Vec3) {
	return j.constraint.armA.double(), j.constraint.armB.double()
}

// Row fills in one of the rows in use.
func (j *SingleJoint) Row(row int, r *JointRow) {
	c := &j.constraint
	r.Position = float64(c.position[row])
	if j.form.Driven&(1<<row) != 0 {
		r.Stretch, r.Mass = float64(c.stretch[row]), float64(c.mass[row])
	}
	var u geom.Vec3
	switch {
	case row == ConeRow:
		u = c.angular.combine(vec{c.coneX, c.coneY, 0}).double()
	case row >= FirstTurnRow:
		u = c.angular.row(row - FirstTurnRow).double()
	case j.form.Travel == Pinned:
		u = identity.row(row).double()
	default:
		u = c.linear.row(row).double()
	}
	if row < FirstTurnRow {
		r.Linear, r.AngularA, r.AngularB = u, c.armA.double().Cross(u), c.armB.double().Cross(u)
	} else {
		r.Linear, r.AngularA, r.AngularB = geom.Vec3{}, u, u
	}
}

// Finish writes the joint.
func (j *SingleJoint) Finish(s *JointStep, to *Joint) {
	c := j.lane(s)
	c.withRows(func(rows int) { c.finish(to, rows) })
}

var identity = mat{vec{1, 0, 0}, vec{0, 1, 0}, vec{0, 0, 1}}

func (m *mat) row(i int) *vec { return [3]*vec{&m.x, &m.y, &m.z}[i] }

func (a vec) double() geom.Vec3 { return geom.Vec3{X: float64(a.x), Y: float64(a.y), Z: float64(a.z)} }
