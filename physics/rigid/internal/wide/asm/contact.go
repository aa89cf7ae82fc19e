package main

// This file follows ../contact.go, which derives the equations: each function does the same operations as its
// namesake there. What it adds is where each number lives. hold puts one in a register, and keep on the
// stack.

const (
	maxPoints        = 4
	sweeps           = 4
	touchingDistance = 0.002
	earlyFriction    = 0.25
	footprint        = 0.02
)

type velocities struct {
	k                        *kernel
	velA, spinA, velB, spinB vec
}

// loadVelocities keeps all twelve numbers in registers, which leaves four to work in.
func loadVelocities(k *kernel) velocities {
	p := velocities{k: k}
	a := k.bodies("Motion", "a")
	p.velA, p.spinA = vec(k.gather(a, "Vel", 3)), vec(k.gather(a, "Spin", 3))
	b := k.bodies("Motion", "b")
	p.velB, p.spinB = vec(k.gather(b, "Vel", 3)), vec(k.gather(b, "Spin", 3))
	return p
}

func (p velocities) store() {
	p.k.scatter("a", p.velA, p.spinA)
	p.k.scatter("b", p.velB, p.spinB)
}

func loadToStack(k *kernel) velocities {
	p := velocities{k: k}
	m := k.bodies("Motion", "a")
	p.velA, p.spinA = k.vector(m, "Vel"), k.vector(m, "Spin")
	m = k.bodies("Motion", "b")
	p.velB, p.spinB = k.vector(m, "Vel"), k.vector(m, "Spin")
	return p
}

func (p velocities) speed(direction vec, owner path) num {
	return p.velB.minus(p.velA).dot(direction).plus(p.angularSpeed(owner))
}

func (p velocities) angularSpeed(owner path) num {
	jacobian := owner.field("jacobian", "jacobian")
	return p.spinB.dot(jacobian.vec("angularB")).minus(p.spinA.dot(jacobian.vec("angularA")))
}

func (p velocities) applyImpulse(direction vec, owner path, impulse num) {
	p.applyLinear(direction, impulse)
	p.applyAngularAt(owner, impulse)
}

func (p velocities) applyLinear(direction vec, impulse num) {
	k := p.k
	k.setVec(p.velA, p.velA.minus(direction.times(k.hold(impulse.times(k.rows().num("invMassA"))))))
	k.setVec(p.velB, p.velB.plus(direction.times(k.hold(impulse.times(k.rows().num("invMassB"))))))
}

func (p velocities) applyAngularAt(owner path, impulse num) {
	jacobian := owner.field("jacobian", "jacobian")
	p.applyAngular(jacobian.vec("responseA"), jacobian.vec("responseB"), impulse)
}

func (p velocities) applyAngular(a, b vec, impulse num) {
	p.k.setVec(p.spinA, p.spinA.minus(a.times(impulse)))
	p.k.setVec(p.spinB, p.spinB.plus(b.times(impulse)))
}

func replace(k *kernel, accumulated, next num) num {
	next = k.hold(next)
	change := k.hold(next.minus(accumulated))
	k.set(accumulated, next)
	return change
}

func tangent(k *kernel, i int) path { return k.rows().field("tangent", "tangentConstraint").index(i) }

type body struct {
	rotation, invInertia mat
	invMass              num
}

func gatherBody(k *kernel, side string) body {
	r := k.bodies("Frame", side)
	x, xy := k.quad(r, "X")
	y, xz := k.quad(r, "Y")
	z, yz := k.quad(r, "Z")
	d, invMass := k.quad(r, "InvInertia")
	return body{mat{x, y, z}, mat{{d[0], xy, xz}, {xy, d[1], yz}, {xz, yz, d[2]}}, invMass}
}

func setJacobian(k *kernel, owner path, a, b body, armA, armB, direction vec) num {
	jacobian := owner.field("jacobian", "jacobian")
	angularA, angularB, responseA, responseB := jacobian.vec("angularA"), jacobian.vec("angularB"), jacobian.vec("responseA"), jacobian.vec("responseB")
	k.setVec(angularA, armA.cross(direction))
	k.setVec(angularB, armB.cross(direction))
	k.setVec(responseA, a.invInertia.apply(angularA))
	k.setVec(responseB, b.invInertia.apply(angularB))
	return k.keep(a.invMass.plus(b.invMass).plus(angularA.dot(responseA)).plus(angularB.dot(responseB)))
}

