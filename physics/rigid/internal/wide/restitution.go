package wide

// Restitution. The sub-steps stop a body at the surface that it meets, so that it never follows a path that nothing has
// checked. It leaves at the end of the step, with the restitution e times the speed u at which it arrived. A point that
// closed at u₀ when the step began, and has since closed by d with the acceleration a, arrived with
//
//	u² = u₀² + 2·a·d
//
// With u₀ in place of u, every bounce would lose what gravity gave in its last tick.

// prepareRestitution notes u₀, for the points that are fast enough to rebound.
func (c *lane) prepareRestitution(s *Step, contact *Contact) {
	c.restitution = contact.Radii.Z
	for i := range c.points {
		p, r := &c.points[i], &c.rebound[i]
		closing := -c.speed(c.normal, &p.jacobian)
		r.approachSpeed = ifAbove(closing, s.RestitutionThreshold, ifAbove(c.restitution, 0, closing))
	}
}

// measureApproach finds a from the first sub-step, once it is warm-started. By then a body that something holds up has
// stopped falling. More than the forces can give is a leftover of an earlier blow.
func (c *lane) measureApproach(s *Step) {
	most := greater(c.motionA.DeltaPos.W, c.motionB.DeltaPos.W)
	for i := range c.points {
		p, r := &c.points[i], &c.rebound[i]
		gained := -c.speed(c.normal, &p.jacobian) - r.approachSpeed
		r.approachAcceleration = greater(lesser(float32(gained*s.InvH), most), -most)
	}
}

// applyRestitution asks for Ċ ≥ e·u of the points that did collide. Its impulse is accumulated apart, so that the next
// step is not warm-started with it.
func (c *lane) applyRestitution() {
	var goals [MaxPoints]goal
	for i := range c.points {
		p, r := &c.points[i], &c.rebound[i]
		gained := float32(r.approachAcceleration * (p.baseSeparation - p.separation))
		arrival := sqrt(greater(float32(r.approachSpeed*r.approachSpeed)+(gained+gained), 0))
		collided := ifAbove(lesser(r.approachSpeed, c.totalImpulse), 0, ifAbove(touchingDistance, p.separation, 1))
		goals[i] = goal{&r.impulse, -float32(arrival * c.restitution), collided}
	}
	c.solveNormals(&goals)
}
