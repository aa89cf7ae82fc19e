package wide

// This file closes a joint that is at rest.
//
// A soft row is a spring, so it bears a load only while it is open. A stiffer spring would open less, but would ring after a
// blow. So its rest length is moved instead: the spring sees C + preload, and each step adds a share of C to the preload. That
// is the integral term of a controller. It ends where C = 0, and the preload alone bears the load.
//
// It lags behind a load that turns, and would then do work on the bodies. So the preload builds only while neither body turns,
// and otherwise fades.

const (
	// preloadShare is that share. It is slow beside the spring, and nearly done in the half second before bodies sleep.
	preloadShare = 0.125
	// maxPreload, in metres, bounds the force with which a joint that cannot close pulls on what holds it open.
	maxPreload = 0.002
	// From restingSpin, in rad/s, the preload loses up to preloadFade metres in each step.
	restingSpin, preloadFade = 0.2, 5e-5
)

// extensions is C as the springs of the locked rows see it.
func (c *jointLane) extensions() rowValues {
	p := &c.position
	sum := rowValues{p[0], p[1], p[2], p[3], p[4], p[5]}
	if c.form.Preloads {
		for row, preload := range c.preload {
			sum[row] += preload
		}
	}
	return sum
}

// adjustPreload works out the preload for the next step.
func (c *jointLane) adjustPreload(j *Joint) {
	turning := greater(c.spinA.dot(c.spinA), c.spinB.dot(c.spinB))
	for row, was := range c.preload {
		if c.locked(row) {
			built := clamp(was+float32(c.position[row]*preloadShare), -maxPreload, maxPreload)
			c.preload[row] = ifAboveElse(restingSpin*restingSpin, turning, built, was-clamp(was, -preloadFade, preloadFade))
		}
	}
	j.Preload = vec{c.preload[0], c.preload[1], c.preload[2]}.quad()
}
