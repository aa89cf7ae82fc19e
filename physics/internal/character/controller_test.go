package character

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

const radius, height, stepHeight, dt = 0.4, 1.8, 0.4, 1.0 / 60

var v = geom.V

// rig is one character on a root, with no simulation around it.
type rig struct {
	State
	controller Controller
	root       *collision.Root
	feet       geom.Vec3
}

func newRig(feet geom.Vec3, terrain *landblock.Terrain, statics ...landblock.Static) *rig {
	root := fixture.Must(collision.NewRoot(landblock.Layout{}, nil))
	owner := fixture.Must(root.AddOwner(collision.OwnerDef{Shape: shape.Sphere(radius), Position: feet}))
	r := &rig{root: root, feet: feet}
	r.State = State{Params: Params{Radius: radius, Height: height, StepUp: stepHeight, MinUp: MinUpFor(math.Pi / 4)}, Owner: int32(owner.Index), Placed: true}
	r.controller = Controller{World: World{Search: root.Searcher(), Owners: root.Owners(), Gravity: 10, Dt: dt}, Situation: Situation{Mask: ^landblock.Layers(0), Carrier: -1}}
	r.publish(0, terrain, statics...)
	return r
}

func (r *rig) publish(i int32, terrain *landblock.Terrain, statics ...landblock.Static) {
	record := fixture.Must(landblock.Prepare(r.root.Grid(), landblock.ID{I: i}, landblock.Content{Terrain: terrain, Statics: statics}))
	fixture.Must(staging.Publish(r.root, record))
}

func (r *rig) walk(wish geom.Vec3, ticks int) {
	r.Wish = wish
	for range ticks {
		r.feet, _ = r.controller.Step(&r.State, r.feet)
	}
}

func (r *rig) assertStandsAt(t *testing.T, want geom.Vec3) {
	t.Helper()
	assert.True(t, r.Grounded)
	assert.InDelta(t, 0, r.feet.Sub(want).Len(), 1e-3, "at %v, not %v", r.feet, want)
}

func TestAWallTakesOnlyTheMotionIntoItAndACornerTakesAll(t *testing.T) {
	r := newRig(v(10, Skin, 10), fixture.Flat(0), fixture.Box(v(11, 0, 0), v(12, 3, 20)), fixture.Box(v(0, 0, 14), v(12, 3, 15)))
	r.walk(v(3, 0, 2), 60)
	r.assertStandsAt(t, v(11-radius-Skin, Skin, 12))
	r.walk(v(3, 0, 2), 60)
	r.assertStandsAt(t, v(11-radius-Skin, Skin, 14-radius-Skin))
}

func TestAStepIsClimbedOnlyUpToTheStepHeight(t *testing.T) {
	for top, want := range map[float64]geom.Vec3{
		stepHeight - 0.01: v(13, stepHeight-0.01+Skin, 10),
		stepHeight + 0.03: v(11-radius-Skin, Skin, 10),
	} {
		r := newRig(v(10, Skin, 10), fixture.Flat(0), fixture.Box(v(11, 0, 0), v(20, top, 20)))
		r.walk(v(3, 0, 0), 60)
		r.assertStandsAt(t, want)
	}
}

func TestASlopeIsWalkedAtFullSpeedUpToTheLimitAndNotAtAllBeyond(t *testing.T) {
	ramp := func(gradient float64) *rig {
		terrain := fixture.Terrain(landblock.Grid{}, landblock.ID{}, 96, func(x, _ float64) float64 { return max(0, x-12) * gradient })
		r := newRig(v(10, Skin, 11), terrain)
		r.walk(v(6, 0, 0), 60)
		return r
	}
	r := ramp(0.95)
	r.assertStandsAt(t, v(16, 4*0.95+(radius+Skin)*math.Hypot(1, 0.95)-radius, 11))
	for range 60 {
		r.walk(v(-6, 0, 0), 1)
		require.True(t, r.Grounded, "it keeps to the floor on the way down")
	}
	r.assertStandsAt(t, v(10, Skin, 11))

	// It stops where the ball at its foot touches both the floor and the slope.
	ramp(1.05).assertStandsAt(t, v(12-(radius+Skin)*math.Tan(math.Atan(1.05)/2), Skin, 11))
}

