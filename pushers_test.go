package terrane_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/water"
)

// hall is a room of sheets with no thickness, in mid air. One end is under water.
var hall = geom.Box{Min: geom.V(40, 10, 40), Max: geom.V(76, 17, 76)}

func sheetsOf(b geom.Box) *shape.Shape {
	var corners []geom.Vec3f
	for i := range 8 {
		corners = append(corners, b.Min.Add(b.Max.Sub(b.Min).Mul(geom.V(float64(i&1), float64(i>>1&1), float64(i>>2)))).Narrow())
	}
	return shape.Mesh(shape.Hull(corners).Triangles())
}

// slab is a box that moves: a pusher, a press, a lift or a blade that goes to and fro, or a loose crate.
type slab struct {
	physics.Body
	half, velocity, spin geom.Vec3
	stroke               int // in ticks
	was, now             physics.Pose
}

func (s *slab) local(at geom.Vec3, share float64) geom.Vec3 {
	pos := s.was.Position.AddScaled(s.now.Position.Sub(s.was.Position), share)
	return s.was.Rotation.Nlerp(s.now.Rotation, share).Inverse().Rotate(at.Sub(pos))
}

// crossed follows a point and the slab through a tick in small steps. It reports whether the point went through the slab's
// middle plane, farther than a margin from the rim.
func (s *slab) crossed(from, to geom.Vec3, margin float64) bool {
	const samples = 64
	last := s.local(from, 0)
	if reach := s.half.Len() + to.Sub(from).Len() + s.now.Position.Sub(s.was.Position).Len(); last.Len() > reach {
		return false
	}
	through := false
	for k := 1.0; k <= samples; k++ {
		at := s.local(from.AddScaled(to.Sub(from), k/samples), k/samples)
		if (at.X > 0) != (last.X > 0) && math.Abs(at.Y) < s.half.Y-margin && math.Abs(at.Z) < s.half.Z-margin {
			through = !through
		}
		last = at
	}
	return through
}

// depth returns how far a point is inside the slab, or less than 0.
func (s *slab) depth(at geom.Vec3) float64 {
	out := s.local(at, 1).Abs().Sub(s.half)
	return -max(out.X, out.Y, out.Z, out.Max(geom.Vec3{}).Len()-1e-12)
}

func furnish(t *testing.T, r *rng.Rand) (*terrane.World, []*slab) {
	w := openInStep(t, nil)
	solver := fixture.Must(rigid.Attach(w.Physics(), rigid.Config{}))
	require.NoError(t, water.Attach(w.Physics()))
	content := landblock.Content{Terrain: fixture.Flat(0), Statics: []landblock.Static{{Shape: sheetsOf(hall)}}}
	content.DataLayers = fixture.Must(water.Layer(water.Volume{Bounds: geom.Box{Min: hall.Min, Max: geom.V(48, 13, 76)}}))
	for range 10 {
		at := r.In(hall)
		content.Statics = append(content.Statics, fixture.Box(geom.V(at.X, 10, at.Z), geom.V(at.X+r.Range(0.1, 2), r.Range(10.1, 13), at.Z+r.Range(0.1, 2))))
	}
	fixture.Must(w.Streamer().Put(fixture.Must(landblock.Prepare(w.Grid(), landblock.ID{}, content))))

	var slabs []*slab
	for k := range 22 {
		s, at := &slab{half: geom.V([]float64{0.005, 0.05, 0.5}[r.Intn(3)], r.Range(1.5, 3), r.Range(1.5, 4))}, r.In(hall.Grow(-2))
		speed, turn := []float64{0.7, 2, 8, 30, 100}[r.Intn(5)], geom.AxisAngle(geom.V(0, 1, 0), r.Range(0, 7))
		switch at.Y, s.stroke = 11.4, 1+int(r.Range(2, 8)*60/speed); k % 4 {
		case 0, 1:
			s.velocity = turn.Rotate(geom.V(speed, 0, r.Range(-0.3, 0.3)*speed))
		case 2: // from under the floor up, or from the ceiling down
			turn, s.stroke = turn.Mul(geom.AxisAngle(geom.V(0, 0, 1), math.Pi/2)), 1+int(6*60/speed)
			way := float64(1 - k/4%2*2)
			at.Y, s.velocity = 13.5-way*(3.5+s.half.X), geom.V(0, way*r.Range(5, 6.8)*60/float64(s.stroke), 0)
		default:
			s.spin = geom.V(0, speed/3, 0)
		}
		form := shape.Box(s.half)
		if k >= 16 {
			s.half, s.stroke = geom.V(r.Range(0.1, 0.5), r.Range(0.5, 1), r.Range(0.5, 1)), 0
			s.Body = fixture.Must(solver.AddBody(rigid.BodyDef{Shape: shape.Box(s.half), Position: at.Add(geom.V(0, 3, 0)), Mass: []float64{3, 60, 900}[k%3]}))
		} else {
			if r.Intn(3) == 0 && s.half.X < 0.1 {
				form = sheetsOf(form.Bounds())
			}
			s.Body = fixture.Must(w.Physics().AddKinematic(physics.KinematicDef{Shape: form, Position: at, Rotation: turn}))
		}
		s.now, slabs = fixture.Must(s.Motion()).Pose, append(slabs, s)
	}
	return w, slabs
}

