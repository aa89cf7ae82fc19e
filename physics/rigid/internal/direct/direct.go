// Package direct solves the rows of a tree of bodies exactly, in time proportional to their number, whatever the masses.
//
// The impulses λ solve (K + ε)·λ = b, where K = J M⁻¹ Jᵀ and ε is each row's compliance. K is factored as L·D·Lᵀ, from
// the leaves inward. All that a branch does to the rows nearer the root goes through the one body that it hangs from. So L
// is never written out: each body has a 6×6 mobility W, which starts as M⁻¹ and shrinks as its branches are eliminated.
// For row i between a child and its parent, and the earlier rows k between the same two,
//
//	Uᵢ = W·Jᵢᵀ - Σ Uₖ·(Jᵢ·Uₖ)/Dₖ    the velocity that its unit impulse gives, while all earlier rows hold
//	Dᵢ = Jᵢ·Uᵢ + εᵢ
//	Lⱼᵢ = Jⱼ·Uᵢ/Dᵢ
//	W of the parent -= Σ Uᵢ·Uᵢᵀ/Dᵢ
//
// What cannot move is a leaf with no mobility, so a tree may be fixed to the world in any number of places. Rows that close a
// loop come last, and are solved through their dense Schur complement.
package direct

import "github.com/terrane/terrane/geom"

// Six is a velocity and an angular velocity, or an impulse and an angular impulse.
type Six [6]float64

// Join returns the two parts as one.
func Join(linear, angular geom.Vec3) Six {
	return Six{linear.X, linear.Y, linear.Z, angular.X, angular.Y, angular.Z}
}

// Linear returns the first part.
func (a *Six) Linear() geom.Vec3 { return geom.Vec3{X: a[0], Y: a[1], Z: a[2]} }

// Angular returns the second part.
func (a *Six) Angular() geom.Vec3 { return geom.Vec3{X: a[3], Y: a[4], Z: a[5]} }

func (a *Six) dot(b *Six) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2]) + (float64(a[3]*b[3]) + float64(a[4]*b[4]) + float64(a[5]*b[5]))
}

func (a *Six) add(b *Six, k float64) {
	a[0] += float64(b[0] * k)
	a[1] += float64(b[1] * k)
	a[2] += float64(b[2] * k)
	a[3] += float64(b[3] * k)
	a[4] += float64(b[4] * k)
	a[5] += float64(b[5] * k)
}

// Body is a body of a system. One that cannot move has no inverse mass and no inverse inertia.
type Body struct {
	Velocity   Six
	InvMass    float64
	InvInertia geom.Tensor

	mobility [6]Six
	// branched is true once mobility differs from M⁻¹.
	branched bool
	// change and load are a solve's change of velocity, and its impulse.
	change, load Six
}

// response is M⁻¹ times an impulse.
func (b *Body) response(impulse *Six) Six {
	return Join(impulse.Linear().Scale(b.InvMass), b.InvInertia.Apply(impulse.Angular()))
}

// Law is what a row asks for: Ċ + Compliance·λ = Goal or, if it is Fixed, λ = Goal.
type Law struct {
	Fixed            bool
	Compliance, Goal float64
}

// Row is one constraint, with Ċ = OnChild·v + OnParent·v of its two bodies.
type Row struct {
	Child, Parent     int32
	OnChild, OnParent Six
	// Impulse is λ, which the bodies' velocities already include.
	Impulse float64

	law               Law
	toChild, toParent Six // U
	invPivot          float64
	// wanted is a solve's b, and change its λ.
	wanted, change float64
}

// Law returns the row's law.
func (r *Row) Law() Law { return r.law }

// System is bodies and the rows between them.
type System struct {
	Bodies []Body
	// Rows between the same two bodies are adjacent, and come after all other rows of the child but the last few,
	// which close Loops.
	Rows  []Row
	Loops int

	factored bool
	// schur is the loop rows' L·D·Lᵀ, by rows, with 1/D on the diagonal.
	schur []float64
}

// Changed says that a Jacobian, an inertia or the list of rows has changed.
func (s *System) Changed() { s.factored = false }

// SetLaw replaces a row's law.
func (s *System) SetLaw(r *Row, law Law) {
	s.factored = s.factored && law.Fixed == r.law.Fixed && law.Compliance == r.law.Compliance
	r.law = law
}

// Speed is Ċ.
func (s *System) Speed(r *Row) float64 {
	return r.OnChild.dot(&s.Bodies[r.Child].Velocity) + r.OnParent.dot(&s.Bodies[r.Parent].Velocity)
}

// Mobility is the speed that a unit impulse would give a row if there were no others.
func (s *System) Mobility(r *Row) float64 {
	child, parent := s.Bodies[r.Child].response(&r.OnChild), s.Bodies[r.Parent].response(&r.OnParent)
	return r.OnChild.dot(&child) + r.OnParent.dot(&parent)
}

// Apply gives the bodies an impulse along a row.
func (s *System) Apply(r *Row, impulse float64) {
	child, parent := &s.Bodies[r.Child], &s.Bodies[r.Parent]
	onChild, onParent := child.response(&r.OnChild), parent.response(&r.OnParent)
	child.Velocity.add(&onChild, impulse)
	parent.Velocity.add(&onParent, impulse)
}

// Solve changes the impulses and the velocities so that every row's law holds.
func (s *System) Solve() {
	if !s.factored {
		s.factorTree()
		s.factorLoops()
		s.factored = true
	}
	for i := range s.Rows {
		if r := &s.Rows[i]; r.law.Fixed && r.Impulse != r.law.Goal {
			s.Apply(r, r.law.Goal-r.Impulse)
			r.Impulse = r.law.Goal
		}
	}
	for i := range s.Rows {
		if r := &s.Rows[i]; !r.law.Fixed {
			r.wanted = r.law.Goal - s.Speed(r) - float64(r.law.Compliance*r.Impulse)
		}
	}
	s.solveLoops()
	s.solveTree()
	for i := range s.Rows {
		s.Rows[i].Impulse += s.Rows[i].change
	}
	for i := range s.Bodies {
		s.Bodies[i].Velocity.add(&s.Bodies[i].change, 1)
	}
}
