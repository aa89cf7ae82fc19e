package dynamics

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
)

// prepareJoints sorts the taut joints into machines. The joints of one are solved in order, which carries a load
// down a chain in one pass. Machines share no movable body, so workers may take any.
func (e *Engine) prepareJoints() {
	for _, at := range e.pulling {
		a, b := e.movedBy(at)
		e.parent[a], e.parent[b] = a, b
	}
	for _, at := range e.pulling {
		e.unite(e.movedBy(at))
	}
	machine := func(at int32) int32 {
		a, _ := e.movedBy(at)
		return e.root(a)
	}
	slices.SortFunc(e.pulling, func(a, b int32) int { return cmp.Or(cmp.Compare(machine(a), machine(b)), cmp.Compare(a, b)) })
	e.machines = e.machines[:0]
	for k, at := range e.pulling {
		if k == 0 || machine(at) != machine(e.pulling[k-1]) {
			e.machines = append(e.machines, span{first: int32(k)})
		}
		e.machines[len(e.machines)-1].end = int32(k + 1)
	}
	e.solvers = resize(e.solvers, len(e.pulling))
	e.pool.Run(e.jobs.rig, len(e.pulling), 16)
}

// movedBy returns the dynamic bodies of a joint, or its only one twice.
func (e *Engine) movedBy(at int32) (a, b int32) {
	a, b = e.joints[at].body[0], e.joints[at].body[1]
	if e.poses[a].kind != physics.DynamicBody {
		return b, b
	}
	if b == none || e.poses[b].kind != physics.DynamicBody {
		return a, a
	}
	return a, b
}

// machineGrain is how many machines make about 16 joints.
func (e *Engine) machineGrain() int { return 1 + 16*len(e.machines)/(1+len(e.pulling)) }

func (e *Engine) rigJob(_, first, end int) {
	for k := first; k < end; k++ {
		j := &e.joints[e.pulling[k]]
		var ends [2]joint.Body
		for side, i := range j.body {
			slot := e.slotOf(i)
			ends[side] = joint.Body{Motion: &e.step.Motions[slot], Frame: &e.step.Frames[slot], Rot: geom.Identity()}
			if i != none {
				ends[side].Centre, ends[side].Rot = e.poses[i].centre, e.poses[i].rot
			}
		}
		e.solvers[k].Prepare(&j.Joint, &ends[0], &ends[1], e.h, e.jointSoft)
	}
}

func (e *Engine) pullJob(_, first, end int) {
	for k := e.machines[first].first; k < e.machines[end-1].end; k++ {
		e.jointPass(&e.solvers[k])
	}
}

// breakJoints removes those that bore too much. It also keeps a motor's bodies awake while it turns, however slowly.
func (e *Engine) breakJoints() {
	for k, at := range e.pulling {
		j := &e.joints[at]
		before := j.last
		finite := e.solvers[k].Finish()
		if j.last = j.Position; j.MotorMax > 0 && j.MotorSpeed != 0 && math.Abs(j.Position-before) > math.Abs(j.MotorSpeed)*(dt/2) {
			e.WakeJoint(at)
		}
		if finite && (j.BreakForce > 0 && j.Force.Len() > j.BreakForce || j.BreakTorque > 0 && j.Torque.Len() > j.BreakTorque) {
			event := e.World.Emit(physics.JointBroke, j.body[0])
			if event.Joint, event.Impulse = e.jointID(at), float64(j.Force.Len()*dt); j.body[1] != none {
				event.Other = e.World.Search.Thing(ownerThing(j.body[1]))
			}
			e.RemoveJoint(at)
		}
	}
}
