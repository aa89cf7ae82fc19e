package entity_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/storetest"
	"github.com/terrane/terrane/streamer"
)

// In a bubble of synctest, a call that waited for a hung store would be a deadlock, and fail the test.

func TestNoCallByIDWaitsForAHungStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		saves := &storetest.Faulty{Store: new(store.Memory)}
		g := open(t, setup{store: saves, streaming: &streamer.Config{}})
		ids, loose := g.stack(4900, 4900, 2), g.box(g.at(300, 300, 0.5))
		g.step(1)
		require.NoError(t, g.SetData(ids[0], []byte("full")), "what has not been saved needs no store")
		g.save()
		saves.Hang()
		g.step(1)
		before := g.hash()
		second := func(_ any, err error) error { return err }
		for k, err := range []error{
			second(g.Find(ids[0])), second(g.Fetch(ids[1])), second(g.Keep(entity.Def{ID: 7, Bodies: []physics.Body{loose}})),
			g.Move(ids[0], physics.Pose{Position: g.home()}), g.SetData(ids[1], nil), g.Remove(ids[1]), g.Respawn(8),
		} {
			assert.ErrorIs(t, err, store.ErrPending, "call %d", k)
		}
		assert.Equal(t, before, g.hash())

		saver := g.world.Saver()
		results := []<-chan error{
			saver.Soon(func() error { return g.SetData(ids[1], []byte("first")) }),
			saver.Soon(func() error { return g.SetData(ids[1], []byte("second")) }),
			saver.Soon(func() error { return g.Remove(ids[0]) }),
		}
		g.step(200)
		require.Empty(t, results[0])
		soon, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		require.ErrorIs(t, saver.Await(soon, func() error { return g.Remove(ids[1]) }), context.DeadlineExceeded)

		saves.Resume()
		synctest.Wait()
		g.step(1)
		require.NoError(t, errors.Join(<-results[0], <-results[1], <-results[2]))
		g.save()
		assert.Equal(t, "second", string(g.find(ids[1]).Data))
		assert.ErrorIs(t, g.await(func() error { return second(g.Find(ids[0])) }), entity.ErrNotFound)
	})
}

func TestWhatWasReadForAPendingCallIsNeverStale(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := open(t, setup{store: new(store.Memory), streaming: &streamer.Config{}})
		ids := g.stack(4900, 4900, 2)
		data := func(id entity.ID) string {
			for ; ; synctest.Wait() {
				if e, err := g.Find(id); !errors.Is(err, store.ErrPending) {
					return string(e.Data)
				}
			}
		}
		g.step(1)
		g.save()
		early := g.snapshot()
		require.Empty(t, data(ids[0])+data(ids[1]))
		require.NoError(t, g.SetData(ids[0], []byte("gold")))
		g.save()
		assert.Equal(t, "gold", data(ids[0])+data(ids[1]))
		require.NoError(t, g.SetData(ids[1], []byte("!")))
		g.save()
		assert.Equal(t, "gold!", data(ids[0])+data(ids[1]))
		require.NoError(t, g.world.Restore(early))
		assert.Empty(t, data(ids[0])+data(ids[1]))
	})
}

func TestInLockstepATickWhoseEntitiesAreLateIsPutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		saves := &storetest.Faulty{Store: new(store.Memory)}
		g := open(t, setup{store: saves})
		g.crate(g.at(300, 300, 0.5))
		g.save()
		g = open(t, setup{store: saves, streaming: &streamer.Config{Lockstep: 2}})
		frames := func() (err error) {
			for range 20 {
				err = g.world.Step()
				synctest.Wait()
			}
			return err
		}
		saves.Hang()
		require.ErrorIs(t, frames(), physics.ErrWaiting)
		saves.Resume()
		require.NoError(t, frames())
		assert.True(t, fixture.Must(g.Ready(g.world.Grid().At(g.home()))))
		assert.Equal(t, 1, g.Stats().Live)
	})
}

func TestAReadThatHangsIsReportedAndMadeAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		saves := &storetest.Faulty{Store: new(store.Memory)}
		g := open(t, setup{store: saves, streaming: &streamer.Config{}})
		g.crate(g.away())
		g.step(1)
		saves.Hang()
		g.look(g.away())
		require.NoError(t, g.world.Streamer().Settle(t.Context()))
		g.step(1)
		time.Sleep(4 * store.ReadTimeout)
		g.step(1)
		assert.ErrorIs(t, g.AppendEvents(nil)[0].Err, context.DeadlineExceeded)
		saves.Resume()
		g.visit(g.away())
		assert.Equal(t, 1, g.Stats().Live)
	})
}
