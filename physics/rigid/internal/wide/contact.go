package wide

// This file is the contact solver, for one lane of a bundle. After a change, run go generate.
//
// Notation: x, v and w are a body's centre, velocity and angular velocity, m and I its mass and inertia, and r the
// arm from its centre to a contact point. n is the normal, from A to B, h the sub-step, and λ an impulse.

const (
	// sweeps is how often the points of one manifold are iterated over in each pass.
	sweeps = 4
	// touchingDistance is the separation, in metres, under which a point counts as touching.
	touchingDistance = 0.002
	// earlyFriction is the share of a full correction that sliding friction makes before the bodies move. With none,
	// a light body rocks for long under a heavy one. With all of it, a large stack never stops humming.
	earlyFriction = 0.25
	// footprint is the radius of the spot on which a round shape stands, as a share of its own. Without it a ball
	// would spin on the spot for ever.
	footprint = 0.02
	// openingSpeed, in m/s, is more than a contact reaches as it settles under a steady load.
	openingSpeed = 0.2
	// slightLean is the cosine of 0.01 radians.
	slightLean = 0.99995
)

// prepare works out the normal constraints, which stay fixed for the step. Each point keeps the bodies apart:
//
//	C = (xB + rB - xA - rA)·n ≥ 0
//	Ċ = (vB + wB×rB - vA - wA×rA)·n
//	J = [-n, -(rA×n), n, rB×n]
//	K = J M⁻¹ Jᵀ = 1/mA + 1/mB + (rA×n)·IA⁻¹(rA×n) + (rB×n)·IB⁻¹(rB×n)
//
// The effective mass is 1/K. Each body has its own point, so a contact that is still ahead acts where it will be.
// A lane with fewer points than the bundle gives the others no mass and no impulse, and so they do nothing.
func (c *lane) prepare(s *Step, contact *Contact) {
	frameA, frameB := &s.Frames[c.a], &s.Frames[c.b]
	if c.inertiaB = frameB.symmetricInvInertia(); !c.static {
		c.inertiaA = frameA.symmetricInvInertia()
	}
	invMassA, invMassB := frameA.InvInertia.W, frameB.InvInertia.W
	count, radiusA, radiusB := contact.Normal.W, contact.Radii.X, contact.Radii.Y
	fromA := func(v vec) vec {
		if !c.static {
			v = frameA.rotate(v)
		}
		return v
	}
	actual := fromA(contact.Normal.xyz())
	normal := upright(s, contact, actual, lesser(invMassA, invMassB))
	lean := normal.cross(actual)

	c.normal = normal
	c.invMassA, c.invMassB, c.friction, c.totalImpulse = invMassA, invMassB, contact.Offset.W, 0
	c.biasRate = s.Static.BiasRate + ifAbove(invMassA, 0, s.Dynamic.BiasRate-s.Static.BiasRate)
	c.massScale = s.Static.MassScale + ifAbove(invMassA, 0, s.Dynamic.MassScale-s.Static.MassScale)

	// Friction acts at the mean of the points, weighted toward those that touch.
	var centreA, centreB vec
	var weights float32
	var armsB [MaxPoints]vec
	for i := range c.points {
		p, point := &c.points[i], &contact.Points[i]
		coreA, coreB := fromA(point.A.xyz()), frameB.rotate(point.B.xyz())
		separation := contact.Offset.xyz().plus(coreB).minus(coreA).dot(actual) - (radiusA + radiusB) + point.B.W
		armA := coreA.minus(lean.cross(coreA)).plus(normal.times(radiusA))
		armB := coreB.minus(lean.cross(coreB)).minus(normal.times(radiusB))
		p.separation, p.baseSeparation, armsB[i] = separation, separation, armB

		k := c.setJacobian(&p.jacobian, armA.cross(normal), armB.cross(normal))
		p.effectiveMass, p.impulse = ifAbove(count, float32(i), reciprocal(k)), ifAbove(count, float32(i), point.A.W)
		for j := range i {
			c.coupling[i*(i-1)/2+j] = invMassA + invMassB + c.angularCoupling(&p.jacobian, &c.points[j].jacobian)
		}

		c.rebound[i].impulse = 0

		far := greater(float32(separation*(1/touchingDistance)), 1)
		weight := ifAbove(count, float32(i), 1/float32(far*far))
		centreA, centreB, weights = centreA.plus(armA.times(weight)), centreB.plus(armB.times(weight)), weights+weight
	}
	centreA, centreB = centreA.times(reciprocal(weights)), centreB.times(reciprocal(weights))
	for i := range c.points {
		arm := armsB[i].minus(centreB)
		c.points[i].twistRadius = sqrt(arm.dot(arm)) + float32(greater(radiusA, radiusB)*footprint)
	}
	c.prepareFriction(contact, centreA, centreB)
}

