package wide

// jacobian is the angular part of J = [-d, -(rA×d), d, rB×d], for a direction d at a point.
type jacobian struct {
	angularA, angularB vec // r×d
}

// pointConstraint is the normal constraint of one point.
type pointConstraint struct {
	jacobian                   jacobian
	effectiveMass, impulse     float32
	separation, baseSeparation float32 // now, and at the start of the step
	twistRadius                float32 // the distance from the centre of friction
}

// rebound is the restitution of one point.
type rebound struct {
	approachSpeed, approachAcceleration float32 // how it was closing when the step began, if it may rebound
	impulse                             float32
}

// tangentConstraint is sliding friction along one direction.
type tangentConstraint struct {
	direction vec
	jacobian  jacobian
	impulse   float32
}

// constraint is a contact during a step. It holds nothing but float32s: see Bundle.constraints. A pass over a large
// heap waits for memory, so it keeps little that is quick to work out again.
type constraint struct {
	normal                  vec
	invMassA, invMassB      float32
	biasRate, massScale     float32
	coupling                [MaxPoints * (MaxPoints - 1) / 2]float32 // the points' K below its diagonal, by rows
	friction, restitution   float32
	totalImpulse            float32 // along the normal, over all points and sub-steps
	kept                    float32 // the share of the impulses that the next sub-step starts from
	tangentMass             float32
	twistMass, twistImpulse float32
	inertiaA, inertiaB      symmetric // I⁻¹
	tangent                 [2]tangentConstraint
	point                   [MaxPoints]pointConstraint
	rebound                 [MaxPoints]rebound
	rolling                 rollingConstraint
}

// lane is one constraint of a bundle during a pass, with its two bodies.
type lane struct {
	*constraint
	points                   []pointConstraint // those in use
	a, b                     int32
	motionA, motionB         *Motion
	velA, spinA, velB, spinB vec
	// static says that A is the static world. Its motion is then neither read nor stored, and so the assembly does none of
	// the work for it.
	static bool
}

func (c *lane) load(bundle *Bundle, s *Step, l int32, static bool) {
	c.constraint, c.a, c.b, c.static = &bundle.constraints[l], bundle.a[l], bundle.b[l], static
	a, b := &s.Motions[c.a], &s.Motions[c.b]
	c.points, c.motionA, c.motionB = c.point[:max(1, bundle.points)], a, b
	c.velA, c.spinA, c.velB, c.spinB = a.Vel.xyz(), a.Spin.xyz(), b.Vel.xyz(), b.Spin.xyz()
}

// store writes the velocities back. It leaves alone the immovable bodies, which workers share.
func (c *lane) store(s *Step) {
	if !c.static {
		if c.a < s.Movable {
			c.motionA.Vel, c.motionA.Spin = c.velA.quad(), c.spinA.quad()
		}
	}
	if c.b < s.Movable {
		c.motionB.Vel, c.motionB.Spin = c.velB.quad(), c.spinB.quad()
	}
}

// speed is Ċ = J·v: how fast B's point leaves A's along a direction.
func (c *lane) speed(direction vec, j *jacobian) float32 {
	return c.relative(c.velA, c.velB).dot(direction) + c.angular(j, c.spinA, c.spinB)
}

// relative returns B's vector less A's.
func (c *lane) relative(ofA, ofB vec) vec {
	if !c.static {
		ofB = ofB.minus(ofA)
	}
	return ofB
}

// angular returns the angular part of J times the bodies' spins, or their turns.
func (c *lane) angular(j *jacobian, ofA, ofB vec) float32 {
	sum := ofB.dot(j.angularB)
	if !c.static {
		sum -= ofA.dot(j.angularA)
	}
	return sum
}

// applyLinear gives B an impulse at its centre, and A its opposite.
func (c *lane) applyLinear(d vec, impulse float32) {
	c.velA = c.velA.minus(d.times(float32(impulse * c.invMassA)))
	c.velB = c.velB.plus(d.times(float32(impulse * c.invMassB)))
}

// applySliding and applyTwist are v += M⁻¹ Jᵀ λ for the constraints of friction.
func (c *lane) applySliding(onT, onU float32) {
	t, u := &c.tangent[0], &c.tangent[1]
	c.velA = c.velA.minus(t.direction.times(float32(onT * c.invMassA))).minus(u.direction.times(float32(onU * c.invMassA)))
	c.velB = c.velB.plus(t.direction.times(float32(onT * c.invMassB))).plus(u.direction.times(float32(onU * c.invMassB)))
	c.applyAngular(t.jacobian.times(onT).plus(u.jacobian.times(onU)))
}

func (c *lane) applyTwist(impulse float32) {
	response := c.response(jacobian{c.normal, c.normal})
	c.spinA, c.spinB = c.spinA.minus(response.angularA.times(impulse)), c.spinB.plus(response.angularB.times(impulse))
}

// applyAngular applies the angular part of Jᵀ λ.
func (c *lane) applyAngular(impulse jacobian) {
	response := c.response(impulse)
	c.spinA, c.spinB = c.spinA.minus(response.angularA), c.spinB.plus(response.angularB)
}

// response returns I⁻¹(r×d): the spins that a unit impulse adds.
func (c *lane) response(j jacobian) jacobian {
	return jacobian{c.inertiaA.apply(j.angularA), c.inertiaB.apply(j.angularB)}
}

func (j jacobian) times(k float32) jacobian {
	return jacobian{j.angularA.times(k), j.angularB.times(k)}
}

func (j jacobian) plus(other jacobian) jacobian {
	return jacobian{j.angularA.plus(other.angularA), j.angularB.plus(other.angularB)}
}

// setJacobian fills j from each body's r×d, and returns K = J M⁻¹ Jᵀ.
func (c *lane) setJacobian(j *jacobian, angularA, angularB vec) float32 {
	if j.angularB = angularB; !c.static {
		j.angularA = angularA
	}
	return c.invMassA + c.invMassB + c.angularCoupling(j, j)
}

// angularCoupling returns what the turning of the bodies adds to J M⁻¹ otherᵀ.
func (c *lane) angularCoupling(j, other *jacobian) float32 {
	response := c.response(*j)
	sum := other.angularB.dot(response.angularB)
	if !c.static {
		sum += other.angularA.dot(response.angularA)
	}
	return sum
}

// replace sets an accumulated impulse, and returns the change.
func replace(accumulated *float32, next float32) float32 {
	change := next - *accumulated
	*accumulated = next
	return change
}
