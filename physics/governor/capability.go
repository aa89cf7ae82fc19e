package governor

import (
	"fmt"
	"slices"

	"github.com/terrane/terrane/collision"
)

// The values that every governor has. Each is a share of what is configured, from 0.01 to 1.
const (
	// DebrisShare and AwakeShare scale the tier's caps.
	DebrisShare = "debris_share"
	AwakeShare  = "awake_share"
	// RangeShare scales the distances of relevance.
	RangeShare = "range_share"
	// StreamShare scales the time that streaming may spend in a frame.
	StreamShare = "stream_share"
)

// StepTicks is one more value that every governor has: the ticks in each step of the rigid-body solver, from 1 to 4.
// No default rule sets it.
const StepTicks = "step_ticks"

// Turbulence is the capability that every governor has: gusts in the wind.
const Turbulence = "turbulence"

// Where those are in a registry.
const (
	debrisValue = iota
	awakeValue
	rangeValue
	streamValue
	stepValue
	turbulenceCapability = 0
)

var shares = [...]string{debrisValue: DebrisShare, awakeValue: AwakeShare, rangeValue: RangeShare, streamValue: StreamShare}

// Capability is something that rules may switch off.
type Capability struct {
	name  string
	needs []*Capability
	on    bool
}

// On reports whether the capability may be used in this tick.
func (c *Capability) On() bool { return c.on }

// Value is a number that rules may set.
type Value struct {
	name       string
	usual, now float64
}

// Get returns the value for this tick.
func (v *Value) Get() float64 { return v.now }

// registry is what rules may name. A capability comes after all that it needs.
type registry struct {
	capabilities []*Capability
	values       []*Value
}

func newRegistry() registry {
	r := registry{capabilities: []*Capability{{name: Turbulence, on: true}}}
	for _, name := range shares {
		r.values = append(r.values, &Value{name, 1, 1})
	}
	r.values = append(r.values, &Value{StepTicks, 1, 1})
	return r
}

func (r *registry) capability(name string) *Capability {
	if i := slices.IndexFunc(r.capabilities, func(c *Capability) bool { return c.name == name }); i >= 0 {
		return r.capabilities[i]
	}
	return nil
}

func (r *registry) value(name string) *Value {
	if i := slices.IndexFunc(r.values, func(v *Value) bool { return v.name == name }); i >= 0 {
		return r.values[i]
	}
	return nil
}

func (r *registry) knows(rule *Rule) bool {
	for name := range rule.Set {
		if r.value(name) == nil {
			return false
		}
	}
	return !slices.ContainsFunc(rule.Off, func(name string) bool { return r.capability(name) == nil })
}

// AddCapability registers something of the game's that rules may switch off. Those that it needs, which must be
// registered already, stay on for as long as it is.
func (g *Governor) AddCapability(name string, needs ...string) (*Capability, error) {
	if name == "" || g.capability(name) != nil {
		return nil, fmt.Errorf("%w: a capability needs a name of its own, not %q", collision.ErrArgument, name)
	}
	c := &Capability{name: name}
	for _, need := range needs {
		needed := g.capability(need)
		if needed == nil {
			return nil, fmt.Errorf("%w: capability %q needs %q, which is not registered", collision.ErrArgument, name, need)
		}
		c.needs = append(c.needs, needed)
	}
	g.capabilities = append(g.capabilities, c)
	g.resolve()
	return c, nil
}

// AddValue registers a number of the game's that rules may set, with what it is while none does.
func (g *Governor) AddValue(name string, usual float64) (*Value, error) {
	if name == "" || g.value(name) != nil {
		return nil, fmt.Errorf("%w: a value needs a name of its own, not %q", collision.ErrArgument, name)
	}
	v := &Value{name, usual, usual}
	g.values = append(g.values, v)
	g.resolve()
	return v, nil
}

// resolve works out every value and capability from the rules in force. It leaves the last of those at the top.
func (g *Governor) resolve() {
	s := &g.state
	for s.level > 0 && s.skipped>>(s.level-1)&1 != 0 {
		s.level--
	}
	for _, v := range g.values {
		v.now = v.usual
	}
	for _, c := range g.capabilities {
		c.on = true
	}
	for i, rule := range g.config.Rules[:s.level] {
		if s.skipped>>i&1 != 0 {
			continue
		}
		for _, v := range g.values {
			if value, ok := rule.Set[v.name]; ok {
				v.now = value
			}
		}
		for _, c := range g.capabilities {
			c.on = c.on && !slices.Contains(rule.Off, c.name)
		}
	}
	for _, c := range slices.Backward(g.capabilities) {
		for _, needed := range c.needs {
			needed.on = needed.on || c.on
		}
	}
}