// upright returns the normal that a contact pushes along.
//
// Springs let a tall stack bend, and a stack that leans puts its own weight to bending it further. Above some height
// that wins, and the stack buckles, where one of rigid blocks would stand. So a face that bears several times the weight
// of either body takes no notice of a slight lean: its normal and its arms stay as they were, and only C follows.
func upright(s *Step, contact *Contact, actual vec, invMass float32) vec {
	points, old := &contact.Points, contact.Upright.xyz()
	load := (points[0].A.W + points[1].A.W) + (points[2].A.W + points[3].A.W)
	held := ifAbove(contact.Normal.W, 2, ifAbove(float32(load*invMass), s.HeavyLoad, ifAbove(old.dot(actual), slightLean, 1)))
	return vec{ifAboveElse(held, 0, old.x, actual.x), ifAboveElse(held, 0, old.y, actual.y), ifAboveElse(held, 0, old.z, actual.z)}
}

// prepareFriction works out the three friction constraints, which act at the centre of the manifold. They bind
// speeds, and have no C. Sliding, along each of two tangents t:
//
//	Ċ = (vB + wB×rB - vA - wA×rA)·t
//	J = [-t, -(rA×t), t, rB×t]
//	K = J M⁻¹ Jᵀ, which is 2×2
//
// Both tangents get one mass, from a bound on K's larger eigenvalue: max(K₁₁, K₂₂) + |K₁₂|. With the full inverse,
// a sliding plank's friction would not oppose its motion. Twisting about the normal:
//
//	Ċ = (wB - wA)·n
//	J = [0, -n, 0, n]
//	K = n·(IA⁻¹ + IB⁻¹)n
func (c *lane) prepareFriction(contact *Contact, armA, armB vec) {
	normal := c.normal
	var k [2]float32
	for i, direction := range tangents(normal) {
		t := &c.tangent[i]
		t.direction = direction
		k[i] = c.setJacobian(&t.jacobian, armA.cross(direction), armB.cross(direction))
		t.impulse = contact.Friction.xyz().dot(direction)
	}
	c.tangentMass = reciprocal(greater(k[0], k[1]) + abs(c.angularCoupling(&c.tangent[0].jacobian, &c.tangent[1].jacobian)))

	twist := jacobian{normal, normal}
	c.twistMass, c.twistImpulse = reciprocal(c.angularCoupling(&twist, &twist)), contact.Radii.W
}

// warmStart applies the impulses of the previous sub-step, v += M⁻¹ Jᵀ λ, so that the passes only correct them.
func (c *lane) warmStart() {
	var impulses [MaxPoints]float32
	for i := range c.points {
		impulses[i] = c.points[i].impulse
	}
	c.applyNormals(&impulses)
	c.applySliding(c.tangent[0].impulse, c.tangent[1].impulse)
	c.applyTwist(c.twistImpulse)
}

// solve is the pass before the bodies move. It asks for Ċ + bias ≥ 0:
//
//	C > 0:  bias = C/h                               rigid: the point may just arrive within the sub-step
//	C ≤ 0:  bias = max(BiasRate·C, -MaxPushSpeed)    a spring, which Softness derives
func (c *lane) solve(s *Step) {
	biasRate := c.biasRate
	if s.Releases {
		c.watchOpening()
		biasRate = float32(biasRate * c.kept)
	}
	var goals [MaxPoints]goal
	for i := range c.points {
		p := &c.points[i]
		separation := p.separation
		bias := greater(float32(lesser(separation, 0)*biasRate), 0-s.MaxPushSpeed) + float32(greater(separation, 0)*s.InvH)
		goals[i] = goal{&p.impulse, bias, greater(ifAbove(separation, 0, 1), c.massScale)}
	}
	c.solveNormals(&goals)
	c.solveFriction(float32(c.tangentMass * earlyFriction))
}

