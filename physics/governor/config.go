package governor

import (
	"cmp"
	"fmt"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/physics"
)

// Config sets up a governor. The zero value works, and each field that is 0 takes its default.
type Config struct {
	// Off makes it give up nothing. It still measures, and bodies still have a relevance.
	Off bool
	// Tier is the budget and the caps. What it leaves 0 is the desktop's, but for memory, which then has no cap.
	Tier Tier

	// Near, Mid and Far are the distances, in metres, within which something has that relevance. The defaults are
	// an eighth, three eighths and the whole of InterestRadius.
	Near, Mid, Far float64
	// InterestRadius is how far the game tells a player of things. The default is the near ring: four landblocks.
	InterestRadius float64

	// Floor is the least load factor, from 0.05 to 1. The default is 0.25.
	Floor float64
	// SendRate, in Hz, and ByteBudget, in bytes a second, are those levers at full health: 30 and 65,536.
	SendRate   float64
	ByteBudget int
	// MaxAIStride caps that lever. The default is 4.
	MaxAIStride int

	// MaxStride is the most ticks in a reduced-rate body's step, from 1 to 4. The default is 2.
	MaxStride int
	// OverloadStride takes its place if steps still overrun at the least load factor. The default is MaxStride if that is given,
	// and otherwise 4. With a MaxStride of 1 it has no effect.
	OverloadStride int
	// RadiusScale times InterestRadius is how far such a body must be from every observer, from 1.1 to 8. It
	// returns halfway between that and InterestRadius. The default is 1.5.
	RadiusScale float64
	// MinAltitude is how far it must be above the ground, up to 50,000 m. The default is 1,000; see physics.None.
	MinAltitude float64

	// Rules are applied in order. nil means DefaultRules, and an empty list none.
	Rules []Rule
	// SlowAfter is the cost of a step past which the clock slows. The default is 12 ms.
	SlowAfter time.Duration

	// Clock is what a terrane.World times its ticks by, such as the thread's CPU time. With nil it uses the wall
	// clock or, if its streaming is synchronous or in lockstep, counts work.
	Clock func() time.Duration
}

// RangeError is a setting that is out of its range. It wraps collision.ErrArgument.
type RangeError struct {
	// Field is the field of Config, as in "MaxStride" or "Tier.Awake". Times are given in milliseconds.
	Field            string
	Value, Low, High float64
}

func (e *RangeError) Error() string {
	return fmt.Sprintf("the governor's %s must be from %g to %g, not %g", e.Field, e.Low, e.High, e.Value)
}

// Unwrap returns collision.ErrArgument.
func (*RangeError) Unwrap() error { return collision.ErrArgument }

func milliseconds(d time.Duration) float64 { return float64(float64(d) / float64(time.Millisecond)) }

// Err says why the settings cannot be used, or is nil.
func (c Config) Err() error {
	_, err := c.filled()
	return err
}

func (c Config) filled() (Config, error) {
	t, usual := &c.Tier, Desktop()
	t.Name, t.StepBudget = cmp.Or(t.Name, usual.Name), cmp.Or(t.StepBudget, usual.StepBudget)
	t.Debris, t.Awake = cmp.Or(t.Debris, usual.Debris), cmp.Or(t.Awake, usual.Awake)
	t.StreamBudget, t.StreamBytes = cmp.Or(t.StreamBudget, usual.StreamBudget), cmp.Or(t.StreamBytes, usual.StreamBytes)
	c.InterestRadius = cmp.Or(c.InterestRadius, 768)
	c.Far = cmp.Or(c.Far, max(c.InterestRadius, c.Mid, c.Near))
	c.Mid = cmp.Or(c.Mid, min(c.Far, max(float64(c.InterestRadius*0.375), c.Near)))
	c.Near = cmp.Or(c.Near, min(c.Mid, float64(c.InterestRadius/8)))
	c.Floor, c.SendRate, c.ByteBudget = cmp.Or(c.Floor, 0.25), cmp.Or(c.SendRate, 30), cmp.Or(c.ByteBudget, 64<<10)
	c.OverloadStride = cmp.Or(c.OverloadStride, c.MaxStride, physics.MaxStride)
	c.MaxAIStride, c.MaxStride, c.RadiusScale = cmp.Or(c.MaxAIStride, 4), cmp.Or(c.MaxStride, 2), cmp.Or(c.RadiusScale, 1.5)
	if c.MinAltitude = cmp.Or(c.MinAltitude, 1000); c.MinAltitude == physics.None {
		c.MinAltitude = 0
	}
	c.SlowAfter = cmp.Or(c.SlowAfter, 12*time.Millisecond)
	ranges := []RangeError{
		{"Tier.StepBudget", milliseconds(t.StepBudget), 0.01, 1000},
		{"Tier.Debris", float64(t.Debris), 1, 1e7},
		{"Tier.Awake", float64(t.Awake), 1, 1e7},
		{"Tier.StreamBudget", milliseconds(t.StreamBudget), 0.01, 1000},
		{"Tier.StreamBytes", float64(t.StreamBytes), 1, 1 << 50},
		{"InterestRadius", c.InterestRadius, 1, 1e6},
		{"Far", c.Far, 0.1, 1e6},
		{"Mid", c.Mid, 0.1, c.Far},
		{"Near", c.Near, 0.1, c.Mid},
		{"Floor", c.Floor, 0.05, 1},
		{"SendRate", c.SendRate, 1, 1000},
		{"ByteBudget", float64(c.ByteBudget), 1, 1e9},
		{"MaxAIStride", float64(c.MaxAIStride), 1, 60},
		{"MaxStride", float64(c.MaxStride), 1, physics.MaxStride},
		{"OverloadStride", float64(c.OverloadStride), 1, physics.MaxStride},
		{"RadiusScale", c.RadiusScale, 1.1, 8},
		{"MinAltitude", c.MinAltitude, 0, 50000},
		{"SlowAfter", milliseconds(c.SlowAfter), 0.01, 1000},
	}
	for k, b := range [...]Budget{t.Solver, t.Characters, t.Destruction, t.Navigation, t.Entities} {
		field := "Tier." + [...]string{"Solver", "Characters", "Destruction", "Navigation", "Entities"}[k]
		ranges = append(ranges,
			RangeError{field + ".Time", milliseconds(cmp.Or(b.Time, t.StepBudget)), 0.01, 1000}, RangeError{field + ".Bytes", float64(b.Bytes), 0, 1 << 50})
	}
	for _, r := range ranges {
		if !(r.Value >= r.Low && r.Value <= r.High) {
			return c, &r
		}
	}
	var err error
	c.Rules, err = ownRules(c.Rules)
	return c, err
}
