package ladder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/streamer"
)

// The gates, at the 95th percentile.
const (
	StepGate  = 6 * time.Millisecond
	FrameGate = 12500 * time.Microsecond
)

// stepBudget is the governor's. That holds p95 at about the budget, so a game that must stay under a limit asks for a little less.
const stepBudget = StepGate * 9 / 10

const (
	// maxBuildings keeps the site within the observer's near ring.
	maxBuildings = 100
	// The offices stand in rows, this far apart from middle to middle, and the observer is setBack before the first.
	pitchWide, pitchDeep, setBack = 64, 48, 30
	frame                         = time.Second / physics.TickRate
	// settledRange is how far a piece may stir while it is being frozen, in metres.
	settledRange = 0.03
)

// Savings says which are on.
type Savings struct {
	// Detail makes fewer pieces far from the observer. Cap keeps to the governor's cap on those that move. Vaporise has
	// secondary blasts only vaporise what they hit, and push nothing. Limit allows six large blasts, and then one a second.
	Detail   bool `json:"detail"`
	Cap      bool `json:"cap"`
	Vaporise bool `json:"vaporise"`
	Limit    bool `json:"limit"`
}

// Config sets up one rung.
type Config struct {
	// Buildings is the number of offices, from 1 to 100.
	Buildings int
	Savings   Savings
	// Charges, up to ten for each office, makes the rung a spree. They take the place of the blasts at the front columns, the
	// observer goes from one to the next, and the rung ends when all is still.
	Charges int
	// Ticks is how many are timed, from the first blast, up to 65,535. 0 means 480, or for a spree as many as it needs.
	Ticks int
	// Workers is the number of goroutines that step the bodies, as in rigid.Config.
	Workers int
	// Whole runs every tick. Otherwise a rung ends once its frames have taken as long as all would at 60 Hz.
	Whole bool
	// Counted has the step's work counted and not timed, so that all but FrameMs and Held is the same on every machine.
	Counted bool
}

// Spree returns the standard one: 60 charges across 25 offices, with every saving and two workers.
func Spree() Config {
	return Config{Buildings: 25, Charges: 60, Savings: Savings{Detail: true, Cap: true, Vaporise: true, Limit: true}, Workers: 2, Whole: true}
}

// Err says why the rung cannot be run, or is nil. It wraps collision.ErrArgument.
func (c Config) Err() error {
	switch {
	case c.Buildings < 1 || c.Buildings > maxBuildings:
		return fmt.Errorf("%w: a rung needs from 1 to %d buildings, not %d", collision.ErrArgument, maxBuildings, c.Buildings)
	case c.Charges < 0 || c.Charges > mostCharges*c.Buildings:
		return fmt.Errorf("%w: a spree has up to %d charges for each building, not %d in all", collision.ErrArgument, mostCharges, c.Charges)
	case c.Ticks < 0 || c.Ticks > math.MaxUint16:
		return fmt.Errorf("%w: a rung lasts up to %d ticks, not %d", collision.ErrArgument, math.MaxUint16, c.Ticks)
	}
	return nil
}

// ticks returns the most that are timed. A spree has a second for each charge, and a minute to be still.
func (c Config) ticks() int {
	if c.Charges > 0 {
		return cmp.Or(c.Ticks, (c.Charges+60)*physics.TickRate)
	}
	return cmp.Or(c.Ticks, 480)
}

// Times is the median, the 95th percentile and the longest, in milliseconds.
type Times struct {
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
	Max float64 `json:"max"`
}

