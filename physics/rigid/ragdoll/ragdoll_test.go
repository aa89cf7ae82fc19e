package ragdoll_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/physics/rigid/ragdoll"
)

func TestAHumanHasTheHeightAndTheMassThatItIsGiven(t *testing.T) {
	for _, size := range [][4]float64{{0, 0, 1.8, 75}, {1.2, 30, 1.2, 30}, {3.6, 0, 3.6, 600}, {0.1, 0, 0.1, 75.0 / 5832}} {
		eachUp(t, func(t *testing.T, s *stage) {
			human := fixture.Must(ragdoll.Human(s.grid, size[0], size[1]))
			r := s.add(human, human.BindPose(physics.Pose{Position: s.v(50, 2, 50)}))
			bounds, mass := geom.EmptyBox(), 0.0
			for i := range human {
				bounds = bounds.Union(s.Table().Owners.At(int32(r.Body(i).Owner().Index)).Bounds)
				mass += fixture.Must(s.solver.Mass(r.Body(i))).Mass
				for j := range i {
					assert.False(t, fixture.Must(r.Body(i).Ignores(r.Body(j))), "%s overlaps %s", human[i].Name, human[j].Name)
				}
			}
			assert.InDelta(t, 2, bounds.Min.Y, 1e-3)
			assert.InEpsilon(t, size[2], bounds.Max.Y-2, 0.01)
			assert.InEpsilon(t, size[2], 2*bounds.Half().X, 0.01, "the span of its arms")
			assert.InEpsilon(t, size[3], mass, 1e-9)
		})
	}
	for _, bad := range [][2]float64{{-1, 0}, {math.NaN(), 70}, {2, -3}, {2, math.Inf(1)}, {1000, 0}} {
		_, err := ragdoll.Human(landblock.Grid{}, bad[0], bad[1])
		assert.ErrorIs(t, err, collision.ErrArgument, bad)
	}
}

func TestABadDefinitionAddsNothing(t *testing.T) {
	s := newStage(t, landblock.YUp)
	const last = 13
	for want, spoil := range map[string]func(*ragdoll.Def){
		"must have Parts":      func(d *ragdoll.Def) { d.Skeleton = nil },
		"at most 4096":         func(d *ragdoll.Def) { d.Skeleton = make(ragdoll.Skeleton, 5000) },
		"earlier bone":         func(d *ragdoll.Def) { d.Skeleton[3].Parent = 3 },
		"must descend":         func(d *ragdoll.Def) { d.Skeleton[4].Parent = ragdoll.NoParent },
		`"head": `:             func(d *ragdoll.Def) { d.Skeleton[3].Bind.Position.X = math.NaN() },
		`"right foot": `:       func(d *ragdoll.Def) { d.Skeleton[last].Parts = []physics.Part{{}} },
		"mass must be":         func(d *ragdoll.Def) { d.Skeleton[last].Mass = -1 },
		"not rope":             func(d *ragdoll.Def) { d.Skeleton[last].Joint = rigid.Rope },
		"axis":                 func(d *ragdoll.Def) { d.Skeleton[last].Axis = geom.Vec3{} },
		"from low to high":     func(d *ragdoll.Def) { d.Skeleton[last].Limits = &rigid.Limits{Low: 1} },
		"needs a Cone":         func(d *ragdoll.Def) { d.Skeleton[1].Cone = 0 },
		"torque":               func(d *ragdoll.Def) { d.Skeleton[last].Torque = math.Inf(1) },
		"friction":             func(d *ragdoll.Def) { d.Skeleton[last].Friction = -2 },
		"the pose has 0 bones": func(d *ragdoll.Def) { d.Pose = nil },
		"the pose has 3 bones": func(d *ragdoll.Def) { d.Previous = d.Pose[:3] },
		"pose is not finite":   func(d *ragdoll.Def) { d.Pose[last].Rotation.W = math.NaN() },
		"outside the world":    func(d *ragdoll.Def) { d.Pose[0].Position.X = 1e30 },
		"velocity":             func(d *ragdoll.Def) { d.Velocity.Y = 1e9 },
		"between two poses":    func(d *ragdoll.Def) { d.Elapsed = -1 },
	} {
		before := s.hash()
		def := ragdoll.Def{Skeleton: slices.Clone(s.human), Motion: ragdoll.Motion{Pose: s.standing(1)}}
		spoil(&def)
		r, err := ragdoll.New(s.solver, def)
		assert.ErrorContains(t, err, want)
		assert.Nil(t, r)
		assert.Equal(t, before, s.hash(), want)
		assert.Equal(t, rigid.Stats{}, s.solver.Stats(), want)
	}
	_, err := ragdoll.New(nil, ragdoll.Def{Skeleton: s.human})
	assert.ErrorIs(t, err, collision.ErrArgument)
}

