package rigid_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/staging"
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

func TestAHandleFromATickThatWasRolledBackNamesNothingElse(t *testing.T) {
	for ticks := range 2 {
		rollBackHandles(t, ticks)
	}
}

func rollBackHandles(t *testing.T, ticks int) {
	s := flat(t)
	s.run(ticks)
	add := func(x float64) (physics.Body, rigid.Joint) {
		body := fixture.Must(s.AddBody(rigid.BodyDef{Shape: shape.Sphere(0.5), Position: geom.V(x, 9, 50)}))
		return body, fixture.Must(s.AddJoint(rigid.JointDef{Kind: rigid.Spherical, A: body, Anchor: geom.V(x, 10, 50)}))
	}
	var saved physics.Snapshot
	require.NoError(t, s.Save(&saved))
	bullet, tether := add(10)

	require.NoError(t, s.Restore(&saved))
	player, leash := add(20)
	assert.ErrorIs(t, tether.Remove(), collision.ErrStale)
	assert.ErrorIs(t, bullet.Remove(), collision.ErrStale)
	require.NoError(t, errors.Join(leash.Remove(), player.Remove()))

	require.NoError(t, s.Restore(&saved))
	add(10)
	assert.NoError(t, errors.Join(tether.Remove(), bullet.Remove()), "the same calls give the same handles")
}

func TestGroundThatReturnsUnderManySleepersIsLookedAtOverSeveralTicks(t *testing.T) {
	fixture.SkipUnderRace(t)
	const sleepers = 3000
	s, pebble := flat(t), shape.Box(geom.V(0.25, 0.25, 0.25))
	for i := range sleepers {
		fixture.Must(s.AddBody(rigid.BodyDef{Shape: pebble, Position: geom.V(10+float64(i%60*2), 0.25, 10+float64(i/60*2))}))
	}
	for s.run(1); s.Stats().Awake > 0; {
		s.run(1)
	}
	ground := s.root.Record(landblock.ID{})
	settle := func(parked int) {
		for ticks := 0; s.Stats().Parked != parked; ticks++ {
			require.Less(t, ticks, 6)
			s.run(1)
			require.LessOrEqual(t, s.Stats().Examined, 512)
			require.Zero(t, s.Stats().Awake)
		}
	}
	var gone staging.Publication
	require.NoError(t, gone.Retire(s.root, landblock.ID{}))
	fixture.Must(gone.Finish())
	settle(sleepers)
	fixture.Must(staging.Publish(s.root, ground))
	settle(0)
}
