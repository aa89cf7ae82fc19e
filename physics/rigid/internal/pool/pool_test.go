package pool

import (
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestEveryItemIsDoneOnceAtAnySize(t *testing.T) {
	defer goleak.VerifyNone(t)
	for _, size := range []int{0, 1, 2, 7} {
		p := New(size)
		done, busy := make([]int, 500), make([]int, p.Size())
		job := func(worker, first, end int) {
			busy[worker] += end - first
			for i := first; i < end; i++ {
				done[i]++
			}
		}
		for count := range len(done) + 1 {
			p.Run(job, count, 1+count%9)
			switch {
			case count == 400:
				p.Close()
			case count%20 == 0:
				p.Rest()
			}
		}
		p.Close()
		for i, times := range done {
			require.Equal(t, len(done)-i, times, "item %d with %d workers", i, size)
		}
	}
}
