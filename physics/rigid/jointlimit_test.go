package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// angles returns the swing of a rotation, as a rotation vector's X and Y, and its twist about Z.
func angles(q geom.Quat) geom.Vec3 {
	if q.W < 0 {
		q = geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W}
	}
	z := q.Rotate(v(0, 0, 1))
	return v(-z.Y, z.X, 0).Unit().Scale(math.Acos(min(1, z.Z))).Add(v(0, 0, 2*math.Atan2(q.Z, q.W)))
}

// driveHard gives a joint three limited turns, drives all of them at once, and returns the most that any passes its limit.
func (s *stage) driveHard(seed uint64, base physics.Body, at geom.Vec3) (worst float64) {
	r := rng.New(seed)
	half, arm := v(r.Range(0.03, 0.5), r.Range(0.03, 0.5), r.Range(0.03, 0.5)), r.Direction().Scale([]float64{0, 0.3, 1}[r.Intn(3)])
	if seed&4 != 0 { // a limb that lies along the axis
		half.Y, arm = half.X, v(0, 0, arm.Len())
	}
	limb := s.add(rigid.BodyDef{Shape: shape.Box(half), Position: at.Add(arm), Mass: r.Range(1, 50)})
	reach, strength := v(r.Range(0.1, 1), r.Range(0.1, 1), r.Range(0.1, 1)), []float64{1e3, 1e5, 1e9}[r.Intn(3)]
	drive := func() (rigid.Motor, rigid.Spring) {
		if seed&2 == 0 {
			return rigid.Motor{Speed: r.Range(-30, 30), Max: strength}, rigid.Spring{}
		}
		return rigid.Motor{}, rigid.Spring{Frequency: r.Range(10, 100), Damping: 1, Max: strength}
	}
	def := rigid.JointDef{Kind: rigid.SixAxis, A: limb, B: base, Anchor: at, Axis: v(0, 0, 1), AxisX: v(1, 0, 0), Axes: &[6]rigid.JointAxis{}}
	for k, most := range [...]float64{reach.X, reach.Y, reach.Z} {
		axis := &def.Axes[int(rigid.AboutX)+k]
		axis.Limits = &rigid.Limits{Low: -most, High: most}
		axis.Motor, axis.Spring = drive()
	}
	if twist := def.Axes[rigid.AboutZ]; seed&1 != 0 {
		def = rigid.JointDef{Kind: rigid.Spherical, A: limb, B: base, Anchor: at, Axis: v(0, 0, 1), Cone: reach.X, Limits: twist.Limits, Motor: twist.Motor}
		def.Spring = rigid.Spring{Frequency: r.Range(10, 100), Damping: 1, Max: strength}
	}
	j := s.join(def)
	for range 4 {
		if def.Kind == rigid.Spherical || seed&2 != 0 {
			require.NoError(s.t, j.SetTargetPose(physics.Pose{Rotation: geom.AxisAngle(r.Direction(), r.Range(0.5, 2.5))}))
		}
		for k := rigid.AboutX; k <= rigid.AboutZ && def.Kind == rigid.SixAxis && seed&2 == 0; k++ {
			def.Axes[k].Motor, _ = drive()
			require.NoError(s.t, j.SetAxis(k, def.Axes[k]))
		}
		s.run(20, func() {
			got := angles(s.get(limb).Rotation)
			past := got.Abs().Sub(reach)
			if def.Kind == rigid.Spherical {
				past.X, past.Y = math.Hypot(got.X, got.Y)-reach.X, 0
			}
			worst = max(worst, past.X, past.Y, past.Z)
		})
	}
	require.NoError(s.t, limb.Remove())
	return worst
}

func TestLimitsWinWhenThreeTurnsAreDrivenHard(t *testing.T) {
	onBothSolvers(t, func(t *testing.T, s *stage, base physics.Body, _ geom.Vec3) {
		for seed := range uint64(48) {
			assert.Less(t, s.driveHard(seed, base, pivot), 0.01, "seed %d", seed)
		}
	})
}

func TestACorrectedLimbGoesOnAlikeAfterARestoreAndDoesNotAllocate(t *testing.T) {
	s := flat(t)
	limb := s.add(rigid.BodyDef{Shape: shape.Box(v(0.05, 0.05, 0.3)), Position: pivot.Add(v(0, 0, 0.3))})
	j := s.join(rigid.JointDef{
		Kind: rigid.Spherical, A: limb, Anchor: pivot, Axis: v(0, 0, 1), Cone: 0.3, Limits: &rigid.Limits{Low: -0.2, High: 0.2}, Spring: rigid.Spring{Frequency: 90, Damping: 1},
	})
	thrash := func() {
		r := rng.New(s.Tick())
		_ = j.SetTargetPose(physics.Pose{Rotation: r.Rotation()})
		_ = s.Step()
	}
	var start, saved physics.Snapshot
	require.NoError(t, s.Save(&start))
	for range 40 {
		thrash()
		require.Less(t, math.Abs(s.state(j).Position), 0.21)
	}
	want := fixture.Must(s.Hash())
	require.NoError(t, s.Restore(&start))
	for range 40 {
		thrash()
		require.NoError(t, s.Save(&saved))
		require.NoError(t, s.Restore(&saved))
	}
	assert.Equal(t, want, fixture.Must(s.Hash()))
	fixture.SkipUnderRace(t)
	assert.Zero(t, testing.AllocsPerRun(20, thrash))
}
