package destruction

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

// The cap is on the pieces that move. It is never kept by vaporising them: a fall is made coarser, and what is still too
// much is taken straight to the ground, as stand-ins.

// farBand is the difference in distance, in metres, that makes one object's debris farther than another's.
const farBand = 32

// debris is what is loose of one object.
type debris struct {
	object ID
	// pieces has each as the stand-in that it may become. bodies counts those that are bodies already.
	pieces []standIn
	bodies int
	bounds geom.Box
	// distance is from the nearest observer.
	distance float64
}

func (d *debris) near() bool { return d.distance <= fullRange }

// room returns how many pieces the batch's falls should be merged to. They can always have a quarter of the cap.
func (j *job) room() int {
	room := j.cap - len(j.out.Loose)
	for i := range j.bodies {
		if j.bodies[i].motion.State == physics.Awake {
			room--
		}
	}
	return max(room, (j.cap+3)/4)
}

// keepCap makes stand-ins of the pieces that are over the cap. Room goes first to the bodies that are near an observer, and
// then to each object in the order of its distance. Of one that has too little, the lowest pieces go.
func (j *job) keepCap() {
	if len(j.bodies)+len(j.out.Loose) <= j.farCap {
		return
	}
	all, used := j.debris(), 0
	for _, d := range all {
		if d.near() {
			used += d.bodies
		}
	}
	var excess []standIn
	for _, d := range all {
		room := max(0, j.farCap-used)
		if d.near() {
			used -= d.bodies
			room = max(j.cap-used, d.bodies)
		}
		over := max(0, len(d.pieces)-room)
		if used += len(d.pieces) - over; over > 0 {
			j.sortUpward(d.pieces)
			excess = append(excess, d.pieces[:over]...)
		}
	}
	if len(excess) > 0 {
		j.sortUpward(excess)
		j.land(excess)
	}
}

func (j *job) sortUpward(pieces []standIn) {
	slices.SortStableFunc(pieces, func(a, b standIn) int {
		return cmp.Compare(j.system.height(a.From.Position), j.system.height(b.From.Position))
	})
}

// debris returns the pieces that move or are about to, by object. The nearest come first, and of those that are about as near,
// the highest, since nothing can be taken to the ground through a body.
func (j *job) debris() (all []*debris) {
	of := map[ID]*debris{}
	add := func(piece standIn) {
		d := of[piece.Lump.Object]
		if d == nil {
			d = &debris{object: piece.Lump.Object, bounds: geom.EmptyBox()}
			of[d.object], all = d, append(all, d)
		}
		if d.pieces, d.bounds = append(d.pieces, piece), d.bounds.Include(piece.From.Position); piece.IsBody {
			d.bodies++
		}
	}
	for _, b := range j.bodies {
		if b.motion.State == physics.Awake {
			add(standIn{Lump: b.lump, From: b.motion.Pose, Velocity: b.motion.Velocity, IsBody: true})
		}
	}
	for _, l := range j.out.Loose {
		add(standIn{Lump: l.Lump, From: l.Lump.Pose, Velocity: l.Velocity})
	}
	for _, d := range all {
		d.distance = j.distance(d.bounds)
	}
	rank := func(d *debris) int {
		if d.near() {
			return int(d.distance / farBand)
		}
		return int(d.distance/farBand) + 1
	}
	slices.SortFunc(all, func(a, b *debris) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(j.system.height(b.bounds.Max), j.system.height(a.bounds.Max)), cmp.Compare(a.object, b.object))
	})
	return all
}

// overCap reports whether too many pieces move, and some are far enough from the observers to become stand-ins for that.
func (s *System) overCap() bool {
	if len(s.pieces) == 0 {
		return false
	}
	outlook, awake, far := s.outlook(), 0, false
	for i := 0; i < len(s.pieces) && len(s.pieces) > outlook.farCap; i++ {
		if m, err := s.body(&s.pieces[i]).Motion(); err == nil && m.State == physics.Awake {
			awake, far = awake+1, far || outlook.distance(geom.Box{Min: m.Position, Max: m.Position}) > fullRange
		}
	}
	return far && awake > outlook.farCap
}
