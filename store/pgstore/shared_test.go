package pgstore_test

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/url"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/pgtest"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/pgstore"
)

const shortTerm = 500 * time.Millisecond

var west, east = landblock.ID{I: -1}, landblock.ID{I: 1}

func join(t testing.TB, world, name string, term time.Duration) *pgstore.Shared {
	s, err := pgstore.Join(t.Context(), world, pgstore.Config{Name: name, Term: term})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

// claim returns the state of the first landblock.
func claim(t testing.TB, s store.Shared, want store.Want, ids ...landblock.ID) store.Holding {
	var claims []store.Claim
	for _, id := range ids {
		claims = append(claims, store.Claim{Landblock: id, Want: want})
	}
	holdings, _, err := s.Claim(t.Context(), claims)
	require.NoError(t, err)
	return holdings[0]
}

func change(kind store.Kind, id uint64, home landblock.ID, data string) store.Change {
	return store.Change{Record: store.Record{Kind: kind, ID: id, Home: home, Data: []byte(data)}}
}

func put(t *testing.T, s store.Store, id uint64, home landblock.ID, data string) error {
	return s.Commit(t.Context(), []store.Change{change("crate", id, home, data)})
}

func find(t *testing.T, s store.Reader, id uint64) (data string) {
	for _, r := range fixture.Must(s.Find(t.Context(), "crate", id)) {
		data = string(r.Data)
	}
	return data
}

// neighbours returns a server that holds the west, and one that holds the east.
func neighbours(t *testing.T, aURL, bURL string, term time.Duration) (a, b *pgstore.Shared) {
	a, b = join(t, aURL, "a", term), join(t, bURL, "b", 0)
	claim(t, a, store.Own, west)
	claim(t, b, store.Own, east)
	return a, b
}

func TestOnlyTheHolderChangesALandblocksRecords(t *testing.T) {
	world := pgtest.URL(t)
	a, b := neighbours(t, world, world, 0)
	assert.Equal(t, store.Holding{Fence: a.Fence(), Holder: "a"}, claim(t, b, store.Own, west, east))
	require.NoError(t, put(t, a, 1, west, "a's"))

	edits, removal := store.Kind("terrane.land.edits"), store.Change{Record: store.Record{Kind: "crate", ID: 1}, Delete: true}
	for _, c := range []store.Change{change("crate", 1, west, "b's"), change("crate", 1, east, "b's"), removal, change(edits, 7, west, "b's")} {
		require.ErrorIs(t, b.Commit(t.Context(), []store.Change{change("crate", 2, east, "b's"), c}), store.ErrNotHeld)
	}
	assert.Equal(t, "a's", find(t, b, 1))
	assert.Empty(t, find(t, b, 2))

	require.NoError(t, a.Commit(t.Context(), []store.Change{change(edits, 7, west, "a's"), change("crate", 1, east, "handed over")}))
	revised := func(s store.Shared, own landblock.ID) []landblock.ID {
		_, ids, err := s.Claim(t.Context(), []store.Claim{{Landblock: own, Want: store.Own}})
		require.NoError(t, err)
		return ids
	}
	assert.Empty(t, revised(a, west))
	assert.Equal(t, []landblock.ID{west}, revised(b, east))
	assert.Empty(t, revised(b, east))
	assert.Equal(t, store.Holding{Fence: b.Fence(), Holder: "b", Arrivals: 1}, claim(t, b, store.Own, east))
	require.ErrorIs(t, put(t, a, 1, west, "taken back"), store.ErrNotHeld)
	require.NoError(t, put(t, b, 1, east, "b's"))

	require.NoError(t, a.Commit(t.Context(), []store.Change{{Record: store.Record{Kind: edits, ID: 7}, Delete: true}}))
	assert.Equal(t, []landblock.ID{west}, revised(b, east))
	require.NoError(t, put(t, a, 3, store.Nowhere, "a's"))
	require.NoError(t, put(t, b, 3, store.Nowhere, "b's"))
}

func TestAnOwnerGetsBackWhatWasBorrowed(t *testing.T) {
	world := pgtest.URL(t)
	owner, borrower, third := join(t, world, "owner", 0), join(t, world, "borrower", 0), join(t, world, "third", 0)
	assert.Zero(t, claim(t, third, store.Watch, west))
	claim(t, borrower, store.Borrow, west)
	assert.False(t, claim(t, third, store.Borrow, west).Asked)
	assert.Equal(t, "borrower", claim(t, owner, store.Own, west).Holder)
	assert.True(t, claim(t, borrower, store.Borrow, west).Asked)
	assert.Equal(t, store.Holding{Fence: owner.Fence(), Holder: "owner"}, claim(t, borrower, store.Watch, west))
	require.NoError(t, owner.Close())
	assert.Equal(t, []uint16{2, 3, 1}, []uint16{borrower.Number(), third.Number(), join(t, world, "next", 0).Number()})
	assert.Equal(t, "third", claim(t, third, store.Borrow, west).Holder)
}

// network is a proxy to the database that can be cut, or lose the answer to a commit.
type network struct {
	url        string
	cut        atomic.Bool
	loseAnswer atomic.Bool
}

type writer func([]byte) (int, error)

func (w writer) Write(p []byte) (int, error) { return w(p) }

func proxy(t *testing.T, world string) *network {
	listener, u := fixture.Must(net.Listen("tcp", "127.0.0.1:0")), fixture.Must(url.Parse(world))
	t.Cleanup(func() { _ = listener.Close() })
	database := u.Host
	u.Host = listener.Addr().String()
	n := &network{url: u.String()}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go n.serve(client, database)
		}
	}()
	return n
}

