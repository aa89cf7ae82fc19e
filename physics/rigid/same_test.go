package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/kernel"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// tumble drops a heap over the corner of four landblocks, which arrive in the given order, with a crowded tray,
// a paddle and chains. It returns a hash of every pose, velocity and event.
func tumble(t *testing.T, workers int, order ...int32) (sum uint64) {
	s := newStage(t, landblock.Grid{}, rigid.Config{Workers: workers})
	for _, k := range order {
		corner := v(side*float64(1-k%2), 0, side*float64(1-k/2))
		s.put(k%2, k/2, hills, block(corner.Add(v(-2, -3, -2+0.3*float64(k))), corner.Add(v(1+0.2*float64(k), 1, 2))))
	}
	bodies := s.heap(400, 9, v(187, 4, 187), false)
	bodies = append(bodies, s.add(rigid.BodyDef{Shape: shape.Box(v(4, 0.3, 4)), Position: v(150, 4, 150), Restitution: 0.3}))
	for k := range 100 {
		bodies = append(bodies, s.drop(shape.Sphere(0.25), v(147+0.6*float64(k%10), 4.56, 147+0.6*float64(k/10))))
	}
	s.kinematic(physics.KinematicDef{Shape: shape.Box(v(5, 1, 0.3)), Position: v(192, 2, 192), Spin: v(0, 1, 0)})
	for n := range 60 {
		k := n + n/5 // twelve chains
		s.join(rigid.JointDef{Kind: rigid.Weld + rigid.JointKind(n%5), A: bodies[k], B: bodies[k+1], Anchor: s.get(bodies[k]).Position, AnchorB: s.get(bodies[k+1]).Position, Axis: v(1, 0, 0)})
	}
	s.run(100)
	for _, m := range s.motions(bodies) {
		for _, x := range [...]geom.Vec3{m.Position, m.Velocity, m.Spin, v(m.Rotation.X, m.Rotation.Y, m.Rotation.Z)} {
			sum = rng.Hash(sum, math.Float64bits(x.X), math.Float64bits(x.Y), math.Float64bits(x.Z))
		}
	}
	for _, e := range s.events {
		sum = rng.Hash(sum, uint64(e.Kind), e.Tick, uint64(e.Body.Owner().Index), uint64(e.Other.Key), math.Float64bits(e.Impulse))
	}
	return sum
}

func TestResultsDoNotDependOnTheWorkers(t *testing.T) {
	assert.Equal(t, tumble(t, 2, 0, 1, 2, 3), tumble(t, 5, 0, 1, 2, 3))
}

func TestResultsDependOnNeitherAHelperNorKernelNorArrivalOrder(t *testing.T) {
	fixture.SkipUnderRace(t)
	want := tumble(t, 1, 0, 1, 2, 3)
	assert.Equal(t, want, tumble(t, 2, 0, 1, 2, 3), "2 workers")
	assert.Equal(t, want, tumble(t, 1, 3, 1, 0, 2), "another order")
	defer func(was bool) { kernel.SIMD = was }(kernel.SIMD)
	kernel.SIMD = false
	assert.Equal(t, want, tumble(t, 3, 0, 1, 2, 3), "portable")
}

func TestAMechanismMovesAlikeAloneAndAmongMany(t *testing.T) {
	const links = 3
	// With 120, the joints are shared out among groups.
	swing := func(chains, workers int) []physics.Motion {
		s := newStage(t, landblock.Grid{}, rigid.Config{Workers: workers})
		s.put(0, 0, hills)
		var last []physics.Body
		for k := 120 - chains; k < 120; k++ {
			last = last[:0]
			var above physics.Body
			for n := range links {
				at := v(20+float64(n), 50, 20+float64(k))
				link := s.drop(shape.Sphere(0.25), at.Add(v(0.5, 0, 0)))
				s.join(rigid.JointDef{Kind: rigid.Spherical, A: link, B: above, Anchor: at})
				above, last = link, append(last, link)
			}
		}
		s.run(30)
		return s.motions(last)
	}
	want := swing(1, 1)
	assert.Less(t, want[links-1].Position.Y, 49.5)
	assert.Equal(t, want, swing(120, 1))
	assert.Equal(t, want, swing(120, 3))
}

func TestACommitThatChangesNothingNearABodyLeavesItsBitsAlone(t *testing.T) {
	run := func(edit bool) []physics.Motion {
		s := flat(t)
		bodies := s.heap(20, 3, v(50, 1, 50), false)
		for k := range 12 {
			if s.run(10); edit {
				s.put(0, 0, level(0), block(v(40, -2, 40), v(60, -0.4-0.01*float64(k), 60)))
			}
		}
		return s.motions(bodies)
	}
	assert.Equal(t, run(false), run(true))
}

func TestTheEnginesStateIsAllThatARewindNeeds(t *testing.T) {
	s := empty(t)
	s.put(0, 0, hills)
	bodies := append(s.heap(120, 5, v(185, 3, 50), false), s.stack(v(20, hills(20, 20), 20), 2, geom.Vec3{})...)
	s.join(rigid.JointDef{Kind: rigid.Spherical, A: bodies[0], B: bodies[1], Anchor: v(185.6, 3, 50)})
	s.run(40)

	var saved physics.Snapshot
	require.NoError(t, s.Save(&saved))
	s.events = nil
	s.run(90)
	want, events := s.motions(bodies), s.events

	require.NoError(t, s.Restore(&saved))
	s.events = nil
	s.run(90)
	assert.Equal(t, want, s.motions(bodies))
	assert.Equal(t, events, s.events)
}

