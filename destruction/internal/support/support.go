// Package support finds which members of a structure still stand. Y is up.
//
// A member is held if a path of touching members leads to it from one that is anchored. Going up or down a path is
// free. Going sideways uses up the span of each member that is crossed, and the fractions add up to the strain. A
// member that cannot be wholly reached within a strain of 1 is a cantilever that is too long. That breaks at its root,
// where the moment is greatest, and so takes with it the beams that lead to it.
package support

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Member is something rigid.
type Member struct {
	Bounds geom.Box
	// Span is how far it can carry sideways, and Depth how thick it is from top to bottom.
	Span, Depth float64
	// Limit is the most strain that it bears.
	Limit    float64
	Anchored bool
	// Fallen members hold nothing.
	Fallen bool
}

// Loose is the strain of a member that nothing holds.
const Loose = math.MaxFloat64

// maxRounds bounds how often Collapse looks for what the last fall has overstrained. What is loose always falls.
const maxRounds = 8

// area is a rectangle seen from above: the least and greatest x, and the same of z.
type area [2][2]float64

func areaOf(b *geom.Box) area { return area{{b.Min.X, b.Max.X}, {b.Min.Z, b.Max.Z}} }

// path is the least strained way to a member.
type path struct {
	strain float64
	// entry is where the load may enter the member at that strain.
	entry area
	from  int32
	done  bool
}

// Structure is members and the pairs of them that touch.
type Structure struct {
	Members []Member
	// Strains holds, after Solve, the strain at the far end of each member.
	Strains []float64

	starts, touching []int32
	paths            []path
	queue            queue
}

// New returns a structure.
func New(members []Member, pairs [][2]int32) *Structure {
	n := len(members)
	s := &Structure{Members: members, Strains: make([]float64, n), starts: make([]int32, n+1), touching: make([]int32, 2*len(pairs)), paths: make([]path, n)}
	for _, p := range pairs {
		s.starts[p[0]]++
		s.starts[p[1]]++
	}
	for i := range n {
		s.starts[i+1] += s.starts[i]
	}
	for _, p := range pairs {
		for k, member := range p {
			s.starts[member]--
			s.touching[s.starts[member]] = p[1-k]
		}
	}
	return s
}

// Touching returns the members that touch one.
func (s *Structure) Touching(i int) []int32 { return s.touching[s.starts[i]:s.starts[i+1]] }

// Solve fills in Strains.
func (s *Structure) Solve() {
	for i := range s.Members {
		s.paths[i], s.Strains[i] = path{strain: Loose, from: -1}, Loose
		if m := &s.Members[i]; m.Anchored && !m.Fallen {
			s.paths[i].strain, s.paths[i].entry, s.Strains[i] = 0, areaOf(&m.Bounds), 0
			s.queue.push(waiting{0, int32(i)})
		}
	}
	for len(s.queue) > 0 {
		if i := s.queue.pop().member; !s.paths[i].done {
			s.paths[i].done = true
			for _, j := range s.Touching(int(i)) {
				if !s.Members[j].Fallen {
					s.cross(i, j)
				}
			}
		}
	}
}

// cross follows the path to member i on to j.
func (s *Structure) cross(i, j int32) {
	from, to := &s.paths[i], &s.paths[j]
	a, b := areaOf(&s.Members[i].Bounds), areaOf(&s.Members[j].Bounds)
	var entry area
	var crossed, beyond float64
	for k := range entry {
		low, high := max(a[k][0], b[k][0]), min(a[k][1], b[k][1])
		low, high = min(low, high), max(low, high)
		entry[k] = [2]float64{max(low, min(high, from.entry[k][0])), max(low, min(high, from.entry[k][1]))}
		gap, rest := max(0, low-from.entry[k][1], from.entry[k][0]-high), max(0, entry[k][0]-b[k][0], b[k][1]-entry[k][1])
		crossed, beyond = crossed+float64(gap*gap), beyond+float64(rest*rest)
	}
	strain := from.strain + math.Sqrt(crossed)/s.Members[i].Span
	s.Strains[j] = min(s.Strains[j], strain+math.Sqrt(beyond)/s.Members[j].Span)
	if !to.done && strain < to.strain {
		to.strain, to.entry, to.from = strain, entry, i
		s.queue.push(waiting{strain, j})
	}
}

// Overstrained reports whether a member that is held is strained past its limit.
func (s *Structure) Overstrained(i int) bool {
	return s.Strains[i] != Loose && s.Strains[i] > s.Members[i].Limit
}

// Collapse marks as Fallen whatever cannot stand. Call Solve first.
func (s *Structure) Collapse() {
	for round, broke := 0, true; broke && round < maxRounds; round++ {
		broke = false
		for i := range s.Members {
			if s.Overstrained(i) {
				s.snap(int32(i))
				broke = true
			}
		}
		if broke {
			s.Solve()
		}
	}
	for i := range s.Members {
		s.Members[i].Fallen = s.Strains[i] == Loose
	}
}

// snap breaks a member, and the beams that reach out to it, back to the one that rests on something.
func (s *Structure) snap(i int32) {
	for s.Members[i].Fallen = true; s.paths[i].from >= 0; i = s.paths[i].from {
		m, holder := &s.Members[i], &s.Members[s.paths[i].from]
		shared := min(m.Bounds.Max.Y, holder.Bounds.Max.Y) - max(m.Bounds.Min.Y, holder.Bounds.Min.Y)
		size := holder.Bounds.Max.Sub(holder.Bounds.Min)
		if holder.Anchored || 4*shared < min(size.Y, m.Bounds.Max.Y-m.Bounds.Min.Y) || holder.Depth >= max(size.X, size.Z) {
			return
		}
		holder.Fallen = true
	}
}
