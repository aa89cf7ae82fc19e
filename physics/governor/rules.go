package governor

import (
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/physics"
)

const (
	maxRules = 64
	// maxMoves is how many moves are kept for a game that does not take them.
	maxMoves = 256
)

// Rule is one step of what a game gives up. It is skipped if it names a value or a capability that is not registered.
type Rule struct {
	Name string
	// Set gives values, and Off switches capabilities off. Of two rules that set one value, the later wins.
	Set map[string]float64
	Off []string
}

func (r *Rule) equal(other *Rule) bool {
	return r.Name == other.Name && maps.Equal(r.Set, other.Set) && slices.Equal(r.Off, other.Off)
}

// DefaultRules returns the rules of a Config that gives none. Those for "effects" and "ragdolls" do nothing unless
// the game registers such capabilities.
func DefaultRules() []Rule {
	return []Rule{
		{Name: "still air", Off: []string{Turbulence}},
		{Name: "no effects", Off: []string{"effects"}},
		{Name: "half the debris", Set: map[string]float64{DebrisShare: 0.5}},
		{Name: "shorter ranges", Set: map[string]float64{RangeShare: 0.5, AwakeShare: 0.5}},
		{Name: "no ragdolls", Off: []string{"ragdolls"}},
		{Name: "slower streaming", Set: map[string]float64{StreamShare: 0.5}},
		{Name: "least of all", Set: map[string]float64{DebrisShare: 0.2, RangeShare: 0.25, AwakeShare: 0.25}},
	}
}

// ownRules checks rules, and returns a copy that the game cannot change.
func ownRules(rules []Rule) ([]Rule, error) {
	if rules == nil {
		return DefaultRules(), nil
	}
	if len(rules) > maxRules {
		return nil, fmt.Errorf("%w: there may be at most %d rules, not %d", collision.ErrArgument, maxRules, len(rules))
	}
	own := make([]Rule, len(rules))
	for i, r := range rules {
		if r.Name == "" || len(r.Set)+len(r.Off) == 0 {
			return nil, fmt.Errorf("%w: rule %d needs a name, and something to set or to switch off", collision.ErrArgument, i+1)
		}
		for _, name := range slices.Sorted(maps.Keys(r.Set)) {
			switch value := r.Set[name]; {
			case slices.Contains(shares[:], name) && !(value >= 0.01 && value <= 1):
				return nil, fmt.Errorf("%w: rule %q: %s must be from 0.01 to 1, not %g", collision.ErrArgument, r.Name, name, value)
			case name == StepTicks && !(value >= 1 && value <= physics.MaxStride && value == math.Floor(value)):
				return nil, fmt.Errorf("%w: rule %q: %s must be 1, 2, 3 or 4, not %g", collision.ErrArgument, r.Name, name, value)
			case !(math.Abs(value) <= math.MaxFloat64):
				return nil, fmt.Errorf("%w: rule %q: %s must be finite", collision.ErrArgument, r.Name, name)
			}
		}
		own[i] = Rule{r.Name, maps.Clone(r.Set), slices.Clone(r.Off)}
	}
	return own, nil
}

// Move is a rule being applied or reverted.
type Move struct {
	// Level is the number of rules in force after it.
	Level int `json:"level"`
	// Rule is the rule's name, after "back: " if it was reverted.
	Rule     string  `json:"rule"`
	MeanMs   float64 `json:"meanMs"`
	BudgetMs float64 `json:"budgetMs"`
}

// TakeMoves returns the moves since it was last called, in order. The next call reuses the slice.
func (g *Governor) TakeMoves() []Move {
	g.moves, g.taken = g.taken[:0], g.moves
	return g.taken
}

// PeekMoves is for a tool that watches, and must not take the moves from the game. It appends those of the last 16
// that came after the first seen, and returns how many there have been in all.
func (g *Governor) PeekMoves(to []Move, seen uint64) ([]Move, uint64) {
	kept := uint64(len(g.recent))
	for i := max(seen, g.moved-min(g.moved, kept)); i < g.moved; i++ {
		to = append(to, g.recent[i%kept])
	}
	return to, g.moved
}

func (g *Governor) emit(rule string) {
	if len(g.moves) == maxMoves {
		g.moves = slices.Delete(g.moves, 0, 1)
	}
	g.moves = append(g.moves, Move{g.state.inForce(), rule, milliseconds(g.state.mean()), milliseconds(g.config.Tier.StepBudget)})
	g.recent[g.moved%uint64(len(g.recent))] = g.moves[len(g.moves)-1]
	g.moved++
}

func (s *Snapshot) inForce() int { return s.level - bits.OnesCount64(s.skipped&(1<<s.level-1)) }

// applyRule applies the next rule that is not skipped, if there is one.
func (g *Governor) applyRule() {
	s := &g.state
	for next := s.level; next < len(g.config.Rules); next++ {
		if s.skipped |= 1 << next; g.knows(&g.config.Rules[next]) {
			s.skipped, s.level = s.skipped&^(1<<next), next+1
			g.resolve()
			g.emit(g.config.Rules[next].Name)
			return
		}
	}
}

// revertRule reverts the last rule in force.
func (g *Governor) revertRule() {
	s := &g.state
	s.level--
	name := g.config.Rules[s.level].Name
	g.resolve()
	g.emit("back: " + name)
}