func reciprocal(x num) num { return ifAbove(x, constant(1e-30), constant(1).over(x)) }

func prepare(k *kernel) {
	rows, zero, one := k.rows(), constant(0), constant(1)
	a, b := gatherBody(k, "a"), gatherBody(k, "b")
	p := loadToStack(k)

	c := k.contacts()
	local, count := k.quad(c, "Normal")
	offset, friction := k.quad(c, "Offset")
	radii, twist := k.quad(c, "Radii")
	radiusA, radiusB, restitution := radii[0], radii[1], radii[2]
	slide := k.vector(c, "Friction")

	normal := rows.vec("normal")
	k.setVec(normal, a.rotation.apply(local))
	k.set(rows.num("invMassA"), a.invMass)
	k.set(rows.num("invMassB"), b.invMass)
	k.set(rows.num("friction"), friction)
	k.set(rows.num("totalImpulse"), zero)
	for _, f := range [][2]string{{"biasRate", "BiasRate"}, {"massScale", "MassScale"}} {
		soft, firm := k.softness("Dynamic", f[1]), k.softness("Static", f[1])
		k.set(rows.num(f[0]), firm.plus(ifAbove(a.invMass, zero, soft.minus(firm))))
	}

	none := vec{zero, zero, zero}
	var armB [maxPoints]vec
	for i := range armB {
		armB[i] = k.keepVec(none)
	}
	centreA, centreB, weights := k.keepVec(none), k.keepVec(none), k.keep(zero)
	k.eachPoint(func(i int, point path) {
		live := func(x num) num { return ifAbove(count, constant(float32(i)), x) }
		onA, impulse := k.quad(c.point(i), "A")
		armA := k.keepVec(a.rotation.apply(onA).plus(normal.times(radiusA)))
		k.setVec(armB[i], b.rotation.apply(k.vector(c.point(i), "B")).minus(normal.times(radiusB)))
		separation := point.num("separation")
		k.set(separation, offset.plus(armB[i]).minus(armA).dot(normal))
		k.set(point.num("baseSeparation"), separation)
		k.set(point.num("effectiveMass"), live(reciprocal(setJacobian(k, point, a, b, armA, armB[i], normal))))
		k.set(point.num("impulse"), live(impulse))
		closing := k.hold(zero.minus(p.speed(normal, point)))
		k.set(point.num("restitutionSpeed"), ifAbove(closing, k.setting("RestitutionThreshold"), closing.times(restitution)))
		k.set(point.num("restitutionImpulse"), zero)
		for j := range i {
			u, v := point.field("jacobian", "jacobian"), k.point(j).field("jacobian", "jacobian")
			k.set(coupling(k, i, j), a.invMass.plus(b.invMass).plus(u.vec("angularA").dot(v.vec("responseA"))).plus(u.vec("angularB").dot(v.vec("responseB"))))
		}

		far := k.hold(greater(separation.times(constant(1/touchingDistance)), one))
		weight := k.hold(live(one.over(far.times(far))))
		k.setVec(centreA, centreA.plus(armA.times(weight)))
		k.setVec(centreB, centreB.plus(armB[i].times(weight)))
		k.set(weights, weights.plus(weight))
	})
	k.set(weights, reciprocal(weights))
	k.setVec(centreA, centreA.times(weights))
	k.setVec(centreB, centreB.times(weights))
	k.eachPoint(func(i int, point path) {
		arm := k.keepVec(armB[i].minus(centreB))
		k.set(point.num("twistRadius"), sqrt(arm.dot(arm)).plus(greater(radiusA, radiusB).times(constant(footprint))))
	})
	prepareFriction(k, a, b, centreA, centreB, slide)

	twistResponseA, twistResponseB := rows.vec("twistResponseA"), rows.vec("twistResponseB")
	k.setVec(twistResponseA, a.invInertia.apply(normal))
	k.setVec(twistResponseB, b.invInertia.apply(normal))
	k.set(rows.num("twistMass"), reciprocal(k.hold(twistResponseA.plus(twistResponseB).dot(normal))))
	k.set(rows.num("twistImpulse"), twist)
}

