package sparse

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

var identity = geom.Mat3{X: geom.V(1, 0, 0), Y: geom.V(0, 1, 0), Z: geom.V(0, 0, 1)}

func TestItFindsTheUnknownsThatTheRightSideWasMadeFrom(t *testing.T) {
	var m Matrix
	for seed := range uint64(40) {
		r := rng.New(seed)
		n := 1 + r.Intn(150)
		var pairs [][2]int32
		for range r.Intn(3 * n) {
			if i, j := int32(r.Intn(n)), int32(r.Intn(n)); i != j {
				pairs = append(pairs, [2]int32{i, j})
			}
		}
		require.True(t, m.Plan(n, pairs, math.MaxInt))
		x, b := make([]geom.Vec3, n), make([]geom.Vec3, n)
		add := func(i, j int32, block geom.Mat3) {
			m.Add(i, j, block)
			if b[i] = b[i].Add(block.Apply(x[j])); i != j {
				b[j] = b[j].Add(block.ApplyTransposed(x[i]))
			}
		}
		for i := range int32(n) {
			x[i] = r.Direction()
			add(i, i, identity)
		}
		// Each pair adds [A; B]·[A; B]ᵀ, which keeps the matrix positive definite.
		for _, p := range pairs {
			first, second := geom.Mat3{X: r.Direction(), Y: r.Direction(), Z: r.Direction()}, geom.Mat3{X: r.Direction(), Y: r.Direction(), Z: r.Direction()}
			add(p[0], p[0], first.Mul(new(transposed(&first))))
			add(p[1], p[1], second.Mul(new(transposed(&second))))
			add(p[0], p[1], first.Mul(new(transposed(&second))))
		}
		m.Factor()
		m.Solve(b)
		for i := range x {
			require.InDelta(t, 0, b[i].Sub(x[i]).Len(), 1e-11, "seed %d", seed)
		}
	}
}

func TestATreeFillsInNothingAndTooMuchWorkIsRefused(t *testing.T) {
	var m Matrix
	var tree, all [][2]int32
	for i := int32(1); i < 100; i++ {
		tree = append(tree, [2]int32{i / 3, i})
		for j := range i {
			all = append(all, [2]int32{j, i})
		}
	}
	require.True(t, m.Plan(100, tree, 1000))
	assert.Equal(t, 99, m.Work)
	assert.False(t, m.Plan(100, all, 1000))
}
