package wide

// This file is the geometry of each kind of joint: its constraints C, and their Jacobians J, so that Ċ = J·v.
//
// Notation: v and w are a body's velocity and angular velocity, and r the arm from its centre to its anchor. d runs from
// B's anchor to A's, and a and b are the axes of the two ends. q is the rotation of A's end in the axes of B's.
// J multiplies [vA, wA, vB, wB]. Every row has one of two shapes, for some direction u:
//
//	travel:  Ċ = (vA + wA×rA - vB - wB×rB)·u    J = [u, rA×u, -u, -(rB×u)]
//	turn:    Ċ = (wA - wB)·u                    J = [0, u, 0, -u]

// follow builds the rows where the bodies now are.
func (c *jointLane) follow() {
	turnA, turnB := turnedBy(c.motionA.DeltaRot.xyz()), turnedBy(c.motionB.DeltaRot.xyz())
	armA, armB := turnA.rotate(c.startArmA), turnB.rotate(c.startArmB)
	d := c.offset.plus(armA).minus(armB).plus(c.motionA.DeltaPos.xyz().minus(c.motionB.DeltaPos.xyz()))
	c.armA, c.armB = armA, armB
	switch c.form.Travel {
	case Pinned:
		c.pin(d)
	case Sliding:
		c.slide(d, turnB.after(c.startRotB).axes())
	case Spanning:
		c.span(d)
	}
	if c.turns() || c.form.Turn == Swinging {
		c.followTurn(turnA.after(c.startRotA), turnB.after(c.startRotB))
	}
}

func (c *jointLane) followTurn(rotA, rotB quat) {
	q := rotB.inverse().after(rotA).shortest()
	if c.form.Acting&(1<<TwistRow) != 0 || c.form.Turn == Swinging {
		c.followTwist(q)
	}
	switch c.form.Turn {
	case Unmeasured:
	case Fixed:
		c.fix(q, rotB)
	case Hinged:
		c.hinge(q, rotB)
	case Ball:
		c.ball(q, rotA, rotB)
	case Swinging:
		c.swing(q, rotB)
	}
}

// pin measures travel along the world's axes, for a joint whose anchors meet: C = d.
func (c *jointLane) pin(d vec) { c.position[0], c.position[1], c.position[2] = d.x, d.y, d.z }

// slide measures travel along each axis u of B's end, which turns with B:
//
//	C = d·u
//	Ċ = (vA + wA×rA - vB - wB×rB)·u + d·(wB×u)
//
// That is a travel row with rB + d for rB, so B takes the impulse where A's anchor now is.
func (c *jointLane) slide(d vec, axesB mat) {
	c.linear, c.armB = axesB, c.armB.plus(d)
	c.measure(0, axesB.x.dot(d))
	c.measure(1, axesB.y.dot(d))
	c.measure(2, axesB.z.dot(d))
}

// span measures the distance between the anchors: C = |d|, with u = d/|d|. Its other two rows lie across that.
func (c *jointLane) span(d vec) {
	d.y += tiny
	length := sqrt(d.dot(d))
	u := d.times(reciprocal(length))
	across := tangents(u)
	c.linear, c.position[0], c.position[1] = mat{across[0], across[1], u}, 0, 0
	c.measure(AxisRow, length)
}

func (c *jointLane) measure(row int, travel float32) {
	c.position[row], c.stretch[row] = travel, travel-c.axes[row].Target
}

// followTwist finds the twist: the turn about the axis that is left when the swing is undone by the shortest way. It is
// the rotation (0, 0, q.z, q.w), and counts whole turns. Its row is
//
//	u = (a + b)/(1 + a·b)
func (c *jointLane) followTwist(q quat) {
	c.twist = unwrap(angleOf(q.v.z, q.w), c.twist)
	c.measure(TwistRow, c.twist)
}

// twistRow returns that u if exact is 1, and a if it is 0. It is a too where the axes are opposite, since the twist has
// no meaning there.
func twistRow(a, b vec, exact float32) vec {
	exact = ifAbove(a.dot(b), -0.999, exact)
	return a.plus(b.times(exact)).times(1 / (1 + float32(exact*a.dot(b))))
}

// fix measures a small turn about each axis u of B's end. A turn by θ about n has q.v = n·sin(θ/2), so C = 2·q.v is about θ·n.
func (c *jointLane) fix(q, rotB quat) {
	c.angular = rotB.axes()
	c.position[3], c.position[4], c.position[5] = q.v.x+q.v.x, q.v.y+q.v.y, q.v.z+q.v.z
}

// hinge measures how far a has tilted from b, and the twist about b. For each of the other two axes u of B's end,
//
//	C = (b×a)·u
//	Ċ = (b×((wA - wB)×a))·u = (wA - wB)·u, where a = b
func (c *jointLane) hinge(q, rotB quat) {
	a := q.axes().z
	c.angular, c.position[3], c.position[4] = rotB.axes(), -a.y, a.x
}

// ball turns about the axes of A's end, where A's inertia stays the same. Its third row is the twist's, if a limit or a
// motor acts on that. With θ the angle between a and b, and u = a×b/|a×b|, about which A turns toward b, its cone is
//
//	C = cone - θ ≥ 0
//
// Its spring has C = e·u for each row, where e is the rotation vector from the target to A's end.
func (c *jointLane) ball(q, rotA, rotB quat) {
	axes := rotA.axes()
	c.angular = mat{axes.x, axes.y, twistRow(axes.z, rotB.axes().z, c.exactTwist)}
	c.position[3], c.position[4] = 0, 0
	if c.form.Acting&(1<<ConeRow) != 0 {
		b := q.inverse().axes().z
		scale := 1 / (hypot(b.x, b.y) + tiny)
		c.coneX, c.coneY = -float32(b.y*scale), float32(b.x*scale)
		c.position[ConeRow] = c.cone - angleOf(hypot(q.v.x, q.v.y), hypot(q.v.z, q.w))
	}
	if c.form.Driven != 0 {
		off := rotA.after(rotB.after(c.target).inverse()).shortest()
		sine := sqrt(off.v.dot(off.v))
		e := c.angular.apply(off.v.times(angleOf(sine, off.w) / (sine + tiny)))
		c.stretch[3], c.stretch[4], c.stretch[5] = e.x, e.y, e.z
	}
}

// swing measures the twist, and the swing as a rotation vector θ·n in the axes of B's end, where n = b×a/sin θ. With
// p = b×n, which is where n moves as a goes round b,
//
//	C = θ·n
//	Ċ = θ̇·n + θ·ṅ,  θ̇ = (wA - wB)·n,  ṅ = p·((wA - wB)·(a×n))/sin θ
func (c *jointLane) swing(q, rotB quat) {
	axesB, a := rotB.axes(), q.axes().z
	x, y := 1e-6-a.y, a.x // the bias gives n a direction where there is no swing
	sine := hypot(x, y) + tiny
	x, y = x/sine, y/sine
	angle := angleOf(sine, abs(1+a.z))
	n, a := axesB.combine(vec{x, y, 0}), axesB.combine(a)
	m := a.cross(n).times(lesser(angle/sine, 20))
	c.angular = mat{n.times(x).minus(m.times(y)), n.times(y).plus(m.times(x)), twistRow(a, axesB.z, 1)}
	c.measure(3, float32(angle*x))
	c.measure(4, float32(angle*y))
}
