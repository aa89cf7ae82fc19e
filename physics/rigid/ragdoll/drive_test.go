package ragdoll_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/physics/rigid/ragdoll"
)

var full = ragdoll.Strength{Joints: 1, Root: 1}

func TestADrivenRagdollHoldsItsPoseAgainstGravityUntilItRelaxes(t *testing.T) {
	for _, height := range []float64{0.5, 1, 1.4, 1.8, 6} {
		eachUp(t, func(t *testing.T, s *stage) {
			s.human = fixture.Must(ragdoll.Human(s.grid, height, 0))
			r, pose := s.add(s.human, s.standing(2)), s.striding(2.3, 1.5)
			pose[0].Rotation = geom.AxisAngle(s.v(1, 0.5, 0), 1.2) // leaning over, which loads every joint
			require.NoError(t, r.Drive(pose, full))
			s.run(480)
			s.requirePose(r, pose, 0.003+0.003*height, 0.05)
			assert.Zero(t, s.solver.Stats().Awake)

			require.NoError(t, r.Relax())
			s.run(240)
			assert.Equal(t, 13, s.solver.Stats().Joints)
			assert.Less(t, s.height(fixture.Must(r.Root().Position())), 0.2*height)
			_, angle := apart(pose[1:], fixture.Must(r.Pose(nil))[1:])
			assert.Greater(t, angle, 0.5)
		})
	}
}

func TestARagdollStandsOnItsJointsAlone(t *testing.T) {
	eachUp(t, func(t *testing.T, s *stage) {
		r := s.add(s.human, s.standing(0))
		require.NoError(t, r.Drive(s.standing(0), ragdoll.Strength{Joints: 1}))
		s.run(600)
		s.requirePose(r, s.standing(0), 0.05, 0.05)
	})
}

func TestADrivenRagdollFollowsAnAnimation(t *testing.T) {
	for name, axis := range map[string]geom.Vec3{"turning": {Y: 1}, "somersaulting": {X: 1}, "tumbling": {X: 1, Y: 1, Z: 0.3}} {
		t.Run(name, func(t *testing.T) {
			eachUp(t, func(t *testing.T, s *stage) {
				at := func(tick int) []physics.Pose {
					seconds := float64(tick) * physics.TickSeconds
					pose := s.striding(2, 6*seconds)
					pose[0] = physics.Pose{Position: pose[0].Position.AddScaled(s.v(0, 0, 1.5), seconds), Rotation: geom.AxisAngle(s.grid.Space().Out(axis), 2*seconds)}
					return pose
				}
				r := fixture.Must(ragdoll.New(s.solver, ragdoll.Def{Skeleton: s.human, Motion: ragdoll.Motion{Pose: at(0), Previous: at(-1)}}))
				for tick := 1; tick < 300; tick++ {
					require.NoError(t, r.Drive(at(tick), full))
					s.run(1)
					s.requirePose(r, at(tick), 0.06, 0.17)
				}
			})
		})
	}
}

// Each is jerked so that many joints are at their limits or their whole strength. A charm that hangs from a foot by a
// far lighter bead has them solved directly.
func TestAFarTargetIsReachedAndNothingFliesApart(t *testing.T) {
	random := rng.New(11)
	for k := range 12 {
		s := newStage(t, landblock.YUp)
		r, pose := s.add(s.human, s.striding(3, random.Range(0, 6))), s.striding(random.Range(2, 4), random.Range(0, 6))
		pose[0].Rotation = random.Rotation()
		foot := fixture.Must(r.Body(13).Position())
		bead := fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Sphere(0.02), Position: foot, Mass: 0.005}))
		fixture.Must(s.solver.AddJoint(rigid.JointDef{Kind: rigid.Weld, A: bead, B: r.Body(13), Anchor: foot}))
		charm := fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Sphere(0.05), Position: foot, Mass: 1, Mask: 2}))
		fixture.Must(s.solver.AddJoint(rigid.JointDef{Kind: rigid.Weld, A: charm, B: bead, Anchor: foot}))
		require.NoError(t, r.SetIgnored(bead, true))
		require.NoError(t, r.Drive(pose, ragdoll.Strength{Root: 1, Joints: []float64{0, 0.2, 1}[k%3]}))
		for range 90 {
			s.run(1)
			require.Less(t, widestJoint(r, s.human), 0.1, k)
		}
		distance, angle := apart(pose[:1], fixture.Must(r.Pose(nil)))
		assert.Less(t, distance+angle, 0.03, k)
	}
}

