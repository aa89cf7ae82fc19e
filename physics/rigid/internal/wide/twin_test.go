package wide

import (
	"encoding/binary"
	"math"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/kernel"
)

// A kernel is code as it is written, flat code and assembly. These tests hold the other two to the first.

// appendBits appends the bits of records that hold nothing but float32s. All NaNs are alike, since CPUs differ in theirs.
func appendBits[T any](to []byte, records []T) []byte {
	for _, x := range unsafe.Slice((*float32)(unsafe.Pointer(&records[0])), len(records)*int(unsafe.Sizeof(records[0]))/4) {
		if math.IsNaN(float64(x)) {
			x = float32(math.NaN())
		}
		to = binary.LittleEndian.AppendUint32(to, math.Float32bits(x))
	}
	return to
}

// spoil puts numbers at the edges of float32 into a few of the bodies' motions and of some other numbers.
func (f *fixture) spoil(numbers ...*float32) {
	for i := range f.step.Motions[:f.step.Movable] {
		for _, q := range []*Quad{&f.step.Motions[i].Vel, &f.step.Motions[i].Spin} {
			numbers = append(numbers, &q.X, &q.Y, &q.Z)
		}
	}
	edges := []float64{0, 1e-44, 1e-38, 1e-20, 3e38, math.Inf(1), math.NaN()}
	// A NaN soon hides all else, so some fixtures have none, and some have only small numbers.
	edges, oneIn := edges[:1+f.IntN(len(edges))], 1+f.IntN(4)*f.IntN(8)
	for _, x := range numbers {
		if f.IntN(oneIn) == 0 {
			*x = float32(math.Copysign(edges[f.IntN(len(edges))], f.NormFloat64()))
		}
	}
}

// pass is one kernel in its three forms.
type pass struct {
	written, flat func(l int32)
	whole         func()
}

func passOf[S any](s *S, written, flat func(*S, int32), whole func(*S)) pass {
	return pass{func(l int32) { written(s, l) }, func(l int32) { flat(s, l) }, func() { whole(s) }}
}

// form runs a pass on some lanes in one of the three ways.
type form func(p pass, lanes int32)

// requireSameBits compares what each form leaves.
func requireSameBits(t *testing.T, seed uint64, trace func(form) []byte) {
	defer func(was bool) { kernel.SIMD = was }(kernel.SIMD)
	assembly := trace(func(p pass, _ int32) { p.whole() })
	kernel.SIMD = false
	want := trace(asWritten)
	require.Equal(t, want, assembly, "assembly, seed %d", seed)
	require.Equal(t, want, trace(asFlat), "flat code, seed %d", seed)
}

func asWritten(p pass, lanes int32) {
	for l := range lanes {
		p.written(l)
	}
}

func asFlat(p pass, lanes int32) { asWritten(pass{written: p.flat}, lanes) }

func (f *fixture) traceContacts(run form) (states []byte) {
	b, s := &f.bundle, &f.step
	do := func(p pass) {
		run(p, b.lanes)
		states = appendBits(states, s.Motions[:2*b.lanes])
	}
	b.Prepare(s)
	do(passOf(s, b.prepareLane, b.prepareLaneFlat, b.prepare))
	for subStep := range 2 {
		if do(passOf(s, b.warmStartLane, b.warmStartLaneFlat, b.WarmStart)); subStep == 0 {
			b.MeasureApproach(s)
		}
		do(passOf(s, b.solveLane, b.solveLaneFlat, b.Solve))
		f.move()
		do(passOf(s, b.relaxLane, b.relaxLaneFlat, b.Relax))
	}
	b.ApplyRestitution(s)
	b.Store()
	return appendBits(appendBits(states, s.Motions[:2*b.lanes]), f.contacts)
}

func TestContactKernelsAgreeWithTheirTwins(t *testing.T) {
	for seed := range uint64(300) {
		requireSameBits(t, seed, func(run form) []byte {
			f := newFixture(seed, 1+int(seed%MaxPoints), true)
			f.step.Releases, f.step.HeavyLoad = seed%3 == 0, 0.5
			var numbers []*float32
			for l := range f.contacts {
				c, m := &f.contacts[l], &f.step.Motions[2*l+1]
				m.DeltaPos.W, m.DeltaRot.W, c.Rolling = 10, float32(seed/4%2)*f.Float32(), Pack(f.vec(0.01), 0)
				c.Upright.Set(f.normal(l).Add(f.vec(0.005)).Unit())
				numbers = append(numbers, &c.Normal.Z, &c.Offset.X, &c.Offset.W, &c.Friction.Y, &c.Points[0].A.W, &c.Points[0].B.W)
			}
			if seed >= 180 {
				f.spoil(numbers...)
			}
			states := f.traceContacts(run)
			require.Zero(t, f.step.Motions[f.step.Movable])
			return states
		})
	}
}

func (f *jointFixture) traceJoints(run form) (states []byte) {
	b, s := &f.bundle, &f.jointStep
	follow := passOf(s, b.followLane, b.followLaneFlat, b.follow)
	b.Read(f.form, f.joints[:b.lanes])
	b.Prepare(s)
	b.Finish(s, &f.joints) // this gives the unused lanes records that may be written
	run(passOf(s, b.placeLane, b.placeLaneFlat, b.place), b.lanes)
	run(follow, b.lanes)
	for range 3 {
		run(passOf(s, b.warmStartLane, b.warmStartLaneFlat, b.WarmStart), b.lanes)
		run(passOf(s, b.solveLane, b.solveLaneFlat, b.Solve), b.lanes)
		f.move()
		run(follow, b.lanes)
		run(passOf(s, b.relaxLane, b.relaxLaneFlat, b.relax), b.lanes)
		states = appendBits(states, s.Motions[:2*b.lanes])
	}
	run(passOf(s, b.finishLane, b.finishLaneFlat, b.finish), b.lanes)
	return appendBits(states, f.joints[:b.lanes])
}

func TestJointKernelsAgreeWithTheirTwins(t *testing.T) {
	forEachForm(t, func(t *testing.T, shared JointForm, seed uint64) {
		if shared.Preloads = seed%2 == 0; seed%3 == 0 {
			shared.Driven = shared.Acting &^ (1 << ConeRow)
		}
		requireSameBits(t, seed, func(run form) []byte {
			f := newJointFixture(shared, seed)
			some := func() float32 { return float32(f.IntN(2)) * f.Float32() }
			for i := range f.step.Movable {
				rot, frame := geom.AxisAngle(f.vec(1), 0.3), &f.step.Frames[i]
				axes := rot.Matrix()
				frame.X, frame.Y, frame.Z = Pack(axes.X, float64(frame.X.W)), Pack(axes.Y, float64(frame.Y.W)), Pack(axes.Z, float64(frame.Z.W))
				f.jointStep.Places[i].Rot = PackRotation(rot)
			}
			var numbers []*float32
			for l := range f.bundle.lanes {
				j := &f.joints[l]
				j.Cone, j.ExactTwist, j.Preload = 2*f.Float32(), float32(f.IntN(2)), Pack(f.vec(0.001), 0)
				for row := range j.Axes {
					j.Axes[row] = JointAxis{some(), 1 + some(), some(), some(), some(), some(), some(), some(), some()}
				}
				numbers = append(numbers, &j.AnchorA.X, &j.RotA.W, &j.Impulses[0], &j.Impulses[TwistRow], &j.Preload.Y, &j.Axes[TwistRow].Low)
			}
			if seed >= 18 {
				f.spoil(numbers...)
			}
			states := f.traceJoints(run)
			require.Zero(t, f.step.Motions[f.step.Movable])
			return states
		})
	})
}
