package terrane_test

import (
	"flag"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/landblock/pack"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
)

var (
	steps = flag.Int("steps", 100_000, "character steps that random walkers take in each world")
	packs = flag.String("packs", "", "packs, separated by commas, for random walkers to walk in as well as the demo world")
)

const frame = time.Second/60 + 1

var (
	body  = shape.Capsule(0.4, 0.5)
	waist = geom.V(0, 0.9, 0)
	fixed = collision.Filter{Only: collision.Fixed}
)

func settle(w *terrane.World) {
	for first := true; first || !w.Streamer().Stats().Idle(); first = false {
		fixture.Must(0, w.Streamer().Update())
	}
}

// standingRoom finds a place in a box where a character fits, just over a floor.
func standingRoom(t testing.TB, w *terrane.World, r *rng.Rand, in geom.Box) geom.Vec3 {
	for range 100_000 {
		floor := w.Raycast(r.In(in), geom.V(0, -1, 0), 1000, fixed)
		feet := floor.Point.Add(geom.V(0, 0.25, 0))
		if floor.Status == collision.Hit && floor.Distance > 0 && floor.Normal.Y > 0.7 &&
			w.OverlapAny(collision.Probe{Shape: body, Position: feet.Add(waist)}, collision.Filter{}).Status == collision.Clear {
			return feet
		}
	}
	require.Fail(t, "no room to stand", "%v", in)
	return geom.Vec3{}
}

// requireClear requires a character that has moved to be clear of everything fixed.
func requireClear(t *testing.T, w *terrane.World, from, to geom.Vec3) {
	if inside := w.Overlap(collision.Probe{Shape: body, Position: to.Add(waist)}, fixed); inside.Status == collision.Hit {
		require.Failf(t, "inside", "from %v to %v: %+v", from, to, inside)
	}
}

// wander lets characters run and jump at random in a box. After every step, each must be clear of everything
// fixed, and no point of its axis may have passed through anything: so none is ever inside or below geometry.
func wander(t *testing.T, w *terrane.World, r *rng.Rand, in geom.Box, steps int) {
	pin := fixture.Must(w.Streamer().Pin(in.Grow(100), landblock.Near))
	settle(w)
	walkers := make([]physics.Character, 50)
	was := make([]geom.Vec3, len(walkers))
	for i := range walkers {
		was[i] = standingRoom(t, w, r, in)
		walkers[i] = fixture.Must(w.AddCharacter(physics.CharacterDef{Position: was[i]}))
	}
	grounded := 0
	for range steps / len(walkers) {
		for _, c := range walkers {
			if r.Intn(40) == 0 {
				speed := []float64{0, 1, 3, 3, 6, 6, 12, 50}[r.Intn(8)]
				require.NoError(t, c.Move(r.Direction().Scale(speed)))
			}
			if r.Intn(200) == 0 {
				require.NoError(t, c.Jump(r.Range(1, 8)))
			}
		}
		require.NoError(t, w.Update(frame))
		for i, c := range walkers {
			at, _ := c.Position()
			requireClear(t, w, was[i], at)
			// A slide can round a corner within a tick, but not by more than the radius in a move this short.
			if move := at.Sub(was[i]); move.Len() > 0 && move.Len() < 1.2 {
				if through := w.Raycast(was[i].Add(waist), move, move.Len(), fixed); through.Status == collision.Hit {
					require.Failf(t, "passed through", "from %v to %v: %+v", was[i], at, through)
				}
			}
			if fixture.Must(c.Footing()).Grounded {
				grounded++
			}
			if was[i] = at; !in.Grow(20).Contains(geom.Box{Min: at, Max: at}) {
				was[i] = standingRoom(t, w, r, in)
				require.NoError(t, c.SetPose(physics.Pose{Position: was[i]}))
			}
		}
	}
	assert.Greater(t, grounded, steps/4)
	for _, c := range walkers {
		require.NoError(t, c.Remove())
	}
	require.NoError(t, pin.Release())
}

func openInStep(t testing.TB, source landblock.Source) *terrane.World {
	w := fixture.Must(terrane.New(source, terrane.Config{Streaming: streamer.Config{Synchronous: true}}))
	t.Cleanup(func() { assert.NoError(t, w.Close()) })
	return w
}

func TestRandomWalkersNeverEndInsideOrBelowGeometry(t *testing.T) {
	fixture.SkipUnderRace(t)
	source, r := demo.New(1), rng.New(1)
	w := openInStep(t, source)
	for _, k := range []int{0, 7, 24, 40} { // two towns and two dungeons
		id := source.Landmarks()[k]
		record := fixture.Must(landblock.Prepare(w.Grid(), id, fixture.Must(source.Load(t.Context(), id, landblock.Near))))
		wander(t, w, &r, record.Bounds(), *steps/4)
	}
	for name := range strings.FieldsFuncSeq(*packs, func(c rune) bool { return c == ',' }) {
		t.Run(name, func(t *testing.T) {
			p := fixture.Must(pack.Open(name))
			defer p.Close()
			bounds := p.Layout().Bounds
			wander(t, openInStep(t, p), &r, geom.BoxAround(bounds.Centre(), bounds.Half().Min(geom.V(400, math.MaxFloat32, 400))), *steps)
		})
	}
}

// crowd scatters observers over the demo world, each following a character.
func crowd(t testing.TB, w *terrane.World, count, near, far int) (steer func()) {
	r := rng.New(2)
	walkers := make([]physics.Character, count)
	for i := range walkers {
		id := landblock.ID{I: int32(r.Intn(255)), J: int32(r.Intn(255))}
		walkers[i] = fixture.Must(w.AddCharacter(physics.CharacterDef{Position: w.Grid().Origin(id).Add(geom.V(96, 0, 96))}))
		fixture.Must(w.AddObserver(streamer.ObserverDef{Follow: walkers[i], Near: near, Far: far}))
	}
	settle(w)
	require.Equal(t, w.Streamer().Stats().Wanted, w.Streamer().Stats().Loaded)
	return func() {
		for _, c := range walkers {
			if r.Intn(120) == 0 {
				_ = c.Move(r.Direction().Scale(6))
			}
		}
	}
}

func TestASteadyFrameDoesNotAllocate(t *testing.T) {
	w := openInStep(t, demo.New(1))
	steer := crowd(t, w, 20, 1, 1)
	update := func() {
		steer()
		_ = w.Update(frame)
	}
	for range 300 {
		update()
	}
	assert.Zero(t, testing.AllocsPerRun(300, update))
}
