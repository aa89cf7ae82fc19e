package main

import (
	"github.com/terrane/terrane/bench/internal/judge"
	"github.com/terrane/terrane/bench/internal/ours"
	"github.com/terrane/terrane/bench/internal/scene"
)

// work is a kind of row.
type work struct {
	name  string // as the drivers know it
	unit  string
	ours  func(w *ours.World, threads int) (ours.Side, error)
	judge judge.Func
	pace  pace
}

// pace is how the rounds of a row make up its cost.
type pace int

const (
	// steady work is the same in every round. One round warms up, and the median of the others counts.
	steady pace = iota
	// fromStart work changes as its scene goes on. The mean of all sceneRounds rounds counts.
	fromStart
	// long work takes seconds a round, so it has only as many as a fromStart row has runs, and no warm-up.
	long
	// exact work gives the same figure in every round, so it has one.
	exact
)

const sceneRounds = 10

var (
	swap    = work{"swap", "ns", ours.Swaps, judge.Rays, steady}
	prepare = work{"prepare", "ns", ours.Prepares, judge.Rays, steady}
	edit    = work{"edit", "ns", ours.Edits, judge.Rays, steady}
	memory  = work{"memory", "bytes", ours.Memory, judge.Rays, exact}
	ray     = work{"ray", "ns", ours.Rays, judge.Rays, steady}
	sweep   = work{"sweep", "ns", ours.Sweeps, judge.Probes, steady}
	overlap = work{"overlap", "ns", ours.Overlaps, judge.Probes, steady}
	walk    = work{"walk", "ns", ours.Walkers, judge.Walkers, steady}
	solve   = work{"solve", "ns", ours.Solver, judge.Bodies, fromStart}
	mapAll  = work{"map", "ns", ours.Maps, judge.Paths, steady}
	remap   = work{"remap", "ns", ours.Remaps, judge.Paths, steady}
	path    = work{"path", "ns", ours.Paths, judge.Paths, steady}
	steer   = work{"crowd", "ns", ours.Crowd, judge.Crowds, steady}
)

var (
	rayBatch   = work{"ray", "ns", ours.RayBatch, judge.Rays, steady}
	sweepBatch = work{"sweep", "ns", ours.SweepBatch, judge.Probes, steady}
)

// at returns the work at another pace.
func (w work) at(p pace) work {
	w.pace = p
	return w
}

// peer is a driver, the ways of laying the scene out that it tries, and the ratio that we aim for against its best.
type peer struct {
	name    string
	layouts []string
	target  float64
	// ours, if it is set, stands in for a driver: the peer is another way of calling terrane.
	ours func(w *ours.World, threads int) (ours.Side, error)
}

func jolt(target float64) peer {
	return peer{name: "jolt", layouts: []string{"compound", "split", "bodies"}, target: target}
}

// joltAlone has a body for each static. That is the only layout in which one can be added or removed, and in a scene of
// one static or one terrain every layout comes to it.
func joltAlone(target float64) peer {
	return peer{name: "jolt", layouts: []string{"bodies"}, target: target}
}

func embree(target float64) peer {
	return peer{name: "embree", layouts: []string{"instances"}, target: target}
}

// recast tries each of its ways of dividing a tile into regions. Its searches are on the mesh that its manual calls the best.
func recast(target float64) peer {
	return peer{name: "recast", layouts: []string{"watershed", "monotone", "layers"}, target: target}
}

func detour(target float64) peer {
	return peer{name: "recast", layouts: []string{"watershed"}, target: target}
}

// singly is the peer of a batch: the same work, with a call for each query. Every batch has the same target.
func singly(w work) peer { return peer{name: "single", target: 1.5, ours: w.ours} }

type row struct {
	name    string
	work    work
	threads int
	scene   func() *scene.Scene
	peers   []peer
}

// effort is how much work a run does.
type effort struct {
	// rounds is how many rounds of a steady row are timed, and runs how often any other is played from its start.
	rounds, runs int
	// queries is the length of a query list: enough that what a round reads does not fit in a core's own caches.
	queries int
}

var (
	full  = effort{rounds: 21, runs: 3, queries: 100_000}
	quick = effort{rounds: 3, runs: 1, queries: 30_000}
)

