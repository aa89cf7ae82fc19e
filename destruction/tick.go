package destruction

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/crater"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

const (
	// A batch is published leastDelay ticks after it begins, and one more for each blastsPerTick, up to mostDelay.
	leastDelay, blastsPerTick, mostDelay = 3, 8, 30
	// It has one more, without limit, for each pointsPerTick of the lattice that its craters cover, each blocksPerTick that
	// its rechecks do, and each boxesPerTick of those. That is about half of what a slow core does in a tick.
	pointsPerTick, blocksPerTick, boxesPerTick = 1 << 15, 8, 256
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
	// held is work from a save, which waits for them too.
	held work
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
}

func (w *work) empty() bool {
	return len(w.Strikes)+len(w.Craters)+len(w.Rechecks)+len(w.Unheaped) == 0
}

// delay returns how many ticks the work is given. It is a count, so it is the same on every machine.
func (w *work) delay(grid landblock.Grid) uint64 {
	points, blocks := 0, 0
	for _, c := range w.Craters {
		points += c.Points(grid)
	}
	for _, box := range w.Rechecks {
		blocks += grid.Space().Under(grid.Space().InBox(box)).Count() - 1
	}
	blasts := min(mostDelay, leastDelay+len(w.Strikes)/blastsPerTick)
	return uint64(blasts + points/pointsPerTick + blocks/blocksPerTick + len(w.Rechecks)/boxesPerTick)
}

// batch is work that has begun. Its result follows from what it was given alone, so snapshots share it, and when the
// goroutine happens to finish changes nothing.
type batch struct {
	due uint64
	// work is what it was given.
	work    work
	result  func() *result
	running atomic.Bool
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
	Doubts   []doubt    `wire:"Doubts"`
	// Cap is the most pieces that there may be.
	Cap int `wire:"Cap"`

	scarred     []*object `wire:"-"`
	bursts      []burst   `wire:"-"`
	unbreakable error     `wire:"-"`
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
	for _, boxes := range [...][]geom.Box{s.work.Rechecks, s.work.Unheaped, s.held.Rechecks} {
		for _, box := range boxes {
			sum = rng.Hash(sum, hashPose(box.Min, geom.Quat{}), hashPose(box.Max, geom.Quat{}))
		}
	}
	for _, d := range s.doubts {
		sum = rng.Hash(sum, uint64(d.Object), hashPose(d.Box.Min, geom.Quat{}), hashPose(d.Box.Max, geom.Quat{}))
	}
	if s.batch != nil {
		sum = rng.Hash(sum, s.batch.due)
	}
	return sum + now.placed + now.hash
}

// step publishes the batch that is due, and begins the next.
func (s *System) step() error {
	s.outlooks.latest = s.world.Physics().Tick()
	err := s.guarded(func() error {
		tick := s.world.Physics().Tick()
		s.specks.fly(s.world.Physics().Table().Gravity, s.grid)
		if err := s.hearImpacts(tick); err != nil {
			return err
		}
		if s.batch != nil && tick >= s.batch.due {
			if _, err := s.publish(); err != nil {
				return err
			}
		}
		if tick%lookTicks == 0 {
			if err := s.look(); err != nil {
				return err
			}
		}
		if len(s.pieces) > 0 {
			if err := s.trim(s.outlook().cap); err != nil {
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
		if tick%forgetTicks == 0 {
			s.forgetMeshes()
		}
		if !s.work.empty() || tick%freezeTicks == 0 && slices.ContainsFunc(s.pieces, piece.settled) {
			return s.begin(!s.config.Synchronous)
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
	view, err := s.world.Root().View()
	if err != nil {
		return err
	}
	j := &job{system: s, view: view, scenery: *s.shown.Load(), work: s.work, gate: s.gate(), outlook: s.outlook(), live: len(s.pieces)}
	j.settled, j.observers = s.takeSettled(), slices.Clone(j.observers)
	b := &batch{work: s.work, due: s.world.Physics().Tick() + s.work.delay(s.grid), result: sync.OnceValue(j.run)}
	if s.batch, s.work = b, (work{}); offFrame {
		b.running.Store(true)
		s.workers.Go(func() {
			b.result()
			b.running.Store(false)
		})
	}
	return nil
}

// publish waits for the batch, if there is one, and makes its changes. It returns the number of new pieces.
func (s *System) publish() (int, error) {
	if s.batch == nil {
		return 0, nil
	}
	r, next := s.batch.result(), *s.shown.Load()
	s.batch = nil
	next.wounds, next.sites, next.hash = r.next.wounds, r.next.sites, r.next.hash
	for _, d := range r.Dust {
		next.addDust(d.Object, d.Volume)
	}
	for _, o := range r.scarred {
		s.noteHome(o.ID, o.home)
	}
	spared := s.spare(&next, r.Changed)
	if err := s.show(&next, slices.Clone(r.Changed), r.prepared); err != nil {
		for i := range s.pieces {
			s.pieces[i].Freezing = false
		}
		return 0, err
	}
	s.work.Rechecks, s.work.Unheaped = append(s.work.Rechecks, r.Rechecks...), append(s.work.Unheaped, spared...)
	s.doubts = withDoubts(s.doubts, r.Doubts...)
	s.counts.Made += uint64(r.Made)
	if r.unbreakable != nil {
		s.counts.Unbreakable = r.unbreakable
	}
	for _, b := range r.bursts {
		s.throw(b)
	}
	return r.Made, errors.Join(
		s.drop(func(p *piece) bool { return p.Freezing }),
		s.clear(r.Strikes), s.trim(r.Cap-len(r.Loose)), s.spawn(s.unearthed(r.Loose)), s.push(r.Strikes))
}