func TestAWeakJointSagsAndTheOthersHold(t *testing.T) {
	s := newStage(t, landblock.YUp)
	arm, last := s.human.Index("left upper arm"), 0.0
	for _, share := range []float64{1, 0.3, 0.05, 0} {
		r, strength := s.add(s.human, s.standing(2)), full
		strength.Bones = slices.Repeat([]float64{1}, len(s.human))
		strength.Bones[arm] = share
		require.NoError(t, r.Drive(s.standing(2), strength))
		s.run(180)
		pose := fixture.Must(r.Pose(nil))
		sag := angleBetween(geom.Identity(), pose[arm].Rotation)
		assert.Greater(t, sag, last, share)
		assert.Less(t, angleBetween(geom.Identity(), pose[s.human.Index("right upper arm")].Rotation), 0.03)
		require.NoError(t, r.Remove())
		last = sag
	}
	assert.Greater(t, last, 1.2)
}

func TestDefaultTorquesHoldAnySkeletonAndALimbMayBeCutOff(t *testing.T) {
	eachUp(t, func(t *testing.T, s *stage) {
		skeleton := rigged(s)
		pose := skeleton.BindPose(physics.Pose{Position: s.v(50, 2, 50)})
		r := s.add(skeleton, pose)
		pose[3].Rotation, pose[4].Rotation = pose[3].Rotation.Mul(geom.AxisAngle(geom.V(0, 1, 0), 0.4)), pose[4].Rotation.Mul(geom.AxisAngle(geom.V(0, 0, 1), -0.7))
		require.NoError(t, r.Drive(pose, full))
		s.run(120)
		distance, angle := apart(pose, fixture.Must(r.Pose(slices.Clone(pose))))
		assert.Less(t, distance, 0.01)
		assert.Less(t, angle, 0.05)

		require.NoError(t, r.Joint(4).Remove())
		require.NoError(t, r.Drive(pose, full))
		s.run(120)
		assert.Less(t, s.height(fixture.Must(r.Body(4).Position())), 0.2)
	})
}

func TestDrivingSettingAndReadingAllocateNothing(t *testing.T) {
	s := newStage(t, landblock.YUp)
	a, b := s.striding(2, 1), s.striding(2, 1.1)
	r, read := s.add(s.human, a), s.standing(0)
	assert.Zero(t, testing.AllocsPerRun(20, func() {
		require.NoError(t, r.Set(ragdoll.Motion{Pose: a, Previous: b}))
		require.NoError(t, r.Drive(b, full))
		read = fixture.Must(r.Interpolated(fixture.Must(r.Pose(read))))
		read = fixture.Must(s.human.ToWorld(read, read))
	}))
}

func TestAHandleIsStillGoodAfterARollback(t *testing.T) {
	s := newStage(t, landblock.YUp)
	r := s.add(s.human, s.standing(2))
	var limp physics.Snapshot
	require.NoError(t, s.Save(&limp))
	var hashes [2]uint64
	for k := range hashes {
		require.NoError(t, s.Restore(&limp))
		require.NoError(t, r.Drive(s.striding(2, 1), full))
		s.run(20)
		hashes[k] = s.hash()
		assert.Len(t, slices.Collect(s.solver.Joints()), 14)
	}
	assert.Equal(t, hashes[0], hashes[1])
	assert.Equal(t, rigid.Revolute, fixture.Must(r.Joint(s.human.Index("left shin")).Kind()))
}
