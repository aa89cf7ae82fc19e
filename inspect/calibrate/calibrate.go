package calibrate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/physics/rigid"
)

const (
	// The heap is across × across × layers bodies. It is timed while it falls in on itself, when it costs most.
	across, layers   = 12, 6
	fallTicks, timed = 40, 120
	// share is how much of the budget the cap on awake bodies is to fill, which leaves the governor healthy.
	share = 0.6
)

// Config sets up a measurement. The zero value works.
type Config struct {
	// Base gives the budgets and the cap on bytes, which are a choice and not measured. The default is the desktop.
	Base governor.Tier
	// Workers is the number of goroutines that the game will step bodies with.
	Workers int
	// Clock is what steps are timed by. nil means the wall clock.
	Clock func() time.Duration
}

// Result is a measurement, and the tier that follows from it.
type Result struct {
	// Step is the median cost of a step of a collapsing heap of Bodies.
	Bodies int
	Step   time.Duration
	// Tier is the base with this machine's caps.
	Tier governor.Tier
}

// Measure times a heap of debris, for about a second, and scales that to the budget. It makes and closes a world of its
// own, so any goroutine may call it. It fails if ctx is done first.
func Measure(ctx context.Context, config Config) (result Result, err error) {
	if started := time.Now(); config.Clock == nil {
		config.Clock = func() time.Duration { return time.Since(started) }
	}
	world, err := terrane.New(nil, terrane.Config{Governor: governor.Config{Off: true, Tier: config.Base}})
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, world.Close()) }()
	solver, err := rigid.Attach(world.Physics(), rigid.Config{Workers: config.Workers})
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, solver.Close()) }()
	if err := heap(world, solver); err != nil {
		return result, err
	}
	var costs []time.Duration
	for range fallTicks + timed {
		before := config.Clock()
		if err := cmp.Or(ctx.Err(), world.Physics().Step()); err != nil {
			return result, err
		}
		costs = append(costs, config.Clock()-before)
	}
	costs = costs[fallTicks:]
	slices.Sort(costs)
	result = Result{across * across * layers, max(1, costs[timed/2]), world.Governor().Config().Tier}
	t := &result.Tier
	awake := min(1e6, share*float64(t.StepBudget)/float64(result.Step)*float64(result.Bodies))
	t.Name, t.Awake = "calibrated", max(10, int(awake)/10*10)
	t.Debris = t.Awake / 2
	return result, nil
}

func heap(world *terrane.World, solver *rigid.Solver) error {
	ground, err := landblock.Prepare(world.Grid(), landblock.ID{}, landblock.Content{Terrain: &landblock.Terrain{Heights: make([]float32, 97*97)}})
	if err != nil {
		return err
	}
	if _, err := world.Streamer().Put(ground); err != nil {
		return err
	}
	r, forms := rng.New(1), []*shape.Shape{shape.Box(geom.V(0.4, 0.3, 0.35)), shape.Box(geom.V(0.45, 0.2, 0.3)), shape.Capsule(0.25, 0.25)}
	for k := range across * across * layers {
		at := geom.V(float64(80+k%across), float64(1+k/across/across), float64(80+k/across%across)).Scale(1.1)
		if _, err := solver.AddBody(rigid.BodyDef{Shape: forms[r.Intn(len(forms))], Position: at, Rotation: r.Rotation(), NeverSleep: true}); err != nil {
			return err
		}
	}
	return nil
}
