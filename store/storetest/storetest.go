// Package storetest has the tests that every [store.Store] must pass.
package storetest

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// Homes is all the homes that the tests use.
var Homes = []landblock.ID{{}, {I: 1}, {J: 1}, {I: -1, J: -1}, {I: landblock.MaxIndex, J: -landblock.MaxIndex}, store.Nowhere}

var (
	kinds = []store.Kind{"a", "a.b", "B", "ab"}
	ids   = []uint64{0, 1, 2, 255, 256, 1 << 32, math.MaxInt64, math.MaxInt64 + 1, math.MaxUint64}
)

// Run tests a kind of store. create returns a new, empty one, and a function that opens it again once it is closed, or
// nil if it does not last.
func Run(t *testing.T, create func(t *testing.T) (s store.Store, reopen func() store.Store)) {
	for name, test := range map[string]func(*testing.T, store.Store){
		"a bad commit changes nothing": badCommitChangesNothing,
		"readers see whole commits":    readersSeeWholeCommits,
		"a scan stops at an error":     scanStopsAtAnError,
		"it keeps large records":       keepsLargeRecords,
		"a closed store refuses":       closedStoreRefuses,
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := create(t)
			defer func() { assert.NoError(t, s.Close()) }()
			test(t, s)
		})
	}
	t.Run("it agrees with a map", func(t *testing.T) {
		s, reopen := create(t)
		model, random := Model{}, rand.New(rand.NewPCG(1, 2))
		for round := range 30 {
			model.Check(t, s)
			changes := RandomChanges(random, 12)
			require.NoError(t, s.Commit(t.Context(), changes))
			model.Apply(changes)
			if round%10 == 9 && reopen != nil {
				require.NoError(t, s.Close())
				s = reopen()
			}
		}
		model.Check(t, s)
		require.NoError(t, s.Close())
	})
}

// RandomChanges returns fewer than some number of changes, to a few records.
func RandomChanges(random *rand.Rand, most int) []store.Change {
	changes := make([]store.Change, random.IntN(most))
	for i := range changes {
		r := store.Record{Kind: kinds[random.IntN(len(kinds))], ID: ids[random.IntN(len(ids))], Home: Homes[random.IntN(len(Homes))]}
		for range random.IntN(4) {
			r.Data = append(r.Data, byte(random.Uint32()))
		}
		changes[i] = store.Change{Record: r, Delete: random.IntN(4) == 0}
	}
	return changes
}

// Model is what a store should hold after some of [RandomChanges].
type Model map[key]store.Record

type key struct {
	kind store.Kind
	id   uint64
}

// Apply makes some changes.
func (m Model) Apply(changes []store.Change) {
	for _, c := range changes {
		if m[key{c.Kind, c.ID}] = c.Record; c.Delete {
			delete(m, key{c.Kind, c.ID})
		}
	}
}

func (m Model) where(wanted func(store.Record) bool) []store.Record {
	all := slices.SortedFunc(maps.Values(m), func(a, b store.Record) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID))
	})
	return slices.DeleteFunc(all, func(r store.Record) bool { return !wanted(r) })
}

// Check compares every way of reading with the model.
func (m Model) Check(t *testing.T, r store.Reader) {
	t.Helper()
	same := func(want, got []store.Record, err error) {
		t.Helper()
		require.NoError(t, err)
		require.True(t, slices.EqualFunc(want, got, func(a, b store.Record) bool {
			return a.Kind == b.Kind && a.ID == b.ID && a.Home == b.Home && slices.Equal(a.Data, b.Data)
		}), "want %v\n got %v", want, got)
	}
	got, err := scan(t.Context(), r, "")
	same(m.where(func(store.Record) bool { return true }), got, err)
	backwards := slices.Clone(ids)
	slices.Reverse(backwards)
	for _, kind := range kinds {
		want := m.where(func(r store.Record) bool { return r.Kind == kind })
		got, err := scan(t.Context(), r, kind)
		same(want, got, err)
		slices.Reverse(want)
		got, err = r.Find(t.Context(), kind, backwards...)
		same(want, got, err)
		for _, home := range Homes {
			got, err := r.Load(t.Context(), kind, home)
			same(m.where(func(r store.Record) bool { return r.Kind == kind && r.Home == home }), got, err)
		}
	}
}

