package rigid_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// handle does one thing at random to the vehicles, carriers and riders about a border, and returns those left.
func (s *stage) handle(r *rng.Rand, bodies []physics.Body) []physics.Body {
	arena := geom.Box{Min: v(180, 1.5, 44), Max: v(204, 4, 56)}
	k := r.Intn(len(bodies))
	body, at := bodies[k], r.In(arena)
	// Some of these are refused, for a body of the wrong kind.
	switch r.Intn(14) {
	case 0:
		return append(bodies, s.car(at, geom.Vec3{}).Body)
	case 1:
		c := s.carriage(v(at.X, 0.3, at.Z), v(r.Range(-3, 3), 0, 0), r.Intn(2) == 0)
		return append(append(bodies, c.Body), c.stack(2)...)
	case 2:
		return append(bodies, s.character(s.get(body).Position.Add(upward)).Body)
	case 3:
		_ = s.SetFrame(body, geom.Box{}.Grow(r.Range(1, 6)))
	case 4:
		require.NoError(s.t, s.RemoveFrame(body))
	case 5, 6:
		_ = rigid.Vehicle{Body: body}.Drive(rigid.Controls{Throttle: float64(r.Intn(3) - 1), Steer: r.Range(-1, 1), Brake: float64(r.Intn(2))})
	case 7:
		require.NoError(s.t, body.SetPose(physics.Pose{Position: at}))
	case 8:
		s.throw(body, v(r.Range(-5, 5), 0, 0))
	case 9:
		_, _ = s.AddJoint(rigid.JointDef{Kind: rigid.Spherical, A: body, B: bodies[r.Intn(len(bodies))], Anchor: s.get(body).Position, BreakForce: 1e6})
	case 10:
		s.retire(int32(r.Intn(2)))
	default:
		s.pave(0, 0, 1, 0, landblock.Surface{Friction: []float32{landblock.None, 0.5}[r.Intn(2)]})
	}
	if len(bodies) > 14 {
		require.NoError(s.t, body.Remove())
		return append(bodies[:k], bodies[k+1:]...)
	}
	return bodies
}

func TestRandomHandlingOfVehiclesAndFramesKeepsCountsAndHashesRight(t *testing.T) {
	fixture.SkipUnderRace(t)
	t.Parallel()
	for seed := range uint64(3) {
		r := rng.New(seed)
		s, twin := empty(t).pave(0, 0, 1, 0, slick), empty(t)
		bodies := []physics.Body{s.car(v(190, 1, 50), geom.Vec3{}).Body}
		var saved physics.Snapshot
		for range 150 {
			bodies = s.handle(&r, bodies)
			require.NoError(t, s.Save(&saved))
			require.NoError(t, twin.Restore(&saved))
			_, err := s.Hash()
			require.NoError(t, err)
			ticks := r.Intn(4) * r.Intn(20)
			s.run(ticks)
			twin.run(ticks)
			require.Equal(t, fixture.Must(twin.Hash()), fixture.Must(s.Hash()), "seed %d, tick %d", seed, s.Tick())

			var count [3]int
			for _, body := range bodies {
				if _, err := s.Mass(body); err == nil {
					count[s.get(body).State]++
				}
			}
			require.Equal(t, [2]int{count[physics.Awake], count[physics.Parked]}, [2]int{s.Stats().Awake, s.Stats().Parked}, "seed %d", seed)
		}
		require.Empty(t, s.told(physics.Stopped))
	}
}
