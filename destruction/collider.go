package destruction

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// cube is scaled to make each box of a damaged object.
var cube = shape.Box(geom.V(1, 1, 1))

// collider is one static of a damaged object, in its model's axes.
type collider struct {
	// chunk is the first that it stands for.
	chunk           int32
	shape           *shape.Shape
	position, scale geom.Vec3
	rotation        geom.Quat
}

// slab is whole chunks that together make a box.
type slab struct {
	chunk int32
	// part is the one whose lattice the box is in, or -1 for the model's own axes.
	part int32
	// low and high are in microns, so that faces which meet are equal.
	low, high [3]int64
	box       geom.Box
}

// colliders returns the net of each broken chunk, and as few boxes as it easily can for the whole ones. A box is solid,
// and a body collides with it much faster than with its triangles.
func (m *Model) colliders(numbers []int32, chunks []*chunkMesh) (all []collider) {
	var slabs []slab
	for k, each := range chunks {
		if each.net != nil {
			all = append(all, collider{chunk: numbers[k], shape: each.net, rotation: geom.Identity()})
		} else if !each.of.Empty() {
			slabs = append(slabs, m.slab(numbers[k]))
		}
	}
	for _, axis := range [...]int{0, 2, 1} {
		slabs = joinSlabs(slabs, axis)
	}
	for _, s := range slabs {
		c := collider{s.chunk, cube, s.box.Centre(), s.box.Half(), geom.Identity()}
		if s.part >= 0 {
			c.position, c.rotation = m.chunks[s.chunk].Point(c.position), m.def.Parts[s.part].Rotation.Unit()
		}
		all = append(all, c)
	}
	return all
}

func (m *Model) slab(i int32) slab {
	c := &m.chunks[i]
	s := slab{chunk: i, part: -1, box: c.bounds}
	if m.def.Parts[c.part].Rotation.Unit() != geom.Identity() {
		s.part, s.box = c.part, c.Local(voxel.Range{High: c.Size})
	}
	microns := func(v geom.Vec3) [3]int64 {
		return [3]int64{int64(math.Round(v.X * 1e6)), int64(math.Round(v.Y * 1e6)), int64(math.Round(v.Z * 1e6))}
	}
	s.low, s.high = microns(s.box.Min), microns(s.box.Max)
	return s
}

// joinSlabs makes one of each row along an axis.
func joinSlabs(slabs []slab, axis int) []slab {
	u, v := (axis+1)%3, (axis+2)%3
	row := func(s *slab) [5]int64 { return [...]int64{int64(s.part), s.low[u], s.high[u], s.low[v], s.high[v]} }
	slices.SortFunc(slabs, func(a, b slab) int {
		if p, q := row(&a), row(&b); p != q {
			return slices.Compare(p[:], q[:])
		}
		return cmp.Or(cmp.Compare(a.low[axis], b.low[axis]), cmp.Compare(a.chunk, b.chunk))
	})
	joined := slabs[:0]
	for _, s := range slabs {
		if n := len(joined) - 1; n >= 0 && row(&joined[n]) == row(&s) && joined[n].high[axis] == s.low[axis] {
			joined[n].high, joined[n].box = s.high, joined[n].box.Union(s.box)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}
