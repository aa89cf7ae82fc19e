package wide

// This file solves a joint, for one lane of a bundle. jointrows.go has the rows, and the notation.
//
// The locked rows are solved together, exactly. Each of the others is then solved as it acts through them, so a hinge's
// motor feels the inertia about the hinge and not about the centre, and one pass is enough.

// jointLane is one joint of a bundle during a pass, with its two bodies.
type jointLane struct {
	*jointConstraint
	form                     *JointForm
	motionA, motionB         *Motion
	velA, spinA, velB, spinB vec
}

// rowValues is a number for each row but the cone.
type rowValues = [ConeRow]float32

// turns reports whether any row that turns is in use.
func (c *jointLane) turns() bool { return c.form.Locked&TurnRows != 0 || c.form.Acting&TurnRows != 0 }

func (c *jointLane) locked(row int) bool {
	return row < FirstTurnRow && c.form.Travel == Pinned || c.form.Locked&(1<<row) != 0
}

func (c *jointLane) acting(row int) bool { return c.form.Acting&(1<<row) != 0 }

// anyActing reports whether anything acts on the first few rows.
func (c *jointLane) anyActing(rows int) bool {
	return (rows > FirstTurnRow || c.form.Travel != Pinned) && c.form.Acting != 0
}

// place reads the bodies, as a step begins.
func (c *jointLane) place(s *JointStep, first, second int32) {
	a, b, placeA, placeB := &s.Frames[first], &s.Frames[second], &s.Places[first], &s.Places[second]
	c.invMassA, c.invInertiaA, c.invMassB, c.invInertiaB = a.InvInertia.W, a.symmetricInvInertia(), b.InvInertia.W, b.symmetricInvInertia()
	c.startArmA, c.startArmB = a.rotate(c.anchorA), b.rotate(c.anchorB)
	c.startRotA, c.startRotB = placeA.Rot.quat().after(c.endA), placeB.Rot.quat().after(c.endB)
	c.offset = placeA.Coarse.xyz().minus(placeB.Coarse.xyz()).minus(c.coarse).plus(placeA.Fine.xyz().minus(placeB.Fine.xyz()).minus(c.fine))
}

// read copies a joint in.
func (c *jointLane) read(j *Joint) {
	c.anchorA, c.anchorB, c.coarse, c.fine = j.AnchorA.xyz(), j.AnchorB.xyz(), j.Base.Coarse.xyz(), j.Base.Fine.xyz()
	c.endA, c.endB, c.twist = j.RotA.quat(), j.Base.Rot.quat(), j.Twist
	for row := range JointRows {
		c.impulse[row] = j.Impulses[row]
	}
	if c.form.Preloads {
		c.preload = [...]float32{j.Preload.X, j.Preload.Y, j.Preload.Z}
	}
	if c.form.Acting != 0 {
		c.cone, c.exactTwist, c.target = j.Cone, j.ExactTwist, j.Target.quat()
		for row := range ConeRow {
			if c.acting(row) {
				c.axes[row] = j.Axes[row]
			}
		}
	}
}

// at returns where K has the entry for two rows.
func at(i, j int) int { return max(i, j)*(max(i, j)+1)/2 + min(i, j) }

// padding is the share by which K's diagonal is raised. It outweighs rounding, which could otherwise make a pivot negative.
const padding = 1e-6

// factor works out K = J M⁻¹ Jᵀ for the first few rows, in three blocks. With [r] the matrix of r×, and sums over both bodies,
//
//	travel along u and u′:     u·Σ(1/m + [r]·I⁻¹·[r]ᵀ)·u′
//	turn about u, travel u′:   u′·Σ(I⁻¹u)×r
//	turns about u and u′:      u′·Σ I⁻¹u
//
// It then sweeps out the locked rows L, which is Gauss-Jordan elimination in place. With F the other rows, that leaves
//
//	[ -K_LL⁻¹       ·                      ]
//	[ K_FL·K_LL⁻¹   K_FF - K_FL·K_LL⁻¹·K_LF ]
//
// So a unit impulse on a free row needs minus its row of the lower left on the locked ones, to leave their speeds alone, and
// then adds its row of the lower right to the speeds of the free ones.
func (c *jointLane) factor(rows int) {
	c.travelBlock()
	for i := FirstTurnRow; i < rows; i++ {
		c.turnBlocks(i)
	}
	if c.form.Travel == Pinned { // with no branch between the sweeps, K stays in registers
		c.sweep(0, rows)
		c.sweep(1, rows)
		c.sweep(2, rows)
	}
	for row := range rows {
		if c.locked(row) && (row >= FirstTurnRow || c.form.Travel != Pinned) {
			c.sweep(row, rows)
		}
	}
	if c.anyActing(rows) {
		for row := range rows {
			if c.acting(row) {
				c.mass[row] = reciprocal(c.k[at(row, row)])
			}
		}
	}
	if rows > FirstTurnRow && c.acting(ConeRow) {
		c.mass[ConeRow] = reciprocal(float32(c.coneX*c.coneColumn(3)) + float32(c.coneY*c.coneColumn(4)))
	}
}

