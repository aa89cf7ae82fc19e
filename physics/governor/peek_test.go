package governor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/physics/governor"
)

func TestPeekingSeesMovesWhetherOrNotTheGameTakesThem(t *testing.T) {
	g := withRules(off(governor.Turbulence))
	feed(g, 2*governor.Window, 20*ms)
	peeked, seen := g.PeekMoves(nil, 0)
	assert.Len(t, peeked, 1)
	assert.Equal(t, peeked, g.TakeMoves())

	feed(g, 40*governor.Window, ms)
	assert.Equal(t, []string{"back: no turbulence"}, moved(g))
	peeked, seen = g.PeekMoves(nil, seen)
	assert.Equal(t, []any{1, "back: no turbulence", uint64(2)}, []any{len(peeked), peeked[0].Rule, seen})
}