func (n *network) serve(client net.Conn, database string) {
	defer client.Close()
	server, err := net.Dial("tcp", database)
	if err != nil {
		return
	}
	var doomed atomic.Bool
	go func() {
		defer server.Close()
		_, _ = io.Copy(writer(func(p []byte) (int, error) {
			if n.cut.Load() {
				return 0, io.EOF
			}
			doomed.Store(bytes.Contains(p, []byte("handed over")) && n.loseAnswer.Swap(false))
			return server.Write(p)
		}), client)
	}()
	_, _ = io.Copy(writer(func(p []byte) (int, error) {
		if doomed.Load() {
			n.cut.Store(true)
			return 0, io.EOF
		}
		return client.Write(p)
	}), server)
}

func TestASilentServerIsTakenOverAndCannotWriteAfterwards(t *testing.T) {
	world := pgtest.URL(t)
	n := proxy(t, world)
	a, b := neighbours(t, n.url, world, shortTerm)
	require.NoError(t, put(t, a, 1, west, "a's"))

	n.cut.Store(true)
	require.Eventually(t, func() bool { return a.Lease() != nil }, 10*time.Second, 10*time.Millisecond)
	n.cut.Store(false)
	require.Eventually(t, func() bool { return a.Lease() == nil }, 10*time.Second, 10*time.Millisecond, "nobody took its place")

	n.cut.Store(true)
	require.Eventually(t, func() bool { return claim(t, b, store.Borrow, west).Holder == "b" }, 10*time.Second, 10*time.Millisecond)
	require.ErrorIs(t, a.Lease(), store.ErrLapsed, "it knows before it is told")
	n.cut.Store(false)
	require.ErrorIs(t, put(t, a, 1, west, "late"), store.ErrFenced)
	require.ErrorIs(t, put(t, a, 2, store.Nowhere, "late"), store.ErrFenced)
	_, _, err := a.Claim(t.Context(), nil)
	require.ErrorIs(t, err, store.ErrFenced)
	assert.Equal(t, "a's", find(t, b, 1))
}

func TestAHandOverWhoseAnswerIsLostIsMadeOnce(t *testing.T) {
	world := pgtest.URL(t)
	n := proxy(t, world)
	a, b := neighbours(t, n.url, world, 0)
	require.NoError(t, put(t, a, 1, west, "a's"))

	n.loseAnswer.Store(true)
	done := make(chan error)
	go func() { done <- put(t, a, 1, east, "handed over") }()
	require.Eventually(t, n.cut.Load, 10*time.Second, 10*time.Millisecond)
	require.NoError(t, put(t, b, 1, west, "handed back"))
	n.cut.Store(false)
	require.NoError(t, <-done)
	assert.Equal(t, "handed back", find(t, a, 1))
}

