// Package dynamics is the inside of the rigid-body solver. It is in the inner axes, and trusts its arguments.
//
// A body has the index of its owner. [State] holds all that affects the future beyond what the scene and the
// simulation hold; the rest of an [Engine] is scratch that each step rebuilds. Whatever has an order is ordered by
// index, and workers write only to the item that they were given or to lists that are sorted before use. So
// neither the number of workers nor the shape of the broad phase's tree can change a result.
package dynamics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid/internal/pool"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/narrow"
)

type vec = geom.Vec3

const (
	dt = physics.TickSeconds
	// MaxSpeed is what a faster body is slowed to, in m/s.
	MaxSpeed = 1000
	// MaxSpin is the same in rad/s, for any body but a ball.
	MaxSpin = 120
	// margin is the gap under which bodies at rest have a contact. It lets the solver stop them before they overlap.
	margin = 0.02
)

// Engine steps the dynamic bodies of one world. It is a [physics.Stepper].
type Engine struct {
	State
	World *physics.BodyTable
	// Work counts what the last step did.
	Work Work
	// Model is called for each body that has a force model.
	Model Model

	pool    *pool.Pool
	workers []worker
	jobs    struct{ aim, search, collide, load, prepare, solve, accelerate, move, store, rig, pull, cast, mount, roll, advance pool.Job }

	// moving lists the awake dynamic bodies, and searching the bodies of any kind that have left their padded boxes.
	// searchers is the part of those that is searching now.
	moving, searching, searchers []int32
	// near lists the active pairs.
	near    []int32
	changes []change
	found   []uint64
	// met lists the cruising bodies that the last search came too near.
	met []int32
	// flight is what Model is given.
	flight Flight
	// marks is indexed by body, and is all false between uses.
	marks []bool
	stack []int32
	// arrivals runs in step with moving.
	arrivals []arrival
	// rise is, by body, how far it is to be lifted. It is all zero between uses.
	rise   []float64
	lifted []int32

	pacing
	colouring
	solving
	islands
	traffic
	boarding
	reviewed []int32 // the parked bodies that have been looked at since the last step, which are marked
}

// Work counts what a step did.
type Work struct {
	// Moved is the bodies that were advanced, and Contacts the patches that were solved.
	Moved, Contacts int
	// Collided is the times that a body was tested against another or against the static world.
	Collided int
	// Examined is the bodies that commits made it look at.
	Examined int
	// Cruised is the steps, short or long, that cruising bodies took.
	Cruised int
}

// worker is the scratch of one goroutine.
type worker struct {
	index  int32
	finder narrow.Finder
	piece  narrow.Collider
	patch  collision.Gathered
	query  collision.Search
	// ray is for the wheels of chassis.
	ray     collision.Search
	chassis int32
	// fresh holds the contacts of changes, and then those being built.
	fresh    []draft
	changes  []change
	found    []uint64
	hits     []int32
	paired   []bool // by body
	collided int
	_        [64]byte // keeps workers out of each other's cache lines
}

// New attaches an engine to a world that has none.
func New(w *physics.BodyTable, workers, subSteps int) *Engine {
	e := &Engine{World: w, pool: pool.New(workers)}
	e.workers = make([]worker, e.pool.Size())
	for i := range e.workers {
		w := &e.workers[i]
		w.index = int32(i)
		w.ray.Accept = func(t collision.Ref, _ landblock.Surface) bool { return e.bears(w.chassis, t) }
	}
	j := &e.jobs
	j.aim, j.search, j.collide, j.advance = e.aimJob, e.searchJob, e.collideJob, e.advanceJob
	j.load, j.prepare, j.solve, j.accelerate, j.move, j.store = e.loadJob, e.prepareJob, e.solveJob, e.accelerateJob, e.moveJob, e.storeJob
	j.rig, j.pull, j.cast, j.mount, j.roll = e.rigJob, e.pullJob, e.castJob, e.mountJob, e.rollJob
	e.tune(subSteps)
	w.Stepper = e
	for i := range w.Bodies {
		if w.Bodies[i].Kind != physics.NoBody {
			e.Changed(int32(i))
		}
	}
	return e
}

// Close ends the workers. Steps go on without them.
func (e *Engine) Close() { e.pool.Close() }

// Step advances the dynamic bodies to this tick, unless they sit it out.
func (e *Engine) Step() {
	e.Work = Work{Examined: e.examined}
	e.examined = 0
	e.unmark(e.reviewed)
	e.reviewed = e.reviewed[:0]
	if e.openFrames(); e.Dynamic == 0 {
		e.owed = 0
		return
	}
	if e.wait() {
		return
	}
	e.World.Skipped = uint8(e.ticks - 1)
	defer func() {
		e.World.Skipped = 0
		e.pool.Rest()
	}()

	e.liftBuried()
	e.followDriven()
	e.watchSupports()
	e.aimRiders()
	e.blowAwake()
	e.aim()
	e.findPairs(0)
	e.interrupt()
	aiming := e.World.Lap(0)
	e.collide()
	e.castWheels()
	e.parkBlocked()
	e.bearStowed()
	e.lap(physics.Colliding, e.collisions(), collisionCost)
	e.colour()
	e.solve()
	e.lap(physics.Solving, (len(e.order)+len(e.pulling))*e.subSteps*e.ticks, contactCost)
	e.lapAiming(aiming)
	e.advance()
	e.finishWheels()
	e.lap(physics.Integrating, len(e.moving), bodyCost)
	e.reportContacts()
	e.breakJoints()
	e.lap(physics.Other, 0, 0)
	e.cruise()
	e.lap(physics.Integrating, e.Work.Cruised, bodyCost)
	e.shed()
	if e.launch(); e.World.Surveying() && e.stride > 1 {
		e.enlist()
	}
	e.lap(physics.Other, 0, 0)

	e.Work.Moved, e.Work.Contacts = len(e.moving), len(e.order)
	for i := range e.workers {
		e.Work.Collided += e.workers[i].collided
		e.workers[i].collided = 0
	}
}

// Awake returns the number of dynamic bodies that are neither asleep nor parked.
func (e *Engine) Awake() int {
	n := e.cruising.count()
	e.awake.each(func(i int32) {
		if e.World.Bodies[i].State == physics.Awake {
			n++
		}
	})
	return n
}

func (e *Engine) unmark(bodies []int32) {
	for _, i := range bodies {
		e.marks[i] = false
	}
}

// resize returns s with n items. Those that it had are kept, and it grows by more than it must.
func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return append(make([]T, 0, n+n/4+8), s[:cap(s)]...)[:n]
	}
	return s[:n]
}
