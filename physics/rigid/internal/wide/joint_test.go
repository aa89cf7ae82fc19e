package wide

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
)

var jointForms = map[string]JointForm{
	"weld":        {Travel: Pinned, Turn: Fixed, Locked: 0b111_111},
	"plain ball":  {Travel: Pinned, Turn: Ball, Locked: 0b000_111},
	"ball":        {Travel: Pinned, Turn: Ball, Locked: 0b000_111, Acting: 0b1_100_000, Driven: 0b100_000},
	"ball spring": {Travel: Pinned, Turn: Ball, Locked: 0b000_111, Acting: 0b1_111_000, Driven: 0b111_000},
	"hinge":       {Travel: Pinned, Turn: Hinged, Locked: 0b011_111, Acting: 0b100_000, Driven: 0b100_000},
	"slider":      {Travel: Sliding, Turn: Fixed, Locked: 0b111_011, Acting: 0b100, Driven: 0b100},
	"span":        {Travel: Spanning, Acting: 0b100, Driven: 0b100},
	"six axes":    {Travel: Sliding, Turn: Swinging, Acting: 0b111_111, Driven: 0b001_000},
	"universal":   {Travel: Sliding, Turn: Swinging, Locked: 0b100_111, Acting: 0b011_000, Driven: 0b010_000},
}

// jointFixture is a bundle whose lane l joins bodies 2l+1 and 2l, in random motion. The locked rows hold.
type jointFixture struct {
	*fixture
	jointStep JointStep
	form      JointForm
	joints    [Lanes]Joint
	bundle    JointBundle
}

func newJointFixture(form JointForm, seed uint64) *jointFixture {
	f := &jointFixture{fixture: newFixture(seed, 1, false), form: form}
	f.jointStep = JointStep{Motions: f.step.Motions, Frames: f.step.Frames, Movable: f.step.Movable, InvH: 1 / h, Softness: NewSoftness(60, 2, h)}
	for i := range f.step.Frames {
		frame := &f.step.Frames[i]
		frame.X, frame.Y, frame.Z = Quad{1, 0, 0, frame.X.W}, Quad{0, 1, 0, frame.Y.W}, Quad{0, 0, 1, frame.Z.W}
		f.jointStep.Places = append(f.jointStep.Places, NewPlace(geom.V(5e5, 0, 0), geom.Identity()))
	}
	f.bundle.lanes = int32(1 + f.IntN(Lanes))
	for l := range f.bundle.lanes {
		var at [ConeRow]float64
		j := &f.joints[l]
		for row := range at {
			if j.Axes[row] = (JointAxis{Low: -100, High: 100}); form.Locked&(1<<row) == 0 {
				at[row] = 0.3 + f.Float64()
			}
		}
		rotB, swing := geom.AxisAngle(f.vec(1), 3*f.Float64()), geom.V(at[3], at[4], 0)
		rotA := rotB.Mul(geom.AxisAngle(swing, swing.Len())).Mul(geom.AxisAngle(geom.V(0, 0, 1), at[5]))
		armA, armB := f.vec(0.5), f.vec(0.5)
		f.jointStep.Places[2*l+1] = NewPlace(armB.Sub(armA).Add(rotB.Rotate(geom.V(at[0], at[1], at[2]))).Add(geom.V(5e5, 0, 0)), geom.Identity())
		j.AnchorA, j.AnchorB, j.Cone, j.ExactTwist = Pack(armA, 0), Pack(armB, 0), 3, 1
		j.RotA, j.Base.Rot, j.Target = PackRotation(rotA), PackRotation(rotB), PackRotation(geom.AxisAngle(f.vec(1), 1))
		f.bundle.Join(int(l), 2*l+1, 2*l)
	}
	return f
}

// rowsAfter returns the rows of the first joint, once its bodies have moved at their velocities for a time.
func (f *jointFixture) rowsAfter(seconds float64) (rows [JointRows]JointRow) {
	for i := range 2 {
		m := &f.step.Motions[i]
		m.DeltaPos, m.DeltaRot = Pack(m.Vel.Vec().Scale(seconds), 0), Pack(m.Spin.Vec().Scale(seconds), 0)
	}
	var single SingleJoint
	single.Prepare(&f.jointStep, &f.joints[0], f.form, 1, 0)
	for i := range rows {
		single.Row(i, &rows[i])
	}
	return rows
}

