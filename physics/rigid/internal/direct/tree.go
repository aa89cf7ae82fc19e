package direct

// leastPivot is the least share of a row's own mobility that its pivot may have. Below it there is only rounding.
const leastPivot = 1e-13

func (s *System) tree() []Row { return s.Rows[:len(s.Rows)-s.Loops] }

// moved is W times an impulse.
func (b *Body) moved(impulse, into *Six) {
	if !b.branched {
		*into = b.response(impulse)
		return
	}
	for i := range into {
		into[i] = b.mobility[i].dot(impulse)
	}
}

// shrink is W -= U·Uᵀ/D.
func (b *Body) shrink(u *Six, invPivot float64) {
	if !b.branched {
		m, t := b.InvMass, &b.InvInertia
		b.mobility, b.branched = [6]Six{{0: m}, {1: m}, {2: m}, {3: t.XX, t.XY, t.XZ}, {3: t.XY, t.YY, t.YZ}, {3: t.XZ, t.YZ, t.ZZ}}, true
	}
	for i := range u {
		b.mobility[i].add(u, -float64(u[i]*invPivot))
	}
}

func (s *System) factorTree() {
	for i := range s.Bodies {
		s.Bodies[i].branched = false
	}
	for rows := s.tree(); len(rows) > 0; {
		n := 1
		for n < len(rows) && rows[n].Child == rows[0].Child && rows[n].Parent == rows[0].Parent {
			n++
		}
		s.eliminate(rows[:n])
		rows = rows[n:]
	}
}

// eliminate factors the rows between a child and its parent.
func (s *System) eliminate(rows []Row) {
	child, parent := &s.Bodies[rows[0].Child], &s.Bodies[rows[0].Parent]
	for i := range rows {
		r := &rows[i]
		if r.law.Fixed {
			continue
		}
		child.moved(&r.OnChild, &r.toChild)
		parent.moved(&r.OnParent, &r.toParent)
		own := r.OnChild.dot(&r.toChild) + r.OnParent.dot(&r.toParent)
		pivot := own
		for k := range i {
			if earlier := &rows[k]; !earlier.law.Fixed {
				coupling := r.OnChild.dot(&earlier.toChild) + r.OnParent.dot(&earlier.toParent)
				lower := float64(coupling * earlier.invPivot)
				r.toChild.add(&earlier.toChild, -lower)
				r.toParent.add(&earlier.toParent, -lower)
				pivot -= float64(lower * coupling)
			}
		}
		r.invPivot = invert(pivot, own, r.law.Compliance)
	}
	for i := range rows {
		if r := &rows[i]; !r.law.Fixed {
			parent.shrink(&r.toParent, r.invPivot)
		}
	}
}

// invert returns 1/D, given the mobility that a row has left and the one that it began with.
func invert(left, own, compliance float64) float64 {
	if pivot := max(left, float64(leastPivot*own), 0) + compliance; pivot > 0 {
		return 1 / pivot
	}
	return 0
}

// solveTree finds the change of each row of the tree that gives it its wanted speed, while the loop rows take the changes
// that they have. It leaves each body's change of velocity.
func (s *System) solveTree() {
	for i := range s.Bodies {
		s.Bodies[i].change, s.Bodies[i].load = Six{}, Six{}
	}
	rows := s.tree()
	for i := range s.loops() {
		r := &s.loops()[i]
		s.Bodies[r.Child].change.add(&r.toChild, r.change)
		s.Bodies[r.Parent].change.add(&r.toParent, r.change)
	}
	// Inward is D⁻¹·L⁻¹, and outward L⁻ᵀ.
	for i := range rows {
		r := &rows[i]
		if r.change = 0; !r.law.Fixed {
			child, parent := &s.Bodies[r.Child].change, &s.Bodies[r.Parent].change
			r.change = float64((r.wanted - r.OnChild.dot(child) - r.OnParent.dot(parent)) * r.invPivot)
			child.add(&r.toChild, r.change)
			parent.add(&r.toParent, r.change)
		}
	}
	for i := len(rows) - 1; i >= 0; i-- {
		if r := &rows[i]; !r.law.Fixed {
			r.change -= float64((r.toChild.dot(&s.Bodies[r.Child].load) + r.toParent.dot(&s.Bodies[r.Parent].load)) * r.invPivot)
			s.load(r)
		}
	}
	for i := range s.loops() {
		s.load(&s.loops()[i])
	}
	for i := range s.Bodies {
		b := &s.Bodies[i]
		b.change = b.response(&b.load)
	}
}

func (s *System) load(r *Row) {
	s.Bodies[r.Child].load.add(&r.OnChild, r.change)
	s.Bodies[r.Parent].load.add(&r.OnParent, r.change)
}
