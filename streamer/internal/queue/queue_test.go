package queue

import (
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