// relax is the pass after the bodies have moved. It is rigid and has no bias for overlap, so it takes back the speed
// that the springs added.
//
// It leaves alone the points that have not arrived. After the last sub-step it would otherwise slow a body for a
// collision in the next step, which might never come, and which would rebound with too little speed if it did.
func (c *lane) relax(s *Step) {
	c.updateSeparations()
	var goals [MaxPoints]goal
	for i := range c.points {
		p := &c.points[i]
		goals[i] = goal{&p.impulse, float32(greater(p.separation, 0) * s.InvH), ifAbove(touchingDistance, p.separation, 1)}
	}
	c.solveNormals(&goals)
	c.totalImpulse += c.solveFriction(c.tangentMass)
	if s.Releases {
		c.keep(c.kept)
	}
}

// watchOpening decides whether the next sub-step is warm-started.
//
// The impulse that stops a heavy body on a light one builds up over many sub-steps, and takes as many to fade. It would
// throw the body back as a spring does. So a contact whose loaded points are opening starts again from nothing, and is
// not pushed apart any faster.
func (c *lane) watchOpening() {
	var excess float32
	for i := range c.points {
		p := &c.points[i]
		weight := p.impulse + ifAbove(0, p.separation, float32(p.effectiveMass*1e-6))
		excess += float32(weight * (c.speed(c.normal, &p.jacobian) - openingSpeed))
	}
	c.kept = ifAboveElse(excess, 0, 0, 1)
}

// keep scales the impulses that the next sub-step starts from.
func (c *lane) keep(share float32) {
	for i := range c.points {
		c.points[i].impulse = float32(c.points[i].impulse * share)
	}
	t, u := &c.tangent[0], &c.tangent[1]
	t.impulse, u.impulse, c.twistImpulse = float32(t.impulse*share), float32(u.impulse*share), float32(c.twistImpulse*share)
}

// updateSeparations follows C to first order in the bodies' motion since the step began: C = C₀ + J·Δx. That is exact
// for a rolling ball, whose point of contact does not turn with it.
func (c *lane) updateSeparations() {
	a, b := c.motionA, c.motionB
	linear := c.relative(a.DeltaPos.xyz(), b.DeltaPos.xyz()).dot(c.normal)
	for i := range c.points {
		p := &c.points[i]
		p.separation = linear + c.angular(&p.jacobian, a.DeltaRot.xyz(), b.DeltaRot.xyz()) + p.baseSeparation
	}
}

// goal is what a pass asks of a point: Ċ + bias ≥ 0, by an accumulated impulse that is never negative. A massScale
// of 1 is rigid, less is soft, and 0 lets go.
type goal struct {
	impulse         *float32
	bias, massScale float32
}

// solveNormals solves the points of the manifold together. Alone, point i would take
//
//	λᵢ = max(0, massScale·(λᵢ - (Ċᵢ + bias)/Kᵢᵢ))
//
// One after another, the first corner of a box that lands flat would take most of the blow and tip it. So sweep
// first lets the points share the load, and the impulses are then applied once: v += M⁻¹ Jᵀ Δλ.
func (c *lane) solveNormals(goals *[MaxPoints]goal) {
	linear, wA, wB := c.relative(c.velA, c.velB).dot(c.normal), c.spinA, c.spinB
	var unclamped, impulse, mass, change [MaxPoints]float32
	for i := range c.points {
		p, g := &c.points[i], &goals[i]
		speed := linear + c.angular(&p.jacobian, wA, wB)
		unclamped[i] = float32((*g.impulse - float32((speed+g.bias)*p.effectiveMass)) * g.massScale)
		impulse[i], mass[i] = *g.impulse, float32(p.effectiveMass*g.massScale)
	}
	if len(c.points) == 1 {
		impulse[0] = greater(unclamped[0], 0)
	} else {
		c.sweep(&impulse, &unclamped, &mass)
	}
	for i := range c.points {
		change[i] = replace(goals[i].impulse, impulse[i])
	}
	c.applyNormals(&change)
}

// applyNormals applies an impulse at each point.
func (c *lane) applyNormals(impulses *[MaxPoints]float32) {
	sum, angular := impulses[0], c.point[0].jacobian.times(impulses[0])
	for i := range c.points {
		if i > 0 {
			sum, angular = sum+impulses[i], angular.plus(c.points[i].jacobian.times(impulses[i]))
		}
	}
	c.applyLinear(c.normal, sum)
	c.applyAngular(angular)
}

