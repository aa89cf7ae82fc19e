package destruction

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/crater"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/water"
)

const (
	// A batch is published leastDelay ticks after it begins, and one more for each blastsPerTick, up to mostDelay.
	leastDelay, blastsPerTick, mostDelay = 3, 8, 30
	// It has one more, without limit, for each pointsPerTick of the lattice that its craters cover, each blocksPerTick that
	// its rechecks do, and each boxesPerTick of those. That is about half of what a slow core does in a tick.
	pointsPerTick, blocksPerTick, boxesPerTick = 1 << 15, 8, 256
	// wideRadius is that from which a blast in a building takes about a tick to work out, in metres.
	wideRadius = 6
	// forgetTicks is how often meshes that are not resident are dropped.
	forgetTicks = 256
	// resumeTicks is how often it is asked whether what support waits for has arrived.
	resumeTicks = 30
)

// state is what affects a system's future, besides the scenery.
type state struct {
	pieces []piece
	// work waits for the next batch.
	work  work
	batch *batch // or nil
	// doubts wait for landblocks to arrive.
	doubts []doubt
	// held is work from a save. It waits for them too, as does the backlog.
	held    work
	backlog backlog
	// agreed is the damage as it was loaded or applied, or nil once the game has set off anything of its own.
	agreed *damage
	// paidUntil is the tick by which the limit will have forgotten every large blast.
	paidUntil uint64
}

// work is what has been asked for.
type work struct {
	Strikes []strike        `wire:"Strikes"`
	Craters []crater.Crater `wire:"Craters"`
	// Objects and rubble may have lost their support in Rechecks, and only rubble in Unheaped.
	Rechecks []geom.Box `wire:"Rechecks"`
	Unheaped []geom.Box `wire:"Unheaped"`
	// Only objects may have in Shaken.
	Shaken []geom.Box `wire:"Shaken"`
	// Arrived has landblocks that something in the backlog waits for. When a batch begins, that moves to Overdue.
	Arrived []landblock.ID `wire:"Arrived"`
	Overdue []deferred     `wire:"Overdue"`
	// Outdated has the objects that are to be reset, since their models have changed.
	Outdated []ID `wire:"Outdated"`
	// Removed is what has gone from under the objects in Rechecks and Shaken, where that is known.
	Removed []geom.Box `wire:"Removed"`
	Strains []strain   `wire:"Strains"`
}

func (w *work) empty() bool {
	return len(w.Strikes)+len(w.Craters)+len(w.Rechecks)+len(w.Unheaped)+len(w.Shaken)+len(w.Arrived)+len(w.Overdue)+len(w.Outdated)+len(w.Strains) == 0
}

func (w *work) followedBy(more *work) (all work) {
	all.add(w)
	all.add(more)
	return all
}

// delay returns how many ticks the work is given. It is a count, so it is the same on every machine.
func (w *work) delay(grid landblock.Grid) uint64 {
	points, blocks := 0, 0
	for i := range w.Overdue { // each late blast counts as a landblock
		blocks += len(w.Overdue[i].Blasts)
	}
	for _, c := range w.Craters {
		points += c.Points(grid)
	}
	for _, box := range w.Rechecks {
		blocks += grid.Space().Under(grid.Space().InBox(box)).Count() - 1
	}
	blasts := max(min(mostDelay, leastDelay+len(w.Strikes)/blastsPerTick), costOfAll(w.Strains)/chunksPerTick)
	return uint64(blasts + points/pointsPerTick + blocks/blocksPerTick + (len(w.Rechecks)+len(w.Shaken))/boxesPerTick)
}

// carvingDelay returns how many more ticks the work is given for its wide blasts, each of which makes hundreds of chunks to mesh.
// The least delay has time for one.
func (w *work) carvingDelay() uint64 {
	wide := 0
	for i := range w.Strikes {
		if w.Strikes[i].Radius >= wideRadius {
			wide++
		}
	}
	return uint64(min(mostDelay, max(0, wide-1)))
}

// batch is work that has begun. Its result follows from what it was given alone, so snapshots share it, and when the
// goroutine happens to finish changes nothing.
type batch struct {
	due uint64
	// work is what it was given.
	work    work
	result  func() *result
	running atomic.Bool
	// With a goroutine, done is closed when that ends, and stalled when it first asks the store.
	done, stalled chan struct{}
}