func TestABadCallChangesNothing(t *testing.T) {
	s := newStage(t, landblock.YUp)
	r, pose, far, broken := s.add(s.human, s.standing(1)), s.striding(2, 1), s.striding(1e12, 1), s.striding(2, 1)
	broken[13].Rotation.X = math.Inf(1)
	before, full := s.hash(), ragdoll.Strength{Joints: 1, Root: 1}
	_, errRead := r.Pose(pose[:2])
	for k, err := range []error{
		r.Set(ragdoll.Motion{Pose: far}), r.Set(ragdoll.Motion{Pose: broken}), r.Set(ragdoll.Motion{Pose: pose, Previous: far}),
		r.Drive(far, full), r.Drive(broken, full), r.Drive(pose[1:], full), r.Drive(pose, ragdoll.Strength{Root: 1, Joints: math.NaN()}),
		r.Drive(pose, ragdoll.Strength{Root: 1, Bones: []float64{1}}), r.Drive(pose, ragdoll.Strength{Root: 1, Bones: append(make([]float64, 13), -1)}),
		r.SetIgnored(r.Body(5), true), errRead,
	} {
		assert.ErrorIs(t, err, collision.ErrArgument, k)
	}
	assert.Equal(t, before, s.hash())

	require.NoError(t, r.Body(13).Remove())
	before = s.hash()
	_, errRead = r.Pose(nil)
	for k, err := range []error{r.Set(ragdoll.Motion{Pose: pose}), r.Drive(pose, full), r.Relax(), errRead} {
		assert.ErrorIs(t, err, collision.ErrStale, k)
	}
	assert.Equal(t, before, s.hash())
	require.NoError(t, r.Remove())
	assert.Equal(t, rigid.Stats{}, s.solver.Stats())
}

func TestAnArrowLeavesARagdollThatIgnoresIt(t *testing.T) {
	for _, ignored := range []bool{true, false} {
		s := newStage(t, landblock.YUp)
		r := s.add(s.human, s.standing(0))
		arrow := fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Sphere(0.03), Position: s.v(49.3, 1.45, 50), Velocity: s.v(30, 0, 0), Weightless: true}))
		require.NoError(t, r.SetIgnored(arrow, ignored))
		s.run(6)
		assert.Equal(t, ignored, fixture.Must(arrow.Motion()).Velocity == s.v(30, 0, 0))
	}
}

func TestLimitsCountFromTheBindPoseWhateverPoseItIsMadeIn(t *testing.T) {
	eachUp(t, func(t *testing.T, s *stage) {
		// Each pushes a bone about an axis until a limit stops it, at an angle from the bind pose.
		for _, c := range []struct {
			bone  string
			axis  geom.Vec3
			angle float64
		}{
			{"left shin", s.v(-1, 0, 0), 0}, {"right shin", s.v(1, 0, 0), 2.4}, {"left forearm", s.v(0, 1, 0), 0},
			{"right forearm", s.v(0, -1, 0), 0}, {"right foot", s.v(-1, 0, 0), 0.45}, {"spine", s.v(1, 0, 0), 0.5 + math.Atan(0.2)},
			{"spine", s.v(-1, 0, 0), 0.5 - math.Atan(0.2)}, {"head", s.v(0, -1, 0), 1.2},
		} {
			r := fixture.Must(ragdoll.New(s.solver, ragdoll.Def{Skeleton: s.human, Motion: ragdoll.Motion{Pose: s.striding(5, 2)}, Group: 1}))
			pose, bone := s.standing(5), s.human.Index(c.bone)
			pose[bone].Rotation = geom.AxisAngle(c.axis, c.angle+0.3)
			require.NoError(t, r.Drive(pose, ragdoll.Strength{Joints: 1, Root: 1}))
			s.run(60)
			assert.Less(t, angleBetween(geom.AxisAngle(c.axis, c.angle), fixture.Must(r.Pose(nil))[bone].Rotation), 0.05, c)
			require.NoError(t, r.Remove())
		}
	})
}

