package main

const (
	maxPoints = 4
	// sweeps is how often the points of one contact are gone over in each pass.
	sweeps = 4
	// touchGap is the gap, in metres, under which a point counts as touching.
	touchGap = 0.002
	// earlyFriction is the share of a full correction that sliding friction makes before the bodies move. With none,
	// a light body rocks for long under a heavy one. With all of it, a large stack never stops humming.
	earlyFriction = 0.25
	// patch is the radius of the spot on which a round shape stands, as a share of its own. Without it a ball
	// would spin on the spot for ever.
	patch = 0.02
)

// pair is the velocities of the two bodies.
type pair struct {
	k                        *kernel
	velA, spinA, velB, spinB vec
}

// load keeps all twelve numbers in registers, which leaves four to work in.
func load(k *kernel) pair {
	p := pair{k: k}
	a := k.bodies("Motion", "a")
	p.velA, p.spinA = vec(k.gather(a, "Vel", 3)), vec(k.gather(a, "Spin", 3))
	b := k.bodies("Motion", "b")
	p.velB, p.spinB = vec(k.gather(b, "Vel", 3)), vec(k.gather(b, "Spin", 3))
	return p
}

func (p pair) save() {
	p.k.scatter("a", p.velA, p.spinA)
	p.k.scatter("b", p.velB, p.spinB)
}

func loadToStack(k *kernel) pair {
	p := pair{k: k}
	m := k.bodies("Motion", "a")
	p.velA, p.spinA = k.vector(m, "Vel"), k.vector(m, "Spin")
	m = k.bodies("Motion", "b")
	p.velB, p.spinB = k.vector(m, "Vel"), k.vector(m, "Spin")
	return p
}

// speed is how fast B's point leaves A's along a direction: (vB + wB×rB - vA - wA×rA)·d.
func (p pair) speed(along vec, owner path) num {
	return p.velB.minus(p.velA).dot(along).plus(p.turning(owner))
}

func (p pair) turning(owner path) num {
	lever := owner.field("lever", "lever")
	return p.spinB.dot(lever.vec("armB")).minus(p.spinA.dot(lever.vec("armA")))
}

// strike gives B an impulse along a direction, and A its opposite.
func (p pair) strike(along vec, owner path, impulse num) {
	p.shove(along, impulse)
	p.turnAt(owner, impulse)
}

func (p pair) shove(along vec, impulse num) {
	k := p.k
	k.setVec(p.velA, p.velA.minus(along.times(k.hold(impulse.times(k.rows().num("lightA"))))))
	k.setVec(p.velB, p.velB.plus(along.times(k.hold(impulse.times(k.rows().num("lightB"))))))
}

func (p pair) turnAt(owner path, impulse num) {
	lever := owner.field("lever", "lever")
	p.turn(lever.vec("turnA"), lever.vec("turnB"), impulse)
}

func (p pair) turn(a, b vec, impulse num) {
	p.k.setVec(p.spinA, p.spinA.minus(a.times(impulse)))
	p.k.setVec(p.spinB, p.spinB.plus(b.times(impulse)))
}

// advance replaces an accumulated impulse and returns the change.
func advance(k *kernel, accumulated, next num) num {
	next = k.hold(next)
	change := k.hold(next.minus(accumulated))
	k.set(accumulated, next)
	return change
}

func tangent(k *kernel, i int) path { return k.rows().field("tangent", "tangentRows").index(i) }

// body is a frame, gathered.
type body struct {
	rotation, inverse mat
	light             num
}

func gatherBody(k *kernel, side string) body {
	r := k.bodies("Frame", side)
	x, xy := k.quad(r, "X")
	y, xz := k.quad(r, "Y")
	z, yz := k.quad(r, "Z")
	d, light := k.quad(r, "InvInertia")
	return body{mat{x, y, z}, mat{{d[0], xy, xz}, {xy, d[1], yz}, {xz, yz, d[2]}}, light}
}

// setLever fills a lever, and returns the speed that a unit impulse gives: 1/mA + 1/mB + Σ (r×d)·I⁻¹(r×d).
func setLever(k *kernel, owner path, a, b body, fromA, fromB, along vec) num {
	lever := owner.field("lever", "lever")
	armA, armB, turnA, turnB := lever.vec("armA"), lever.vec("armB"), lever.vec("turnA"), lever.vec("turnB")
	k.setVec(armA, fromA.cross(along))
	k.setVec(armB, fromB.cross(along))
	k.setVec(turnA, a.inverse.apply(armA))
	k.setVec(turnB, b.inverse.apply(armB))
	return k.keep(a.light.plus(b.light).plus(armA.dot(turnA)).plus(armB.dot(turnB)))
}

