package store_test

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"runtime"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/landblock"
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

// interrupted makes a whole save in the middle of each read, before or after the store has answered.
type interrupted struct {
	store.Memory
	save func()
	late bool
}

func (s *interrupted) Load(ctx context.Context, kind store.Kind, home landblock.ID) ([]store.Record, error) {
	if !s.late {
		s.save()
	}
	records, err := s.Memory.Load(ctx, kind, home)
	if s.late {
		s.save()
	}
	return records, err
}

func TestASaveDuringAReadDoesNotChangeIt(t *testing.T) {
	for _, late := range []bool{false, true} {
		random, disk := rand.New(rand.NewPCG(1, 1)), &interrupted{late: late}
		saver, model := store.NewSaver(disk), storetest.Model{}
		saver.AddPart(func() store.Share {
			share := storetest.RandomChanges(random, 12)
			model.Apply(share)
			return func() []store.Change { return share }
		})
		disk.save = func() { require.NoError(t, saver.Save().Wait(t.Context())) }
		for range 10 {
			maps.Clone(model).Check(t, saver.View())
		}
	}
}

func TestWhatSavesReplaceIsFreedUnlessAViewHoldsIt(t *testing.T) {
	saver := store.NewSaver(new(store.Memory))
	put := func(n byte) {
		require.NoError(t, saver.Put(store.Record{Kind: "a", Data: bytes.Repeat([]byte{n}, 64)}))
		require.NoError(t, saver.Save().Wait(t.Context()))
	}
	stored := func() weak.Pointer[byte] {
		records, err := saver.Store().Find(t.Context(), "a", 0)
		require.NoError(t, err)
		return weak.Make(&records[0].Data[0])
	}
	put(1)
	first := stored()
	put(2)
	second, held := stored(), saver.View()
	put(3)
	put(4)
	require.NoError(t, saver.Close())
	runtime.GC()
	assert.Nil(t, first.Value())
	assert.NotNil(t, second.Value())
	runtime.KeepAlive(held)
	runtime.GC()
	assert.Nil(t, second.Value())
	runtime.KeepAlive(saver)
}
