package pgstore_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/internal/pgtest"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// benchmarkServers shares the rounds among four servers, each of which holds 100 landblocks.
func benchmarkServers(b *testing.B, round func(s store.Shared, claims []store.Claim) error) {
	world := pgtest.URL(b)
	var rounds []func() error
	for server := range int32(4) {
		s, claims := join(b, world, "", 0), make([]store.Claim, 100)
		for i := range claims {
			claims[i] = store.Claim{Landblock: landblock.ID{I: int32(i), J: server}, Want: store.Own}
		}
		_, _, err := s.Claim(b.Context(), claims)
		assert.NoError(b, err)
		rounds = append(rounds, func() error { return round(s, claims) })
	}
	var running sync.WaitGroup
	var started atomic.Int64
	b.ResetTimer()
	for _, round := range rounds {
		running.Go(func() {
			for started.Add(1) <= int64(b.N) && assert.NoError(b, round()) {
			}
		})
	}
	running.Wait()
	b.StopTimer()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "ops/s")
}

func BenchmarkCommit(b *testing.B) {
	data := strings.Repeat("x", 300)
	for _, records := range []int{1, 100, 1000} {
		b.Run(fmt.Sprint(records), func(b *testing.B) {
			benchmarkServers(b, func(s store.Shared, claims []store.Claim) error {
				changes := make([]store.Change, records)
				for i := range changes {
					changes[i] = change("crate", s.Fence()<<32+uint64(i), claims[i%len(claims)].Landblock, data)
				}
				return s.Commit(b.Context(), changes)
			})
		})
	}
}

func BenchmarkClaim(b *testing.B) {
	benchmarkServers(b, func(s store.Shared, claims []store.Claim) error {
		_, _, err := s.Claim(b.Context(), claims)
		return err
	})
}