func reciprocal(x num) num { return ifAbove(x, constant(1e-30), constant(1).over(x)) }

func prepare(k *kernel) {
	rows, zero, one := k.rows(), constant(0), constant(1)
	a, b := gatherBody(k, "a"), gatherBody(k, "b")
	p := loadToStack(k)

	c := k.contacts()
	local, count := k.quad(c, "Normal")
	offset, friction := k.quad(c, "Offset")
	round, twist := k.quad(c, "Radii")
	radiusA, radiusB, restitution := round[0], round[1], round[2]
	slide := k.vector(c, "Friction")

	normal := rows.vec("normal")
	k.setVec(normal, a.rotation.apply(local))
	k.set(rows.num("lightA"), a.light)
	k.set(rows.num("lightB"), b.light)
	k.set(rows.num("friction"), friction)
	k.set(rows.num("total"), zero)
	for _, f := range [][2]string{{"rate", "BiasRate"}, {"scale", "MassScale"}} {
		soft, firm := k.softness("Dynamic", f[1]), k.softness("Static", f[1])
		k.set(rows.num(f[0]), firm.plus(ifAbove(a.light, zero, soft.minus(firm))))
	}

	// Each body is struck at its own point, so a contact that is still ahead acts where it will be. Friction acts at
	// the mean of the points, weighted toward those that touch.
	none := vec{zero, zero, zero}
	var fromB [maxPoints]vec
	for i := range fromB {
		fromB[i] = k.keepVec(none)
	}
	centreA, centreB, weights := k.keepVec(none), k.keepVec(none), k.keep(zero)
	k.eachPoint(func(i int, point path) {
		live := func(x num) num { return ifAbove(count, constant(float32(i)), x) }
		onA, impulse := k.quad(c.point(i), "A")
		fromA := k.keepVec(a.rotation.apply(onA).plus(normal.times(radiusA)))
		k.setVec(fromB[i], b.rotation.apply(k.vector(c.point(i), "B")).minus(normal.times(radiusB)))
		gap := point.num("gap")
		k.set(gap, offset.plus(fromB[i]).minus(fromA).dot(normal))
		k.set(point.num("start"), gap)
		k.set(point.num("mass"), live(reciprocal(setLever(k, point, a, b, fromA, fromB[i], normal))))
		k.set(point.num("impulse"), live(impulse))
		closing := k.hold(zero.minus(p.speed(normal, point)))
		k.set(point.num("rebound"), ifAbove(closing, k.setting("RestitutionThreshold"), closing.times(restitution)))
		k.set(point.num("bounced"), zero)
		for j := range i {
			u, v := point.field("lever", "lever"), k.point(j).field("lever", "lever")
			k.set(coupling(k, i, j), a.light.plus(b.light).plus(u.vec("armA").dot(v.vec("turnA"))).plus(u.vec("armB").dot(v.vec("turnB"))))
		}

		far := k.hold(greater(gap.times(constant(1/touchGap)), one))
		weight := k.hold(live(one.over(far.times(far))))
		k.setVec(centreA, centreA.plus(fromA.times(weight)))
		k.setVec(centreB, centreB.plus(fromB[i].times(weight)))
		k.set(weights, weights.plus(weight))
	})
	k.set(weights, reciprocal(weights))
	k.setVec(centreA, centreA.times(weights))
	k.setVec(centreB, centreB.times(weights))
	k.eachPoint(func(i int, point path) {
		arm := k.keepVec(fromB[i].minus(centreB))
		k.set(point.num("reach"), root(arm.dot(arm)).plus(greater(radiusA, radiusB).times(constant(patch))))
	})
	prepareFriction(k, a, b, centreA, centreB, slide)

	twistA, twistB := rows.vec("twistA"), rows.vec("twistB")
	k.setVec(twistA, a.inverse.apply(normal))
	k.setVec(twistB, b.inverse.apply(normal))
	k.set(rows.num("twistMass"), reciprocal(k.hold(twistA.plus(twistB).dot(normal))))
	k.set(rows.num("twistImpulse"), twist)
}

