package dynamics

// keepOutOfBodies cuts short the motion of each fast body whose heart would enter a body that it is meeting, and
// that is no lighter. A blow on a corner mostly spins a small body, and its contact alone then lets it pass through
// a thin one. Its velocity is left for its next contacts.
func (e *Engine) keepOutOfBodies() {
	for _, i := range e.moving {
		b := &e.bodies[i]
		if e.slot[i] == none || e.step.Motions[e.slot[i]].DeltaPos.Vec().LenSq() <= b.inner*b.inner/4 {
			continue
		}
		for at := b.pairs; at != none; at = e.pairs[at].after(i) {
			p := &e.pairs[at]
			if j := p.body[0] ^ p.body[1] ^ i; p.first != none && e.bodies[j].light <= b.light {
				e.keepOut(i, j)
			}
		}
	}
}

// keepOut slides the heart of i along j, in place of entering it.
func (e *Engine) keepOut(i, j int32) {
	b, p, other := &e.bodies[i], &e.poses[i], &e.poses[j]
	own, theirs := &e.step.Motions[e.slot[i]], &e.step.Motions[e.slot[j]]
	lever := p.axes.Apply(b.heart)
	heart := p.centre.Sub(other.centre).Add(lever)
	motion := own.DeltaPos.Vec().Sub(theirs.DeltaPos.Vec()).Sub(theirs.DeltaRot.Vec().Cross(heart))
	if !(motion.LenSq() > b.inner*b.inner/4) || !computable(motion, vec{}) {
		return
	}
	w, o := &e.workers[0], e.World.Owners.At(j)
	w.finder.Reset()
	for k := range o.Pieces {
		place(&w.finder.Add(0, k).Collider, &o.Pieces[k], &other.axes, o.Pos.Sub(other.centre).Sub(heart))
	}
	w.piece.SetSphere(vec{}, 0)
	for range slides {
		share, normal := w.finder.Cast(&w.piece, motion, float64(b.inner/4))
		if share == 1 {
			return
		}
		back := normal.Scale(-normal.Dot(motion) * (1 - share))
		motion = motion.Add(back)
		own.DeltaPos.Set(own.DeltaPos.Vec().Add(back))
	}
}
