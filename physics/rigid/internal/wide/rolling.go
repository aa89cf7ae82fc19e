package wide

// rollingConstraint resists rolling, about each of the contact's two tangents t:
//
//	Ċ = (wB - wA)·t
//	J = [0, -t, 0, t]
//	K = t·(IA⁻¹ + IB⁻¹)t
//
// With μ a body's rolling resistance and r the height of its centre over the contact, the impulse lies in the circle
// |λ| ≤ μ·r·Σ λᵢ. The body with the larger μ·r counts. Both tangents get one mass, as they do for sliding.
type rollingConstraint struct {
	impulse   [2]float32
	mass, arm float32 // arm is μ·r
}

func (c *lane) prepareRolling(s *Step, contact *Contact) {
	frameA, frameB, r := &s.Frames[c.a], &s.Frames[c.b], &c.rolling
	heightA := frameA.rotate(contact.Points[0].A.xyz()).dot(c.normal) + contact.Radii.X
	heightB := contact.Radii.Y - frameB.rotate(contact.Points[0].B.xyz()).dot(c.normal)
	r.arm = greater(greater(float32(heightA*c.motionA.DeltaRot.W), float32(heightB*c.motionB.DeltaRot.W)), 0)
	// What resists rolling can balance on a sharp point. That gets the footprint of a ball, or the body would spin there for ever.
	spot := float32(greater(ifAbove(c.motionA.DeltaRot.W, 0, heightA), ifAbove(c.motionB.DeltaRot.W, 0, heightB)) * footprint)
	for i := range c.points {
		c.points[i].twistRadius = greater(c.points[i].twistRadius, spot)
	}
	t, u := c.tangent[0].direction, c.tangent[1].direction
	r.impulse[0], r.impulse[1] = contact.Rolling.xyz().dot(t), contact.Rolling.xyz().dot(u)
	aboutT, aboutU := jacobian{t, t}, jacobian{u, u}
	r.mass = reciprocal(greater(c.angularCoupling(&aboutT, &aboutT), c.angularCoupling(&aboutU, &aboutU)) + abs(c.angularCoupling(&aboutT, &aboutU)))
}

func (c *lane) applyRolling(onT, onU float32) {
	impulse := c.tangent[0].direction.times(onT).plus(c.tangent[1].direction.times(onU))
	c.applyAngular(jacobian{impulse, impulse})
}

func (c *lane) warmStartRolling() { c.applyRolling(c.rolling.impulse[0], c.rolling.impulse[1]) }

func (c *lane) solveRolling() {
	r, spin := &c.rolling, c.relative(c.spinA, c.spinB)
	var load float32
	for i := range c.points {
		load += c.points[i].impulse
	}
	onT := r.impulse[0] - float32(spin.dot(c.tangent[0].direction)*r.mass)
	onU := r.impulse[1] - float32(spin.dot(c.tangent[1].direction)*r.mass)
	scale := intoCircle(onT, onU, float32(load*r.arm))
	c.applyRolling(replace(&r.impulse[0], float32(onT*scale)), replace(&r.impulse[1], float32(onU*scale)))
}

func (c *constraint) storeRolling(contact *Contact) {
	impulse := &c.rolling.impulse
	contact.Rolling = c.tangent[0].direction.times(impulse[0]).plus(c.tangent[1].direction.times(impulse[1])).quad()
}