// prepareFriction gives both tangents one mass, from a bound on the larger eigenvalue of their 2×2 system. With
// the full inverse, a sliding plank's friction would not oppose its motion.
func prepareFriction(k *kernel, a, b body, fromA, fromB, slide vec) {
	n, zero, one := k.rows().vec("normal"), constant(0), constant(1)
	// Two unit vectors square to n and to each other, with no branch.
	sign := k.keep(ifAbove(n[2], zero, constant(2)).minus(one))
	f := k.keep(constant(-1).over(sign.plus(n[2])))
	g := k.keep(n[0].times(n[1]).times(f))
	along := [2]vec{
		{one.plus(sign.times(n[0]).times(n[0]).times(f)), sign.times(g), zero.minus(sign.times(n[0]))},
		{g, sign.plus(n[1].times(n[1]).times(f)), zero.minus(n[1])},
	}
	var give [2]num
	for i := range along {
		t := tangent(k, i)
		k.setVec(t.vec("along"), along[i])
		give[i] = setLever(k, t, a, b, fromA, fromB, t.vec("along"))
		k.set(t.num("impulse"), slide.dot(t.vec("along")))
	}
	u, v := tangent(k, 0).field("lever", "lever"), tangent(k, 1).field("lever", "lever")
	cross := k.hold(u.vec("armA").dot(v.vec("turnA")).plus(u.vec("armB").dot(v.vec("turnB"))))
	k.set(k.rows().num("slideMass"), reciprocal(k.hold(greater(give[0], give[1]).plus(greater(cross, zero.minus(cross))))))
}

func warmStart(k *kernel) {
	p, rows := load(k), k.rows()
	sum := k.hold(constant(0))
	k.eachPoint(func(_ int, point path) {
		impulse := k.hold(point.num("impulse"))
		k.set(sum, sum.plus(impulse))
		p.turnAt(point, impulse)
	})
	p.shove(rows.vec("normal"), sum)
	for i := range 2 {
		t := tangent(k, i)
		p.strike(t.vec("along"), t, k.hold(t.num("impulse")))
	}
	p.turn(rows.vec("twistA"), rows.vec("twistB"), k.hold(rows.num("twistImpulse")))
	p.save()
}

// aim is what a point asks for, given its speed: the speed that it has in excess, and the share of the impulse to
// remove that which it takes. A share under 1 makes it soft.
type aim func(point path, speed num) (excess, share num)

// press solves the points of each contact together, and returns the velocities. Solved one after another, the first
// corner of a box that lands flat would take most of the blow and tip it. So the points are swept several times
// over their 4×4 system, which costs far less than going through the bodies' velocities, and then applied once.
func press(k *kernel, accumulator string, ask aim) pair {
	rows, zero := k.rows(), constant(0)
	p, normal := loadToStack(k), rows.vec("normal")
	closing := k.keep(p.velB.minus(p.velA).dot(normal))
	var wanted, have, mass [maxPoints]num
	for i := range wanted {
		wanted[i], have[i], mass[i] = k.hold(zero), k.hold(zero), k.hold(zero)
	}
	k.eachPoint(func(i int, point path) {
		excess, share := ask(point, closing.plus(p.turning(point)))
		share = k.hold(share)
		k.set(wanted[i], point.num(accumulator).minus(excess.times(point.num("mass"))).times(share))
		k.set(mass[i], point.num("mass").times(share))
		k.set(have[i], point.num(accumulator))
	})
	sweep := func() {
		k.eachPoint(func(i int, _ path) {
			change := advance(k, have[i], greater(wanted[i], zero))
			for j := range wanted {
				if j != i {
					k.set(wanted[j], wanted[j].minus(mass[j].times(coupling(k, i, j)).times(change)))
				}
			}
		})
	}
	sweep()
	k.ifPoints(1, func() { k.repeat(sweeps-1, sweep) })

	var change [maxPoints]num
	for i := range change {
		change[i] = k.keep(zero)
	}
	k.eachPoint(func(i int, point path) {
		k.set(change[i], have[i].minus(point.num(accumulator)))
		k.set(point.num(accumulator), have[i])
	})
	p = pair{k, k.holdVec(p.velA), k.holdVec(p.spinA), k.holdVec(p.velB), k.holdVec(p.spinB)}
	p.shove(normal, k.hold(change[0].plus(change[1]).plus(change[2].plus(change[3]))))
	k.eachPoint(func(i int, point path) { p.turnAt(point, k.hold(change[i])) })
	return p
}

