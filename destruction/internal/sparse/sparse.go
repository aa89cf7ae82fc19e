// Package sparse solves symmetric, positive definite equations in which each unknown is three numbers and is coupled
// to few others. It is a block Cholesky factorisation, in the order of minimum degree.
package sparse

import (
	"math"
	"math/bits"
	"slices"

	"github.com/terrane/terrane/geom"
)

// leastPivot is the share of a diagonal entry that is kept when rounding has cancelled all of it.
const leastPivot = 1e-14

// Matrix is the lower triangle of a matrix of 3×3 blocks, with room for all that the factorisation fills in. The zero
// value is ready for Plan, which reuses its memory.
type Matrix struct {
	// Work is how many products of two blocks Factor takes.
	Work int
	// rank is the place of each unknown in the order of elimination. All else here is by rank.
	rank     []int32
	diagonal []geom.Mat3
	// Column j is from starts[j] to starts[j+1] in rows, which ascend, and in blocks.
	starts, rows []int32
	blocks       []geom.Mat3
	coupled      []uint64
	scratch      []geom.Vec3
}

func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// Plan makes m the zero matrix of n unknowns, of which some pairs are coupled. It gives up, and reports false, if Work
// would be over mostWork. It takes n² bits.
func (m *Matrix) Plan(n int, pairs [][2]int32, mostWork int) bool {
	words := (n + 63) / 64
	m.Work, m.rank, m.coupled = 0, zeroed(m.rank, n), zeroed(m.coupled, n*words)
	m.starts, m.rows = append(m.starts[:0], 0), m.rows[:0]
	set := func(i int32) []uint64 { return m.coupled[int(i)*words:][:words] }
	for _, p := range pairs {
		set(p[0])[p[1]/64] |= 1 << (p[1] % 64)
		set(p[1])[p[0]/64] |= 1 << (p[0] % 64)
	}
	degrees := make([]int32, n)
	for i := range int32(n) {
		degrees[i] = join(set(i), set(i), i, i)
	}
	left := make([]int32, n)
	for i := range left {
		left[i] = int32(i)
	}
	for rank := range int32(n) {
		at, least := 0, degrees[left[0]]
		for k, i := range left {
			if degrees[i] < least {
				at, least = k, degrees[i]
			}
		}
		next := left[at]
		left = slices.Delete(left, at, at+1)
		if m.Work += int(least) * int(least+1) / 2; m.Work > mostWork {
			return false
		}
		// To eliminate an unknown couples all those that it was coupled to.
		for w, word := range set(next) {
			for ; word != 0; word &= word - 1 {
				i := int32(64*w + bits.TrailingZeros64(word))
				m.rows, degrees[i] = append(m.rows, i), join(set(i), set(next), i, next)
			}
		}
		m.rank[next], m.starts = rank, append(m.starts, int32(len(m.rows)))
	}
	for k, i := range m.rows {
		m.rows[k] = m.rank[i]
	}
	for j := range n {
		slices.Sort(m.rows[m.starts[j]:m.starts[j+1]])
	}
	m.diagonal, m.blocks = zeroed(m.diagonal, n), zeroed(m.blocks, len(m.rows))
	return true
}

// join adds one set to another, takes two members out, and returns how many are left.
func join(to, from []uint64, a, b int32) int32 {
	count := 0
	for w := range to {
		to[w] |= from[w]
		count += bits.OnesCount64(to[w])
	}
	for _, i := range [...]int32{a, b} {
		count -= int(to[i/64] >> (i % 64) & 1)
		to[i/64] &^= 1 << (i % 64)
	}
	return int32(count)
}

// Add adds to the block in row i and column j, and so to its mirror image. They are equal, or a pair that was planned.
func (m *Matrix) Add(i, j int32, b geom.Mat3) {
	if i, j = m.rank[i], m.rank[j]; i < j {
		i, j, b = j, i, transposed(&b)
	}
	to := &m.diagonal[j]
	if i != j {
		k, _ := slices.BinarySearch(m.rows[m.starts[j]:m.starts[j+1]], i)
		to = &m.blocks[int(m.starts[j])+k]
	}
	to.X, to.Y, to.Z = to.X.Add(b.X), to.Y.Add(b.Y), to.Z.Add(b.Z)
}

