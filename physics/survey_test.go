package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/staging"
)

// regrade is the rule of relevance: a body gains a degree within its range, and loses it a tenth farther out.
func regrade(s physics.Savings, distance float64, was physics.Relevance) physics.Relevance {
	var best, worst physics.Relevance
	for _, limit := range []float64{s.Near, s.Mid, s.Far} {
		if limit > 0 && distance > limit {
			worst++
		}
		if limit > 0 && distance > 1.1*limit {
			best++
		}
	}
	return min(max(was, best), worst)
}

func TestASurveyGradesAsIfItMeasuredEveryBodyFromEveryObserver(t *testing.T) {
	choices := []physics.Savings{
		{Near: 40, Mid: 90, Far: 150},
		{Near: 100, Mid: 200, Far: 300},
		{Near: 20, Mid: 50, Far: 80, Stride: 2, Leave: 200},
		{Stride: 2, Leave: 100},
	}
	seen := map[physics.Relevance]int{}
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		within := func(r float64) geom.Vec3 {
			return v(2*random.Float64()-1, random.Float64()/10, 2*random.Float64()-1).Scale(r)
		}
		s, savings := newStage(landblock.Grid{}), choices[0]
		must(s.SetSavings(savings))
		var observers []geom.Vec3
		var bodies []physics.Body
		want := map[physics.Body]physics.Relevance{}
		add := func() {
			bodies = append(bodies, fixture.Must(s.AddKinematic(physics.KinematicDef{Shape: shape.Sphere(1), Position: within(400)})))
		}
		for range 5 + 10*seed { // few bodies are scanned, and many are found by a query
			add()
		}
		for range 40 * physics.SurveyTicks {
			switch i := random.IntN(len(bodies)); random.IntN(60) {
			case 0, 1:
				must(bodies[i].Remove())
				bodies = slices.Delete(bodies, i, i+1)
				add()
			case 2, 3:
				must(bodies[i].SetPose(physics.Pose{Position: within(400)}))
			case 4, 5, 6, 7:
				must(bodies[i].SetVelocity(within(60*float64(random.IntN(2))), geom.Vec3{}))
			case 8:
				observers = []geom.Vec3{within(300), within(300), within(300)}[:random.IntN(4)]
				must(s.SetObservers(observers))
			case 9:
				savings = choices[max(0, random.IntN(8)-4)]
				must(s.SetSavings(savings))
			}
			distances := map[physics.Body]float64{}
			if (s.Tick()+1)%physics.SurveyTicks == 0 {
				for _, b := range bodies {
					distances[b] = math.Inf(1)
					for _, p := range observers {
						distances[b] = min(distances[b], fixture.Must(b.Motion()).Position.Sub(p).Len())
					}
				}
			}
			must(s.Step())
			for b, distance := range distances {
				want[b] = regrade(savings, distance, want[b])
				seen[want[b]]++
				require.Equal(t, want[b], fixture.Must(b.Relevance()), "seed %d, tick %d, at %g m", seed, s.Tick(), distance)
				if savings.Stride > 1 {
					require.Equal(t, distance > savings.Leave, s.Table().Beyond(int32(b.Owner().Index), savings.Leave), "seed %d, tick %d", seed, s.Tick())
				}
			}
		}
	}
	assert.Len(t, seen, 4, "every degree must occur")
}

func TestWhatIsCloseBehindADungeonsWallIsNotNear(t *testing.T) {
	s := newStage(landblock.Grid{})
	// Two corridors lie side by side, and are joined at their far end, 150 m away.
	content := landblock.Content{Terrain: fixture.Flat(0), Portals: []landblock.Portal{{A: 1, B: 2, Bounds: geom.BoxAround(v(168, -18, 20), v(1, 1, 0))}}}
	for key, z := range map[landblock.Key]float64{1: 18, 2: 22} {
		content.Cells = append(content.Cells, landblock.Cell{Key: key, Volume: shape.Box(v(80, 2, 2)), Position: v(90, -18, z)})
	}
	fixture.Must(staging.Publish(s.Root(), fixture.Must(landblock.Prepare(landblock.Grid{}, landblock.ID{}, content))))
	must(s.SetSavings(physics.Savings{Near: 50, Mid: 100, Far: 400}))
	must(s.SetObservers([]geom.Vec3{v(15, -20, 18)}))
	want := map[geom.Vec3]physics.Relevance{v(40, -19, 18): physics.Near, v(15, -19, 23): physics.Far, v(15, 1, 18): physics.Dormant}
	bodies := map[geom.Vec3]physics.Body{}
	for at := range want {
		bodies[at] = fixture.Must(s.AddKinematic(physics.KinematicDef{Shape: shape.Sphere(0.5), Position: at}))
	}
	for range physics.SurveyTicks {
		must(s.Step())
	}
	for at, relevance := range want {
		assert.Equal(t, relevance, fixture.Must(bodies[at].Relevance()), at)
		assert.Equal(t, relevance, s.RelevanceAt(at, physics.Near), at)
	}
}

func TestTheHashLeavesOutSavingsThatChangedNoBody(t *testing.T) {
	a, b := newStage(landblock.Grid{}), newStage(landblock.Grid{})
	must(b.SetSavings(physics.Savings{Near: 1, Mid: 2, Far: 3, Stride: 2, Shed: true, Calm: true}))
	must(b.SetObservers([]geom.Vec3{v(500, 0, 0)}))
	for _, s := range []*physics.World{a.World, b.World} {
		fixture.Must(s.AddKinematic(physics.KinematicDef{Shape: shape.Sphere(1), Velocity: v(1, 0, 0)}))
		for range 2 * physics.SurveyTicks {
			must(s.Step())
		}
	}
	assert.Equal(t, fixture.Must(a.Hash()), fixture.Must(b.Hash()))
}