// Rung is what one run measured.
type Rung struct {
	Buildings int     `json:"buildings"`
	Savings   Savings `json:"savings"`
	Charges   int     `json:"charges,omitempty"`
	// Ticks is how many were timed, and CutShort is true if that is not all, or if a spree was not still by then.
	Ticks    int  `json:"ticks"`
	CutShort bool `json:"cutShort"`
	// StepMs is the physics tick. FrameMs adds streaming, commits, adding and removing pieces, and any wait for the
	// work that is done off the frame.
	StepMs  Times `json:"stepMs"`
	FrameMs Times `json:"frameMs"`
	// Pieces is how many were made, which counts one that splits and both its halves. Awake is the most bodies that were awake at once.
	Pieces int `json:"pieces"`
	Awake  int `json:"awake"`
	// Rubble is the pieces that are frozen at the end. Of those, Settled lie where the solver left them, and StandIns were over the cap
	// and were swept to where they lie.
	Rubble   int `json:"rubble"`
	Settled  int `json:"settled"`
	StandIns int `json:"standIns"`
	// Impacts is the secondary blasts.
	Impacts int `json:"impacts"`
	// Down is the share of all the buildings' volume that no longer stands, and LeastDown that of the least damaged.
	Down      float64 `json:"down"`
	LeastDown float64 `json:"leastDown"`
	// Vaporised is the share of what came down that is neither a piece nor rubble at the end.
	Vaporised float64 `json:"vaporised"`
	// GovernorLevel is the most rules that were in force.
	GovernorLevel int `json:"governorLevel"`
	// Held is true if it was within both gates.
	Held bool `json:"held"`
}

// site is flat ground without end.
type site struct{}

func (site) Layout() landblock.Layout { return landblock.Layout{} }

func (site) Load(context.Context, landblock.ID, landblock.Detail) (landblock.Content, error) {
	return landblock.Content{Terrain: &landblock.Terrain{Heights: make([]float32, 9*9)}}, nil
}

// run is a rung under way.
type run struct {
	Rung
	world   *terrane.World
	solver  *rigid.Solver
	system  *destruction.System
	offices []destruction.Object
	// blasts are those still to set off.
	blasts   []destruction.Blast
	observer *streamer.Observer
	// simulated has where each piece last was as a body.
	simulated map[uint64]geom.Vec3
}

// Measure runs one rung, with the desktop tier's caps and with time never slowed. It builds a world of its own and
// closes it, so any goroutine may call it, but it times by the wall: run one at a time. A rung over the gates is not
// an error.
func Measure(ctx context.Context, config Config) (_ Rung, err error) {
	if err := config.Err(); err != nil {
		return Rung{}, err
	}
	on := config.Savings
	r := &run{Rung: Rung{Buildings: config.Buildings, Savings: on, Charges: config.Charges}, simulated: map[uint64]geom.Vec3{}}
	if r.world, err = terrane.New(site{}, terrane.Config{
		Streaming: streamer.Config{Synchronous: config.Counted}, Governor: governor.Config{Off: !on.Cap, Tier: governor.Tier{StepBudget: stepBudget}},
	}); err != nil {
		return Rung{}, err
	}
	defer func() { err = errors.Join(err, r.world.Close()) }()
	if r.solver, err = rigid.Attach(r.world.Physics(), rigid.Config{Workers: config.Workers}); err != nil {
		return Rung{}, err
	}
	defer func() { err = errors.Join(err, r.solver.Close()) }()
	settings := destruction.Config{FullDetail: !on.Detail, NoCap: !on.Cap, ForcefulImpacts: !on.Vaporise, LimitBlasts: on.Limit}
	if r.system, err = destruction.Attach(r.world, r.solver, settings); err != nil {
		return Rung{}, err
	}
	defer func() { err = errors.Join(err, r.system.Close()) }()
	if err = r.build(ctx); err == nil {
		err = r.time(ctx, config.ticks(), config.Whole)
	}
	r.account()
	return r.Rung, err
}

func (r *run) build(ctx context.Context) error {
	model, across := Office(), int(math.Ceil(math.Sqrt(float64(r.Buildings))))
	for n := range r.Buildings {
		at := geom.V(float64(n%across*pitchWide+pitchWide/2), 0, float64(n/across*pitchDeep+pitchDeep/2))
		r.offices = append(r.offices, destruction.Object{ID: destruction.ID(n + 1), Model: model, Position: at})
		if r.Charges == 0 {
			r.blasts = append(r.blasts, frontColumns(at)...)
		} else {
			r.blasts = append(r.blasts, charges(at, (n+1)*r.Charges/r.Buildings-n*r.Charges/r.Buildings)...)
		}
	}
	var err error
	r.observer, err = r.world.AddObserver(streamer.ObserverDef{Position: geom.V(float64(across*pitchWide/2), 2, (pitchDeep-depth)/2-setBack), Near: 4, Far: 4})
	for ready := false; err == nil && !ready; time.Sleep(time.Millisecond) {
		err = errors.Join(ctx.Err(), r.world.Streamer().Update())
		ready = r.world.Streamer().Stats().Idle()
	}
	if err != nil {
		return err
	}
	return r.system.Add(r.offices...)
}

