package zones_test

import (
	"encoding/binary"
	"encoding/gob"
	"flag"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/pgtest"
	"github.com/terrane/terrane/store/pgstore"
)

var long = flag.Int("zones.rounds", 0, "run the long form, with 5,000 entities and the default term, for this many rounds of faults")

// stay is a time for which an entity is known to have been live on one server.
type stay struct{ from, to time.Time }

// ledger is what the servers have reported.
type ledger struct {
	*testing.T
	sync.Mutex
	stays map[entity.ID][]stay
	// counts has every count that was acknowledged, and changed when the last was made.
	counts  map[entity.ID][]uint64
	changed map[entity.ID]time.Time
	statics []geom.Vec3
}

// process is a server. The ledger's lock guards what it has reported.
type process struct {
	*exec.Cmd
	ended        chan struct{}
	held, fenced int
	ticked       time.Time
	live         map[entity.ID]time.Time
}

func (l *ledger) start(o orders) *process {
	p := &process{Cmd: exec.Command(os.Args[0]), ended: make(chan struct{}), live: map[entity.ID]time.Time{}}
	p.Env, p.Stderr = append(os.Environ(), "TERRANE_ZONE_SERVER=1"), os.Stderr
	in, out := fixture.Must(p.StdinPipe()), gob.NewDecoder(fixture.Must(p.StdoutPipe()))
	require.NoError(l, p.Start())
	require.NoError(l, gob.NewEncoder(in).Encode(o))
	l.Cleanup(p.kill)
	go func() {
		defer close(p.ended)
		for r := new(report); out.Decode(r) == nil; r = new(report) {
			l.note(p, r)
		}
		l.note(p, &report{Fenced: true})
		_ = p.Wait() // it was killed, or else the ledger says so
		assert.False(l, p.ProcessState.Exited(), "a server has ended by itself")
	}()
	return p
}

func (p *process) kill() {
	_ = p.Process.Kill() // it may have been already
	<-p.ended
}

func (l *ledger) note(p *process, r *report) {
	l.Lock()
	defer l.Unlock()
	if r.Fenced {
		p.fenced++
		for id := range p.live {
			r.Left = append(r.Left, id)
		}
	} else {
		p.ticked = r.Began
	}
	for _, id := range r.Left {
		l.stays[id] = append(l.stays[id], stay{p.live[id], p.ticked})
		delete(p.live, id)
	}
	for _, id := range r.Arrived {
		p.live[id] = r.Ended
	}
	for id, count := range r.Acknowledged.Counts {
		l.counts[id], l.changed[id] = append(l.counts[id], count), r.Acknowledged.Made
	}
	p.held, l.statics = r.Held, append(l.statics, r.Acknowledged.Statics...)
}

// await returns how long it took.
func (l *ledger) await(what string, done func() bool) time.Duration {
	l.Helper()
	start := time.Now()
	require.Eventually(l, func() bool {
		l.Lock()
		defer l.Unlock()
		return done() || l.Failed()
	}, 2*time.Minute, 10*time.Millisecond, what)
	require.False(l, l.Failed())
	return time.Since(start)
}

// awaitAll waits until every entity has been live somewhere, and changed, and saved.
func (l *ledger) awaitAll(entities int) {
	l.Helper()
	start := time.Now()
	l.await("no entity is missing", func() bool {
		for id := range entity.ID(entities) {
			if !l.changed[id+1].After(start) {
				return false
			}
		}
		return true
	})
}

func TestNothingIsLostOrDoubledWhileServersAndTheDatabaseFail(t *testing.T) {
	o, crash, rounds := orders{URL: pgtest.URL(t), Entities: 500, Term: 2 * time.Second}, pgtest.Crasher(t), 1
	if *long > 0 {
		o.Entities, o.Term, rounds = 5000, pgstore.DefaultTerm, *long
	}
	l := &ledger{T: t, stays: map[entity.ID][]stay{}, counts: map[entity.ID][]uint64{}, changed: map[entity.ID]time.Time{}}
	var servers [zoneCount]*process
	for o.Zone = range zoneCount {
		servers[o.Zone] = l.start(o)
	}
	atHome := func() bool { return servers[0].held == 4 && servers[1].held == 4 && servers[2].held == 4 }
	var takeOvers []time.Duration
	takeOver := func(victim int) {
		took := l.await("the others take over", func() bool {
			return servers[(victim+1)%zoneCount].held+servers[(victim+2)%zoneCount].held == landblocks
		})
		takeOvers = append(takeOvers, took.Round(10*time.Millisecond))
	}
	for round := range rounds {
		l.await("each server has its zone", atHome)
		l.awaitAll(o.Entities)
		o.Zone = (round + 1) % zoneCount
		servers[o.Zone].kill()
		takeOver(o.Zone)
		servers[o.Zone] = l.start(o)
		l.await("the new server gets its zone back", atHome)

		paused := servers[round%zoneCount]
		require.NoError(t, paused.Process.Signal(syscall.SIGSTOP))
		takeOver(round % zoneCount)
		l.awaitAll(o.Entities)
		var before int
		l.await("", func() bool { before = paused.fenced; return true })
		require.NoError(t, paused.Process.Signal(syscall.SIGCONT))
		l.await("the paused server is fenced", func() bool { return paused.fenced > before })
		crash()
	}
	l.awaitAll(o.Entities)
	for _, p := range servers {
		p.kill()
	}
	t.Log("land was taken over in", takeOvers)
	l.checkStays()
	l.checkStore(o)
}

func (l *ledger) checkStays() {
	moves := 0
	for id, stays := range l.stays {
		slices.SortFunc(stays, func(a, b stay) int { return a.from.Compare(b.from) })
		for k := 1; k < len(stays); k++ {
			require.True(l, stays[k].from.After(stays[k-1].to), "entity %d was live on two servers: %v", id, stays[k-1:k+1])
		}
		moves += len(stays) - 1
	}
	l.Log("entities changed servers", moves, "times")
	assert.Greater(l, moves, len(l.stays))
}

func (l *ledger) checkStore(o orders) {
	// The servers' leases would keep pgstore.Open waiting.
	g := fixture.Must(open(fixture.Must(pgstore.Inspect(l.Context(), o.URL)), herd(o.Entities)))
	defer g.close()
	require.NoError(l, g.world.Settle(l.Context()))
	require.Equal(l, o.Entities, g.entities.Stats().Live)
	require.Zero(l, g.entities.Stats().Spawned)
	acknowledged := 0
	for e := range g.entities.Live() {
		// A server that went on from a state without an acknowledged count would have acknowledged that count again.
		counts := slices.Sorted(slices.Values(l.counts[e.ID]))
		require.Len(l, slices.Compact(slices.Clone(counts)), len(counts), "entity %d: %v", e.ID, counts)
		require.GreaterOrEqual(l, binary.LittleEndian.Uint64(e.Data), slices.Max(counts), "entity %d", e.ID)
		acknowledged += len(counts)
	}
	require.NotEmpty(l, l.statics)
	for _, at := range l.statics {
		hit := g.world.Raycast(at.Add(geom.V(0, 1, 0)), geom.V(0, -1, 0), 1, collision.Filter{Only: collision.Static})
		require.InDelta(l, 0.8, hit.Distance, 1e-5, "the static at %v", at)
	}
	l.Log("the store has all", acknowledged, "acknowledged changes to entities, and", len(l.statics), "statics")
}
