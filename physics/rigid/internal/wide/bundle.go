package wide

// Bundle is up to eight contacts, no two of which share a movable body.
type Bundle struct {
	contacts       [Lanes]*Contact
	a, b           [Lanes]int32 // the bodies, as indexes into the step's motions and frames
	lanes, points  int32        // how many lanes are in use, and the most points in any
	hasRestitution bool
	rolls          bool     // some body has rolling resistance
	_              [22]byte // constraints start on a multiple of 32 bytes

	// The AVX2 kernels keep the same numbers here transposed: each field's eight values lie side by side, at eight
	// times the field's offset. So one kind of kernel must serve a bundle from Prepare to Store.
	constraints [Lanes]constraint
}

// Reset empties the bundle. Unused lanes read the immovable body at index still.
func (b *Bundle) Reset(still int32) {
	b.lanes, b.points, b.hasRestitution = 0, 0, false
	for l := range Lanes {
		b.a[l], b.b[l] = still, still
	}
}

// Add puts a contact between two indexes of the step in the next lane. Only the first may be immovable.
func (b *Bundle) Add(c *Contact, first, second int32) {
	b.contacts[b.lanes], b.a[b.lanes], b.b[b.lanes] = c, first, second
	b.lanes++
	b.points = max(b.points, int32(c.Normal.W))
	b.hasRestitution = b.hasRestitution || c.Radii.Z > 0
}

// HasRestitution reports whether any contact has restitution.
func (b *Bundle) HasRestitution() bool { return b.hasRestitution }

// Prepare works out what stays fixed for the step. The bundle may not be empty.
func (b *Bundle) Prepare(s *Step) {
	for l := b.lanes; l < Lanes; l++ {
		b.contacts[l] = b.contacts[0]
	}
	b.rolls = false
	for l := range b.lanes {
		b.rolls = b.rolls || s.Motions[b.a[l]].DeltaRot.W+s.Motions[b.b[l]].DeltaRot.W > 0
	}
	b.prepare(s)
}

// ApplyRestitution applies restitution, after the last sub-step.
func (b *Bundle) ApplyRestitution(s *Step) {
	if b.hasRestitution {
		b.applyRestitution(s)
	}
}

//wide:kernel prepare
func (b *Bundle) prepareLane(s *Step, l int32) {
	var c lane
	c.load(b, s, l)
	c.prepare(s, b.contacts[l])
	if b.hasRestitution {
		c.prepareRestitution(s, b.contacts[l])
	}
	if b.rolls {
		c.prepareRolling(s, b.contacts[l])
	}
}

// warmStartLane applies the impulses of the previous sub-step.
//
//wide:kernel WarmStart
func (b *Bundle) warmStartLane(s *Step, l int32) {
	var c lane
	c.load(b, s, l)
	c.warmStart()
	if b.rolls {
		c.warmStartRolling()
	}
	c.store(s)
}

// solveLane stops the bodies from closing and pushes them out of overlap.
//
//wide:kernel Solve
func (b *Bundle) solveLane(s *Step, l int32) {
	var c lane
	c.load(b, s, l)
	c.solve(s)
	c.store(s)
}

// relaxLane takes back the speed that Solve added, once the bodies have moved, and applies friction.
//
//wide:kernel Relax
func (b *Bundle) relaxLane(s *Step, l int32) {
	var c lane
	c.load(b, s, l)
	c.relax(s)
	if b.rolls {
		c.solveRolling()
	}
	c.store(s)
}

// measureApproachLane is for a bundle with restitution, after the first warm start.
//
//wide:kernel MeasureApproach
func (b *Bundle) measureApproachLane(s *Step, l int32) {
	var c lane
	c.load(b, s, l)
	c.measureApproach(s)
}

//wide:kernel applyRestitution
func (b *Bundle) applyRestitutionLane(s *Step, l int32) {
	var c lane
	c.load(b, s, l)
	c.applyRestitution()
	c.store(s)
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