// lock asks for the locks of some landblocks, grants those of others, and returns the states of the west and the east.
func lock(t *testing.T, s store.Shared, asked, granted []landblock.ID) []store.Holding {
	var claims []store.Claim
	for _, id := range []landblock.ID{west, east} {
		claims = append(claims, store.Claim{Landblock: id, Want: store.Borrow, Lock: slices.Contains(asked, id), Grant: slices.Contains(granted, id)})
	}
	holdings, _, err := s.Claim(t.Context(), claims)
	require.NoError(t, err)
	return holdings
}

func TestALockThatTheHolderHasGrantedPassesTheLandAndNotItsOtherRecords(t *testing.T) {
	world := pgtest.URL(t)
	a, b := neighbours(t, world, world, 0)
	both, justEast := []landblock.ID{west, east}, []landblock.ID{east}
	edit := func(s store.Store) error {
		return s.Commit(t.Context(), []store.Change{change("terrane.land.edits", 7, east, "edits")})
	}
	require.NoError(t, put(t, b, 1, east, "b's"))
	assert.Equal(t, store.Holding{Fence: b.Fence(), Holder: "b", Locker: a.Fence()}, lock(t, a, justEast, nil)[1])
	assert.False(t, lock(t, a, justEast, justEast)[1].Granted, "only the holder grants")
	assert.Zero(t, lock(t, b, both, nil)[0].Locker, "it gets all or none")
	require.ErrorIs(t, edit(a), store.ErrNotHeld)
	require.NoError(t, edit(b))

	assert.True(t, lock(t, b, nil, justEast)[1].Granted)
	require.ErrorIs(t, edit(b), store.ErrNotHeld)
	require.ErrorIs(t, put(t, a, 1, east, "a's"), store.ErrNotHeld)
	require.NoError(t, errors.Join(edit(a), put(t, b, 1, east, "still b's")))

	assert.Zero(t, lock(t, a, nil, nil)[1].Locker)
	require.ErrorIs(t, edit(a), store.ErrNotHeld)
	require.NoError(t, edit(b))
}

func TestASilentServerLosesItsLocks(t *testing.T) {
	world := pgtest.URL(t)
	n := proxy(t, world)
	a, b := join(t, n.url, "a", shortTerm), join(t, world, "b", 0)
	lock(t, b, nil, nil)
	lock(t, a, []landblock.ID{east}, nil)
	require.True(t, lock(t, b, nil, []landblock.ID{east})[1].Granted)
	n.cut.Store(true)
	require.Eventually(t, func() bool { return lock(t, b, nil, nil)[1].Locker == 0 }, 10*time.Second, 10*time.Millisecond)
}

// The database does not restart when its network fails, or a standby takes over.
func TestAfterAnOutageOfAllEachHasAWholeTermToRenew(t *testing.T) {
	const term = time.Second
	world := pgtest.URL(t)
	aNetwork, bNetwork := proxy(t, world), proxy(t, world)
	a, b := join(t, aNetwork.url, "a", term), join(t, bNetwork.url, "b", term)
	claim(t, a, store.Own, west)
	aNetwork.cut.Store(true)
	bNetwork.cut.Store(true)
	time.Sleep(term * 3 / 2)
	back := time.Now()
	bNetwork.cut.Store(false)
	require.Eventually(t, func() bool { return claim(t, b, store.Borrow, west).Holder == "b" }, 20*time.Second, 20*time.Millisecond)
	assert.Greater(t, time.Since(back), term)
}

func TestAServerWhoseFramesHaveStoppedIsTakenOver(t *testing.T) {
	world := pgtest.URL(t)
	a, b := neighbours(t, world, world, 200*time.Millisecond)
	require.Eventually(t, func() bool { return claim(t, b, store.Borrow, west).Holder == "b" }, 20*time.Second, 20*time.Millisecond)
	assert.ErrorIs(t, put(t, a, 1, west, "late"), store.ErrFenced)
}
