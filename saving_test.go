package terrane_test

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/boltstore"
	"github.com/terrane/terrane/store/storetest"
	"github.com/terrane/terrane/streamer"
	"github.com/terrane/terrane/water"
)

// reopen puts in place of the farm's world the one that a store has.
func (f *farm) reopen(saves store.Store, streaming streamer.Config) {
	_ = f.Close()
	f.World = fixture.Must(terrane.Open(f.source, saves, terrane.Config{Streaming: streaming}))
	f.Saver().SetPatient(true)
	f.observer = fixture.Must(f.AddObserver(streamer.ObserverDef{Position: f.spot(), Near: 1, Far: 2}))
}

func (m farmModel) clone() farmModel {
	m.statics = maps.Clone(m.statics)
	return m
}

func TestAnyMixOfEditsSavesCrashesAndRestoresGivesTheWorldBuiltFromScratch(t *testing.T) {
	type moment struct {
		snapshot terrane.Snapshot
		model    farmModel
		edits    edit.Set
	}
	rapid.Check(t, func(t *rapid.T) {
		disk, streaming := new(store.Memory), streamer.Config{Synchronous: rapid.Bool().Draw(t, "synchronous")}
		f := newFarm(rapid.Uint64().Draw(t, "seed"), rapid.SampledFrom([]landblock.Axis{landblock.YUp, landblock.ZUp}).Draw(t, "up"), streaming)
		f.reopen(disk, streaming)
		defer func() { _ = f.Close() }()
		// The replica has no store, and follows by deltas.
		replica, sent := fixture.Must(terrane.New(f.source, terrane.Config{Streaming: streamer.Config{Synchronous: true}})), edit.Set{}
		defer replica.Close()
		var past *moment
		durable, durableHash := f.model.clone(), uint64(0)
		for _, step := range rapid.SliceOfN(rapid.IntRange(0, 13), 15, 30).Draw(t, "steps") {
			switch step {
			case 0:
				require.NoError(t, errors.Join(f.observer.MoveTo(f.spot().Scale(f.dice.Range(-4, 4))), f.Settle(context.Background())))
			case 1, 2, 3:
				if save := f.Saver().Save(); step > 1 {
					require.NoError(t, errors.Join(save.Wait(context.Background()), f.Step()))
				}
				durable, durableHash = f.model.clone(), f.Edits().Hash()
			case 4:
				f.reopen(disk, streaming)
				f.model, past = durable.clone(), nil
				require.Equal(t, durableHash, f.Edits().Hash())
				f.check(t, false)
				require.NoError(t, replica.Edit(func(b *edit.Batch) { b.Load(f.Edits()) }))
				sent = f.Edits()
			case 5:
				past = &moment{model: f.model.clone(), edits: f.Edits()}
				require.NoError(t, f.Save(&past.snapshot))
			case 6, 7, 8:
				if past == nil {
					continue
				}
				switch f.model = past.model.clone(); step {
				case 6:
					require.NoError(t, f.Restore(&past.snapshot))
				case 7:
					require.NoError(t, f.Edit(func(b *edit.Batch) { b.Load(past.edits) }))
				default:
					var file bytes.Buffer
					require.NoError(t, replay.WriteSnapshot(&file, &past.snapshot, f.World, ""))
					require.NoError(t, f.Restore(fixture.Must(replay.ReadSnapshot(context.Background(), &file, f.World))))
				}
				f.observer = f.Streamer().Observers()[0]
				require.Equal(t, past.edits.Hash(), f.Edits().Hash())
			case 9:
				runtime.GC()
				require.NoError(t, replica.Edit(func(b *edit.Batch) { b.Apply(f.Edits().Since(sent)) }))
				sent = f.Edits()
			default:
				require.NoError(t, f.Edit(f.change))
			}
		}
		f.check(t, false)
		require.NoError(t, f.Saver().Save().Wait(context.Background()))
		f.reopen(disk, streaming)
		require.NoError(t, errors.Join(f.observer.MoveTo(f.Grid().Point(24, 24, 0)), f.Settle(context.Background())))
		f.check(t, true)
	})
}

var errDisk = errors.New("the disk has failed")