func allRows(level scene.Shape, queries int) []row {
	ring := func() *scene.Scene { return scene.Ring(25, 25) }
	whole := func() *scene.Scene { return scene.Dense.Ring(25, 25) }
	dense := func() *scene.Scene { return whole().WithChecks() }
	patch := func() *scene.Scene { return scene.Dense.Ring(5, 5) }
	return []row{
		{"dense-swap", swap, 1, func() *scene.Scene { return scene.Dense.Sliding(25, 25, 1).WithChecks() }, []peer{jolt(10)}},
		{"dense-swap-25", swap, 1, func() *scene.Scene { return scene.Dense.Sliding(5, 5, 1).WithChecks() }, []peer{jolt(1)}},
		{"dense-prepare", prepare.at(long), 1, dense, []peer{jolt(2.5)}},
		{"dense-memory", memory, 1, dense, []peer{jolt(1.5)}},
		{"dense-probe", ray, 1, func() *scene.Scene { return patch().WithProbes(queries) }, []peer{jolt(3.5)}},
		{"dense-100m", ray, 1, func() *scene.Scene { return patch().WithSights(queries/2, 100) }, []peer{jolt(2)}},
		{"dense-sweep", sweep, 1, func() *scene.Scene { return patch().WithSweeps(queries / 5) }, []peer{jolt(2)}},
		{"dense-character", walk, 1, func() *scene.Scene { return patch().WithZigzaggers(200) }, []peer{jolt(2.5)}},
		{"batch-100m", rayBatch, 1, func() *scene.Scene { return patch().WithSights(queries/2, 100) }, []peer{singly(ray)}},
		{"batch-sweep", sweepBatch, 1, func() *scene.Scene { return patch().WithSweeps(queries / 5) }, []peer{singly(sweep)}},
		{"batch-100m-625", rayBatch, 1, func() *scene.Scene { return whole().WithSights(queries/2, 100) }, []peer{singly(ray)}},
		{"batch-sweep-625", sweepBatch, 1, func() *scene.Scene { return whole().WithSweeps(queries / 5) }, []peer{singly(sweep)}},
		{"swap", swap, 1, func() *scene.Scene { return scene.Sparse.Sliding(25, 25, 8).WithChecks() }, []peer{jolt(5)}},
		{"swap-6250", swap, 1, func() *scene.Scene { return scene.Sparse.Sliding(125, 50, 8).WithChecks() }, []peer{jolt(10)}},
		{"edit-200", edit, 1, func() *scene.Scene { return scene.Edited(200).WithChecks() }, []peer{joltAlone(0.1)}},
		{"edit-20000", edit, 1, func() *scene.Scene { return scene.Edited(20000).WithChecks() }, []peer{joltAlone(0.1)}},
		{"prepare", prepare, 1, func() *scene.Scene { return scene.Rebuilt(25, 25).WithChecks() }, []peer{jolt(1)}},
		{"memory", memory, 1, func() *scene.Scene { return ring().WithChecks() }, []peer{jolt(1)}},
		{"ray-probe", ray, 1, func() *scene.Scene { return ring().WithProbes(queries) }, []peer{jolt(3), embree(1.5)}},
		{"ray-100m", ray, 1, func() *scene.Scene { return ring().WithSights(queries, 100) }, []peer{jolt(1.5), embree(1)}},
		{"ray-1km", ray, 1, func() *scene.Scene { return ring().WithSights(queries, 1000) }, []peer{jolt(1)}},
		{"ray-level", ray, 1, func() *scene.Scene { return scene.Level(level, queries) }, []peer{joltAlone(1.5)}},
		{"sweep", sweep, 1, func() *scene.Scene { return ring().WithSweeps(queries / 2) }, []peer{jolt(1.5)}},
		{"overlap", overlap, 1, func() *scene.Scene { return ring().WithOverlaps(queries / 2) }, []peer{jolt(1.5)}},
		{"character", walk, 1, func() *scene.Scene { return ring().WithWalkers(500) }, []peer{jolt(2)}},
		{"pyramid", solve, 1, scene.Pyramid, []peer{joltAlone(1.2)}},
		{"pyramid-2t", solve, 2, scene.Pyramid, []peer{joltAlone(1.2)}},
		{"pile", solve, 1, scene.Pile, []peer{joltAlone(1)}},
		{"pile-2t", solve, 2, scene.Pile, []peer{joltAlone(1)}},
		{"joints", solve, 1, scene.Net, []peer{joltAlone(1.2)}},
		{"joints-2t", solve, 2, scene.Net, []peer{joltAlone(1.2)}},
		{"ragdolls", solve, 1, scene.Ragdolls, []peer{joltAlone(1.2)}},
		{"ragdolls-2t", solve, 2, scene.Ragdolls, []peer{joltAlone(1.2)}},
		{"compounds", solve, 1, scene.Compounds, []peer{joltAlone(1.2)}},
		{"compounds-2t", solve, 2, scene.Compounds, []peer{joltAlone(1.2)}},
		{"nav-level", mapAll, 1, func() *scene.Scene { return scene.Explored(level, 300) }, []peer{recast(2)}},
		{"nav-terrain", mapAll, 1, func() *scene.Scene { return scene.Rough().WithPaths(300, 100) }, []peer{recast(5)}},
		{"nav-edit", remap, 1, func() *scene.Scene { return scene.Rough().WithPaths(300, 100) }, []peer{recast(3)}},
		{"nav-path", path, 1, func() *scene.Scene { return scene.Ring(3, 3).WithPaths(queries/20, 100) }, []peer{detour(1.5)}},
		{"nav-far", path, 1, func() *scene.Scene { return scene.Ring(9, 3).WithPaths(queries/1000, 1500) }, []peer{detour(10)}},
		{"nav-crowd", steer, 1, func() *scene.Scene { return scene.Ring(1, 1).WithCrowd(500) }, []peer{detour(1.5)}},
	}
}