// Solve turns b into the x for which m·x = b. Call Factor first.
func (m *Matrix) Solve(b []geom.Vec3) {
	m.scratch = zeroed(m.scratch, len(b))
	x := m.scratch
	for i, rank := range m.rank {
		x[rank] = b[i]
	}
	for j := range x {
		x[j] = m.diagonal[j].Apply(x[j])
		for k := m.starts[j]; k < m.starts[j+1]; k++ {
			x[m.rows[k]] = x[m.rows[k]].Sub(m.blocks[k].Apply(x[j]))
		}
	}
	for j := len(x) - 1; j >= 0; j-- {
		for k := m.starts[j]; k < m.starts[j+1]; k++ {
			x[j] = x[j].Sub(m.blocks[k].ApplyTransposed(x[m.rows[k]]))
		}
		x[j] = m.diagonal[j].ApplyTransposed(x[j])
	}
	for i, rank := range m.rank {
		b[i] = x[rank]
	}
}

// Factor finds the lower triangular L for which L·Lᵀ = m. It leaves L in blocks, and the inverses of L's diagonal in diagonal.
func (m *Matrix) Factor() {
	least := make([]geom.Vec3, len(m.diagonal))
	for j, d := range m.diagonal {
		least[j] = geom.V(d.X.X, d.Y.Y, d.Z.Z).Scale(leastPivot)
	}
	for j := range m.diagonal {
		m.diagonal[j] = inverseRoot(&m.diagonal[j], least[j])
		rows, column := m.rows[m.starts[j]:m.starts[j+1]], m.blocks[m.starts[j]:m.starts[j+1]]
		scale := transposed(&m.diagonal[j])
		for k := range column {
			column[k] = column[k].Mul(&scale)
		}
		for k, i := range rows {
			subtractProduct(&m.diagonal[i], &column[k], &column[k])
			// Column i has all the later rows of this one.
			at := m.starts[i]
			for later := k + 1; later < len(rows); later++ {
				for m.rows[at] != rows[later] {
					at++
				}
				subtractProduct(&m.blocks[at], &column[later], &column[k])
			}
		}
	}
}

// subtractProduct takes a·bᵀ from a block. It is written out by rows, which keeps the operands in registers.
func subtractProduct(from, a, b *geom.Mat3) {
	x, y, z := a.X.X, a.Y.X, a.Z.X
	from.X.X -= float64(x*b.X.X) + float64(y*b.Y.X) + float64(z*b.Z.X)
	from.Y.X -= float64(x*b.X.Y) + float64(y*b.Y.Y) + float64(z*b.Z.Y)
	from.Z.X -= float64(x*b.X.Z) + float64(y*b.Y.Z) + float64(z*b.Z.Z)
	x, y, z = a.X.Y, a.Y.Y, a.Z.Y
	from.X.Y -= float64(x*b.X.X) + float64(y*b.Y.X) + float64(z*b.Z.X)
	from.Y.Y -= float64(x*b.X.Y) + float64(y*b.Y.Y) + float64(z*b.Z.Y)
	from.Z.Y -= float64(x*b.X.Z) + float64(y*b.Y.Z) + float64(z*b.Z.Z)
	x, y, z = a.X.Z, a.Y.Z, a.Z.Z
	from.X.Z -= float64(x*b.X.X) + float64(y*b.Y.X) + float64(z*b.Z.X)
	from.Y.Z -= float64(x*b.X.Y) + float64(y*b.Y.Y) + float64(z*b.Z.Y)
	from.Z.Z -= float64(x*b.X.Z) + float64(y*b.Y.Z) + float64(z*b.Z.Z)
}

// inverseRoot returns the inverse of the lower triangular L for which L·Lᵀ = d. No pivot is taken to be under least.
func inverseRoot(d *geom.Mat3, least geom.Vec3) geom.Mat3 {
	x := 1 / math.Sqrt(max(least.X, d.X.X))
	yx, zx := float64(d.X.Y*x), float64(d.X.Z*x)
	y := 1 / math.Sqrt(max(least.Y, d.Y.Y-float64(yx*yx)))
	zy := float64((d.Y.Z - float64(zx*yx)) * y)
	z := 1 / math.Sqrt(max(least.Z, d.Z.Z-float64(zx*zx)-float64(zy*zy)))
	below := float64(-yx * x * y)
	return geom.Mat3{X: geom.V(x, below, float64(-(float64(zx*x)+float64(zy*below))*z)), Y: geom.V(0, y, float64(-zy*y*z)), Z: geom.V(0, 0, z)}
}

func transposed(m *geom.Mat3) geom.Mat3 {
	return geom.Mat3{X: geom.V(m.X.X, m.Y.X, m.Z.X), Y: geom.V(m.X.Y, m.Y.Y, m.Z.Y), Z: geom.V(m.X.Z, m.Y.Z, m.Z.Z)}
}