// faultyStore is a store that counts the reads of edits, and can fail or stall.
type faultyStore struct {
	store.Memory
	reads, writes          atomic.Int64
	unreadable, unwritable atomic.Bool
	stall                  time.Duration
}

func (f *faultyStore) Find(ctx context.Context, kind store.Kind, ids ...uint64) ([]store.Record, error) {
	if kind == "terrane.land.edits" {
		if f.reads.Add(1); f.unreadable.Load() {
			return nil, errDisk
		}
	}
	return f.Memory.Find(ctx, kind, ids...)
}

func (f *faultyStore) Commit(ctx context.Context, changes []store.Change) error {
	if time.Sleep(f.stall); f.unwritable.Load() {
		return errDisk
	}
	f.writes.Add(int64(len(changes)))
	return f.Memory.Commit(ctx, changes)
}

var savedAcres = acres{landblock.Grid{Size: acreSide}}

func openAcres(t *testing.T, source landblock.Source, saves store.Store) *terrane.World {
	w, err := terrane.Open(source, saves, terrane.Config{Streaming: streamer.Config{Synchronous: true}})
	require.NoError(t, err)
	t.Cleanup(func() { _ = w.Close() })
	return w
}

// putCloud puts a static high over the manifest's promise, in landblock [i,0].
func putCloud(t *testing.T, w *terrane.World, i int) {
	require.NoError(t, w.Edit(func(b *edit.Batch) {
		b.Put(landblock.Static{Shape: post, Position: geom.V(float64(i*acreSide+4), 100, 4)})
	}))
}

func underCloud(w *terrane.World, i int) collision.Status {
	return w.Raycast(geom.V(float64(i*acreSide+4), 50, 4), geom.V(0, 1, 0), 100, collision.Filter{}).Status
}

func lookAt(t *testing.T, w *terrane.World, i int) error {
	fixture.Must(w.AddObserver(streamer.ObserverDef{Position: geom.V(float64(i*acreSide+4), 0, 4), Near: 1, Far: 1}))
	return w.Settle(t.Context())
}

func TestOnlyTheEditsOfTheRingsAreReadOrHeldAndOnlyChangesAreWritten(t *testing.T) {
	disk := new(faultyStore)
	w := openAcres(t, savedAcres, disk)
	for i := range 50 {
		putCloud(t, w, i)
	}
	require.NoError(t, errors.Join(w.Saver().Save().Wait(t.Context()), w.Step()))
	runtime.GC()
	for _, w := range []*terrane.World{w, openAcres(t, savedAcres, disk)} {
		disk.reads.Store(0)
		assert.Equal(t, collision.Unknown, underCloud(w, 20))
		assert.Equal(t, collision.Clear, underCloud(w, 60))
		require.NoError(t, lookAt(t, w, 20))
		assert.Equal(t, collision.Hit, underCloud(w, 20))
		assert.EqualValues(t, 3, disk.reads.Load())
	}
	disk.writes.Store(0)
	putCloud(t, w, 20)
	require.NoError(t, errors.Join(w.Saver().Save().Wait(t.Context()), w.Saver().Save().Wait(t.Context())))
	assert.EqualValues(t, 2, disk.writes.Load(), "one landblock's outline and edits")
}

func TestALandblockWhoseEditsCannotBeReadIsUnknownUntilTheyCan(t *testing.T) {
	disk := new(faultyStore)
	w := openAcres(t, savedAcres, disk)
	putCloud(t, w, 0)
	require.NoError(t, w.Saver().Save().Wait(t.Context()))

	w = openAcres(t, savedAcres, disk)
	disk.unreadable.Store(true)
	require.ErrorIs(t, lookAt(t, w, 0), errDisk)
	assert.Equal(t, collision.Unknown, underCloud(w, 0))
	assert.Nil(t, w.Record(landblock.ID{}))
	require.ErrorIs(t, w.Edit(func(b *edit.Batch) { b.Raise(edit.Circle(geom.V(8, 0, 8), 2), 1) }), errDisk)
	_, err := w.Streamer().Put(fixture.Must(landblock.Prepare(w.Grid(), landblock.ID{}, landblock.Content{})))
	require.ErrorIs(t, err, errDisk)
	_, err = w.Edits().MarshalBinary()
	require.ErrorIs(t, err, errDisk)
	require.ErrorIs(t, new(edit.Set).UnmarshalBinary(w.Edits().Since(edit.Set{})), edit.ErrFormat)

	disk.unreadable.Store(false)
	for range 300 {
		require.NoError(t, w.Step())
	}
	assert.Equal(t, collision.Hit, underCloud(w, 0))
}