func TestASteadyStepAllocatesNothing(t *testing.T) {
	for _, workers := range []int{1, 2} {
		s := newStage(t, landblock.Grid{}, rigid.Config{Workers: workers})
		s.put(0, 0, level(0), block(v(20, 0, 20), v(30, 1, 30)), landblock.Static{Shape: closedMesh(tiles(6)), Position: v(-100, 0, 0)})
		s.ziggurat(7, 1.25)
		var pushed []physics.Body
		for _, at := range []geom.Vec3{v(25, 1.5, 25), v(90, 2.5, 50), v(120, 0.5, 120)} {
			pushed = append(pushed, s.add(rigid.BodyDef{Shape: cylinder, Position: at, Mass: 1, Restitution: 0.5}))
		}
		s.join(rigid.JointDef{Kind: rigid.Revolute, A: s.drop(crate, pivot), Anchor: pivot, Axis: v(0, 1, 0), Motor: rigid.Motor{Speed: 1, Max: 1e4}})
		round := func() {
			for k := range 60 {
				for _, body := range pushed {
					_ = s.AddForce(body, v(9*geom.Cos(float64(k)*math.Pi/30), 0, 0))
				}
				_ = s.Step()
			}
		}
		for range 3 {
			round()
		}
		// A worker's scratch space grows when it first gets a large job, and which worker gets one is chance.
		allocations := math.Inf(1)
		for tries := 0; tries < 3*workers-2 && allocations > 0; tries++ {
			allocations = testing.AllocsPerRun(1, round)
		}
		assert.Zero(t, allocations, "%d workers", workers)
	}
}

// TestRandomHandlingNeverBreaksTheWorld does everything at once: it must not panic, lose a body under the ground,
// leave one asleep in the air, or miscount.
func TestRandomHandlingNeverBreaksTheWorld(t *testing.T) {
	t.Parallel()
	fixture.SkipUnderRace(t)
	forms := []*shape.Shape{ball, crate, log, cylinder, pyramid}
	for seed := range uint64(4) {
		r := rng.New(seed)
		s := empty(t)
		var records [2][3]*landblock.Record
		for i := range int32(2) {
			edge := side * float64(1-i)
			for k := range records[i] {
				records[i][k] = s.record(i, 0, landblock.Content{
					Terrain: &landblock.Terrain{Heights: []float32{float32(k) / 2, float32(k) / 2, float32(k) / 2, float32(k) / 2}},
					Statics: []landblock.Static{block(v(edge-3, -9, 47+float64(k)), v(edge+3, 1.5, 49+float64(k)))},
				})
			}
			s.publish(records[i][0])
		}
		arena := geom.Box{Min: v(187, 2.5, 46), Max: v(197, 6, 54)}
		lift := s.kinematic(physics.KinematicDef{Shape: crate, Position: v(192, 4, 50)})
		var bodies []physics.Body
		var joints []rigid.Joint
		for range 500 {
			bodies = append(bodies, s.add(rigid.BodyDef{Shape: forms[r.Intn(len(forms))], Position: r.In(arena), Rotation: r.Rotation(), AngularDamping: 1}))
			k := r.Intn(len(bodies))
			body, i := bodies[k], int32(r.Intn(2))
			switch r.Intn(12) {
			case 0:
				s.retire(i)
			case 1, 2, 3:
				s.publish(records[i][r.Intn(3)])
			case 4:
				require.NoError(t, body.SetPose(physics.Pose{Position: r.In(arena)}))
			case 5:
				s.throw(body, r.Direction().Scale(20))
			case 6:
				require.NoError(t, lift.SetPose(physics.Pose{Position: r.In(arena)}))
			case 7, 8:
				def := rigid.JointDef{Kind: rigid.Weld + rigid.JointKind(r.Intn(5)), A: body, B: bodies[r.Intn(len(bodies))], Anchor: s.get(body).Position, AnchorB: r.In(arena), Axis: r.Direction(), BreakForce: 1e6}
				if j, err := s.AddJoint(def); err == nil {
					joints = append(joints, j)
				}
			case 9:
				if len(joints) > 0 {
					_ = joints[r.Intn(len(joints))].Remove() // it may have gone already
				}
			}
			if len(bodies) > 25 {
				require.NoError(t, body.Remove())
				bodies = append(bodies[:k], bodies[k+1:]...)
			}
			s.run(r.Intn(4) * r.Intn(8))
		}
		s.publish(records[0][0])
		s.publish(records[1][0])
		s.run(300)
		var count [3]int
		for _, m := range s.motions(bodies) {
			count[m.State]++
			if m.State != physics.Parked {
				require.Positive(t, m.Position.Y, "seed %d: %+v", seed, m)
			}
			if m.State == physics.Asleep {
				require.Less(t, m.Position.Y, 6.0, "seed %d", seed)
			}
		}
		stats := s.Stats()
		require.Equal(t, [2]int{count[physics.Awake], count[physics.Parked]}, [2]int{stats.Awake, stats.Parked}, "seed %d", seed)
		require.Empty(t, s.told(physics.Stopped))
	}
}
