package collision_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

func TestSelectingFromASurveyFindsWhatGatheringDoes(t *testing.T) {
	run := trial{T: t, r: rng.New(1), seen: map[string]int{}}
	grid := landblock.Grid{Size: side}
	run.root = fixture.Must(collision.NewRoot(landblock.Layout{Grid: grid}, nil))
	run.model = model{grid, map[landblock.ID]landblock.Content{}, map[landblock.ID]bool{}, map[shadow.Owner]collision.OwnerDef{}}
	run.shapes = fixture.Shapes(&run.r)
	search, q := run.root.Searcher(), collision.Search{Kinds: collision.Fixed, Layers: ^landblock.Layers(0)}
	var surveyed, gathered collision.Gathered
	triangles, shapes, empty := 0, 0, 0
	for range 300 {
		run.act()
		origin, region := run.point(), geom.Box{}.Grow(10)
		top := search.Survey(&surveyed, &q, origin, region)
		for range 5 {
			box := geom.BoxAround(run.r.In(region.Grow(-3)), run.r.In(geom.Box{Max: unit.Scale(3)}))
			found := search.Any(&gathered, &q, origin, box)
			search.Gather(&gathered, &q, origin, box)
			surveyed.Select(&box)
			require.Equal(t, len(gathered.Triangles)+len(gathered.Shapes) > 0, found)
			require.ElementsMatch(t, gathered.Triangles, surveyed.Triangles)
			require.True(t, len(gathered.Triangles) == 0 || top >= box.Min.Y)
			for _, s := range gathered.Shapes {
				if s.Shape.BoundsIn(&s.Frame).Overlaps(box) {
					require.True(t, slices.Contains(surveyed.Shapes, s) && top >= box.Min.Y)
					shapes++
				}
			}
			if triangles += len(gathered.Triangles); !found {
				empty++
			}
		}
		surveyed.Release()
	}
	assert.Greater(t, min(triangles, shapes, empty), 30)
}