// held reports whether the batch has had to ask the store, and has not ended. Otherwise it waits for that.
func (b *batch) held() bool {
	if b.done == nil {
		return false
	}
	select {
	case <-b.done:
	case <-b.stalled:
	}
	return b.running.Load()
}

// stalling is a reader that says when it is first asked.
type stalling struct {
	store.Reader
	stall func()
}

func (s stalling) Find(ctx context.Context, kind store.Kind, ids ...uint64) ([]store.Record, error) {
	s.stall()
	return s.Reader.Find(ctx, kind, ids...)
}

// result is what a batch changes.
type result struct {
	next damage `wire:"-"`
	// Changed has the landblocks to commit, and prepared their records.
	Changed  []landblock.ID      `wire:"Changed"`
	prepared []*landblock.Record `wire:"-"`

	// Loose is the pieces to add, of which Made are new and the rest were rubble.
	Loose   []loose  `wire:"Loose"`
	Made    int      `wire:"Made"`
	Dust    []dust   `wire:"Dust"`
	Strikes []strike `wire:"Strikes"`
	// Rechecks are for the next batch, which will see the new terrain.
	Rechecks []geom.Box `wire:"Rechecks"`
	Removed  []geom.Box `wire:"Removed"`
	Doubts   []doubt    `wire:"Doubts"`
	// StandIns are rubble in next. Unheaped is where some was to lie, and does not.
	StandIns []standIn  `wire:"StandIns"`
	Unheaped []geom.Box `wire:"Unheaped"`
	// Harmed has the bounds of the objects that have lost something.
	Harmed []geom.Box `wire:"Harmed"`
	// OldCap is in snapshots of version 1, and has no use.
	OldCap int `wire:"Cap"`
	// Strains is all that wait after the batch. Weighed counts fragments, and Failures the sections that gave way.
	Strains  []strain `wire:"Strains"`
	Weighed  int      `wire:"Weighed"`
	Failures int      `wire:"Failures"`

	scarred     []*object `wire:"-"`
	bursts      []burst   `wire:"-"`
	unbreakable error     `wire:"-"`
	// failed is why the store gave no answer, and then the batch has changed nothing. lost is why it passed over some damage.
	failed error `wire:"-"`
	lost   error `wire:"-"`
}

type dust struct {
	Object ID      `wire:"Object"`
	Volume float64 `wire:"Volume"`
}

func (s *System) hash() uint64 {
	now, sum := s.shown.Load(), s.paidUntil
	for _, strikes := range [...][]strike{s.work.Strikes, s.held.Strikes} {
		for _, b := range strikes {
			sum = rng.Hash(sum, hashPose(b.Position, geom.Quat{X: b.Radius, Y: b.Speed}))
		}
	}
	for _, c := range s.work.Craters {
		sum = rng.Hash(sum, hashPose(geom.V(c.A, c.B, c.Radius), geom.Quat{X: c.Depth}))
	}
	for _, boxes := range [...][]geom.Box{s.work.Rechecks, s.work.Unheaped, s.held.Rechecks, s.work.Removed, s.held.Removed} {
		sum = hashBoxes(sum, boxes)
	}
	sum = hashStrains(sum, s.held.Strains)
	for _, d := range s.doubts {
		sum = rng.Hash(sum, uint64(d.Object), hashPose(d.Box.Min, geom.Quat{}), hashPose(d.Box.Max, geom.Quat{}))
	}
	if s.batch != nil {
		sum = rng.Hash(sum, s.batch.due)
	}
	return sum + s.hashWaiting() + now.placed + now.hash
}

