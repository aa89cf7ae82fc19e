package probe

import (
	"math"
)

// Mix adds a word to a hash.
func Mix(h, word uint64) uint64 {
	h = (h ^ word) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}

func mixVec(h uint64, v vec) uint64 {
	return Mix(Mix(Mix(h, math.Float64bits(v.X)), math.Float64bits(v.Y)), math.Float64bits(v.Z))
}

// Hash covers the shape, the place and the friction of one thing that was gathered.
func (p *Probe) Hash(source int) uint64 {
	h := uint64(math.Float32bits(p.Feature(source).Friction)) + 1
	if n := len(p.Gathered.Triangles); source >= n {
		c := &p.Gathered.Shapes[source-n]
		return mixVec(mixVec(mixVec(mixVec(Mix(h, c.Shape.Hash()), c.Frame.Pos), c.Frame.Scale), c.Frame.Rot.X), c.Frame.Rot.Y)
	}
	t := &p.Gathered.Triangles[source].Corners
	return mixVec(mixVec(mixVec(h, t[0]), t[1]), t[2])
}

// HashAll covers all that was gathered, in any order.
func (p *Probe) HashAll() (sum uint64) {
	for source := range p.Count() {
		sum += p.Hash(source) ^ group(p.Feature(source))
	}
	return sum
}