func TestAbsentGroundIsAWallUntilItArrives(t *testing.T) {
	side := landblock.Grid{}.Side()
	r := newRig(v(side-1, Skin, 10), fixture.Flat(0))
	r.walk(v(3, 0, 1), 60)
	r.assertStandsAt(t, v(side-radius-Skin, Skin, 11))
	assert.False(t, r.Parked)
	r.publish(1, fixture.Flat(0))
	r.walk(v(3, 0, 0), 60)
	r.assertStandsAt(t, v(side-radius-Skin+3, Skin, 11))
}

func TestACharacterOverAbsentGroundIsParkedAndThenLiftedOntoIt(t *testing.T) {
	start := v(landblock.Grid{}.Side()+10, 0, 10)
	r := newRig(start, fixture.Flat(0))
	r.walk(v(3, 0, 0), 5)
	assert.True(t, r.Parked)
	assert.Equal(t, start, r.feet)
	r.publish(1, fixture.Flat(5))
	r.walk(geom.Vec3{}, 1)
	r.assertStandsAt(t, start.Add(v(0, 5+Skin, 0)))
}

func TestDepenetrationTakesTheShortestWayOutOrElseGoesUp(t *testing.T) {
	r := newRig(v(10.9, Skin, 10), fixture.Flat(0), fixture.Box(v(11, 0, 0), v(12, 3, 20)))
	r.walk(geom.Vec3{}, 1)
	r.assertStandsAt(t, v(11-radius-Skin, Skin, 10))

	// Here the shortest way out is down, through the ground.
	r = newRig(v(10, Skin, 10), fixture.Flat(0), fixture.Box(v(0, 0, 0), v(20, 3, 20)))
	r.walk(geom.Vec3{}, 30)
	r.assertStandsAt(t, v(10, 3+Skin, 10))
}

// clearance is the separation of the capsule from the floor and from every box, worked out without the narrow phase.
func clearance(feet geom.Vec3, boxes []geom.Box) float64 {
	least := feet.Y
	bottom, top := feet.Add(v(0, radius, 0)), feet.Add(v(0, height-radius, 0))
	for _, b := range boxes {
		least = min(least, b.Min.Sub(top).Max(bottom.Sub(b.Max)).Max(geom.Vec3{}).Len()-radius)
	}
	return least
}

func TestARandomWalkEntersNothingAndStandsOnlyOnWhatItTouches(t *testing.T) {
	blocked, raised := 0, 0
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
		var boxes []geom.Box
		var statics []landblock.Static
		for range 40 {
			low := v(between(42, 58), max(0, between(-3, 2)), between(42, 58))
			high := low.Add(v(between(0.05, 3), between(0.05, 1), between(0.05, 3)))
			boxes, statics = append(boxes, geom.Box{Min: low, Max: high}), append(statics, fixture.Box(low, high))
		}
		r := newRig(v(50, 4, 50), fixture.Flat(0), statics...)
		for tick := range 600 {
			if tick%20 == 0 {
				r.Wish, r.Jump = v(50+between(-8, 8)-r.feet.X, 0, 50+between(-8, 8)-r.feet.Z), max(0, between(-12, 6))
			}
			from := r.feet
			r.walk(r.Wish, 1)
			gap := clearance(r.feet, boxes)
			require.Greater(t, gap, castMargin/2, "seed %d, tick %d", seed, tick)
			require.False(t, r.Grounded && gap > contactDistance+1e-4, "seed %d, tick %d: it stands on air", seed, tick)
			if horizontal(r.feet.Sub(from)).Len() < r.Wish.Len()*dt/2 {
				blocked++
			}
			if r.Grounded && r.feet.Y > 0.1 {
				raised++
			}
		}
	}
	assert.Greater(t, min(blocked, raised), 500, "the walks must meet the boxes")
}