func (c *jointLane) travelBlock() {
	a, b, mass := c.invInertiaA.atArm(c.armA), c.invInertiaB.atArm(c.armB), c.invMassA+c.invMassB
	k := symmetric{a.xx + b.xx + mass, a.yy + b.yy + mass, a.zz + b.zz + mass, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz}
	if c.form.Travel != Pinned {
		u := &c.linear
		x, y := u.apply(k.apply(u.x)), u.apply(k.apply(u.y))
		k = symmetric{x.x, y.y, u.z.dot(k.apply(u.z)), x.y, x.z, y.z}
	}
	pad := float32((k.xx + k.yy + k.zz) * padding)
	c.k[at(0, 0)], c.k[at(1, 1)], c.k[at(2, 2)] = k.xx+pad, k.yy+pad, k.zz+pad
	c.k[at(0, 1)], c.k[at(0, 2)], c.k[at(1, 2)] = k.xy, k.xz, k.yz
}

func (c *jointLane) turnBlocks(row int) {
	axes := [3]vec{c.angular.x, c.angular.y, c.angular.z}
	onA, onB := c.invInertiaA.apply(axes[row-FirstTurnRow]), c.invInertiaB.apply(axes[row-FirstTurnRow])
	travel := onA.cross(c.armA).plus(onB.cross(c.armB))
	if c.form.Travel != Pinned {
		travel = c.linear.apply(travel)
	}
	c.k[at(row, 0)], c.k[at(row, 1)], c.k[at(row, 2)] = travel.x, travel.y, travel.z
	for other := FirstTurnRow; other <= row; other++ {
		c.k[at(row, other)] = axes[other-FirstTurnRow].dot(onA.plus(onB))
	}
	c.k[at(row, row)] = float32(c.k[at(row, row)] * (1 + 2*padding))
}

func (c *jointLane) sweep(pivot, rows int) {
	var column rowValues
	inverse := reciprocal(c.k[at(pivot, pivot)])
	for i := range rows {
		column[i] = c.k[at(i, pivot)]
	}
	for i := range rows {
		if i == pivot {
			continue
		}
		scaled := float32(column[i] * inverse)
		for j := range i + 1 {
			if j != pivot {
				c.k[at(i, j)] -= float32(scaled * column[j])
			}
		}
		c.k[at(i, pivot)] = scaled
	}
	c.k[at(pivot, pivot)] = -inverse
}

func (c *jointLane) coneColumn(row int) float32 {
	return float32(c.coneX*c.k[at(row, 3)]) + float32(c.coneY*c.k[at(row, 4)])
}

// speeds is Ċ = J·v.
func (c *jointLane) speeds(rows int) rowValues {
	var turn vec
	travel := c.velA.minus(c.velB).plus(c.spinA.cross(c.armA)).minus(c.spinB.cross(c.armB))
	if c.form.Travel != Pinned {
		travel = c.linear.apply(travel)
	}
	if rows > FirstTurnRow {
		turn = c.angular.apply(c.spinA.minus(c.spinB))
	}
	return rowValues{travel.x, travel.y, travel.z, turn.x, turn.y, turn.z}
}

