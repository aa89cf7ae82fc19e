package nav_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
)

// BenchmarkUpdateThread reports what a tile adds to the ticks that start and publish it, while workers build it.
func BenchmarkUpdateThread(b *testing.B) {
	run := func(b *testing.B, change func(l *lab, round int)) {
		l := open(b, meadow{}, terrane.Config{}, nav.MapDef{})
		l.observe(geom.V(16, 0, 16), 8)
		l.settle()
		clock, before, spent, round := fixture.Clock(), l.system.Stats().Published, time.Duration(0), 0
		tick := func() time.Duration {
			time.Sleep(time.Millisecond)
			start := clock()
			l.step(1)
			return clock() - start
		}
		for ; b.Loop(); round++ {
			idle := tick()
			change(l, round)
			spent += tick() - idle
			for stats := l.system.Stats(); stats.Pending > 0; {
				took, was := tick(), stats.Published
				if stats = l.system.Stats(); stats.Published != was {
					spent += took - idle
				}
			}
		}
		tiles := float64(l.system.Stats().Published - before)
		b.ReportMetric(tiles/float64(round), "tiles")
		b.ReportMetric(spent.Seconds()*1e6/tiles, "µs/tile")
	}
	b.Run("fill", func(b *testing.B) {
		run(b, func(l *lab, _ int) {
			require.NoError(b, l.people.Remove())
			l.people = fixture.Must(l.system.AddMap(l.def))
		})
	})
	b.Run("edit", func(b *testing.B) {
		run(b, func(l *lab, round int) {
			at := onHills(10+float64(round%5), 10)
			l.build(landblock.Key(1<<20), fixture.Box(at, at.Add(geom.V(1, 1, 1))))
		})
	})
}
