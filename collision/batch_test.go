package collision_test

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
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

// scattered returns a root with eight of the 3×3 landblocks around the origin, and an owner.
func scattered(r *rng.Rand, up landblock.Axis, shapes []*shape.Shape) *collision.Root {
	grid := landblock.Grid{Size: side, Up: up}
	root := newRoot(landblock.Layout{Grid: grid})
	for i := range int32(8) {
		id := landblock.ID{I: i%3 - 1, J: i/3 - 1}
		c := landblock.Content{Terrain: fixture.Terrain(grid, id, 4, fixture.Hills)}
		for range 6 {
			c.Statics = append(c.Statics, landblock.Static{
				Shape: shapes[r.Intn(6)], Rotation: r.Rotation(), Position: grid.Point(r.Range(0, side), r.Range(0, side), r.Range(-3, 5)),
			})
		}
		put(root, id.I, id.J, c)
	}
	fixture.Must(root.AddOwner(collision.OwnerDef{Shape: shape.Sphere(4), Position: unit}))
	return root
}

// dealBatch returns rays, and sweeps along them. A few are bad, and a few start far from the rest.
func dealBatch(r *rng.Rand, grid landblock.Grid, shapes []*shape.Shape, n int) (rays []collision.Ray, sweeps []collision.Sweep) {
	for range n {
		ray := collision.Ray{
			From: grid.Point(r.Range(-side, 2*side), r.Range(-side, 2*side), r.Range(-4, 9)), Dir: r.Direction(), Distance: r.Range(0, 5), Any: r.Intn(4) == 0,
		}
		switch r.Intn(100) {
		case 0:
			ray.From = ray.From.Scale([]float64{math.NaN(), forever, 1e300, 1e6}[r.Intn(4)])
		case 1:
			ray.Dir = geom.Vec3{}
		}
		probe := collision.Probe{Shape: shapes[r.Intn(2)], Position: ray.From, Rotation: r.Rotation()}
		if r.Intn(20) == 0 {
			probe.Shape = shapes[r.Intn(6)]
		}
		rays, sweeps = append(rays, ray), append(sweeps, collision.Sweep{Probe: probe, Dir: ray.Dir, Distance: ray.Distance, Any: ray.Any})
	}
	return rays, sweeps
}

func TestABatchGivesExactlyTheAnswersOfSingleCalls(t *testing.T) {
	sizes, seen := []int{0, 1, 70, 2047, 2048, 3001, 32768, 32769}, map[collision.Status]int{}
	if testing.Short() {
		sizes = sizes[:6]
	}
	for seed, n := range sizes {
		r := rng.New(uint64(seed))
		shapes := fixture.Shapes(&r)
		root := scattered(&r, landblock.Axis(seed%2), shapes)
		w := []*collision.Querier{&root.Querier, fixture.Must(root.View())}[seed/2%2]
		filter := []collision.Filter{{}, {Only: collision.Parts}, {Ignore: []collision.Thing{{Kind: collision.Terrain, Key: landblock.TerrainKey}}}}[seed%3]
		rays, sweeps := dealBatch(&r, root.Grid(), shapes, n)

		stale := collision.Answer{Status: collision.Hit, Triangle: 7, Point: unit, Err: collision.ErrStale}
		answers := slices.Repeat([]collision.Answer{stale}, n+1)
		same := func(i int, want collision.Answer) {
			if seen[want.Status]++; want != answers[i] {
				require.Equal(t, want, answers[i], "%d of %d", i, n)
			}
		}
		require.NoError(t, w.RaycastBatch(rays, filter, answers))
		for i, ray := range rays {
			cast := w.Raycast
			if ray.Any {
				cast = w.RaycastAny
			}
			same(i, cast(ray.From, ray.Dir, ray.Distance, filter))
		}
		require.NoError(t, w.SweepBatch(sweeps, filter, answers))
		for i, s := range sweeps {
			sweep := w.Sweep
			if s.Any {
				sweep = w.SweepAny
			}
			same(i, sweep(s.Probe, s.Dir, s.Distance, filter))
		}
		same(n, stale)
	}
	assert.Len(t, seen, 4)
}

func TestABatchDoesNotAllocate(t *testing.T) {
	r := rng.New(1)
	shapes := fixture.Shapes(&r)
	root, answers := scattered(&r, landblock.YUp, shapes), make([]collision.Answer, 2500)
	rays, sweeps := dealBatch(&r, root.Grid(), shapes, len(answers))
	for _, w := range []*collision.Querier{&root.Querier, fixture.Must(root.View())} {
		assert.Zero(t, testing.AllocsPerRun(1, func() {
			filter := collision.Filter{Ignore: []collision.Thing{{Kind: collision.Owner}}}
			one := [...]collision.Ray{rays[0]}
			if w.RaycastBatch(rays, filter, answers) != nil || w.SweepBatch(sweeps, filter, answers) != nil || w.RaycastBatch(one[:], filter, answers) != nil {
				t.Fail()
			}
		}))
	}
}

func TestABatchSaysWhyItCannotRun(t *testing.T) {
	root, answers := newRoot(landblock.Layout{}), make([]collision.Answer, 2)
	err := root.RaycastBatch(make([]collision.Ray, 3), everything, answers)
	assert.ErrorIs(t, err, collision.ErrArgument)
	assert.ErrorContains(t, err, "a batch of 3 has room for only 2 answers")
	assert.ErrorIs(t, root.SweepBatch(make([]collision.Sweep, 1), everything, nil), collision.ErrArgument)
	assert.Equal(t, make([]collision.Answer, 2), answers)

	nowhere := slices.Repeat([]collision.Ray{{From: geom.V(math.NaN(), 0, 0), Dir: down}}, 3000)
	answers = make([]collision.Answer, len(nowhere))
	require.NoError(t, root.RaycastBatch(nowhere, everything, answers))
	assert.False(t, slices.ContainsFunc(answers, func(a collision.Answer) bool { return a.Status != collision.Refused }))

	require.NoError(t, root.Guard().Enter(guard.Seal))
	require.NoError(t, root.RaycastBatch([]collision.Ray{{Dir: down}}, everything, answers))
	assert.ErrorIs(t, answers[0].Err, collision.ErrBusy)
}