// sweep is projected Gauss-Seidel on the manifold's 4×4 K, which costs far less than going through the bodies'
// velocities. Each point in turn takes the change u that it asks for, or as much as leaves it an impulse. That change d adds
// Kᵢⱼ·d to the speed of every other point j, where Kᵢⱼ = Jᵢ M⁻¹ Jⱼᵀ, and so that point asks for mⱼ·Kᵢⱼ·d less. Written as
// loops, it is far slower.
func (c *lane) sweep(impulse, unclamped, m *[MaxPoints]float32) {
	k := &c.coupling
	k01, k02, k12, k03, k13, k23 := k[0], k[1], k[2], k[3], k[4], k[5]
	u0, u1, u2, u3 := unclamped[0]-impulse[0], unclamped[1]-impulse[1], unclamped[2]-impulse[2], unclamped[3]-impulse[3]
	for range sweeps {
		d := take(&impulse[0], u0)
		u0, u1, u2, u3 = u0-d, u1-float32(m[1]*k01*d), u2-float32(m[2]*k02*d), u3-float32(m[3]*k03*d)
		d = take(&impulse[1], u1)
		u0, u1, u2, u3 = u0-float32(m[0]*k01*d), u1-d, u2-float32(m[2]*k12*d), u3-float32(m[3]*k13*d)
		if len(c.points) > 2 {
			d = take(&impulse[2], u2)
			u0, u1, u2, u3 = u0-float32(m[0]*k02*d), u1-float32(m[1]*k12*d), u2-d, u3-float32(m[3]*k23*d)
		}
		if len(c.points) > 3 {
			d = take(&impulse[3], u3)
			u0, u1, u2, u3 = u0-float32(m[0]*k03*d), u1-float32(m[1]*k13*d), u2-float32(m[2]*k23*d), u3-d
		}
	}
}

// take adds as much of a change to an impulse as keeps it from being negative, and returns that.
func take(impulse *float32, change float32) float32 {
	change = greater(change, 0-*impulse)
	*impulse += change
	return change
}

// solveFriction asks for Ċ = 0 of twisting and then of sliding: λ -= Ċ/K, within Coulomb's bounds. With λᵢ the normal
// impulses, dᵢ the points' distances from the centre and μ the friction, those are
//
//	|λ twist| ≤ μ Σ λᵢ dᵢ
//	|λ slide| ≤ μ Σ λᵢ, a circle
//
// It returns Σ λᵢ.
func (c *lane) solveFriction(tangentMass float32) (normalImpulse float32) {
	var maxTwist float32
	for i := range c.points {
		p := &c.points[i]
		normalImpulse += p.impulse
		maxTwist += float32(p.impulse * p.twistRadius)
	}
	maxTwist = float32(maxTwist * c.friction)
	twist := c.twistImpulse - float32(c.relative(c.spinA, c.spinB).dot(c.normal)*c.twistMass)
	twist = greater(lesser(twist, maxTwist), 0-maxTwist)
	c.applyTwist(replace(&c.twistImpulse, twist))

	t, u := &c.tangent[0], &c.tangent[1]
	onT := t.impulse - float32(c.speed(t.direction, &t.jacobian)*tangentMass)
	onU := u.impulse - float32(c.speed(u.direction, &u.jacobian)*tangentMass)
	scale := intoCircle(onT, onU, float32(normalImpulse*c.friction))
	c.applySliding(replace(&t.impulse, float32(onT*scale)), replace(&u.impulse, float32(onU*scale)))
	return normalImpulse
}

// intoCircle returns what (x, y) must be multiplied by to lie within a radius of the origin.
func intoCircle(x, y, radius float32) float32 {
	return lesser(radius/greater(sqrt(float32(x*x)+float32(y*y)), 1e-18), 1)
}

// storeImpulses writes the impulses back to the contact, for the next step to start from.
func (c *constraint) storeImpulses(contact *Contact, points int32) {
	var rebound float32
	for i := range c.point[:points] {
		rebound += c.rebound[i].impulse
	}
	kept := ifAboveElse(rebound, 0, 0, 1) // bodies that have bounced have parted
	for i := range c.point[:points] {
		contact.Points[i].A.W = float32(c.point[i].impulse * kept)
	}
	contact.Upright = c.normal.quad()
	u, v := &c.tangent[0], &c.tangent[1]
	slide := u.direction.times(u.impulse).plus(v.direction.times(v.impulse)).times(kept)
	contact.Friction, contact.Radii.W = Quad{slide.x, slide.y, slide.z, c.totalImpulse + rebound}, float32(c.twistImpulse*kept)
}
