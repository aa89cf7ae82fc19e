package protocol

import (
	"errors"
	"fmt"
	"time"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/governor"
)

// Budgets reads what is being spent, beside what may be. Its reply is a [Spending].
type Budgets struct{}

// Spending is each budget as the governor's rules leave it.
type Spending struct {
	// StreamMs is the last frame's streaming, and StepMs the mean of the last 30 ticks.
	StreamMs      Budget  `json:"streamMs"`
	StepMs        Budget  `json:"stepMs"`
	ResidentBytes Budget  `json:"residentBytes"`
	Awake         Budget  `json:"awake"`
	Systems       Systems `json:"systems"`
}

// Systems is the budget table.
type Systems struct {
	Streaming   System `json:"streaming"`
	Solver      System `json:"solver"`
	Characters  System `json:"characters"`
	Destruction System `json:"destruction"`
	Navigation  System `json:"navigation"`
	Entities    System `json:"entities"`
}

// System is one line of the budget table. The fields are those of a governor.Spending.
type System struct {
	Ms    Budget  `json:"ms"`
	Bytes Budget  `json:"bytes"`
	Cut   float64 `json:"cut"`
	Full  bool    `json:"full"`
}

// Budget is what is used of a limit. A Limit of 0 is none.
type Budget struct {
	Used  float64 `json:"used"`
	Limit float64 `json:"limit"`
}

func milliseconds(d time.Duration) float64 { return float64(float64(d) / float64(time.Millisecond)) }

func (Budgets) run(s *Session) (Spending, error) {
	stats, report := s.world.Streamer().Stats(), s.world.Governor().Report()
	budget, maxBytes := s.world.Streamer().Budget()
	_, awake := s.countBodies()
	line := func(which physics.Line) System {
		l := &report.Lines[which]
		return System{Budget{milliseconds(l.Used.Time), milliseconds(l.Budget.Time)}, Budget{float64(l.Used.Bytes), float64(l.Budget.Bytes)}, l.Cut, l.Full}
	}
	return Spending{
		Systems: Systems{
			line(physics.StreamingLine), line(physics.SolverLine), line(physics.CharacterLine),
			line(physics.DestructionLine), line(physics.NavigationLine), line(physics.EntityLine),
		},
		StreamMs:      Budget{milliseconds(stats.LastFrame.Time), milliseconds(max(budget.Time, stats.LastFrame.Budget))},
		StepMs:        Budget{milliseconds(report.Mean), milliseconds(report.Budget)},
		ResidentBytes: Budget{float64(stats.ResidentBytes), float64(maxBytes)},
		Awake:         Budget{float64(awake), float64(report.Awake)},
	}, nil
}

// Settings reads the settings. Its reply is the [Configure] that would set them all.
type Settings struct{}

// Configure changes the settings that are given, which docs/governor.md explains. Its reply is all of them.
type Configure struct {
	StreamMs     *float64 `json:"streamMs"`
	HeldStreamMs *float64 `json:"heldStreamMs"`
	Completions  *int     `json:"completions"`
	AdoptedBytes *int64   `json:"adoptedBytes"`
	// ResidentBytes is 0 for no cap.
	ResidentBytes *int64 `json:"residentBytes"`

	// Governed is false for a governor that gives up nothing.
	Governed         *bool    `json:"governed"`
	StepMs           *float64 `json:"stepMs"`
	SlowAfterMs      *float64 `json:"slowAfterMs"`
	MaxDebris        *int     `json:"maxDebris"`
	MaxAwake         *int     `json:"maxAwake"`
	MinLoadFactor    *float64 `json:"minLoadFactor"`
	MaxPhysicsStride *int     `json:"maxPhysicsStride"`
	InterestRadius   *float64 `json:"interestRadius"`
	Near             *float64 `json:"near"`
	Mid              *float64 `json:"mid"`
	Far              *float64 `json:"far"`
}

func (Settings) run(s *Session) (Configure, error) {
	config := s.world.Config()
	b, g := &config.Streaming.Budget, &config.Governor
	return Configure{
		StreamMs: new(milliseconds(b.Time)), HeldStreamMs: new(milliseconds(b.HeldTime)), Completions: &b.Completions,
		AdoptedBytes: &b.Bytes, ResidentBytes: &config.Streaming.MaxBytes,
		Governed: new(!g.Off), StepMs: new(milliseconds(g.Tier.StepBudget)), SlowAfterMs: new(milliseconds(g.SlowAfter)),
		MaxDebris: &g.Tier.Debris, MaxAwake: &g.Tier.Awake, MinLoadFactor: &g.Floor, MaxPhysicsStride: &g.MaxStride,
		InterestRadius: &g.InterestRadius, Near: &g.Near, Mid: &g.Mid, Far: &g.Far,
	}, nil
}

func (c Configure) run(s *Session) (Configure, error) {
	config := s.world.Config()
	b, g := &config.Streaming.Budget, &config.Governor
	was := g.MaxStride
	err := errors.Join(
		setTime("streamMs", c.StreamMs, &b.Time), setTime("heldStreamMs", c.HeldStreamMs, &b.HeldTime),
		set("completions", c.Completions, &b.Completions), set("adoptedBytes", c.AdoptedBytes, &b.Bytes),
		setTime("stepMs", c.StepMs, &g.Tier.StepBudget), setTime("slowAfterMs", c.SlowAfterMs, &g.SlowAfter),
		set("maxDebris", c.MaxDebris, &g.Tier.Debris), set("maxAwake", c.MaxAwake, &g.Tier.Awake),
		set("minLoadFactor", c.MinLoadFactor, &g.Floor), set("maxPhysicsStride", c.MaxPhysicsStride, &g.MaxStride),
		set("interestRadius", c.InterestRadius, &g.InterestRadius),
		set("near", c.Near, &g.Near), set("mid", c.Mid, &g.Mid), set("far", c.Far, &g.Far),
	)
	if c.ResidentBytes != nil {
		config.Streaming.MaxBytes, g.Tier.StreamBytes = *c.ResidentBytes, 0
	}
	if c.MaxPhysicsStride != nil && *c.MaxPhysicsStride != was {
		g.OverloadStride = 0
	}
	if c.Governed != nil {
		g.Off = !*c.Governed
	}
	if err == nil {
		err = s.world.Configure(config)
	}
	if r, ok := errors.AsType[*governor.RangeError](err); ok && keyOf[r.Field] != "" {
		err = fmt.Errorf("%q must be from %g to %g, not %g", keyOf[r.Field], r.Low, r.High, r.Value)
	}
	if err != nil {
		return Configure{}, err
	}
	return Settings{}.run(s)
}

// keyOf has the key of each of the governor's fields.
var keyOf = map[string]string{
	"Tier.Debris": "maxDebris", "Tier.Awake": "maxAwake", "Floor": "minLoadFactor", "MaxStride": "maxPhysicsStride",
	"InterestRadius": "interestRadius", "Near": "near", "Mid": "mid", "Far": "far",
}

// set refuses 0, which the library would take for the default.
func set[T int | int64 | float64](key string, value, into *T) error {
	if value == nil {
		return nil
	}
	if *value <= 0 {
		return fmt.Errorf("%q cannot be %v", key, *value)
	}
	*into = *value
	return nil
}

func setTime(key string, ms *float64, into *time.Duration) error {
	if ms == nil {
		return nil
	}
	if !(*ms >= 0.01 && *ms <= 1000) {
		return fmt.Errorf("%q must be from 0.01 to 1000, not %v", key, *ms)
	}
	*into = time.Duration(float64(*ms * float64(time.Millisecond)))
	return nil
}
