package direct

import "github.com/terrane/terrane/physics/rigid/internal/index"

func (s *System) loops() []Row { return s.Rows[len(s.Rows)-s.Loops:] }

// gained is the speed that the last solve of the tree gave a row.
func (s *System) gained(r *Row) float64 {
	return r.OnChild.dot(&s.Bodies[r.Child].change) + r.OnParent.dot(&s.Bodies[r.Parent].change)
}

// factorLoops gives each loop row a unit impulse while the tree holds. The speeds that the loop rows gain are its row
// of the Schur complement.
func (s *System) factorLoops() {
	loops, n := s.loops(), s.Loops
	if n == 0 {
		return
	}
	s.schur = index.Resize(s.schur, n*n)
	clear(s.schur)
	for i := range s.Rows {
		s.Rows[i].wanted, s.Rows[i].change = 0, 0
	}
	for i := range loops {
		r := &loops[i]
		r.toChild, r.toParent = s.Bodies[r.Child].response(&r.OnChild), s.Bodies[r.Parent].response(&r.OnParent)
	}
	for i := range loops {
		r, row := &loops[i], s.schur[i*n:]
		if r.law.Fixed {
			continue
		}
		r.change = 1
		s.solveTree()
		r.change = 0
		for k := range i { // first as L·D
			row[k] = s.gained(&loops[k])
			for m := range k {
				row[k] -= float64(row[m] * s.schur[k*n+m])
			}
		}
		pivot := s.gained(r)
		for k := range i {
			lower := float64(row[k] * s.schur[k*n+k])
			pivot, row[k] = pivot-float64(lower*row[k]), lower
		}
		row[i] = invert(pivot, s.Mobility(r), r.law.Compliance)
	}
}

// solveLoops finds the changes of the loop rows, from the speeds that they still want once the tree has had its way.
func (s *System) solveLoops() {
	loops, n := s.loops(), s.Loops
	if n == 0 {
		return
	}
	for i := range loops {
		loops[i].change = 0
	}
	s.solveTree()
	for i := range loops {
		r := &loops[i]
		r.change = r.wanted - s.gained(r)
		for k := range i {
			r.change -= float64(s.schur[i*n+k] * loops[k].change)
		}
	}
	for i := n - 1; i >= 0; i-- {
		r := &loops[i]
		r.change = float64(r.change * s.schur[i*n+i])
		for k := i + 1; k < n; k++ {
			r.change -= float64(s.schur[k*n+i] * loops[k].change)
		}
	}
}
