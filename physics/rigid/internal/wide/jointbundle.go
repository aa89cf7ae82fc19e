package wide

// JointBundle is up to eight joints of one form, no two of which share a movable body.
type JointBundle struct {
	joints [Lanes]*Joint
	a, b   [Lanes]int32 // the bodies, as indexes into the step's motions and frames
	lanes  int32
	form   JointForm
	_      [40]byte // constraints start on a cache line

	constraints [Lanes]jointConstraint
}

// Reset empties the bundle, for joints of a form. Unused lanes read the immovable body at index still.
func (b *JointBundle) Reset(form JointForm, still int32) {
	b.form, b.lanes = form, 0
	for l := range Lanes {
		b.a[l], b.b[l] = still, still
	}
}

// Add puts the joint between two indexes of the step in the next lane.
func (b *JointBundle) Add(first, second int32) {
	b.a[b.lanes], b.b[b.lanes] = first, second
	b.lanes++
}

// Driven reports whether more than limits act on any joint.
func (b *JointBundle) Driven() bool { return b.form.Driven != 0 }

// Prepare reads a joint for each lane, and builds the rows. The bundle may not be empty.
func (b *JointBundle) Prepare(s *JointStep, from *[Lanes]Joint) {
	for l := range int32(Lanes) {
		b.joints[l] = &from[min(l, b.lanes-1)]
	}
	b.prepare(s)
	b.follow(s)
}

// Relax follows the bodies, which have moved, and takes back the speed that Solve added.
func (b *JointBundle) Relax(s *JointStep) {
	b.follow(s)
	b.relax(s)
}

// Finish writes the joint of each lane.
func (b *JointBundle) Finish(s *JointStep, to *[Lanes]Joint) {
	for l := range Lanes {
		b.joints[l] = &to[l]
	}
	b.finish(s)
}

func (c *jointLane) load(b *JointBundle, s *JointStep, l int32) {
	c.jointConstraint, c.form, c.motionA, c.motionB = &b.constraints[l], &b.form, &s.Motions[b.a[l]], &s.Motions[b.b[l]]
	c.velA, c.spinA, c.velB, c.spinB = c.motionA.Vel.xyz(), c.motionA.Spin.xyz(), c.motionB.Vel.xyz(), c.motionB.Spin.xyz()
}

// store writes the velocities back. It leaves alone the immovable bodies, which workers share.
func (c *jointLane) store(b *JointBundle, s *JointStep, l int32) {
	if b.a[l] < s.Movable {
		c.motionA.Vel, c.motionA.Spin = c.velA.quad(), c.spinA.quad()
	}
	if b.b[l] < s.Movable {
		c.motionB.Vel, c.motionB.Spin = c.velB.quad(), c.spinB.quad()
	}
}

// withRows tells a function how many rows to go through: none that turn, if it can do without them.
func (c *jointLane) withRows(do func(rows int)) {
	if c.turns() {
		do(ConeRow)
	} else {
		do(FirstTurnRow)
	}
}

//wide:kernel prepare
func (b *JointBundle) prepareLane(s *JointStep, l int32) {
	var c jointLane
	c.load(b, s, l)
	c.prepare(b.joints[l], &s.Frames[b.a[l]], &s.Frames[b.b[l]])
}

//wide:kernel follow
func (b *JointBundle) followLane(s *JointStep, l int32) {
	var c jointLane
	c.load(b, s, l)
	c.follow()
	c.withRows(func(rows int) { c.factor(rows) })
}

// warmStartLane applies the impulses of the previous sub-step.
//
//wide:kernel WarmStart
func (b *JointBundle) warmStartLane(s *JointStep, l int32) {
	var c jointLane
	c.load(b, s, l)
	c.withRows(func(rows int) { c.warmStart(rows) })
	c.store(b, s, l)
}

// solveLane holds the joint and draws it back to where it should be.
//
//wide:kernel Solve
func (b *JointBundle) solveLane(s *JointStep, l int32) {
	var c jointLane
	c.load(b, s, l)
	c.withRows(func(rows int) { c.solve(s, true, rows) })
	c.store(b, s, l)
}

//wide:kernel relax
func (b *JointBundle) relaxLane(s *JointStep, l int32) {
	var c jointLane
	c.load(b, s, l)
	c.withRows(func(rows int) { c.solve(s, false, rows) })
	c.store(b, s, l)
}

//wide:kernel finish
func (b *JointBundle) finishLane(s *JointStep, l int32) {
	var c jointLane
	c.load(b, s, l)
	c.withRows(func(rows int) { c.finish(b.joints[l], rows) })
}