func (f *jointFixture) speed(r *JointRow) float64 {
	a, b := &f.step.Motions[1], &f.step.Motions[0]
	return r.Linear.Dot(a.Vel.Vec().Sub(b.Vel.Vec())) + r.AngularA.Dot(a.Spin.Vec()) - r.AngularB.Dot(b.Spin.Vec())
}

// momentum returns the first joint's linear momentum, and its angular momentum about B's centre.
func (f *jointFixture) momentum() (linear, angular geom.Vec3) {
	for i, centre := range []geom.Vec3{{}, f.jointStep.Places[1].Coarse.Vec().Add(f.jointStep.Places[1].Fine.Vec()).Sub(geom.V(5e5, 0, 0))} {
		inverse, m := f.step.Frames[i].InvTensor(), &f.step.Motions[i]
		inertia, own := inverse.Inverse(), m.Vel.Vec().Scale(1/f.step.Frames[i].InvMass())
		linear, angular = linear.Add(own), angular.Add(centre.Cross(own)).Add(inertia.Apply(m.Spin.Vec()))
	}
	return linear, angular
}

func forEachForm(t *testing.T, test func(*testing.T, JointForm, uint64)) {
	for name, form := range jointForms {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(30) {
				test(t, form, seed)
			}
		})
	}
}

func TestEveryJacobianIsTheDerivativeOfItsConstraint(t *testing.T) {
	forEachForm(t, func(t *testing.T, form JointForm, seed uint64) {
		const dt = 1e-3
		f := newJointFixture(form, seed)
		before, after, now := f.rowsAfter(-dt), f.rowsAfter(dt), f.rowsAfter(0)
		for i := range now {
			if measured := form.Turn != Ball || i != 3 && i != 4; measured && (form.Locked|form.Acting)&(1<<i) != 0 {
				require.InDelta(t, (after[i].Position-before[i].Position)/(2*dt), f.speed(&now[i]), 3e-3, "row %d", i)
			}
			if form.Locked&(1<<i) != 0 {
				require.InDelta(t, 0, now[i].Position, 3e-6, "row %d", i)
			}
		}
	})
}

func TestOnePassHoldsTheLockedRowsAndAMotorAndKeepsMomentum(t *testing.T) {
	forEachForm(t, func(t *testing.T, form JointForm, seed uint64) {
		f, motor := newJointFixture(form, seed), -1
		for row := range ConeRow {
			if form.Driven&(1<<row) != 0 {
				motor = row
			}
		}
		if motor >= 0 {
			f.joints[0].Axes[motor].MotorSpeed, f.joints[0].Axes[motor].MotorImpulse = 0.5, 1e9
		}
		rows, before := f.rowsAfter(0), f.step.Motions[1].Vel.Vec()
		linear, angular := f.momentum()
		f.bundle.Read(form, f.joints[:f.bundle.lanes])
		f.bundle.Prepare(&f.jointStep)
		f.bundle.Relax(&f.jointStep)
		for i := range rows {
			if form.Locked&(1<<i) != 0 {
				require.InDelta(t, 0, f.speed(&rows[i]), 2e-4, "row %d", i)
			}
		}
		if motor >= 0 {
			require.InDelta(t, 0.5, f.speed(&rows[motor]), 2e-4)
		}
		linearAfter, angularAfter := f.momentum()
		require.Less(t, linearAfter.Sub(linear).Len(), 1e-4)
		require.Less(t, angularAfter.Sub(angular).Len(), 1e-4)

		f.bundle.Finish(&f.jointStep, &f.joints)
		gained := f.step.Motions[1].Vel.Vec().Sub(before)
		require.Less(t, f.joints[0].Linear.Vec().Scale(f.step.Frames[1].InvMass()).Sub(gained).Len(), 1e-4, "the reported impulse")
	})
}

func TestAnglesAreRightToSinglePrecisionAndCountWholeTurns(t *testing.T) {
	for angle := -3.14; angle < 3.14; angle += 0.01 {
		sine, cosine := math.Sincos(angle / 2)
		require.InDelta(t, angle, angleOf(float32(3*sine), float32(3*cosine)), 2e-6)
		require.InDelta(t, angle-4*math.Pi, unwrap(float32(angle), float32(angle-4*math.Pi+3)), 4e-6)
	}
}
