package destruction_test

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/storetest"
	"github.com/terrane/terrane/streamer"
)

// stored opens a stage with the wall and the table, and no observer.
func stored(t *testing.T, disk store.Store) *stage { return storedWith(t, disk, counted) }

func storedWith(t *testing.T, disk store.Store, settings terrane.Config) *stage {
	return storedOn(t, &plain{}, disk, settings)
}

func storedOn(t *testing.T, source *plain, disk store.Store, settings terrane.Config) *stage {
	s := &stage{t: t, world: fixture.Must(terrane.Open(source, disk, settings))}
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

// ruined returns a store with a ruin in landblock [0,0], and a crater in [9,0].
func ruined(t *testing.T) *storetest.Faulty {
	disk := &storetest.Faulty{Store: new(store.Memory)}
	s := stored(t, disk).watch()
	must(s.Dig(destruction.Crater{Position: v(1800, 0, 58), Radius: 5, Depth: 2}))
	s.ruin()
	s.save()
	stored(t, disk).watch() // so that no bubble of synctest is the first to expand a record, and owns the expander's channel
	return disk
}

func TestDamageIsReadWithItsLandblockAndLeavesMemoryWithIt(t *testing.T) {
	disk := ruined(t)
	disk.Found.Store(0)
	s := stored(t, disk)
	assert.LessOrEqual(t, disk.Found.Load(), int64(2), "the world's name, and what was under way")
	assert.Equal(t, 3, s.Stats().Damaged)
	assert.Positive(t, s.Stats().Rubble)
	disk.Found.Store(0)
	s.watch()
	assert.EqualValues(t, 4, disk.Found.Load(), "a site and three wounds")

	s.blast(v(46, 4, 50), 1)
	s.rest()
	want := s.answers(yard)
	s.save()
	s.run(1)
	s.goTo(v(9000, 0, 0))
	s.run(300)
	fixture.Must(s.world.Root().View()) // the root keeps its last view, with the records in it
	runtime.GC()
	disk.Found.Store(0)
	s.goTo(v(0, 0, 0))
	assert.EqualValues(t, 4, disk.Found.Load(), "what had been saved was let go")
	assert.Equal(t, want, s.answers(yard))
}

func TestPagedDamageBehavesAsThatWhichStaysInMemory(t *testing.T) {
	for seed := range uint64(3) {
		paged, plain, r := stored(t, new(store.Memory)).watch(), stored(t, nil).watch(), rng.New(seed)
		replica, sent := stored(t, new(store.Memory)), destruction.Overlay{}
		var past [2]destruction.Overlay
		var snapshots [2]terrane.Snapshot
		for step := range 40 {
			choice, at, id := r.Intn(10), r.In(yard), destruction.ID(1+r.Intn(3))
			for k, s := range [...]*stage{paged, plain} {
				switch {
				case step%20 == 0:
					past[k] = s.Overlay()
					must(s.world.Save(&snapshots[k]))
				case choice < 3:
					s.blast(v(at.X, at.Y/2, 50), 2)
					s.run(20)
				case choice == 3:
					must(s.Dig(destruction.Crater{Position: v(at.X, 0, at.Z), Radius: 3, Depth: 1}))
					s.run(5)
				case choice == 4:
					must(s.Reset(id))
				case choice == 5:
					must(s.Load(past[k]))
				case choice == 6:
					must(s.world.Restore(&snapshots[k]))
				default:
					s.goTo(v(float64(choice%2*9000), 0, 0))
				}
			}
			if r.Intn(2) == 0 {
				paged.save()
				replica.save()
			}
			replica.run(1)
			require.Equal(t, plain.run(1), paged.run(1), "seed %d, step %d", seed, step)
			runtime.GC()
			require.Equal(t, plain.volumes(id), paged.volumes(id))
			must(replica.Apply(paged.Overlay().Since(sent)))
			sent = paged.Overlay()
		}
		assert.Equal(t, fixture.Must(plain.Overlay().MarshalBinary()), fixture.Must(paged.Overlay().MarshalBinary()))
	}
}

func TestALandblockWhoseDamageCannotBeReadIsAloneUnknown(t *testing.T) {
	for _, kind := range []store.Kind{"terrane.land.site", "terrane.land.site.outline", "terrane.land.wound", "terrane.land.wound.outline"} {
		disk := ruined(t)
		r := fixture.Must(disk.Find(t.Context(), kind, 0, 1))[0]
		r.Data = append([]byte{}, r.Data...)
		r.Data[len(r.Data)/2]++
		must(disk.Commit(t.Context(), []store.Change{{Record: r}}))
		s := stored(t, disk)
		for _, x := range []float64{0, 1800} {
			fixture.Must(s.world.AddObserver(streamer.ObserverDef{Position: v(x, 0, 0), Near: 1, Far: 1}))
		}
		require.ErrorIs(t, s.world.Settle(t.Context()), store.ErrDamaged, kind)
		assert.Equal(t, collision.Unknown, s.world.Raycast(v(50, 4, 40), v(0, 0, 1), 20, collision.Filter{}).Status, kind)
		assert.Nil(t, s.world.Record(landblock.ID{}), kind)
		assert.Equal(t, 17, s.world.Root().Resident(), kind)
		assert.InDelta(t, -2, s.top(1800, 58), 0.05)

		must(s.Dig(destruction.Crater{Position: v(60, 0, 58), Radius: 5, Depth: 2}))
		s.blast(v(46, 4, 50), 1)
		require.ErrorIs(t, s.Stats().Unread, store.ErrDamaged)
		s.save()
		assert.Equal(t, r, fixture.Must(disk.Find(t.Context(), kind, r.ID))[0], "it is left as it is")
	}
}

func TestACraterInAnAbsentLandblockOutlastsAHungOrFailedStore(t *testing.T) {
	for _, fault := range []func(*storetest.Faulty){(*storetest.Faulty).Hang, func(f *storetest.Faulty) { f.Fail(errors.ErrUnsupported) }} {
		disk := ruined(t)
		synctest.Test(t, func(t *testing.T) {
			s := storedWith(t, disk, terrane.Config{})
			fault(disk)
			must(s.world.Step())
			require.ErrorIs(t, s.Reset(3), store.ErrPending, "its rubble is in the store")
			must(s.Dig(destruction.Crater{Position: v(1830, 0, 58), Radius: 5, Depth: 3}))
			for tick := range 100 {
				if must(s.world.Step()); tick == 80 {
					require.True(t, s.Pending())
					disk.Resume()
				}
				synctest.Wait()
			}
			fixture.Must(s.world.AddObserver(streamer.ObserverDef{Position: v(1800, 0, 0), Near: 1, Far: 1}))
			must(s.world.Settle(t.Context()))
			assert.InDelta(t, -2, s.top(1800, 58), 0.05)
			assert.InDelta(t, -3, s.top(1830, 58), 0.05)
		})
	}
}

func TestABlastThatTheStoreHoldsUpStillBreaksWhatHasLeftMeanwhile(t *testing.T) {
	for _, fault := range []func(*storetest.Faulty){(*storetest.Faulty).Hang, func(f *storetest.Faulty) { f.Fail(errors.ErrUnsupported) }} {
		disk, source := ruined(t), withPillar()
		source.grid = landblock.Grid{}
		synctest.Test(t, func(t *testing.T) {
			s := storedOn(t, source, disk, terrane.Config{})
			run := func() {
				for range 70 {
					must(s.world.Step())
					time.Sleep(time.Second / 60)
				}
			}
			s.observer = fixture.Must(s.world.AddObserver(streamer.ObserverDef{Near: 1, Far: 1}))
			run()
			require.InDelta(t, 6, s.top(20.5, 20.5), 0.05)
			fault(disk)
			must(s.Dig(destruction.Crater{Position: v(1830, 0, 58), Radius: 5, Depth: 3}))
			run()
			must(s.Blast(destruction.Blast{Position: v(20.5, 6, 20.5), Radius: 2}))
			must(s.observer.MoveTo(v(9000, 0, 0)))
			fixture.Must(s.world.Streamer().Retire(landblock.ID{}))
			run()
			disk.Resume()
			run()
			must(s.observer.MoveTo(v(0, 0, 0)))
			run()
			assert.Less(t, s.top(20.5, 20.5), 5.0)
		})
	}
}

// sharedStore is a store that a world takes to be shared.
type sharedStore struct {
	store.Shared
	disk store.Store
}

func (s sharedStore) Find(ctx context.Context, kind store.Kind, ids ...uint64) ([]store.Record, error) {
	return s.disk.Find(ctx, kind, ids...)
}

func (s sharedStore) Scan(ctx context.Context, kind store.Kind, yield func(store.Record) error) error {
	return s.disk.Scan(ctx, kind, yield)
}

func (s sharedStore) Commit(ctx context.Context, changes []store.Change) error {
	return s.disk.Commit(ctx, changes)
}

func TestASaveToASharedStoreHasEveryCraterThatWasTaken(t *testing.T) {
	disk := ruined(t)
	synctest.Test(t, func(t *testing.T) {
		s := storedWith(t, sharedStore{disk: disk}, terrane.Config{})
		s.world.Streamer().SetGate(nil)
		must(s.world.Step())
		crater := destruction.Crater{Position: v(1830, 0, 58), Radius: 5, Depth: 3}
		require.ErrorIs(t, s.Dig(crater), store.ErrPending)
		synctest.Wait()
		require.NoError(t, s.Dig(crater))
		disk.Hang()
		save := s.world.Saver().Save()
		disk.Resume()
		require.NoError(t, save.Wait(t.Context()))
		back := stored(t, disk).watch()
		back.goTo(v(1800, 0, 0))
		assert.InDelta(t, -3, back.top(1830, 58), 0.05)
	})
}

func TestALandblockWhoseDamageHangsHoldsUpNoOther(t *testing.T) {
	disk := ruined(t)
	synctest.Test(t, func(t *testing.T) {
		s := storedWith(t, disk, terrane.Config{Streaming: streamer.Config{Workers: 1}})
		disk.Hang()
		fixture.Must(s.world.AddObserver(streamer.ObserverDef{Near: 1, Far: 1}))
		for range 50 {
			must(s.world.Step())
			time.Sleep(time.Second / 60)
		}
		assert.Nil(t, s.world.Record(landblock.ID{}))
		assert.Equal(t, 8, s.world.Root().Resident())
	})
}
