package interest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
)

func emptyWorld(overhang float64) World {
	root := fixture.Must(collision.NewRoot(landblock.Layout{Overhang: overhang}, nil))
	return World{root.Space(), &root.Searcher().Residency}
}

func around(x, z, radius int32) landblock.Rect {
	return grow(landblock.Rect{Min: landblock.Square{X: x, Z: z}, Max: landblock.Square{X: x, Z: z}}, radius)
}

func TestMovesLeaveTheClaimsAndRanksThatARecountGives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		windows := []*Window{{Rects: NoRects()}, {Rects: NoRects()}, {Rects: NoRects()}}
		demands := map[landblock.Square]*Demand{}
		for id := range around(0, 0, 12).All {
			demands[id] = &Demand{Rank: LastRank}
		}
		var left []Tile
		sweep := func(tile Tile, w *Window) {
			var s Sweep
			s.Begin(tile, w)
			for _, other := range windows {
				s.Consider(other)
			}
			for id := range s.All {
				s.Apply(id, demands[id])
			}
		}
		sweepSome := func(most int) {
			for _, w := range windows {
				for n := 0; n < most && len(w.Pending) > 0; n++ {
					sweep(w.Pending[0], w)
					w.Pending = w.Pending[1:]
				}
			}
			for n := 0; n < most && len(left) > 0; n++ {
				sweep(left[0], nil)
				left = left[1:]
			}
		}
		interrupted := rapid.Bool().Draw(t, "interrupted")
		for range 8 {
			w, x, z := rapid.SampledFrom(windows).Draw(t, "window"), rapid.Int32Range(-6, 6).Draw(t, "x"), rapid.Int32Range(-6, 6).Draw(t, "z")
			w.Focus = geom.V(float64(x), 0, float64(z))
			w.Move(RectsFor(around(x, z, 1), around(x, z, 3), around(x, z, 0), 2, 1), false, func(tile Tile) { left = append(left, tile) })
			if interrupted {
				sweepSome(rapid.IntRange(0, 3).Draw(t, "tiles"))
			} else {
				sweepSome(1000)
			}
		}
		sweepSome(1000)
		for id, d := range demands {
			want := Demand{Rank: LastRank, RankedBy: d.RankedBy}
			for _, w := range windows {
				for c, rect := range w.Rects {
					if rect.Has(id) {
						want.Claims[c]++
						want.Rank = min(want.Rank, w.rank(id))
					}
				}
			}
			if interrupted {
				want.Rank = d.Rank // a window that left a tile before sweeping it may have lent it a rank
			}
			require.True(t, want == *d, "%v: want %v, got %v", id, want, d)
		}
	})
}

func TestAWindowMovesOnlyAcrossABorderAndLeansAhead(t *testing.T) {
	world, r := emptyWorld(2), Rings{Near: 1, Far: 3, Window: Window{Rects: NoRects()}}
	plan := func(x float64) [2]bool {
		require.True(t, r.Place(world.Space, geom.V(192*x, 0, 96)))
		to, teleport, move := r.Plan(world)
		if move {
			r.Window.Rects = to
		}
		return [2]bool{move, teleport}
	}
	assert.Equal(t, [2]bool{true, true}, plan(0.5))
	assert.Equal(t, Rects{around(0, 0, 1), around(0, 0, 3), around(0, 0, 2), around(0, 0, 3), around(0, 0, 5), around(0, 0, 1)}, r.Window.Rects)
	assert.Equal(t, [2]bool{false, false}, plan(0.9))
	assert.Equal(t, [2]bool{true, false}, plan(1.5))
	assert.InDelta(t, 2.5, r.Window.Focus.X, 1e-9)
	assert.Equal(t, [2]bool{true, true}, plan(4.5))
}
