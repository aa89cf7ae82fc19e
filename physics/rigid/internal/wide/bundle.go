package wide

import "slices"

// Bundle is up to eight contacts, no two of which share a movable body.
type Bundle struct {
	contacts       [Lanes]*Contact
	a, b           [Lanes]int32 // the bodies, as indexes into the step's motions and frames
	lanes, points  int32        // how many lanes are in use, and the most points in any
	hasRestitution bool
	rebounds       bool
	rolls          bool     // some body has rolling resistance
	static         bool     // every first body is the static world
	_              [20]byte // constraints start on a multiple of 32 bytes

	// The kernels in assembly keep the same numbers here transposed: each field's eight values lie side by side, at eight
	// times the field's offset. So one kind of kernel must serve a bundle from Prepare to Store.
	constraints [Lanes]constraint
	// approach is the speed of each lane's fastest point, of those that may rebound.
	approach [Lanes]float32
}

// Reset empties the bundle. still is the index of the static world, which unused lanes read too.
func (b *Bundle) Reset(still int32) {
	b.lanes, b.points, b.hasRestitution, b.static = 0, 0, false, true
	for l := range Lanes {
		b.a[l], b.b[l] = still, still
	}
}

// Add puts a contact between two indexes of the step in the next lane. Only the first may be immovable.
func (b *Bundle) Add(c *Contact, first, second int32) {
	b.static = b.static && first == b.a[b.lanes]
	b.contacts[b.lanes], b.a[b.lanes], b.b[b.lanes] = c, first, second
	b.lanes++
	b.points = max(b.points, int32(c.Normal.W))
	b.hasRestitution = b.hasRestitution || c.Radii.Z > 0
}

// MayRebound reports whether any point of a prepared bundle has restitution, and is closing fast enough for it.
func (b *Bundle) MayRebound() bool { return b.rebounds }

// IsElasticPair reports whether some contact has restitution, and some is between two bodies.
func (b *Bundle) IsElasticPair() bool { return b.hasRestitution && !b.static }

// Prepare works out what stays fixed for the step. The bundle may not be empty.
func (b *Bundle) Prepare(s *Step) {
	for l := b.lanes; l < Lanes; l++ {
		b.contacts[l] = b.contacts[0]
	}
	b.rolls = false
	for l := int32(0); l < b.lanes && !s.NoRolling; l++ {
		b.rolls = b.rolls || s.Motions[b.a[l]].DeltaRot.W+s.Motions[b.b[l]].DeltaRot.W > 0
	}
	b.prepare(s)
	b.rebounds = b.hasRestitution && slices.ContainsFunc(b.approach[:b.lanes], func(speed float32) bool { return speed > 0 })
}

// ApplyRestitution applies restitution, after the last sub-step.
func (b *Bundle) ApplyRestitution(s *Step) {
	if b.rebounds {
		b.applyRestitution(s)
	}
}

// run loads a lane and does a pass on it. The assembly has the pass twice, once for the static world.
// The pass captures the lane: given as an argument, the lane would escape to the heap.
func (b *Bundle) run(c *lane, s *Step, l int32, pass func()) {
	if b.static {
		c.load(b, s, l, true)
		pass()
	} else {
		c.load(b, s, l, false)
		pass()
	}
}

//wide:kernel prepare flat
func (b *Bundle) prepareLane(s *Step, l int32) {
	var c lane
	b.run(&c, s, l, func() {
		c.prepare(s, b.contacts[l])
		if b.hasRestitution {
			c.prepareRestitution(s, b.contacts[l])
			var fastest float32
			for i := range c.points {
				fastest = greater(fastest, c.rebound[i].approachSpeed)
			}
			b.approach[l] = fastest
		}
		if b.rolls {
			c.prepareRolling(s, b.contacts[l])
		}
	})
}

// warmStartLane applies the impulses of the previous sub-step.
//
//wide:kernel WarmStart flat
func (b *Bundle) warmStartLane(s *Step, l int32) {
	var c lane
	b.run(&c, s, l, func() {
		c.warmStart()
		if b.rolls {
			c.warmStartRolling()
		}
		c.store(s)
	})
}

// solveLane stops the bodies from closing and pushes them out of overlap.
//
//wide:kernel Solve flat
func (b *Bundle) solveLane(s *Step, l int32) {
	var c lane
	b.run(&c, s, l, func() {
		c.solve(s)
		c.store(s)
	})
}

// relaxLane takes back the speed that Solve added, once the bodies have moved, and applies friction.
//
//wide:kernel Relax flat
func (b *Bundle) relaxLane(s *Step, l int32) {
	var c lane
	b.run(&c, s, l, func() {
		c.relax(s)
		if b.rolls {
			c.solveRolling()
		}
		c.store(s)
	})
}

// measureApproachLane is for a bundle with restitution, after the first warm start.
//
//wide:kernel MeasureApproach
func (b *Bundle) measureApproachLane(s *Step, l int32) {
	var c lane
	b.run(&c, s, l, func() { c.measureApproach(s) })
}

//wide:kernel applyRestitution
func (b *Bundle) applyRestitutionLane(s *Step, l int32) {
	var c lane
	b.run(&c, s, l, func() {
		c.applyRestitution()
		c.store(s)
	})
}

// storeLane writes the impulses back to the contact, for the next step to start from.
//
//wide:kernel Store
func (b *Bundle) storeLane(l int32) {
	b.constraints[l].storeImpulses(b.contacts[l], b.points)
	if b.rolls {
		b.constraints[l].storeRolling(b.contacts[l])
	}
}
