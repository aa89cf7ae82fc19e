package ragdoll_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/ragdoll"
)

// bumps is a mesh 32 m across, of 8,192 triangles, about 1 m above the ground.
func bumps() landblock.Static {
	const quads = 64
	var vertices []geom.Vec3f
	var triangles [][3]uint32
	for k := range uint32((quads + 1) * (quads + 1)) {
		x, z := float64(k%(quads+1))/2, float64(k/(quads+1))/2
		vertices = append(vertices, geom.V(x, 1+0.3*geom.Sin(x*1.1)*geom.Cos(z*0.9), z).Narrow())
		if x < quads/2 && z < quads/2 {
			triangles = append(triangles, [3]uint32{k, k + quads + 1, k + 1}, [3]uint32{k + 1, k + quads + 1, k + quads + 2})
		}
	}
	return landblock.Static{Shape: shape.Mesh(vertices, triangles), Position: geom.V(34, 0, 34)}
}

// drop adds humans, turned any way, in piles of four.
func (s *stage) drop(count int, seed uint64) (ragdolls []*ragdoll.Ragdoll) {
	random := rng.New(seed)
	for k := range count {
		pose := s.striding(0, random.Range(0, 2*math.Pi))
		pose[0] = physics.Pose{Position: geom.V(42+4*float64(k/4%5), 3+2.2*float64(k%4), 42+4*float64(k/20)), Rotation: random.Rotation()}
		ragdolls = append(ragdolls, s.add(s.human, pose))
	}
	return ragdolls
}

func TestAHundredDroppedOnAMeshComeToRestWithTheirJointsClosed(t *testing.T) {
	fixture.SkipUnderRace(t)
	count := 100
	if testing.Short() {
		count = 12
	}
	s := newStage(t, landblock.YUp, bumps())
	ragdolls, falling, resting := s.drop(count, 1), 0.0, 0.0
	for s.solver.Stats().Awake > 0 && s.Tick() < 20*physics.TickRate {
		s.run(1)
		resting = 0
		for _, r := range ragdolls {
			resting = max(resting, widestJoint(r, s.human))
		}
		falling = max(falling, resting)
	}
	t.Logf("after %d ticks the widest joint is open by %.2f mm; on landing it was %.1f mm", s.Tick(), 1000*resting, 1000*falling)
	assert.Zero(t, s.solver.Stats().Awake)
	assert.Less(t, resting, 0.005)
	mean := 0.0
	for _, r := range ragdolls {
		mean += widestJoint(r, s.human) / float64(count)
		for i := range s.human {
			assert.Greater(t, fixture.Must(r.Body(i).Position()).Y, 0.65, "it is under the mesh")
		}
	}
	assert.Less(t, mean, 8e-5, "the mean of their widest joints")
}

// BenchmarkStep is of one ragdoll in the air: hanging limp from its root, or driven through a walk.
func BenchmarkStep(b *testing.B) {
	for name, strength := range map[string]ragdoll.Strength{"limp": {Root: 1}, "driven": full} {
		b.Run(name, func(b *testing.B) {
			s := newStage(b, landblock.YUp)
			var walk [60][]physics.Pose
			for k := range walk {
				walk[k] = s.striding(2, 2*math.Pi*float64(k)/float64(len(walk)))
			}
			r := s.add(s.human, walk[0])
			for b.Loop() {
				_ = r.Drive(walk[s.Tick()%uint64(len(walk))], strength)
				_ = s.Step()
			}
		})
	}
}