// coupling is the speed at one point that a unit impulse at another gives.
func coupling(k *kernel, i, j int) num {
	return k.rows().element("coupling", max(i, j)*(max(i, j)-1)/2+min(i, j))
}

// push lets a point with a gap close it within the sub-step, and no more. One that overlaps is a soft spring.
func push(k *kernel) {
	rows, zero := k.rows(), constant(0)
	p := press(k, "impulse", func(point path, speed num) (num, num) {
		gap := point.num("gap")
		bias := greater(lesser(gap, zero).times(rows.num("rate")), zero.minus(k.setting("MaxPushSpeed"))).
			plus(greater(gap, zero).times(k.setting("InvH")))
		return speed.plus(bias), greater(ifAbove(gap, zero, constant(1)), rows.num("scale"))
	})
	rub(p, k.rows().num("slideMass").times(constant(earlyFriction)))
	p.save()
}

// measureGaps follows each gap to first order in the bodies' motion, with the same levers as its speed. That is
// exact for a rolling ball, whose point of contact does not turn with it.
func measureGaps(k *kernel) {
	moved := pair{k: k}
	m := k.bodies("Motion", "a")
	moved.velA, moved.spinA = vec(k.gather(m, "DeltaPos", 3)), vec(k.gather(m, "DeltaRot", 3))
	m = k.bodies("Motion", "b")
	moved.velB, moved.spinB = vec(k.gather(m, "DeltaPos", 3)), vec(k.gather(m, "DeltaRot", 3))
	k.eachPoint(func(_ int, point path) {
		k.set(point.num("gap"), moved.speed(k.rows().vec("normal"), point).plus(point.num("start")))
	})
}

// relax leaves alone the points that have not arrived. After the last sub-step it would otherwise slow a body for
// a collision in the next step, which might never come, and which would rebound with too little speed if it did.
func relax(k *kernel) {
	measureGaps(k)
	p := press(k, "impulse", func(point path, speed num) (num, num) {
		gap := point.num("gap")
		return speed.plus(greater(gap, constant(0)).times(k.setting("InvH"))), ifAbove(constant(touchGap), gap, constant(1))
	})
	total := k.rows().num("total")
	k.set(total, total.plus(rub(p, k.rows().num("slideMass"))))
	p.save()
}

// rub applies friction, and returns the normal impulse that it depends on.
func rub(p pair, slideMass num) num {
	k := p.k
	rows, zero := k.rows(), constant(0)
	pressure, grip, normal := k.keep(zero), k.keep(zero), rows.vec("normal")
	k.eachPoint(func(_ int, point path) {
		impulse := point.num("impulse")
		k.set(pressure, pressure.plus(impulse))
		k.set(grip, grip.plus(impulse.times(point.num("reach"))))
	})

	// Twisting is resisted by the friction at each point times its distance from the centre.
	twist := rows.num("twistImpulse")
	k.set(grip, grip.times(rows.num("friction")))
	free := twist.minus(p.spinB.minus(p.spinA).dot(normal).times(rows.num("twistMass")))
	p.turn(rows.vec("twistA"), rows.vec("twistB"), advance(k, twist, greater(lesser(free, grip), zero.minus(grip))))

	// Sliding is resisted by an impulse inside Coulomb's circle.
	var wanted [2]num
	for i := range wanted {
		t := tangent(k, i)
		wanted[i] = k.keep(t.num("impulse").minus(p.speed(t.vec("along"), t).times(slideMass)))
	}
	size := greater(root(wanted[0].times(wanted[0]).plus(wanted[1].times(wanted[1]))), constant(1e-18))
	share := k.keep(lesser(pressure.times(rows.num("friction")).over(size), constant(1)))
	for i := range wanted {
		t := tangent(k, i)
		p.strike(t.vec("along"), t, advance(k, t.num("impulse"), wanted[i].times(share)))
	}
	return pressure
}

// bounce makes the points that did collide leave at their share of the speed at which they came.
func bounce(k *kernel) {
	zero := constant(0)
	press(k, "bounced", func(point path, speed num) (num, num) {
		rebound := point.num("rebound")
		return speed.minus(rebound), ifAbove(lesser(rebound, k.rows().num("total")), zero, ifAbove(constant(touchGap), point.num("gap"), constant(1)))
	}).save()
}