// jostle has characters walk, swim, climb and fly among slabs. None may ever leave the hall or be inside anything fixed. One
// may be inside a slab, or pass through it, only while it is reported as crushed.
func jostle(t *testing.T, seed uint64, steps int) (pushed, crushed, swum int) {
	r := rng.New(seed)
	w, slabs := furnish(t, &r)
	walkers := make([]physics.Character, 25)
	was, excused := make([]geom.Vec3, len(walkers)), make([]int, len(walkers))
	for i := range walkers {
		was[i] = standingRoom(t, w, &r, hall.Grow(-0.5))
		walkers[i] = fixture.Must(w.AddCharacter(physics.CharacterDef{Position: was[i]}))
	}
	for tick := range steps / len(walkers) {
		for _, c := range walkers {
			switch r.Intn(400) {
			case 0, 1, 2, 3, 4, 5:
				require.NoError(t, c.Move(r.Direction().Scale([]float64{0, 0, 3, 6, 12}[r.Intn(5)])))
			case 6, 7:
				require.NoError(t, c.Jump(r.Range(1, 8)))
			case 8:
				require.NoError(t, c.SetMode([]physics.Mode{physics.Climbing, physics.Flying, 0, 0, 0, 0, 0, 0}[r.Intn(8)]))
			}
		}
		for _, s := range slabs {
			if s.stroke > 0 {
				way := []float64{1, 0, -1, 0}[tick/s.stroke%4]
				require.NoError(t, s.SetVelocity(s.velocity.Scale(way), s.spin))
			}
		}
		require.NoError(t, w.Step())
		for _, s := range slabs {
			s.was, s.now = s.now, fixture.Must(s.Motion()).Pose
		}
		for i, c := range walkers {
			at, footing := fixture.Must(c.Position()), fixture.Must(c.Footing())
			require.True(t, hall.Contains(geom.BoxAround(at.Add(waist), geom.V(0.4, 0.9, 0.4))), "seed %d, tick %d: %d left the hall for %v", seed, tick, i, at)
			requireClear(t, w, was[i], at)
			if footing.Crushed {
				crushed, excused[i] = crushed+1, tick+2
			}
			for k, s := range slabs {
				// The straight line between two places cuts the corner that a character slid round.
				margin := 0.1 + at.Sub(was[i]).Len()/2
				if excused[i] <= tick && (s.crossed(was[i].Add(waist), at.Add(waist), margin) || s.depth(at.Add(waist)) > -0.15) {
					require.Failf(t, "passed through", "seed %d, tick %d: %d went from %v to %v, and slab %d is %+v", seed, tick, i, was[i], at, k, *s)
				}
			}
			if at.Sub(was[i]).Len() > 0.4 {
				pushed++
			}
			if was[i] = at; footing.Swimming {
				swum++
			}
		}
	}
	return pushed, crushed, swum
}

func TestRandomWalkersAmongPushersAndPressesPassThroughNothing(t *testing.T) {
	fixture.SkipUnderRace(t)
	const each = 25_000
	var seen []int
	for seed := range uint64(*steps / each) {
		t.Run("", func(t *testing.T) {
			pushed, crushed, swum := jostle(t, seed, each)
			assert.Less(t, crushed, each/10, "too many are excused")
			seen = append(seen, min(pushed, crushed, swum))
		})
	}
	assert.Positive(t, slices.Max(append(seen, 0)))
}