// inWorld returns impulses on the rows as a linear and an angular one on A, at its anchor.
func (c *jointLane) inWorld(impulse *rowValues, rows int) (linear, angular vec) {
	linear = vec{impulse[0], impulse[1], impulse[2]}
	if c.form.Travel != Pinned {
		linear = c.linear.combine(linear)
	}
	if rows > FirstTurnRow {
		angular = c.angular.combine(vec{impulse[3], impulse[4], impulse[5]})
	}
	return linear, angular
}

// apply is v += M⁻¹ Jᵀ λ.
func (c *jointLane) apply(impulse *rowValues, rows int) {
	linear, angular := c.inWorld(impulse, rows)
	about := func(arm vec) vec {
		if rows > FirstTurnRow {
			return arm.cross(linear).plus(angular)
		}
		return arm.cross(linear)
	}
	c.velA, c.spinA = c.velA.plus(linear.times(c.invMassA)), c.spinA.plus(c.invInertiaA.apply(about(c.armA)))
	c.velB, c.spinB = c.velB.minus(linear.times(c.invMassB)), c.spinB.minus(c.invInertiaB.apply(about(c.armB)))
}

// accumulated returns the impulses of the sub-step, with the cone's on the rows that make it up.
func (c *jointLane) accumulated(rows int) (sum rowValues) {
	for row := range rows {
		sum[row] = c.impulse[row]
	}
	if rows > FirstTurnRow && c.acting(ConeRow) {
		sum[3], sum[4] = sum[3]+float32(c.coneX*c.impulse[ConeRow]), sum[4]+float32(c.coneY*c.impulse[ConeRow])
	}
	return sum
}

// warmStart applies the impulses of the previous sub-step.
func (c *jointLane) warmStart(rows int) {
	sum := c.accumulated(rows)
	c.apply(&sum, rows)
}

// solve makes one pass. Before the bodies move it is soft, and draws the joint back to where it should be. After they
// have moved it is rigid, and takes back the speed that this added.
func (c *jointLane) solve(s *JointStep, soft bool, rows int) {
	if c.form.Travel == Pinned || c.form.Locked != 0 {
		c.solveLocked(s, soft, rows)
	}
	if c.anyActing(rows) {
		c.solveFree(s, soft, rows)
	}
}

// solveLocked is Δλ = -MassScale·K⁻¹(Ċ + BiasRate·C) - ImpulseScale·λ, which Softness derives.
func (c *jointLane) solveLocked(s *JointStep, soft bool, rows int) {
	var wanted, change rowValues
	speed, extension := c.speeds(rows), c.extensions()
	for row := range rows {
		if c.locked(row) {
			if wanted[row] = speed[row]; soft {
				wanted[row] = float32((speed[row] + float32(s.Softness.BiasRate*extension[row])) * s.Softness.MassScale)
			}
		}
	}
	for i := range rows {
		if !c.locked(i) {
			continue
		}
		if change[i] = float32(c.k[at(i, 0)] * wanted[0]); soft {
			change[i] -= float32(s.Softness.ImpulseScale * c.impulse[i])
		}
		for j := 1; j < rows; j++ {
			change[i] += float32(c.k[at(i, j)] * wanted[j])
		}
		c.impulse[i] += change[i]
	}
	c.apply(&change, rows)
}

// solveFree solves each free row in turn, and the cone last. response gathers what their changes add to the speed of each
// free row, and what they take from the impulse of each locked one.
func (c *jointLane) solveFree(s *JointStep, soft bool, rows int) {
	var change, response rowValues
	speed := c.speeds(rows)
	for row := range rows {
		if !c.acting(row) {
			continue
		}
		change[row] = replace(&c.impulse[row], c.freeImpulse(s, soft, row, speed[row]+response[row]))
		for i := range rows {
			response[i] += float32(c.k[at(i, row)] * change[row])
		}
	}
	if rows > FirstTurnRow && c.acting(ConeRow) {
		closing := float32(c.coneX*(speed[3]+response[3])) + float32(c.coneY*(speed[4]+response[4]))
		mass := c.mass[ConeRow]
		by := replace(&c.impulse[ConeRow], greater(limitImpulse(s, soft, c.position[ConeRow], c.impulse[ConeRow]-float32(mass*closing), mass), 0))
		change[3], change[4] = change[3]+float32(c.coneX*by), change[4]+float32(c.coneY*by)
		for i := range FirstTurnRow {
			response[i] += float32(c.coneColumn(i) * by)
		}
	}
	for row := range rows {
		if c.locked(row) {
			change[row] = -response[row]
			c.impulse[row] += change[row]
		}
	}
	c.apply(&change, rows)
}

