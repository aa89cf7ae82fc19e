package broadphase

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

func TestQueriesMatchBruteForceUnderChurn(t *testing.T) {
	// These coincide in the tree, or lie across the borders of its tiles.
	places := []vec{{}, {X: 1e5 * tileSize}, geom.V(0.5, -0.5, 2.5).Scale(tileSize), {Z: tileSize / 2}}
	r := rng.New(1)
	var tree, copied Tree
	boxes := make([]geom.Box, 300)
	random := func() geom.Box {
		box := geom.BoxAround(r.In(geom.Box{}.Grow(10)).Add(places[r.Intn(len(places))]), r.In(geom.Box{Max: geom.V(3, 3, 3)}))
		if r.Intn(20) == 0 {
			box.Min.X -= r.Range(0, 3*maxSize)
		}
		return box
	}
	for range 6000 {
		switch i := int32(r.Intn(len(boxes))); {
		case !tree.Has(i):
			boxes[i] = random()
			tree.Set(i, boxes[i])
		case r.Intn(5) == 0:
			tree.Remove(i)
			boxes[i] = geom.Box{}
		default:
			boxes[i] = boxes[i].Shift(r.Direction().Scale(r.Range(0, 2) * r.Range(0, 2)))
			tree.Set(i, boxes[i])
		}
		query, want := random(), []int32{}
		for i, box := range boxes {
			if box != (geom.Box{}) && box.Overlaps(query) {
				want = append(want, int32(i))
			}
		}
		copied.Load(tree.Save(nil))
		for _, asked := range []*Tree{&tree, &copied} {
			got := asked.Query(&query, []int32{})
			slices.Sort(got)
			require.Equal(t, want, got)
		}
	}
}

// The depth is that of the tree's first lanes. Every leaf of a size class is equally deep.
func TestTheTreeStaysShallowForBoxesInOrderOrInOnePlace(t *testing.T) {
	for _, pitch := range []float64{0, 1} {
		var tree Tree
		for i := range int32(10000) {
			tree.Set(i, geom.Box{}.Grow(0.6).Shift(geom.V(pitch*float64(i), 0, 0)))
		}
		depth := 0
		for at := tree.root; at > 0; at = tree.forest.Nodes[at].Child[0] {
			depth++
		}
		assert.Less(t, depth, 10, "%g m apart", pitch)
	}
}

func TestFarFromTheOriginAQueryVisitsOnlyWhatIsNear(t *testing.T) {
	var tree Tree
	at := func(i int32) geom.Box { return geom.Box{}.Grow(0.1).Shift(geom.V(1e10+float64(i), 0, 0)) }
	for i := range int32(100) {
		tree.Set(i, at(i))
	}
	local := at(50).Shift(tileAt(at(50).Min).Scale(-tileSize))
	assert.Equal(t, []int32{50}, tree.collector.Overlapping(tree.forest.Nodes, tree.root, local))
}