func prepareFriction(k *kernel, a, b body, armA, armB, slide vec) {
	n, zero, one := k.rows().vec("normal"), constant(0), constant(1)
	sign := k.keep(ifAbove(n[2], zero, constant(2)).minus(one))
	f := k.keep(constant(-1).over(sign.plus(n[2])))
	g := k.keep(n[0].times(n[1]).times(f))
	direction := [2]vec{
		{one.plus(sign.times(n[0]).times(n[0]).times(f)), sign.times(g), zero.minus(sign.times(n[0]))},
		{g, sign.plus(n[1].times(n[1]).times(f)), zero.minus(n[1])},
	}
	var diagonal [2]num
	for i := range direction {
		t := tangent(k, i)
		k.setVec(t.vec("direction"), direction[i])
		diagonal[i] = setJacobian(k, t, a, b, armA, armB, t.vec("direction"))
		k.set(t.num("impulse"), slide.dot(t.vec("direction")))
	}
	u, v := tangent(k, 0).field("jacobian", "jacobian"), tangent(k, 1).field("jacobian", "jacobian")
	cross := k.hold(u.vec("angularA").dot(v.vec("responseA")).plus(u.vec("angularB").dot(v.vec("responseB"))))
	k.set(k.rows().num("tangentMass"), reciprocal(k.hold(greater(diagonal[0], diagonal[1]).plus(greater(cross, zero.minus(cross))))))
}

func warmStart(k *kernel) {
	p, rows := loadVelocities(k), k.rows()
	sum := k.hold(constant(0))
	k.eachPoint(func(_ int, point path) {
		impulse := k.hold(point.num("impulse"))
		k.set(sum, sum.plus(impulse))
		p.applyAngularAt(point, impulse)
	})
	p.applyLinear(rows.vec("normal"), sum)
	for i := range 2 {
		t := tangent(k, i)
		p.applyImpulse(t.vec("direction"), t, k.hold(t.num("impulse")))
	}
	p.applyAngular(rows.vec("twistResponseA"), rows.vec("twistResponseB"), k.hold(rows.num("twistImpulse")))
	p.store()
}

// goal returns Ċ + bias and the mass scale of a point, given its Ċ.
type goal func(point path, speed num) (excess, scale num)

