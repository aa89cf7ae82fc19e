package joint

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// This file finds the mechanisms, which are the sets of joints that dynamic bodies connect, and decides which of them
// iteration cannot hold.
//
// An iterated joint is a spring that is tuned to its own two bodies. So it gives in proportion to the mass that it carries
// over theirs: about 0.07 mm for each unit of that ratio, under gravity and at four sub-steps.

const (
	// maxGive is the greatest sum of those ratios, along any path from the root, that is left to iteration.
	maxGive = 100
	// A tree within maxFirmGive, such as a ragdoll, has springs firmness times as stiff. A longer one would ring on those,
	// since a pass carries a load only one joint further, and so would a net.
	maxFirmGive, firmness = 30, 2
	// maxLeverage is how many times more easily an anchor may move by turning its body than by pushing it, before single
	// precision loses the difference.
	maxLeverage = 2e4
	// maxLoops is how many joints of a mechanism may close loops, for it to be solved directly. Each of their rows costs
	// a pass over the whole tree.
	maxLoops = 8
	// rigidFrequency, in Hz, is that of a spring which counts as a lock. Much higher, and a driven ragdoll of a child's size
	// wobbles; much lower, and an adult's is solved directly with no need.
	rigidFrequency = 80

	// Loads from outside show only in what they do. A joint that stays open by maxGap metres or maxBend radians for
	// patience ticks has its mechanism solved directly, until its load has been light for memory ticks.
	maxGap, maxBend  = 0.006, 0.1
	patience, memory = physics.TickRate / 3, 5 * physics.TickRate
)

// node is a dynamic body in a tree that spans a mechanism.
type node struct {
	body, parent int32
	// joint leads to the parent or, for the root, to what cannot move. It may be none.
	joint int32
	// load is the body with all that hangs from it.
	load load
	give float64
}

// load is the mass of some bodies, and bounds on its first and second moments about a point.
type load struct{ mass, moment, inertia float64 }

// from returns the load about a point that is a distance away.
func (l load) from(distance float64) load {
	moment := l.moment + float64(distance*l.mass)
	return load{l.mass, moment, l.inertia + float64(distance*(l.moment+moment))}
}

// survey is the mechanism that was last explored.
type survey struct {
	// nodes has each parent before its children. nodeOf is each body's place in it, counting from 1, or 0.
	nodes  []node
	nodeOf []int32
	// found lists the joints, and carriers the kinematic bodies that any are fixed to.
	found, carriers []int32
	// anchors counts the joints to what cannot move, and anchor is the first of them.
	anchors, anchor int32
}

// closesLoop reports whether a joint between two dynamic bodies is no edge of the tree, nor beside one.
func (s *survey) closesLoop(a, b int32) bool {
	a, b = s.nodeOf[a]-1, s.nodeOf[b]-1
	return s.nodes[a].parent != b && s.nodes[b].parent != a
}

// explore spans a mechanism from one of its bodies, and reports whether it has few enough loops to be solved directly.
func (s *Store) explore(root int32) bool {
	s.nodes, s.found, s.carriers = append(s.nodes[:0], node{body: root, parent: none, joint: none}), s.found[:0], s.carriers[:0]
	s.nodeOf[root], s.anchors = 1, 0
	loops := 0
	for n := int32(0); int(n) < len(s.nodes); n++ {
		i := s.nodes[n].body
		for at := range s.awakeOn(i) {
			switch other := s.joints[at].Other(i); {
			case !s.movable(other):
				if s.anchors++; s.anchors == 1 {
					s.anchor = at
				}
				if other != none {
					s.carriers = append(s.carriers, other)
				}
			case s.nodeOf[other] == 0:
				s.nodes = append(s.nodes, node{body: other, parent: n, joint: at})
				s.nodeOf[other] = int32(len(s.nodes))
			case s.nodeOf[other] <= n:
				continue // it was found from its other end
			case s.closesLoop(i, other):
				loops++
			}
			s.found = append(s.found, at)
		}
	}
	return loops <= maxLoops
}

// needsDirectSolver judges the mechanism that has been explored. It leaves the tree rooted where the mechanism is held,
// or else at the middle of its mass.
func (s *Store) needsDirectSolver() bool {
	var root int32
	if s.anchors > 0 {
		root, _ = s.DynamicBodies(s.anchor)
	} else {
		s.weigh()
		root = s.middle()
	}
	if root != s.nodes[0].body {
		for k := range s.nodes {
			s.nodeOf[s.nodes[k].body] = 0
		}
		s.explore(root)
	}
	if s.anchors > 0 {
		s.nodes[0].joint = s.anchor
	}
	s.weigh()
	for _, at := range s.found {
		if j := &s.joints[at]; j.DirectTicks > 0 || max(s.leverage(j, 0), s.leverage(j, 1)) > maxLeverage || s.fights(j) {
			return true
		}
	}
	for k := range s.nodes {
		if n := &s.nodes[k]; n.joint != none {
			if n.give = s.give(n); n.give > maxGive {
				return true
			}
		}
	}
	return false
}

