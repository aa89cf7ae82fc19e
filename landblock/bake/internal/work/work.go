// Package work runs jobs in parallel and takes their results in order.
package work

import (
	"context"
	"sync"
	"sync/atomic"
)

// Batch suits jobs whose results are small.
const Batch = 1024

// InOrder calls do for 0 to n-1 on several goroutines, and use for each result, in order, on this one. It holds
// at most batch results. Neither the calls to use nor the error, which is the first, depend on the workers.
func InOrder[T any](ctx context.Context, workers, batch, n int, do func(int) (T, error), use func(int, T) error) error {
	type result struct {
		value T
		err   error
	}
	results := make([]result, min(n, batch))
	for first := 0; first < n; first += batch {
		count := min(batch, n-first)
		var next atomic.Int64
		worker := func() {
			for i := next.Add(1) - 1; i < int64(count); i = next.Add(1) - 1 {
				r := &results[i]
				if r.err = ctx.Err(); r.err == nil {
					r.value, r.err = do(first + int(i))
				}
				if r.err != nil {
					next.Store(int64(count)) // every earlier job has been taken
				}
			}
		}
		var helpers sync.WaitGroup
		for range min(workers, count) - 1 {
			helpers.Go(worker)
		}
		worker()
		helpers.Wait()
		for i, r := range results[:count] {
			if r.err != nil {
				return r.err
			}
			if err := use(first+i, r.value); err != nil {
				return err
			}
		}
		clear(results)
	}
	return nil
}