func solveNormals(k *kernel, accumulator string, goalOf goal) velocities {
	rows, zero := k.rows(), constant(0)
	p, normal := loadToStack(k), rows.vec("normal")
	closing := k.keep(p.velB.minus(p.velA).dot(normal))
	var unclamped, impulse, mass [maxPoints]num
	for i := range unclamped {
		unclamped[i], impulse[i], mass[i] = k.hold(zero), k.hold(zero), k.hold(zero)
	}
	k.eachPoint(func(i int, point path) {
		excess, scale := goalOf(point, closing.plus(p.angularSpeed(point)))
		scale = k.hold(scale)
		k.set(unclamped[i], point.num(accumulator).minus(excess.times(point.num("effectiveMass"))).times(scale))
		k.set(mass[i], point.num("effectiveMass").times(scale))
		k.set(impulse[i], point.num(accumulator))
	})
	sweep := func() {
		k.eachPoint(func(i int, _ path) {
			change := replace(k, impulse[i], greater(unclamped[i], zero))
			for j := range unclamped {
				if j != i {
					k.set(unclamped[j], unclamped[j].minus(mass[j].times(coupling(k, i, j)).times(change)))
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
		k.set(change[i], impulse[i].minus(point.num(accumulator)))
		k.set(point.num(accumulator), impulse[i])
	})
	p = velocities{k, k.holdVec(p.velA), k.holdVec(p.spinA), k.holdVec(p.velB), k.holdVec(p.spinB)}
	p.applyLinear(normal, k.hold(change[0].plus(change[1]).plus(change[2].plus(change[3]))))
	k.eachPoint(func(i int, point path) { p.applyAngularAt(point, k.hold(change[i])) })
	return p
}

func coupling(k *kernel, i, j int) num {
	return k.rows().element("coupling", max(i, j)*(max(i, j)-1)/2+min(i, j))
}

func solve(k *kernel) {
	rows, zero := k.rows(), constant(0)
	p := solveNormals(k, "impulse", func(point path, speed num) (num, num) {
		separation := point.num("separation")
		bias := greater(lesser(separation, zero).times(rows.num("biasRate")), zero.minus(k.setting("MaxPushSpeed"))).
			plus(greater(separation, zero).times(k.setting("InvH")))
		return speed.plus(bias), greater(ifAbove(separation, zero, constant(1)), rows.num("massScale"))
	})
	solveFriction(p, k.rows().num("tangentMass").times(constant(earlyFriction)))
	p.store()
}

func updateSeparations(k *kernel) {
	moved := velocities{k: k}
	m := k.bodies("Motion", "a")
	moved.velA, moved.spinA = vec(k.gather(m, "DeltaPos", 3)), vec(k.gather(m, "DeltaRot", 3))
	m = k.bodies("Motion", "b")
	moved.velB, moved.spinB = vec(k.gather(m, "DeltaPos", 3)), vec(k.gather(m, "DeltaRot", 3))
	k.eachPoint(func(_ int, point path) {
		k.set(point.num("separation"), moved.speed(k.rows().vec("normal"), point).plus(point.num("baseSeparation")))
	})
}

func relax(k *kernel) {
	updateSeparations(k)
	p := solveNormals(k, "impulse", func(point path, speed num) (num, num) {
		separation := point.num("separation")
		return speed.plus(greater(separation, constant(0)).times(k.setting("InvH"))), ifAbove(constant(touchingDistance), separation, constant(1))
	})
	totalImpulse := k.rows().num("totalImpulse")
	k.set(totalImpulse, totalImpulse.plus(solveFriction(p, k.rows().num("tangentMass"))))
	p.store()
}

func solveFriction(p velocities, tangentMass num) num {
	k := p.k
	rows, zero := k.rows(), constant(0)
	normalImpulse, maxTwist, normal := k.keep(zero), k.keep(zero), rows.vec("normal")
	k.eachPoint(func(_ int, point path) {
		impulse := point.num("impulse")
		k.set(normalImpulse, normalImpulse.plus(impulse))
		k.set(maxTwist, maxTwist.plus(impulse.times(point.num("twistRadius"))))
	})

	twist := rows.num("twistImpulse")
	k.set(maxTwist, maxTwist.times(rows.num("friction")))
	free := twist.minus(p.spinB.minus(p.spinA).dot(normal).times(rows.num("twistMass")))
	p.applyAngular(rows.vec("twistResponseA"), rows.vec("twistResponseB"), replace(k, twist, greater(lesser(free, maxTwist), zero.minus(maxTwist))))

	var unclamped [2]num
	for i := range unclamped {
		t := tangent(k, i)
		unclamped[i] = k.keep(t.num("impulse").minus(p.speed(t.vec("direction"), t).times(tangentMass)))
	}
	length := greater(sqrt(unclamped[0].times(unclamped[0]).plus(unclamped[1].times(unclamped[1]))), constant(1e-18))
	scale := k.keep(lesser(normalImpulse.times(rows.num("friction")).over(length), constant(1)))
	for i := range unclamped {
		t := tangent(k, i)
		p.applyImpulse(t.vec("direction"), t, replace(k, t.num("impulse"), unclamped[i].times(scale)))
	}
	return normalImpulse
}

func applyRestitution(k *kernel) {
	zero := constant(0)
	solveNormals(k, "restitutionImpulse", func(point path, speed num) (num, num) {
		restitutionSpeed := point.num("restitutionSpeed")
		return speed.minus(restitutionSpeed), ifAbove(lesser(restitutionSpeed, k.rows().num("totalImpulse")), zero, ifAbove(constant(touchingDistance), point.num("separation"), constant(1)))
	}).store()
}

func storeImpulses(k *kernel) {
	const w = 3
	c, total := k.contacts(), k.keep(k.rows().num("totalImpulse"))
	k.eachPoint(func(i int, point path) {
		k.scatterNumber(c.point(i), "A", w, point.num("impulse"))
		k.set(total, total.plus(point.num("restitutionImpulse")))
	})
	u, v := tangent(k, 0), tangent(k, 1)
	for axis, slide := range k.keepVec(u.vec("direction").times(u.num("impulse")).plus(v.vec("direction").times(v.num("impulse")))) {
		k.scatterNumber(c, "Friction", axis, slide)
	}
	k.scatterNumber(c, "Friction", w, total)
	k.scatterNumber(c, "Radii", w, k.rows().num("twistImpulse"))
}