func scan(ctx context.Context, r store.Reader, kind store.Kind) (all []store.Record, err error) {
	err = r.Scan(ctx, kind, func(r store.Record) error {
		all = append(all, r)
		return nil
	})
	return all, err
}

func put(id uint64, home landblock.ID, data ...byte) store.Change {
	return store.Change{Record: store.Record{Kind: "a", ID: id, Home: home, Data: data}}
}

func badCommitChangesNothing(t *testing.T, s store.Store) {
	for _, kind := range []store.Kind{"", "a\x00b", store.Kind(slices.Repeat([]byte("k"), store.MaxKind+1))} {
		err := s.Commit(t.Context(), []store.Change{put(1, Homes[0]), {Record: store.Record{Kind: kind}}})
		require.ErrorIs(t, err, store.ErrInvalid)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, s.Commit(cancelled, []store.Change{put(1, Homes[0])}), context.Canceled)
	Model{}.Check(t, s)
}

// readersSeeWholeCommits moves two records from home to home together.
func readersSeeWholeCommits(t *testing.T, s store.Store) {
	var writing sync.WaitGroup
	defer writing.Wait()
	done := make(chan struct{})
	writing.Go(func() {
		defer close(done)
		for i := range byte(40) {
			assert.NoError(t, s.Commit(t.Context(), []store.Change{put(1, Homes[i%2], i), put(2, Homes[i%2], i)}))
		}
	})
	for more := true; more; {
		select {
		case <-done:
			more = false
		default:
		}
		loaded, err1 := s.Load(t.Context(), "a", Homes[1])
		found, err2 := s.Find(t.Context(), "a", 1, 2)
		scanned, err3 := scan(t.Context(), s, "")
		require.NoError(t, errors.Join(err1, err2, err3))
		for _, got := range [][]store.Record{loaded, found, scanned} {
			if len(got) > 0 || !more {
				require.Len(t, got, 2)
				require.Equal(t, got[0].Data, got[1].Data)
			}
		}
	}
}

func scanStopsAtAnError(t *testing.T, s store.Store) {
	require.NoError(t, s.Commit(t.Context(), []store.Change{put(1, Homes[0]), put(2, Homes[0])}))
	stop, calls := errors.New("stop"), 0
	require.ErrorIs(t, s.Scan(t.Context(), "a", func(store.Record) error { calls++; return stop }), stop)
	assert.Equal(t, 1, calls)
}

func keepsLargeRecords(t *testing.T, s store.Store) {
	data := slices.Repeat([]byte("0123456789"), 200_000)
	require.NoError(t, s.Commit(t.Context(), []store.Change{put(1, Homes[0], data...)}))
	got, err := s.Find(t.Context(), "a", 1)
	require.NoError(t, err)
	require.NoError(t, s.Commit(t.Context(), []store.Change{put(1, Homes[0])}))
	require.NoError(t, s.Close())
	require.Len(t, got, 1)
	assert.True(t, slices.Equal(data, got[0].Data), "what was read outlives the store")
}

func closedStoreRefuses(t *testing.T, s store.Store) {
	require.NoError(t, s.Close())
	_, err := s.Load(t.Context(), "a", Homes[0])
	require.ErrorIs(t, err, store.ErrClosed)
	_, err = s.Find(t.Context(), "a", 1)
	require.ErrorIs(t, err, store.ErrClosed)
	_, err = scan(t.Context(), s, "")
	require.ErrorIs(t, err, store.ErrClosed)
	require.ErrorIs(t, s.Commit(t.Context(), []store.Change{put(1, Homes[0])}), store.ErrClosed)
}