// rigged returns a creature as an artist would rig it: a root on the ground, turned bones, some with no body, and a
// shell that overlaps its neck.
func rigged(s *stage) ragdoll.Skeleton {
	limb := func(length float64) []physics.Part {
		return []physics.Part{ragdoll.Capsule(s.grid, geom.Vec3{}, geom.V(length, 0, 0), 0.08)}
	}
	at := func(x, turn float64) physics.Pose {
		return physics.Pose{Position: geom.V(x, 0, 0), Rotation: geom.AxisAngle(geom.V(0, 1, 1), turn)}
	}
	return ragdoll.Skeleton{
		{Name: "ground", Parent: ragdoll.NoParent, Bind: at(0, 0.3)},
		{Name: "trunk", Parent: 0, Bind: at(0.2, 0.5), Parts: limb(0.5)},
		{Name: "collar", Parent: 1, Bind: at(0.4, 0.4)},
		{Name: "neck", Parent: 2, Bind: at(0.1, -0.2), Parts: limb(0.4), Cone: 0.6, Limits: &rigid.Limits{Low: -0.3, High: 0.3}},
		{Name: "jaw", Parent: 3, Bind: at(0.4, 0.6), Parts: limb(0.2), Joint: rigid.Revolute, Axis: geom.V(0, 0, 1), Friction: physics.None},
		{Name: "tongue", Parent: 4, Bind: at(0.1, 0.1)},
		{Name: "shell", Parent: 1, Bind: at(0.3, 0.1), Parts: limb(0.3), Joint: rigid.Weld},
	}
}

func TestBonesWithNoBodyRideAlongAndKeepTheirAnimation(t *testing.T) {
	eachUp(t, func(t *testing.T, s *stage) {
		skeleton := rigged(s)
		pose := skeleton.BindPose(physics.Pose{Position: s.v(50, 2, 50), Rotation: geom.AxisAngle(s.v(0, 1, 0), 2)})
		r := s.add(skeleton, pose)
		assert.True(t, fixture.Must(r.Body(6).Ignores(r.Body(3))), "they overlap in the bind pose")
		assert.False(t, fixture.Must(r.Body(4).Ignores(r.Body(1))))
		assert.Equal(t, []physics.Body{{}, r.Root(), r.Body(4), {}}, []physics.Body{r.Body(0), r.Body(2), r.Body(5), r.Body(7)})
		assert.Zero(t, r.Joint(2))
		bone, _ := r.Bone(r.Body(5))
		assert.Equal(t, 4, bone)

		s.run(400)
		assert.Zero(t, s.solver.Stats().Awake)
		pose[2].Rotation, pose[5].Rotation = geom.AxisAngle(s.v(1, 0, 0), 0.3), geom.AxisAngle(s.v(0, 0, 1), 1)
		read := fixture.Must(r.Pose(slices.Clone(pose)))
		world := fixture.Must(skeleton.ToWorld(nil, read))
		for i := range skeleton {
			if len(skeleton[i].Parts) == 0 {
				assert.Equal(t, pose[i], read[i])
				continue
			}
			distance, angle := apart(world[i:i+1], []physics.Pose{fixture.Must(r.Body(i).Motion()).Pose})
			assert.Less(t, distance+angle, 1e-6)
		}
		assert.Equal(t, skeleton[5].Bind.Position, fixture.Must(r.Pose(nil))[5].Position)
	})
}
