package destruction

import (
	"math"

	"github.com/terrane/terrane/destruction/internal/shatter"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
)

const (
	// crumbVoxels is the most voxels in a broken fragment that is only dust, if a blast has just carved its object.
	crumbVoxels = 3
	// leastShare is the least of its pieces that the cap merges a fall to. Much larger ones would cost the solver more than
	// they save, since each presses on many that are far lighter.
	leastShare = 0.6
)

// fall is what one object lets go.
type fall struct {
	of     *target
	pieces []shatter.Piece
	// wanted is how many there should be, before the cap.
	wanted float64
}

// shatter makes pieces of what falls: fewer and larger far from the observers, and if there is too little room under the cap.
func (j *job) shatter() {
	var falls []fall
	var wanted float64
	for _, t := range j.opened {
		if f := j.split(t); len(f.pieces) > 0 {
			falls, wanted = append(falls, f), wanted+f.wanted
		}
	}
	boxes := map[geom.Vec3]*shape.Shape{}
	share := max(leastShare, min(1, float64(j.room())/max(1, wanted)))
	for _, f := range falls {
		pieces := shatter.Merge(f.pieces, int(math.Round(f.wanted*share)))
		for i := range pieces {
			j.out.Loose = append(j.out.Loose, loose{Lump: f.of.lump(&pieces[i], boxes)})
		}
		j.out.Made += len(pieces)
	}
}

func (j *job) split(t *target) fall {
	f, bounds := fall{of: t}, geom.EmptyBox()
	var pieces []shatter.Piece
	for _, each := range t.falling {
		c := &t.Model.chunks[each.chunk]
		pieces = shatter.Split(pieces[:0], shatter.Fragment{Chunk: &c.Chunk, Number: each.chunk, Bits: each.bits, Material: t.Model.materials[c.part]})
		for i := range pieces {
			p := &pieces[i]
			if bits := &p.Fragments[0].Bits; t.material(p).Debris == Dust || t.carved && bits.Count() <= crumbVoxels && *bits != c.Whole {
				j.crumble(t, p)
			} else {
				f.pieces, bounds = append(f.pieces, *p), bounds.Union(p.Bounds)
			}
		}
	}
	if len(f.pieces) > 0 {
		f.wanted = math.Ceil(float64(len(f.pieces)) * j.detail(t.frame.Box(bounds)))
	}
	return f
}

func (t *target) material(p *shatter.Piece) *Material {
	return &t.Model.def.Parts[p.Fragments[0].Material].Material
}

func (j *job) crumble(t *target, p *shatter.Piece) {
	j.vaporise(t.ID, burst{t.frame.Point(p.Bounds.Centre()), p.Volume, t.material(p).Debris})
}

// lump returns a piece where it stood. Equal boxes share a shape.
func (t *target) lump(p *shatter.Piece, boxes map[geom.Vec3]*shape.Shape) *lump {
	first := &p.Fragments[0]
	l := &lump{
		ID:     rng.Hash(uint64(t.ID), uint64(first.Number), rng.Hash(first.Bits[:]...)),
		Object: t.ID, Volume: p.Volume, Material: *t.material(p), Surface: t.Surface,
		Pose: physics.Pose{Position: t.frame.Point(p.Bounds.Centre()), Rotation: t.Rotation.Unit()},
	}
	if l.Half, l.Points = p.Outline(); l.Points == nil {
		if boxes[l.Half] == nil {
			boxes[l.Half] = shape.Box(l.Half)
		}
		l.shape = boxes[l.Half]
	}
	return l.finish()
}
