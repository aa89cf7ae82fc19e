package chaos

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

// Something has fallen through if it is this deep under the terrain, and not parked, for this many ticks in a row.
// The country has no hole and no cellar.
const buriedDepth, buriedTicks = 1.0, 4

func (r *run) judgeFalls() {
	for i := range r.cast {
		m := &r.cast[i]
		now := get(m.Motion())
		ground := r.GroundHeight(now.Position)
		if m.buried++; now.State == physics.Parked || ground.Status != collision.Hit || ground.Distance > -buriedDepth {
			m.buried = 0
		}
		if m.buried >= buriedTicks {
			failf("fell through: in tick %d, %s %d is %.2f m under the terrain: %+v", r.Physics().Tick(), m.role, m.Owner().Index, -ground.Distance, now)
		}
		// What rides in a moving frame goes where that does.
		_, aboard := r.solver.Ride(m.Body)
		if m.seen && !aboard && r.height(now.Position) < r.height(m.was) && r.overAbsent(now.Position) && r.overAbsent(m.was) {
			failf("fell through: in tick %d, %s %d sinks where no ground has loaded, from %v: %+v", r.Physics().Tick(), m.role, m.Owner().Index, m.was, now)
		}
		r.done[now.State.String()]++
		m.was, m.seen = now.Position, true
	}
}

// overAbsent reports whether a point is in a landblock that is not resident, and not above all that may be there.
func (r *run) overAbsent(p geom.Vec3) bool {
	return r.Record(r.grid.At(p)) == nil && (!r.bounded || r.height(p) < ceiling)
}

func (r *run) forgetPositions() {
	for i := range r.cast {
		r.cast[i].seen = false
	}
}

// probe is a ray from the sky, and what the world said of it.
type probe struct {
	from, dir geom.Vec3
	answer    collision.Answer
}

func (p *probe) cast(on *collision.Querier) collision.Answer {
	return on.Raycast(p.from, p.dir, 1000, collision.Filter{Only: collision.Fixed})
}

// judgeQueries casts rays at the ground, which are never clear, and has other goroutines cast them on a view.
func (r *run) judgeQueries() {
	if r.fate.Intn(4) > 0 {
		return
	}
	q := question{view: get(r.Root().View())}
	for i := range q.probes {
		p, d := &q.probes[i], &r.fate
		a, b, _ := r.grid.Split(get(r.cast[d.Intn(len(r.cast))].Motion()).Position)
		p.from, p.dir = r.grid.Point(a+d.Range(-40, 40), b+d.Range(-40, 40), ceiling), r.grid.Point(d.Range(-1, 1), d.Range(-1, 1), -2)
		if p.answer = p.cast(r.Querier); p.answer.Status != collision.Hit && p.answer.Status != collision.Unknown {
			failf("false clear: the ray from %v along %v is %v", p.from, p.dir, p.answer.Status)
		}
	}
	r.readers.questions <- q
}

// question is a view, and what the world answered when that was taken.
type question struct {
	view   *collision.Querier
	probes [4]probe
}

// readers query views while the world goes on.
type readers struct {
	questions chan question
	faults    [2]error
	gone      sync.WaitGroup
}

func startReaders() *readers {
	rs := &readers{questions: make(chan question, 8)}
	for i := range rs.faults {
		rs.gone.Go(func() {
			for q := range rs.questions {
				for _, p := range q.probes {
					if got := p.cast(q.view); got != p.answer {
						rs.faults[i] = fmt.Errorf("mismatch: a view answers %+v where the world answered %+v", got, p.answer)
					}
				}
			}
		})
	}
	return rs
}

func (rs *readers) stop() error {
	close(rs.questions)
	rs.gone.Wait()
	return errors.Join(rs.faults[:]...)
}

// judgeRecovery ends the storm and the cap, after which all that is wanted must load.
func (r *run) judgeRecovery() {
	r.note("recover")
	r.calm()
	r.uncap()
	for _, o := range r.Streamer().Observers() {
		must(o.Follow(nil))
	}
	r.streamUntil("loading all that is wanted", func() bool {
		s := r.Streamer().Stats()
		return s.Idle() && s.Loaded == s.Wanted && s.Failed+s.Starved+s.HeldObservers == 0
	})
}

func (r *run) streamUntil(what string, done func() bool) {
	for start := time.Now(); !done(); r.rest(start, what) {
		r.tick()
	}
}

// records follows those that have been resident, without keeping them alive.
type records []weak.Pointer[landblock.Record]

func (rs *records) add(record *landblock.Record) {
	if record != nil {
		*rs = append(*rs, weak.Make(record))
	}
}

func (rs *records) alive() int {
	runtime.GC()
	*rs = slices.DeleteFunc(*rs, func(p weak.Pointer[landblock.Record]) bool { return p.Value() == nil })
	return len(*rs)
}

// judgeLeaks gives everything up. The world, still open, must then hold no byte and keep no record alive.
func (r *run) judgeLeaks() {
	r.note("give everything up")
	r.unpin()
	for _, o := range r.Streamer().Observers() {
		must(o.Remove())
	}
	for _, id := range r.edited {
		get(r.Streamer().Retire(id))
	}
	must(r.damage.Load(destruction.Overlay{}))
	r.streamUntil("unloading", func() bool { return r.Streamer().Stats().Idle() })
	// With workers, commits are remembered for two seconds of ticks.
	for i := 0; i < 2*physics.TickRate+5 && !r.repeatable(); i++ {
		r.tick()
	}
	if s := r.Streamer().Stats(); s.Resident != 0 || s.ResidentBytes != 0 || s.Wanted != 0 {
		failf("leak: nothing is wanted, and the streamer has %+v", s)
	}
	if s := r.ways.Stats(); s.Tiles != 0 || s.Pending != 0 || s.Bytes != 0 {
		failf("leak: nothing is resident, and navigation has %+v", s)
	}
	get(r.Root().View())
	for try := 0; r.records.alive() > 0; try++ {
		must(r.Streamer().Update()) // a fold that was under way holds its record until the frame after it ends
		if time.Sleep(20 * time.Millisecond); try == 50 {
			failf("leak: %d records outlive their landblocks, such as that of %v", len(r.records), r.records[0].Value().ID())
		}
	}
}