func TestALandblockWhoseOutlineIsDamagedIsAloneUnknown(t *testing.T) {
	path := filepath.Join(t.TempDir(), "world.store")
	file := fixture.Must(boltstore.Open(path))
	w := openAcres(t, savedAcres, file)
	putCloud(t, w, 0)
	putCloud(t, w, 1)
	putCloud(t, w, 2)
	require.NoError(t, errors.Join(w.Saver().Save().Wait(t.Context()), w.Close()))
	// One is damaged where the store can tell, and one where it cannot.
	outlines := fixture.Must(file.Find(t.Context(), "terrane.land.outline", 0, 2))
	outlines[1].Data[30]++
	require.NoError(t, errors.Join(file.Commit(t.Context(), []store.Change{{Record: outlines[1]}}), file.Close()))
	damaged := slices.Clone(outlines[0].Data)
	damaged[30]++
	require.NoError(t, os.WriteFile(path, bytes.ReplaceAll(fixture.Must(os.ReadFile(path)), outlines[0].Data, damaged), 0o600))

	file = fixture.Must(boltstore.Open(path))
	defer file.Close()
	for range 2 {
		w = openAcres(t, savedAcres, file)
		require.ErrorIs(t, lookAt(t, w, 1), store.ErrDamaged)
		assert.Equal(t, []collision.Status{collision.Unknown, collision.Hit, collision.Unknown}, []collision.Status{underCloud(w, 0), underCloud(w, 1), underCloud(w, 2)})
		assert.Equal(t, 6+1, w.Root().Resident())
		putCloud(t, w, 1)
		require.NoError(t, errors.Join(w.Saver().Save().Wait(t.Context()), w.Close()))
	}
}

func TestAnEditToAbsentLandblocksDoesNotWaitForAHungStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := &storetest.Faulty{Store: new(store.Memory)}
		want := openAcres(t, savedAcres, disk)
		clouds := func(b *edit.Batch) {
			for i := range 20 {
				b.Put(landblock.Static{Shape: post, Position: geom.V(float64(i*acreSide+4), 100, 4)})
				b.Raise(edit.Circle(geom.V(float64(i*acreSide+8), 0, 8), 2), 1)
			}
		}
		require.NoError(t, errors.Join(want.Edit(clouds), want.Saver().Save().Wait(t.Context()), want.Edit(clouds)))

		w := fixture.Must(terrane.Open(savedAcres, disk, terrane.Config{}))
		defer w.Close()
		disk.Hang()
		before := w.Edits().Hash()
		require.NoError(t, w.Step())
		require.ErrorIs(t, w.Edit(clouds), store.ErrPending)
		_, err := w.Streamer().Put(fixture.Must(landblock.Prepare(w.Grid(), landblock.ID{}, landblock.Content{})))
		require.ErrorIs(t, err, store.ErrPending)
		result := w.Saver().Soon(func() error { return w.Edit(clouds) })
		for range 200 {
			require.NoError(t, w.Step())
		}
		require.Equal(t, before, w.Edits().Hash())
		disk.Resume()
		synctest.Wait()
		require.NoError(t, errors.Join(w.Step(), <-result), "the first try asked for all of them")
		assert.Equal(t, want.Edits().Hash(), w.Edits().Hash())
	})
}

func TestASlowOrFailedStoreIsAnEventThatDelaysNoFrameAndLosesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := &faultyStore{stall: 3 * time.Second}
		disk.unwritable.Store(true)
		w := openAcres(t, savedAcres, disk)
		w.Saver().SetInterval(time.Second)
		var events []store.EventKind
		for frame := range 75 {
			if frame < 20 {
				putCloud(t, w, frame)
			}
			disk.unwritable.Store(frame < 50)
			started := time.Now()
			require.NoError(t, w.Update(time.Second/10))
			require.Zero(t, time.Since(started))
			for _, e := range w.Saver().Events() {
				events = append(events, e.Kind)
			}
			time.Sleep(time.Second/10 + time.Microsecond)
		}
		assert.Equal(t, []store.EventKind{store.Slow, store.Failed, store.Slow, store.Saved, store.Saved}, events, "the last had nothing to write")
		assert.Equal(t, w.Edits().Hash(), openAcres(t, savedAcres, disk).Edits().Hash())

		putCloud(t, w, 99)
		require.NoError(t, w.Close())
		assert.Equal(t, w.Edits().Hash(), openAcres(t, savedAcres, disk).Edits().Hash(), "with an interval, closing saves")
	})
}

