package ragdoll_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/physics/rigid/ragdoll"
	"github.com/terrane/terrane/staging"
)

// stage is a world with level ground at height 0, and the default human.
type stage struct {
	t    testing.TB
	grid landblock.Grid
	*physics.World
	solver *rigid.Solver
	human  ragdoll.Skeleton
}

func newStage(t testing.TB, up landblock.Axis, statics ...landblock.Static) *stage {
	grid := landblock.Grid{Up: up}
	root := fixture.Must(collision.NewRoot(landblock.Layout{Grid: grid}, nil))
	s := &stage{t: t, grid: grid, World: fixture.Must(physics.New(root, physics.Config{})), human: fixture.Must(ragdoll.Human(grid, 0, 0))}
	s.solver = fixture.Must(rigid.Attach(s.World, rigid.Config{}))
	fixture.Must(staging.Publish(root, fixture.Must(landblock.Prepare(grid, landblock.ID{}, landblock.Content{Terrain: fixture.Flat(0), Statics: statics}))))
	return s
}

// eachUp runs a test with Y up, and with Z up.
func eachUp(t *testing.T, test func(t *testing.T, s *stage)) {
	t.Run("Y up", func(t *testing.T) { test(t, newStage(t, landblock.YUp)) })
	t.Run("Z up", func(t *testing.T) { test(t, newStage(t, landblock.ZUp)) })
}

// v returns a vector from its parts toward the human's left, top and front.
func (s *stage) v(left, up, front float64) geom.Vec3 {
	return s.grid.Space().Out(geom.V(left, up, front))
}

func (s *stage) height(p geom.Vec3) float64 { return s.grid.Space().In(p).Y }

// standing returns the human's bind pose, with its feet at a height.
func (s *stage) standing(height float64) []physics.Pose {
	return s.human.BindPose(physics.Pose{Position: s.v(50, height, 50)})
}

// striding returns a pose within the human's limits, at a phase of a walk in radians.
func (s *stage) striding(height, phase float64) []physics.Pose {
	pose := s.standing(height)
	turn := func(bone string, axis geom.Vec3, angle float64) {
		p := &pose[s.human.Index(bone)]
		p.Rotation = geom.AxisAngle(axis, angle).Mul(p.Rotation)
	}
	for name, side := range map[string]float64{"left ": 1, "right ": -1} {
		swing := side * math.Sin(phase)
		turn(name+"thigh", s.v(1, 0, 0), -0.3-0.5*swing)
		turn(name+"shin", s.v(1, 0, 0), 0.6+0.4*side*math.Cos(phase))
		turn(name+"upper arm", s.v(0, 0, -side), 1)
		turn(name+"upper arm", s.v(1, 0, 0), 0.5*swing)
		turn(name+"forearm", s.v(0, -side, 0), 0.9-0.3*swing)
	}
	turn("spine", s.v(1, 0, 0), 0.2)
	turn("chest", s.v(0, 1, 0), 0.2*math.Sin(phase))
	turn("head", s.v(0, 1, 0), 0.5)
	return pose
}

func (s *stage) add(skeleton ragdoll.Skeleton, pose []physics.Pose) *ragdoll.Ragdoll {
	r, err := ragdoll.New(s.solver, ragdoll.Def{Skeleton: skeleton, Motion: ragdoll.Motion{Pose: pose}})
	require.NoError(s.t, err)
	return r
}

func (s *stage) run(ticks int) {
	for range ticks {
		require.NoError(s.t, s.Step())
	}
}

func (s *stage) hash() uint64 { return fixture.Must(s.Hash()) }

func angleBetween(a, b geom.Quat) float64 {
	return 2 * math.Acos(min(1, math.Abs(a.Unit().Inverse().Mul(b.Unit()).W)))
}

// apart returns the greatest distance and angle between the same bone of two poses.
func apart(a, b []physics.Pose) (distance, angle float64) {
	for i := range a {
		distance, angle = max(distance, a[i].Position.Sub(b[i].Position).Len()), max(angle, angleBetween(a[i].Rotation, b[i].Rotation))
	}
	return distance, angle
}

// requirePose requires each bone to be within a distance and an angle of a pose, in its parent's axes.
func (s *stage) requirePose(r *ragdoll.Ragdoll, want []physics.Pose, distance, angle float64) {
	s.t.Helper()
	gotDistance, gotAngle := apart(want, fixture.Must(r.Pose(nil)))
	require.LessOrEqual(s.t, gotDistance, distance)
	require.LessOrEqual(s.t, gotAngle, angle)
}

// widestJoint returns how far open the joints of a ragdoll are, in whose skeleton every bone has a body.
func widestJoint(r *ragdoll.Ragdoll, skeleton ragdoll.Skeleton) float64 {
	gap, _ := apart(fixture.Must(r.Pose(nil))[1:], skeleton.BindPose(physics.Pose{})[1:])
	return gap
}