// step publishes the batch that is due, and begins the next.
func (s *System) step() error {
	s.outlooks.latest = s.world.Physics().Tick()
	err := s.guarded(func() error {
		tick := s.world.Physics().Tick()
		s.specks.fly(s.world.Physics().Table().Gravity, s.grid)
		if err := s.handOver(); err != nil {
			return err
		}
		if err := s.hearImpacts(tick); err != nil {
			return err
		}
		if s.batch != nil && tick >= s.batch.due {
			if _, err := s.publish(); err != nil && !errors.Is(err, errUnread) {
				return err
			}
		}
		if tick%lookTicks == 0 {
			if err := s.look(); err != nil {
				return err
			}
		}
		if tick%resumeTicks == 0 {
			s.resume()
			s.release()
		}
		if s.batch != nil {
			return nil
		}
		s.takeStrains(tick)
		if s.pageOut(); s.work.empty() {
			s.inMemory = nil
		}
		if tick%forgetTicks == 0 {
			s.forgetMeshes()
			s.flights.forget(tick)
		}
		if !s.work.empty() || tick%freezeTicks == 0 && (slices.ContainsFunc(s.pieces, piece.settled) || s.overCap()) {
			if err := s.begin(!s.config.Synchronous); !errors.Is(err, errUnread) {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, collision.ErrClosed) {
		return nil
	}
	return err
}

// begin makes a batch of the work that waits and the pieces that have settled.
func (s *System) begin(offFrame bool) error {
	if err := s.resetOutdated(); err != nil {
		return err
	}
	view, err := s.world.Root().View()
	if err != nil {
		return err
	}
	if err := s.exchangeBacklog(); err != nil {
		return err
	}
	j := &job{system: s, view: view, scenery: *s.shown.Load(), work: s.work, gate: s.gate(), outlook: s.outlook()}
	j.settled, j.observers = s.takeSettled(), slices.Clone(j.observers)
	j.bodies, j.buoyant = s.unfrozen(), water.Attached(s.world.Physics())
	b := &batch{work: s.work, due: s.world.Physics().Tick() + s.work.delay(s.grid) + s.work.carvingDelay() + j.landingDelay(), result: sync.OnceValue(j.run)}
	j.strains, j.due = slices.Clone(s.held.Strains), b.due
	if s.batch, s.work = b, (work{}); offFrame || !s.world.Saver().Waits() {
		b.running.Store(true)
		if b.done, b.stalled = make(chan struct{}), make(chan struct{}); j.records != nil {
			j.records = stalling{j.records, sync.OnceFunc(func() { close(b.stalled) })}
		}
		s.workers.Go(func() {
			b.result()
			b.running.Store(false)
			close(b.done)
		})
	}
	return nil
}

// errUnread is wrapped by the error for a batch that waits for the store, or that is to be worked out again because that failed.
var errUnread = errors.New("a blast needs damage that is in the store")

// publish waits for the batch, if there is one, and makes its changes. It returns the number of new pieces.
func (s *System) publish() (int, error) {
	if s.batch == nil {
		return 0, nil
	}
	if !s.world.Saver().Waits() && s.batch.held() {
		return 0, fmt.Errorf("%w: %w", errUnread, store.ErrPending)
	}
	r, next, given := s.batch.result(), *s.shown.Load(), &s.batch.work
	s.batch, s.counts.Unread = nil, cmp.Or(r.failed, r.lost, s.counts.Unread)
	if r.failed != nil {
		return 0, s.withdraw(given, r.failed)
	}
	next.wounds, next.sites, next.hash = r.next.wounds, r.next.sites, r.next.hash
	for _, d := range r.Dust {
		next.addDust(d.Object, d.Volume)
	}
	for _, o := range r.scarred {
		s.noteHome(o.ID, o.home)
	}
	refused := s.spare(&next, r)
	if err := s.show(&next, slices.Clone(r.Changed), r.prepared); err != nil {
		if errors.Is(err, store.ErrPending) {
			return 0, s.withdraw(given, err)
		}
		s.thaw()
		return 0, err
	}
	s.work.Rechecks, s.work.Unheaped = append(s.work.Rechecks, r.Rechecks...), append(s.work.Unheaped, r.Unheaped...)
	s.doubts = withDoubts(s.doubts, r.Doubts...)
	s.deferVoid(r.Harmed...)
	s.work.Removed, s.held.Strains = append(s.work.Removed, r.Removed...), append(s.held.Strains[:0], r.Strains...)
	s.counts.Made, s.counts.Weighed, s.counts.Failures = s.counts.Made+uint64(r.Made), s.counts.Weighed+uint64(r.Weighed), s.counts.Failures+uint64(r.Failures)
	if r.unbreakable != nil {
		s.counts.Unbreakable = r.unbreakable
	}
	for _, b := range r.bursts {
		s.throw(b)
	}
	return r.Made, errors.Join(
		s.drop(func(p *piece) bool { return p.Freezing }),
		s.clear(r.Strikes), s.spawn(s.unearthed(slices.Concat(r.Loose, refused))), s.push(r.Strikes))
}

// withdraw has the next batch do the work of one that the store has failed.
func (s *System) withdraw(given *work, why error) error {
	s.work = given.followedBy(&s.work)
	s.thaw()
	return fmt.Errorf("%w: %w", errUnread, why)
}

func (s *System) thaw() {
	for i := range s.pieces {
		s.pieces[i].Freezing = false
	}
}
