package direct

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
)

// randomSystem is a tree of bodies whose masses are up to a million times apart. Some are held to the world, and a few
// more rows close loops.
func randomSystem(r *rand.Rand) *System {
	s, count := &System{}, int32(2+r.IntN(20))
	six := func() Six {
		return Six{r.NormFloat64(), r.NormFloat64(), r.NormFloat64(), r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}
	}
	for range count {
		m := math.Pow(10, 6*r.Float64()-3)
		s.Bodies = append(s.Bodies, Body{Velocity: six(), InvMass: m, InvInertia: geom.Tensor{XX: 3 * m, YY: 4 * m, ZZ: 5 * m, XY: m, YZ: -m}})
	}
	join := func(child, parent int32, rows int) int {
		for range rows {
			law := []Law{{Fixed: true}, {Compliance: 1e-6}, {Compliance: 1e-6}, {Compliance: r.Float64()}}[r.IntN(4)]
			law.Goal = r.NormFloat64()
			s.Rows = append(s.Rows, Row{Child: child, Parent: parent, OnChild: six(), OnParent: six(), Impulse: r.NormFloat64(), law: law})
		}
		return rows
	}
	for i := count - 1; i >= 0; i-- {
		if r.IntN(4) == 0 {
			s.Bodies = append(s.Bodies, Body{Velocity: six()})
			join(int32(len(s.Bodies)-1), i, 1+r.IntN(3))
		}
		if i > 0 {
			join(i, r.Int32N(i), 1+r.IntN(5))
		}
	}
	for range r.IntN(3) {
		a := r.Int32N(count - 1)
		s.Loops += join(a, a+1+r.Int32N(count-1-a), 1+r.IntN(3))
	}
	return s
}

// These two conditions have only one solution.
func TestEveryLawHoldsAndTheImpulsesAccountForTheVelocities(t *testing.T) {
	for seed := range uint64(300) {
		s := randomSystem(rand.New(rand.NewPCG(seed, 0)))
		for range 2 { // the second time with the same factors
			replayed := System{Bodies: slices.Clone(s.Bodies), Rows: slices.Clone(s.Rows)}
			s.Solve()
			for i := range s.Rows {
				r := &s.Rows[i]
				if r.law.Fixed {
					require.Equal(t, r.law.Goal, r.Impulse)
				} else {
					require.InDelta(t, r.law.Goal, s.Speed(r)+r.law.Compliance*r.Impulse, 1e-3, "seed %d, row %d", seed, i)
				}
				replayed.Apply(r, r.Impulse-replayed.Rows[i].Impulse)
				s.SetLaw(r, Law{r.law.Fixed, r.law.Compliance, r.law.Goal + 1})
			}
			for i := range s.Bodies {
				require.InDeltaSlice(t, replayed.Bodies[i].Velocity[:], s.Bodies[i].Velocity[:], 1e-4, "seed %d, body %d", seed, i)
			}
		}
	}
}