// time runs one tick in each frame, however long that takes.
func (r *run) time(ctx context.Context, ticks int, whole bool) error {
	runtime.GC()
	steps, frames := make([]time.Duration, ticks), make([]time.Duration, ticks)
	for left := time.Duration(max(ticks, physics.TickRate)) * frame; r.Ticks < ticks && (whole || left > 0) && !r.over(); r.Ticks++ {
		i := r.Ticks
		start := time.Now()
		if err := errors.Join(ctx.Err(), r.setOff(), r.world.Streamer().Update(), r.world.Physics().Step()); err != nil {
			return err
		}
		frames[i] = time.Since(start)
		left -= frames[i]
		for _, spent := range r.world.Physics().Table().Spent {
			steps[i] += spent
		}
		r.Awake, r.GovernorLevel = max(r.Awake, r.solver.Stats().Awake), max(r.GovernorLevel, r.world.Governor().Report().Level)
		for p := range r.system.Pieces {
			if p.Frozen {
				break
			}
			r.simulated[p.ID] = p.Position
		}
		// A game at 60 Hz would now be idle. Only the part of that in which there is work off the frame matters.
		for r.system.Stats().Working && time.Since(start) < frame-time.Millisecond {
			time.Sleep(200 * time.Microsecond)
		}
	}
	r.StepMs, r.FrameMs, r.CutShort = timesOf(steps[:r.Ticks]), timesOf(frames[:r.Ticks]), r.Ticks < ticks
	if r.Charges > 0 {
		r.CutShort = !r.over()
	}
	r.Held = !r.CutShort && r.StepMs.P95 <= milliseconds(StepGate) && r.FrameMs.P95 <= milliseconds(FrameGate)
	return nil
}

// over reports whether a spree has fired its last charge, and all is still.
func (r *run) over() bool {
	return r.Charges > 0 && len(r.blasts) == 0 && !r.system.Pending() && r.solver.Stats().Awake == 0
}

// setOff sets off as many of the blasts as the limit allows.
func (r *run) setOff() error {
	for ; len(r.blasts) > 0; r.blasts = r.blasts[1:] {
		if err := r.system.Blast(r.blasts[0]); errors.Is(err, destruction.ErrLimited) {
			break
		} else if err != nil {
			return err
		}
		if r.Charges > 0 {
			if err := r.observer.MoveTo(r.blasts[0].Position.Sub(geom.V(0, 0, depth/2+setBack))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) account() {
	stats := r.system.Stats()
	r.Pieces, r.Rubble, r.Impacts, r.LeastDown = int(stats.Made), stats.Rubble, int(stats.Impacts), 1
	for p := range r.system.Pieces {
		if last, was := r.simulated[p.ID]; p.Frozen && was && last.Sub(p.Position).Len() <= settledRange {
			r.Settled++
		}
	}
	r.StandIns = r.Rubble - r.Settled
	var vaporised float64
	for _, o := range r.offices {
		v, _ := r.system.Volumes(o.ID)
		down, share := 1-v.Standing/o.Model.Volume(), float64(len(r.offices))
		r.Down, r.LeastDown, vaporised = r.Down+down/share, min(r.LeastDown, down), vaporised+v.Vaporised/o.Model.Volume()/share
	}
	if vaporised > 0 {
		r.Vaporised = vaporised / r.Down
	}
}

func milliseconds(d time.Duration) float64 { return float64(float64(d) / float64(time.Millisecond)) }

func timesOf(all []time.Duration) Times {
	slices.Sort(all)
	rank := func(percent int) float64 { return milliseconds(all[(len(all)*percent+99)/100-1]) }
	return Times{rank(50), rank(95), rank(100)}
}
