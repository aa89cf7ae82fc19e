package destruction_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
)

// stored opens a stage with the wall and the table, and no observer.
func stored(t *testing.T, disk store.Store) *stage {
	s := &stage{t: t, world: fixture.Must(terrane.Open(&plain{}, disk, counted))}
	t.Cleanup(func() { assert.NoError(t, s.world.Close()) })
	s.solver = fixture.Must(rigid.Attach(s.world.Physics(), rigid.Config{}))
	s.System = fixture.Must(destruction.Attach(s.world, s.solver, destruction.Config{}))
	s.wall()
	s.table()
	return s
}

func (s *stage) save() { require.NoError(s.t, s.world.Saver().Save().Wait(s.t.Context())) }

func TestAStoreBringsBackTheDamageOfItsLastSaveAlsoAfterARestore(t *testing.T) {
	disk := new(store.Memory)
	s := stored(t, disk).watch()
	s.blast(v(46, 4, 50), 1)
	s.rest()
	s.save()
	var early terrane.Snapshot
	must(s.world.Save(&early))
	requireBack := func() {
		s.save()
		back := stored(t, disk)
		assert.Equal(t, collision.Unknown, back.world.Raycast(v(65, 9, 58), v(0, -1, 0), 20, collision.Filter{}).Status)
		require.Equal(t, s.Overlay().Hash(), back.Overlay().Hash())
		require.Equal(t, s.answers(yard), back.watch().answers(yard))
		back.requireAccounted(1, 2, 3)
	}
	s.ruin()
	requireBack()
	must(s.world.Restore(&early))
	requireBack()
	must(s.Load(destruction.Overlay{}))
	requireBack()
	records := 0
	must(disk.Scan(t.Context(), "", func(store.Record) error { records++; return nil }))
	assert.Equal(t, 1, records, "only the world's name is left")
}

func TestASaveAtAnyTickOfACollapseLosesNoBlastAndNoMatter(t *testing.T) {
	for _, ticks := range []int{0, 1, 3, 4, 5, 30, 90, 125} {
		disk := new(store.Memory)
		s := stored(t, disk).watch()
		must(s.Blast(destruction.Blast{Position: v(80, 1, 50), Radius: 1.2}))
		must(s.Dig(destruction.Crater{Position: v(65, 0, 58), Radius: 5, Depth: 2}))
		s.run(ticks)
		s.save()

		back := stored(t, disk)
		back.run(60) // with no land
		back.watch().run(30)
		back.rest()
		back.requireAccounted(2, 3)
		assert.Zero(t, back.volumes(3).Standing, "the slab has fallen, from a save at tick %d", ticks)
		assert.InDelta(t, -2, back.top(65, 58), 0.05, "the crater is dug once")
	}
}
