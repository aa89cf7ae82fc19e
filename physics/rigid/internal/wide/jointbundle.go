package wide

// JointBundle is up to eight joints of one form, no two of which share a movable body.
type JointBundle struct {
	joints [Lanes]*Joint
	a, b   [Lanes]int32 // the bodies, as indexes into the step's motions and frames
	lanes  int32
	form   JointForm
	_      [36]byte // constraints start on a cache line

	constraints [Lanes]jointConstraint
}

// noJoint is what unused lanes read. It is never written.
var noJoint Joint

// Read fills the bundle with some joints of a form. It need not be repeated while they stay as Finish wrote them.
func (b *JointBundle) Read(form JointForm, from []Joint) {
	b.form, b.lanes = form, int32(len(from))
	for l := range Lanes {
		if b.joints[l] = &noJoint; l < len(from) {
			b.joints[l] = &from[l]
		}
	}
	b.read()
}

// Join puts a lane's joint between two indexes of the step.
func (b *JointBundle) Join(l int, first, second int32) { b.a[l], b.b[l] = first, second }

// Driven reports whether more than limits act on any joint.
func (b *JointBundle) Driven() bool { return b.form.Driven != 0 }

// Prepare builds the rows, as a step begins. Unused lanes read the last of its bodies, which cannot move.
func (b *JointBundle) Prepare(s *JointStep) {
	for l := int(b.lanes); l < Lanes; l++ {
		b.Join(l, int32(len(s.Motions)-1), int32(len(s.Motions)-1))
	}
	b.place(s)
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

// withRows tells a function how many rows to go through: none that turn, if it can do without them. A plain ball joint has a
// case to itself, so that it is compiled with no test left in it.
func (c *jointLane) withRows(do func(rows int)) {
	switch {
	case c.turns():
		do(ConeRow)
	case c.form.Travel == Pinned:
		do(FirstTurnRow)
	default:
		do(FirstTurnRow)
	}
}

//wide:kernel read
func (b *JointBundle) readLane(l int32) {
	c := jointLane{jointConstraint: &b.constraints[l], form: &b.form}
	c.read(b.joints[l])
}

//wide:kernel place flat
func (b *JointBundle) placeLane(s *JointStep, l int32) {
	c := jointLane{jointConstraint: &b.constraints[l]}
	c.place(s, b.a[l], b.b[l])
}

//wide:kernel follow flat
func (b *JointBundle) followLane(s *JointStep, l int32) {
	var c jointLane
	c.load(b, s, l)
	c.follow()
	c.withRows(func(rows int) { c.factor(rows) })
}

// warmStartLane applies the impulses of the previous sub-step.
//
//wide:kernel WarmStart flat
func (b *JointBundle) warmStartLane(s *JointStep, l int32) {
	var c jointLane
	c.load(b, s, l)
	c.withRows(func(rows int) { c.warmStart(rows) })
	c.store(b, s, l)
}

// solveLane holds the joint and draws it back to where it should be.
//
//wide:kernel Solve flat
func (b *JointBundle) solveLane(s *JointStep, l int32) {
	var c jointLane
	c.load(b, s, l)
	c.withRows(func(rows int) { c.solve(s, true, rows) })
	c.store(b, s, l)
}

//wide:kernel relax flat
func (b *JointBundle) relaxLane(s *JointStep, l int32) {
	var c jointLane
	c.load(b, s, l)
	c.withRows(func(rows int) { c.solve(s, false, rows) })
	c.store(b, s, l)
}

//wide:kernel finish flat
func (b *JointBundle) finishLane(s *JointStep, l int32) {
	var c jointLane
	c.load(b, s, l)
	c.withRows(func(rows int) { c.finish(b.joints[l], rows) })
}
