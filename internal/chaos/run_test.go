package chaos

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"go.uber.org/goleak"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/config"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
	"github.com/terrane/terrane/water"
)

const (
	loadTimeout = 100 * time.Millisecond
	// patience is the longest that streaming may take to do what it must.
	patience = time.Minute
)

// setting is what a seed fixes. Any four seeds in a row have every mode and both axes, and any eight every pair.
type setting struct {
	seed                                   uint64
	synchronous, lockstep, bounded, hashed bool
	up                                     landblock.Axis
	episodes                               []func(*run)
	solvers                                int
}

func settingOf(seed uint64) setting {
	r := rng.New(seed)
	s := setting{seed: seed, synchronous: seed&1 != 0, lockstep: seed&2 != 0, bounded: r.Intn(3) > 0, hashed: r.Intn(2) == 0, solvers: 1 + r.Intn(2), episodes: episodes}
	if (seed^seed>>1^seed>>2)&1 != 0 {
		s.up = landblock.ZUp
	}
	return s
}

func (s setting) String() string {
	mode, up := "workers", "Y"
	if s.synchronous {
		mode = "synchronous"
	}
	if s.lockstep {
		mode += ",lockstep"
	}
	if s.up == landblock.ZUp {
		up = "Z"
	}
	return fmt.Sprintf("seed=%d,%s,%s-up", s.seed, mode, up)
}

// repeatable reports whether commits follow from the calls alone.
func (s setting) repeatable() bool { return s.synchronous || s.lockstep }

// game is what the game itself keeps, and takes back with a snapshot.
type game struct {
	dice rng.Rand
	// cast starts with the car, its rider and the hero, who are never removed.
	cast []member
	// edited lists the landblocks that have been put, and may still be.
	edited []landblock.ID
	door   rigid.Joint
	// kept lists the entities, and keptBuried has those that slept under the terrain when they were last judged.
	kept       []entity.ID
	keptBuried map[entity.ID]bool
	marks
}

const (
	theCar = iota
	theRider
	theHero
	principals
)

func (g game) clone() game {
	g.cast, g.edited, g.kept = slices.Clone(g.cast), slices.Clone(g.edited), slices.Clone(g.kept)
	return g
}

// run is one world under abuse.
type run struct {
	setting
	*terrane.World
	game
	source   *country
	grid     landblock.Grid
	solver   *rigid.Solver
	damage   *destruction.System
	entities *entity.System
	ways     *nav.System
	car      rigid.Vehicle
	watcher  *config.Watcher
	folder   string

	// fate decides what happens between the game's ticks, and never goes back.
	fate      rng.Rand
	pin       *streamer.Pin
	recording *recording
	readers   *readers
	records   records
	// done counts what has happened, by name, and diary is the last of it.
	done  map[string]int
	diary []string
	// sabotage, if it is set, is called after each tick, to show that the judges can fail.
	sabotage func(*run)
}

// verdict is what a judge panics with.
type verdict struct{ error }

func failf(format string, args ...any) { panic(verdict{fmt.Errorf(format, args...)}) }

// must fails the run on any error but those that are allowed, and reports whether there was none.
func must(err error, allowed ...error) bool {
	if err != nil && !slices.ContainsFunc(allowed, func(kind error) bool { return errors.Is(err, kind) }) {
		failf("unexpected error: %w\n%s", err, debug.Stack())
	}
	return err == nil
}

func get[T any](value T, err error) T {
	must(err)
	return value
}

func (r *run) note(what string) {
	r.done[what]++
	r.diary = append(r.diary[max(0, len(r.diary)-24):], fmt.Sprint(r.Physics().Tick(), ": ", what))
}

// abuse runs a world for at least some ticks, in an empty folder, and returns what happened and the first fault.
func abuse(s setting, ticks int, folder string, sabotage func(*run)) (done map[string]int, err error) {
	r := &run{setting: s, folder: folder, fate: rng.New(s.seed, 1), done: map[string]int{}, sabotage: sabotage}
	before := goleak.IgnoreCurrent()
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case verdict:
			err = fmt.Errorf("%w\nafter %q", cause, r.diary)
		default:
			err = fmt.Errorf("panic: %v\nafter %q\n%s", cause, r.diary, debug.Stack())
		}
		if done, err = r.done, errors.Join(err, r.close()); err == nil {
			err = goleak.Find(before)
		}
	}()
	r.open()
	for r.done["tick"] < ticks {
		for _, i := range shuffled(&r.fate, len(s.episodes)) {
			s.episodes[i](r)
			r.play(r.fate.Intn(20))
		}
	}
	r.endRecording()
	r.judgeRecovery()
	r.judgeMesh()
	r.judgeLeaks()
	return r.done, nil
}

