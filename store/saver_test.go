package store_test

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/storetest"
)

func TestMemoryConforms(t *testing.T) {
	storetest.Run(t, func(*testing.T) (store.Store, func() store.Store) { return new(store.Memory), nil })
}

var errFull = errors.New("the disk is full")

// flaky fails some commits, before or after making them.
type flaky struct {
	store.Memory
	random *rand.Rand
}

func (f *flaky) Commit(ctx context.Context, changes []store.Change) error {
	switch f.random.IntN(5) {
	case 0:
		return errFull
	case 1:
		return errors.Join(f.Memory.Commit(ctx, changes), errFull)
	}
	return f.Memory.Commit(ctx, changes)
}

func TestEveryViewReadsTheSameThroughSavesFailuresAndRestores(t *testing.T) {
	type moment struct {
		view  store.View
		model storetest.Model
	}
	for seed := range uint64(10) {
		random, disk := rand.New(rand.NewPCG(seed, 0)), &flaky{random: rand.New(rand.NewPCG(seed, 1))}
		saver, model := store.NewSaver(disk), storetest.Model{}
		saver.AddPart(func() store.Share {
			share := storetest.RandomChanges(random, 4)
			model.Apply(share)
			return func() []store.Change { return share }
		})
		moments := []moment{{store.View{}, storetest.Model{}}}
		for range 150 {
			switch past := moments[random.IntN(len(moments))]; random.IntN(8) {
			case 0:
				saver.Restore(past.view)
				model = maps.Clone(past.model)
			case 1:
				saver.Save()
			case 2:
				if err := saver.Save().Wait(t.Context()); err == nil {
					model.Check(t, disk)
				} else {
					require.ErrorIs(t, err, errFull)
				}
			case 3, 4:
				past.model.Check(t, past.view)
			default:
				changes := storetest.RandomChanges(random, 6)
				for _, c := range changes {
					if c.Delete {
						require.NoError(t, saver.Delete(c.Kind, c.ID))
					} else {
						require.NoError(t, saver.Put(c.Record))
					}
				}
				model.Apply(changes)
			}
			moments = append(moments, moment{saver.View(), maps.Clone(model)})
		}
		_ = saver.Close()
	}
}
