package collision_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

// Statics that edits have just put are neither packed nor in the record's tree, so they show what those may have lost.
func TestRaysHitStoredStaticsAsTheyDoThoseJustPut(t *testing.T) {
	seen := map[collision.Status]int{}
	for seed := range uint64(12) {
		r := rng.New(seed)
		grid, shapes := landblock.Grid{Size: side, Up: landblock.Axis(seed % 2)}, fixture.Shapes(&r)
		stored, edited := newRoot(landblock.Layout{Grid: grid}), newRoot(landblock.Layout{Grid: grid})
		first := landblock.ID{I: int32(seed / 6 * 100_000)}
		for i := range int32(4) {
			id := landblock.ID{I: first.I + i%2, J: i / 2}
			var c landblock.Content
			if r.Intn(2) == 0 {
				c.Terrain = fixture.Terrain(grid, id, 12, fixture.Hills)
			}
			bare := fixture.Must(landblock.Prepare(grid, id, c))
			var edits *landblock.Edits
			for key := range []landblock.Key{1, 2, 40, 200}[r.Intn(4)] {
				s := landblock.Static{
					Key: key + 1, Shape: shapes[min(r.Intn(9), 5)], Position: grid.Point(r.Range(-2, side+2), r.Range(-2, side+2), r.Range(-2, 4)),
					Rotation: r.Rotation(), Surface: landblock.Surface{Tag: r.Uint64(), Layers: 1 << r.Intn(2)},
				}
				switch r.Intn(20) {
				case 0:
					s.Scale = geom.V(1e-5, -9, 1)
				case 1:
					s.Position = grid.Point(0, 0, 1e6)
				case 2, 3, 4: // a heap, of more than an upright ray can collect
					s.Position = grid.Point(5, 5, 0)
				}
				c.Statics, edits = append(c.Statics, s), fixture.Must(edits.With(grid.Space(), landblock.StaticEdit{Static: s}))
			}
			fixture.Must(staging.Publish(stored, fixture.Must(landblock.Prepare(grid, id, c))))
			fixture.Must(staging.Publish(edited, bare.WithEdits("", edits)))
		}
		for i := range 1000 {
			from, dir, reach := grid.Point(r.Range(0, 2*side), r.Range(0, 2*side), r.Range(-1, 5)), r.Direction(), r.Range(0, side)
			if i%2 == 0 {
				dir, reach = grid.Point(0, 0, -1).AddScaled(dir, float64(r.Intn(2))/20), r.Range(0, 4)
			}
			if i%20 == 0 {
				from = grid.Point(5, 5, 3).Add(r.Direction())
			}
			from, filter := from.Add(grid.Origin(first)), collision.Filter{Layers: landblock.Layers(r.Intn(3))}
			want := edited.Raycast(from, dir, reach, filter)
			if got, some := stored.Raycast(from, dir, reach, filter), stored.RaycastAny(from, dir, reach, filter); got != want || some.Status != want.Status {
				require.Fail(t, "they differ", "seed %d, ray %d: %v and %v, not %v", seed, i, got, some.Status, want)
			}
			seen[want.Status]++
		}
	}
	for _, status := range []collision.Status{collision.Hit, collision.Clear, collision.Unknown} {
		require.Greater(t, seen[status], 300, status)
	}
}
