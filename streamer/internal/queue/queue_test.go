package queue

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAFIFOIsASliceThatIsReadFromTheFront(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var q FIFO[int]
		var model []int
		for i, op := range rapid.SliceOfN(rapid.IntRange(0, 5), 50, 200).Draw(t, "ops") {
			switch {
			case op < 3:
				q.Push(i)
				model = append(model, i)
			case op == 3:
				q.DropLast(len(model) / 4)
				model = model[:len(model)-len(model)/4]
			default:
				got, ok := q.Pop()
				require.Equal(t, len(model) > 0, ok)
				if ok {
					require.Equal(t, model[0], got)
					model = model[1:]
				}
			}
			require.True(t, slices.Equal(model, q.Items()))
		}
	})
}

func TestAHeapGivesTheLeastKeyWhateverWasFiled(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var h Heap[int64]
		places, keys := make([]Place[int64], 8), map[int64]Key{}
		for range 30 {
			item, belongs := rapid.Int64Range(0, 7).Draw(t, "item"), rapid.Bool().Draw(t, "belongs")
			key := Key{rapid.Int64Range(0, 3).Draw(t, "key"), item}
			h.File(&places[item], item, key, belongs)
			if keys[item] = key; !belongs {
				delete(keys, item)
			}
			require.Equal(t, len(keys), h.Len())
			if first, ok := h.First(); ok {
				require.Equal(t, slices.MinFunc(slices.Collect(maps.Values(keys)), func(a, b Key) int { return slices.Compare(a[:], b[:]) })[1], first)
			}
		}
	})
}
