package solver

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
)

// stacks returns a solver for some stacks of three boxes, which slide and spin on each other. They overlap, so that
// rounding cannot decide whether a point touches.
func stacks(t *testing.T, count int) *Solver {
	w, r := bodytest.New(t), rng.New(1)
	w.Ground(0)
	for k := range 3 * count {
		at := geom.V(float64(5+k/3%30*4), 0.49+0.99*float64(k%3), float64(5+k/90*4))
		w.Add(physics.CommonDef{Shape: shape.Box(geom.V(0.5, 0.5, 0.5)), Position: at, Velocity: geom.V(r.Range(-1, 1), r.Range(-1, 0), 0), Spin: geom.V(0, r.Range(-2, 2), 0)})
	}
	return prepared(w)
}

func TestEachContactIsInTheBatchOfItsBodies(t *testing.T) {
	s := stacks(t, 700)
	s.Solve()
	require.Len(t, s.batches, levels+4)
	var solved []int32
	for _, b := range s.batches {
		assert.LessOrEqual(t, int(b.contacts.End-b.contacts.First), batchSize)
		for _, at := range s.batched[b.contacts.First:b.contacts.End] {
			solved = append(solved, at)
			for _, i := range []int32{s.Contacts.Link(at).A, s.Contacts.Link(at).B} {
				require.True(t, i == none || s.Bodies.Slots[i] >= b.members.First && s.Bodies.Slots[i] < b.members.End)
			}
		}
	}
	assert.Equal(t, s.Contacts.Awake.List(nil), slices.Sorted(slices.Values(solved)))
}

func TestAnIslandMovesAlikeInAnyBatchAndWithEitherWarmStart(t *testing.T) {
	const few = 10
	batched, common := stacks(t, 200), stacks(t, few)
	// A joint elsewhere in the common batch has it warm-started through its contacts.
	common.Joints.Fit()
	common.Joints.Add(joint.Entry{Joint: joint.Joint{Kind: joint.Rope}}, 3*few-1, none)
	for _, s := range []*Solver{batched, common} {
		s.Solve()
		s.Advance()
	}
	require.Greater(t, len(batched.batches), levels)
	require.Len(t, common.batches, levels)
	for i := range 3 * (few - 1) {
		want, got := &common.world.Bodies[i], &batched.world.Bodies[i]
		assert.InDelta(t, 0, got.Vel.Sub(want.Vel).Len()+got.Spin.Sub(want.Spin).Len(), 1e-4)
	}
}