func TestACopyHasJustTheSaveWithItsWaterAndTheGamesOwnData(t *testing.T) {
	slot := new(store.Memory)
	require.NoError(t, slot.Commit(t.Context(), []store.Change{{Record: store.Record{Kind: "old"}}}))
	w := openAcres(t, savedAcres, new(store.Memory))
	require.NoError(t, w.Edit(func(b *edit.Batch) {
		water.Fill(b, water.Volume{Bounds: geom.Box{Min: geom.V(2, 0, 2), Max: geom.V(30, 5, 9)}})
	}))
	gold := store.Record{Kind: "gold", Home: store.Nowhere, Data: []byte{7}}
	require.NoError(t, w.Saver().Put(gold))
	copied, want := w.Saver().SaveCopy(slot), fixture.Must(w.Edits().MarshalBinary())
	putCloud(t, w, 0)
	require.NoError(t, w.Saver().Delete("gold", 0))
	require.NoError(t, errors.Join(w.Saver().Save().Wait(t.Context()), copied.Wait(t.Context())))

	loaded := openAcres(t, savedAcres, slot)
	assert.Equal(t, want, fixture.Must(loaded.Edits().MarshalBinary()))
	assert.Equal(t, []store.Record{gold}, fixture.Must(loaded.Saver().View().Find(t.Context(), "gold", 0)))
	assert.Empty(t, fixture.Must(slot.Find(t.Context(), "old", 0)))
}

func TestAWorldWithAStoreTakesADeltaThatLeavesOutAShapeItHasSaved(t *testing.T) {
	sender, disk := openAcres(t, savedAcres, nil), new(store.Memory)
	putCloud(t, sender, 0)
	first, w := sender.Edits(), openAcres(t, savedAcres, disk)
	require.NoError(t, errors.Join(w.Edit(func(b *edit.Batch) { b.Load(first) }), w.Saver().Save().Wait(t.Context())))
	putCloud(t, sender, 9)
	w = openAcres(t, savedAcres, disk)
	require.NoError(t, w.Edit(func(b *edit.Batch) { b.Apply(sender.Edits().Since(first)) }))
	assert.Equal(t, sender.Edits().Hash(), w.Edits().Hash())
}

// bareAcres is a patch of acres that has no posts.
type bareAcres struct{ acres }

func (a bareAcres) Load(ctx context.Context, id landblock.ID, detail landblock.Detail) (landblock.Content, error) {
	c, err := a.acres.Load(ctx, id, detail)
	c.Statics = nil
	return c, err
}

func TestAnEditWhoseStaticAPatchHasTakenIsReportedAndKept(t *testing.T) {
	disk := new(store.Memory)
	w := openAcres(t, savedAcres, disk)
	require.NoError(t, lookAt(t, w, 0))
	putCloud(t, w, 1)
	require.NoError(t, w.Edit(func(b *edit.Batch) { b.Move(edit.Ref{Key: 1}, geom.V(4, 100, 4), geom.Quat{W: 1}) }))
	require.NoError(t, w.Saver().Save().Wait(t.Context()))
	for source, want := range map[landblock.Source][]error{
		savedAcres: nil, bareAcres{savedAcres}: {&streamer.OrphanError{Keys: []landblock.Key{1}}},
	} {
		w = openAcres(t, source, disk)
		require.NoError(t, lookAt(t, w, 0))
		var got []error
		for _, e := range w.Streamer().Events() {
			if e.Err != nil {
				got = append(got, e.Err)
			}
		}
		assert.Equal(t, want, got)
		assert.Equal(t, collision.Hit, underCloud(w, 0))
	}
}
