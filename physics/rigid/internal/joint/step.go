package joint

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// stepping is the scratch of the sub-steps.
type stepping struct {
	// solving lists the awake joints, and solvers has the same order. Each of islands is the part of them that holds
	// one set of dynamic bodies together.
	solving []int32
	solvers []Solver
	islands []index.Span
	forest  index.Forest
	// level is the part of islands whose bodies are at the level being solved.
	level []index.Span

	// These are the arguments of the jobs.
	step *wide.Step
	h    float64
	soft wide.Softness
	pass func(*Solver)
	jobs struct{ prepare, pass pool.Job }
}

// Fit sizes the scratch for the bodies that there are.
func (s *Store) Fit() { s.forest = index.Resize(s.forest, len(s.bodies.Bodies)) }

// Begin lists the joints that this step solves, and sets the entries of their bodies in constrained.
func (s *Store) Begin(constrained []uint64) {
	s.solving = s.Awake.List(s.solving)
	for _, at := range s.solving {
		for _, i := range s.joints[at].Bodies {
			if i != none {
				constrained[i] = 1
			}
		}
	}
	s.sortIntoIslands()
}

// levelOf returns the refinement of a joint's bodies.
func (s *Store) levelOf(at int32) uint8 {
	a, _ := s.DynamicBodies(at)
	return s.bodies.At(a).Refinement
}

// sortIntoIslands orders the joints. An island's joints are solved in order, which carries a load down a chain in one pass.
// Islands share no movable body, so a worker may take any.
func (s *Store) sortIntoIslands() {
	for _, at := range s.solving {
		a, b := s.DynamicBodies(at)
		s.forest[a], s.forest[b] = a, b
	}
	for _, at := range s.solving {
		s.forest.Unite(s.DynamicBodies(at))
	}
	root := func(at int32) int32 {
		a, _ := s.DynamicBodies(at)
		return s.forest.Root(a)
	}
	slices.SortFunc(s.solving, func(a, b int32) int {
		return cmp.Or(cmp.Compare(s.levelOf(a), s.levelOf(b)), cmp.Compare(root(a), root(b)), cmp.Compare(a, b))
	})
	s.islands = s.islands[:0]
	for k, at := range s.solving {
		if k == 0 || root(at) != root(s.solving[k-1]) {
			s.islands = append(s.islands, index.Span{First: int32(k)})
		}
		s.islands[len(s.islands)-1].End = int32(k + 1)
	}
	s.solvers = index.Resize(s.solvers, len(s.solving))
}

// Prepare works out the rows of the joints at one level of refinement, for sub-steps of h seconds. It returns
// how many there are, and Run then solves those.
func (s *Store) Prepare(level uint8, step *wide.Step, h float64, soft wide.Softness) (joints int) {
	s.step, s.h, s.soft = step, h, soft
	from := func(level uint8) int {
		return sort.Search(len(s.islands), func(k int) bool { return s.levelOf(s.solving[s.islands[k].First]) >= level })
	}
	s.level = s.islands[from(level):from(level+1)]
	s.bodies.Pool.Run(s.jobs.prepare, len(s.level), 1+16*len(s.islands)/(1+len(s.solving)))
	for _, island := range s.level {
		joints += int(island.End - island.First)
	}
	return joints
}

func (s *Store) prepareJob(_, first, end int) {
	for k := s.level[first].First; k < s.level[end-1].End; k++ {
		j := &s.joints[s.solving[k]]
		var ends [2]Body
		for side, i := range j.Bodies {
			slot, centre, rot := int32(len(s.step.Motions)-1), vec{}, geom.Identity() // the static world
			if i != none {
				slot, centre, rot = s.bodies.Slots[i], s.bodies.Pose(i).Centre, s.bodies.Pose(i).Rot
			}
			ends[side] = Body{Motion: &s.step.Motions[slot], Frame: &s.step.Frames[slot], Centre: centre, Rot: rot}
		}
		s.solvers[k].Prepare(&j.Joint, &ends[0], &ends[1], s.h, s.soft)
	}
}

// Run makes one pass over the joints. A worker takes about 16 at a time.
func (s *Store) Run(pass func(*Solver)) {
	s.pass = pass
	s.bodies.Pool.Run(s.jobs.pass, len(s.level), 1+16*len(s.islands)/(1+len(s.solving)))
}

func (s *Store) passJob(_, first, end int) {
	for k := s.level[first].First; k < s.level[end-1].End; k++ {
		s.pass(&s.solvers[k])
	}
}

// Finish records each joint's load, and reports and passes to remove those that bore too much. It also keeps a motor's
// bodies awake while it turns, however slowly.
func (s *Store) Finish(remove func(at int32)) {
	const dt = physics.TickSeconds
	for k, at := range s.solving {
		j := &s.joints[at]
		before := j.last
		finite := s.solvers[k].Finish()
		if j.last = j.Position; j.MotorMax > 0 && j.MotorSpeed != 0 && math.Abs(j.Position-before) > math.Abs(j.MotorSpeed)*(dt/2) {
			s.WakeBodies(at)
		}
		if finite && (j.BreakForce > 0 && j.Force.Len() > j.BreakForce || j.BreakTorque > 0 && j.Torque.Len() > j.BreakTorque) {
			event := s.world.Emit(physics.JointBroke, j.Bodies[0])
			if event.Joint, event.Impulse = s.id(at), float64(j.Force.Len()*dt); j.Bodies[1] != none {
				event.Other = s.world.Search.Thing(body.Ref(j.Bodies[1]))
			}
			remove(at)
		}
	}
}