// freeImpulse returns the whole impulse on a free row. Its limits bound the sum of all that acts on it, so they give way
// to outside loads alone, and no motor or spring can press into them.
func (c *jointLane) freeImpulse(s *JointStep, soft bool, row int, speed float32) float32 {
	axis, mass := &c.axes[row], c.mass[row]
	stopping, driving := c.impulse[row]-float32(mass*speed), float32(0)
	if c.form.Driven&(1<<row) != 0 {
		if soft {
			c.pull[row] = c.stretch[row]
		}
		driving = axis.drive(c.pull[row], stopping, mass)
	}
	least := limitImpulse(s, soft, c.position[row]-axis.Low, stopping, mass)
	most := -limitImpulse(s, soft, axis.High-c.position[row], -stopping, mass)
	return clamp(driving, least, most)
}

// limitImpulse returns the least impulse that keeps C ≥ 0, given the impulse that would stop the row:
//
//	C > 0:  λ ≥ stopping - m·C/h                         the limit may just be reached within the sub-step
//	C ≤ 0:  λ ≥ MassScale·(stopping - m·BiasRate·C)      a spring, before the bodies move
func limitImpulse(s *JointStep, soft bool, room, stopping, mass float32) float32 {
	bias, scale := float32(greater(room, 0)*s.InvH), float32(1)
	if soft {
		bias += float32(lesser(room, 0) * s.Softness.BiasRate)
		scale = ifAboveElse(room, 0, 1, s.Softness.MassScale)
	}
	return float32((stopping - float32(mass*bias)) * scale)
}

// drive returns the sum of the impulses of the spring, the motor and the friction. The motor either holds its speed, or
// gives all that it has in one direction or the other, and the answer is whichever of the three lies between the other
// two. Friction does the same, round the motor.
func (a *JointAxis) drive(stretch, stopping, mass float32) float32 {
	pull := float32(mass * a.SpringRate * stretch)
	withSpring := func(rest float32) float32 {
		return rest + clamp(float32(a.SpringScale*(stopping-rest))-pull, -a.SpringImpulse, a.SpringImpulse)
	}
	withMotor := func(rest float32) float32 {
		return clamp(stopping+float32(mass*a.MotorSpeed), withSpring(rest-a.MotorImpulse), withSpring(rest+a.MotorImpulse))
	}
	return clamp(stopping, withMotor(-a.FrictionImpulse), withMotor(a.FrictionImpulse))
}

// finish writes back the impulses, and how the joint stands.
func (c *jointLane) finish(j *Joint, rows int) {
	var open [2]float32
	for row := range rows {
		if c.locked(row) {
			open[row/3] = greater(open[row/3], abs(c.position[row]))
		} else if c.acting(row) {
			open[row/3] = greater(open[row/3], greater(c.axes[row].Low-c.position[row], c.position[row]-c.axes[row].High))
		}
	}
	if rows > FirstTurnRow && c.acting(ConeRow) {
		open[1] = greater(open[1], -c.position[ConeRow])
	}
	sum := c.accumulated(rows)
	linear, angular := c.inWorld(&sum, rows)
	j.Linear, j.Angular = Quad{linear.x, linear.y, linear.z, open[0]}, Quad{angular.x, angular.y, angular.z, open[1]}
	for row := range JointRows {
		c.impulse[row] += 0 // storing loses the sign of a zero, so what stays here must too
		j.Impulses[row] = c.impulse[row]
	}
	if c.form.Preloads {
		c.adjustPreload(j)
	}

	rotA, rotB := turnedBy(c.motionA.DeltaRot.xyz()).after(c.startRotA), turnedBy(c.motionB.DeltaRot.xyz()).after(c.startRotB)
	q := rotB.inverse().after(rotA).shortest()
	c.twist = unwrap(angleOf(q.v.z, q.w), c.twist) + 0
	j.Position = [ConeRow]float32{c.position[0], c.position[1], c.position[2], 0, 0, c.twist}
	if c.form.Turn == Swinging {
		j.Position[3], j.Position[4] = c.position[3], c.position[4]
	}
}