func shuffled(dice *rng.Rand, n int) []int {
	var order []int
	for i := range n {
		order = slices.Insert(order, dice.Intn(i+1), i)
	}
	return order
}

func (r *run) open() {
	r.source = newCountry(&r.setting)
	r.source.storm.slow, r.grid, r.dice = !r.synchronous, r.source.grid, rng.New(r.seed, 2)
	streaming := streamer.Config{Synchronous: r.synchronous, Workers: 2}
	if !r.synchronous {
		streaming.LoadTimeout = loadTimeout
	}
	if r.lockstep {
		streaming.Lockstep = 6
	}
	var saves store.Store
	if r.seed%3 != 0 {
		saves = new(store.Memory)
	}
	r.World = get(terrane.Open(r.source, saves, terrane.Config{Streaming: streaming, Physics: physics.Config{Seed: r.seed, History: 8}}))
	r.Saver().SetInterval(7 * time.Second / physics.TickRate)
	r.solver = get(rigid.Attach(r.Physics(), rigid.Config{Workers: r.solvers}))
	must(water.Attach(r.Physics()))
	r.damage = get(destruction.Attach(r.World, r.solver, destruction.Config{Synchronous: r.synchronous, Specks: 64}))
	r.entities = get(entity.Attach(r.World, r.solver, entity.Config{Budget: 100 * time.Microsecond}))
	r.ways = get(nav.Attach(r.World, nav.Config{Workers: r.solvers, PathWork: 200}))
	get(r.ways.AddMap(agent))
	must(os.WriteFile(r.path("terrane.toml"), []byte("version = 1\n"), 0o600))
	r.watcher = get(config.Watch(r.path("terrane.toml")))
	r.readers = startReaders()
	r.populate()
	for range 2 {
		get(r.AddObserver(streamer.ObserverDef{Near: 1, Far: 2}))
	}
	r.follow()
	r.editConfiguration()
}

// follow makes the first two observers follow the car and the hero.
func (r *run) follow() {
	observers := r.Streamer().Observers()
	must(observers[0].Follow(r.car))
	must(observers[1].Follow(r.cast[theHero].Body))
}

func (r *run) close() error {
	var errs []error
	if r.recording != nil {
		errs = append(errs, r.recording.Close())
	}
	if r.readers != nil {
		errs = append(errs, r.readers.stop(), r.watcher.Close(), r.damage.Close(), r.solver.Close(), r.Close())
	}
	return errors.Join(errs...)
}

func (r *run) path(name string) string { return filepath.Join(r.folder, name) }

// play runs some ticks with the game's moves before each, and returns the hash after each.
func (r *run) play(ticks int) (hashes []uint64) {
	for range ticks {
		r.move()
		hashes = append(hashes, r.tick())
	}
	return hashes
}

// tick runs one, however long that must wait, and judges the world.
func (r *run) tick() uint64 {
	wet := r.wetness()
	for start := time.Now(); !must(r.Step(), physics.ErrWaiting); r.rest(start, "a tick in lockstep") {
		r.follows(r.Streamer().Events())
	}
	r.done["tick"]++
	must(r.Saver().Stats().Err)
	if r.sabotage != nil {
		r.sabotage(r)
	}
	r.follows(r.Streamer().Events())
	r.judgeFalls()
	r.judgeQueries()
	r.judgeWater(wet)
	r.judgeKept()
	r.judgeWalkers()
	return get(r.Hash())
}

// rest gives the workers some time, and fails if something has taken too much.
func (r *run) rest(since time.Time, what string) {
	if time.Since(since) > patience {
		failf("stuck: %s, with %+v", what, r.Streamer().Stats())
	}
	if !r.synchronous {
		time.Sleep(time.Millisecond)
	}
}

func (r *run) follows(events []streamer.Event) {
	for _, e := range events {
		r.done[e.Kind.String()]++
		r.records.add(r.Record(e.ID))
	}
}

func (r *run) height(p geom.Vec3) float64 {
	_, _, height := r.grid.Split(p)
	return height
}