// isFirm reports whether a mechanism that has been judged, and left to iteration, can have the stiffer springs.
func (s *survey) isFirm() bool {
	return len(s.found) == len(s.nodes)-1+min(int(s.anchors), 1) && !slices.ContainsFunc(s.nodes, func(n node) bool { return n.give > maxFirmGive })
}

// ownLoad returns a body's load about its centre.
func (s *Store) ownLoad(i int32) load {
	b := s.bodies.At(i)
	return load{mass: 1 / b.InvMass, inertia: float64(trace(&b.Inertia) / 3)}
}

func trace(t *geom.Tensor) float64 { return t.XX + t.YY + t.ZZ }

func (j *Entry) arm(side int) *vec { return [2]*vec{&j.A.Anchor, &j.B.Anchor}[side] }

// weigh sums each node's load, about its centre.
func (s *Store) weigh() {
	for k := range s.nodes {
		s.nodes[k].load = s.ownLoad(s.nodes[k].body)
	}
	for k := len(s.nodes) - 1; k > 0; k-- {
		n := &s.nodes[k]
		j, sum := &s.joints[n.joint], &s.nodes[n.parent].load
		l := n.load.from(j.A.Anchor.Len() + j.B.Anchor.Len())
		*sum = load{sum.mass + l.mass, sum.moment + l.moment, sum.inertia + l.inertia}
	}
}

// middle returns the body from which no branch has more than half of the mass.
func (s *Store) middle() int32 {
	k := len(s.nodes) - 1
	for k > 0 && float64(2*s.nodes[k].load.mass) <= s.nodes[0].load.mass {
		k--
	}
	return s.nodes[k].body
}

// give returns the sum of the ratios from the root to a node. A joint that locks a turn, or holds it with a stiff
// spring, also bends, by the ratio of inertias.
func (s *Store) give(n *node) float64 {
	j := &s.joints[n.joint]
	carried, bends := n.load.from(j.arm(j.side(n.body)).Len()), s.rigidity(j)
	var sum float64
	if n.parent != none {
		sum = s.nodes[n.parent].give
	}
	for side, i := range j.Bodies {
		if s.movable(i) {
			own := s.ownLoad(i).from(j.arm(side).Len())
			sum += carried.mass/own.mass + float64(bends*(carried.inertia/own.inertia))
		}
	}
	return sum
}

// rigidity returns how nearly a joint locks a turn, from 0 to 1. Iteration passes a stiff spring along a chain no better than a
// lock, and the chain then wobbles.
func (s *Store) rigidity(j *Entry) float64 {
	if s.formOf(j).Locked&wide.TurnRows != 0 {
		return 1
	}
	if j.Kind != Spherical {
		return 0
	}
	return min(1, float64(j.Frequency*j.Frequency/(rigidFrequency*rigidFrequency)))
}

// leverage returns m·Σ (r×u)·I⁻¹(r×u), over three axes u, for one end of a joint.
func (s *Store) leverage(j *Entry, side int) float64 {
	if !s.movable(j.Bodies[side]) {
		return 0
	}
	b, r := s.bodies.At(j.Bodies[side]), *j.arm(side)
	return (float64(r.LenSq()*trace(&b.InvInertia)) - r.Dot(b.InvInertia.Apply(r))) / b.InvMass
}

// watchStrain runs a joint's timers after a step, and reports whether it has begun or ceased to ask for the direct solver.
func (s *Store) watchStrain(j *Entry, r *wide.Joint) bool {
	ticks := int16(s.bodies.Ticks)
	if j.DirectTicks > 0 {
		if j.DirectTicks = max(0, j.DirectTicks-ticks); s.loaded(j, r) {
			j.DirectTicks = memory
		}
		return j.DirectTicks == 0
	}
	if j.OpenTicks += ticks; r.Linear.W <= maxGap && r.Angular.W <= maxBend {
		j.OpenTicks = 0
	}
	if j.OpenTicks >= patience {
		j.OpenTicks, j.DirectTicks = 0, memory
	}
	return j.DirectTicks > 0
}

// loaded reports whether iteration would let a joint's load open it half as far as it may. A soft row comes to rest where
// MassScale·BiasRate·C = ImpulseScale·K·λ.
func (s *Store) loaded(j *Entry, r *wide.Joint) bool {
	frameA, frameB, soft := &s.step.Frames[s.slot(j.Bodies[0])], &s.step.Frames[s.slot(j.Bodies[1])], &s.step.Softness
	inverse := frameA.InvTensor().Add(frameB.InvTensor())
	gap := float64(r.Linear.Vec().Len() * (frameA.InvMass() + frameB.InvMass()))
	bend := inverse.Apply(r.Angular.Vec()).Len()
	return max(gap/maxGap, bend/maxBend)*float64(soft.ImpulseScale) > float64(soft.MassScale)*float64(soft.BiasRate)/2
}
