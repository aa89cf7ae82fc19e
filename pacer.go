package terrane

import (
	"cmp"
	"errors"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/streamer"
)

// keptDecisions is how many ticks' decisions are kept to be made again after a restore: just over two seconds'.
const keptDecisions = 128

// pacer wires the governor to the simulation, the observers and the streamer. All that it tells the simulation goes
// through calls that a recording logs, so a replay needs none of them.
type pacer struct {
	world    *World
	governor *governor.Governor
	lockstep bool

	// full is the streamer's budget of time before it was cut to share.
	full  time.Duration
	share float64

	// decisions are those of the ticks up to latest, by tick, in one line of history.
	decisions     [keptDecisions]decision
	latest        uint64
	line          uint64
	repeatingTick bool
}

// decision is what the simulation was told before a tick.
type decision struct {
	detail    physics.Savings
	observers []geom.Vec3 // only in a tick that surveys
}

// pacing is a pacer in a snapshot.
type pacing struct {
	state governor.Snapshot `wire:"state"`
	of    *pacer            `wire:"-"`
	line  uint64            `wire:"-"`
}

// Governor returns the governor, for its levers, capabilities, moves and report.
func (w *World) Governor() *governor.Governor { return w.pacer.governor }

// fill gives streaming what a tier says and it does not, and the governor the size of the near ring.
func (p *pacer) fill(config *Config) {
	s, g := &config.Streaming, &config.Governor
	if s.Budget.Time = cmp.Or(s.Budget.Time, g.Tier.StreamBudget); !p.lockstep {
		s.MaxBytes = cmp.Or(s.MaxBytes, g.Tier.StreamBytes)
	}
	g.InterestRadius = cmp.Or(g.InterestRadius, float64(streamer.DefaultNear*p.world.Grid().Side()))
}

func (p *pacer) open(w *World, config *Config) (err error) {
	p.world, p.share, p.lockstep = w, 1, config.Streaming.Lockstep > 0
	p.fill(config)
	if p.governor, err = governor.New(config.Governor); err != nil {
		return err
	}
	s := w.physics.Table()
	w.physics.SetPacer(p)
	if s.Clock = config.Governor.Clock; s.Clock == nil && !config.Streaming.Synchronous && !p.lockstep {
		opened := time.Now()
		s.Clock = func() time.Duration { return time.Since(opened) }
	}
	return nil
}

func (p *pacer) dilate(elapsed time.Duration) time.Duration {
	if scale := p.governor.TimeScale(); scale < 1 {
		return time.Duration(float64(float64(elapsed) * scale))
	}
	return elapsed
}

// BeforeTick lets the streamer make the next tick's commits, and then fixes what that tick gives up.
func (p *pacer) BeforeTick() (bool, error) {
	for _, late := range p.world.saving.waiters {
		if late() {
			return false, nil
		}
	}
	if ready, err := p.world.streamer.BeforeTick(); !ready || err != nil {
		return false, err
	}
	return true, p.decide()
}

// decide tells the simulation what to give up. A tick that was undone is told what it was the first time.
func (p *pacer) decide() error {
	world := p.world.physics
	tick := world.Tick() + 1
	if tick > p.latest+1 || tick+keptDecisions <= p.latest {
		p.forget() // the simulation has been restored on its own
	}
	d, surveys := &p.decisions[tick%keptDecisions], tick%physics.SurveyTicks == 0
	if p.repeatingTick = tick <= p.latest; !p.repeatingTick {
		if p.latest, d.detail = tick, p.governor.Savings(); surveys {
			d.observers = p.world.streamer.AppendPositions(d.observers[:0])
		}
	}
	if d.detail != world.Savings() {
		if err := world.SetSavings(d.detail); err != nil {
			return err
		}
	}
	if surveys {
		if err := world.SetObservers(d.observers); err != nil {
			return err
		}
	}
	return p.shareStreaming()
}

// AfterTick gives the governor the cost of a tick, unless it has had it.
func (p *pacer) AfterTick() {
	if p.repeatingTick {
		return
	}
	world, stream := p.world.physics, p.world.streamer
	t := world.Table()
	sample := governor.Sample{Spent: t.Spent, Dropped: world.DroppedTicks(), Effort: t.Effort, Used: t.Used}
	budget, maxBytes := stream.Budget()
	stats := stream.Stats()
	sample.Streaming = governor.Budget{Time: budget.Time, Bytes: maxBytes}
	sample.Used[physics.StreamingLine] = governor.Budget{Time: stats.LastFrame.Time, Bytes: stats.ResidentBytes}
	p.governor.Observe(sample)
}

// shareStreaming gives the streamer as much of its time as the rules leave it.
func (p *pacer) shareStreaming() error {
	share := p.governor.Levers().StreamShare
	if share == p.share {
		return nil
	}
	budget, maxBytes := p.world.streamer.Budget()
	if p.share == 1 {
		p.full = budget.Time
	}
	p.share, budget.Time = share, max(1, time.Duration(float64(float64(p.full)*share)))
	if err := p.world.streamer.SetBudget(budget, maxBytes); !errors.Is(err, collision.ErrClosed) {
		return err
	}
	return nil
}

// forget starts a new line of history at the present.
func (p *pacer) forget() {
	p.latest = p.world.physics.Tick()
	p.line++
	for i := range p.decisions {
		d := &p.decisions[i]
		d.detail, d.observers = p.world.physics.Savings(), p.world.streamer.AppendPositions(d.observers[:0])
	}
}

func (p *pacer) save(into *pacing) {
	into.of, into.line = p, p.line
	p.governor.Save(&into.state)
}

// restore follows the simulation back. Counted work comes out the same again, so then the governor goes back too.
// Time does not, so then the governor stays, and its recent decisions are repeated.
func (p *pacer) restore(from *pacing) error {
	tick := p.world.physics.Tick()
	if p.world.physics.Table().Clock != nil && from.of == p && from.line == p.line && tick <= p.latest && p.latest-tick < keptDecisions {
		return nil
	}
	p.forget()
	p.governor.Restore(&from.state)
	return p.shareStreaming()
}
