package destruction

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

// The cap is on the pieces that move. It is never kept by vaporising them: a fall is made coarser, and what is still too
// much is taken straight to the ground, as stand-ins.

const (
	// farBand is the difference in distance, in metres, that makes one object's debris farther than another's.
	farBand = fullRange / 3
	// landingTicks is about what a slow core needs for a thousand stand-ins.
	landingTicks = 4
)

// debris is what is loose of one object.
type debris struct {
	object ID
	// pieces has each as the stand-in that it may become.
	pieces []standIn
	bounds geom.Box
	// distance is from the nearest observer.
	distance float64
}

// room returns how many more pieces may move.
func (j *job) room() int {
	room := j.cap - len(j.out.Loose)
	for i := range j.bodies {
		if j.bodies[i].motion.State == physics.Awake {
			room--
		}
	}
	return room
}

// landingDelay returns how many more ticks the batch is given if it may fell something, and the cap is so full that it would
// then have stand-ins to work out.
func (j *job) landingDelay() uint64 {
	if len(j.work.Strikes)+len(j.work.Strains) == 0 || j.room() > j.cap/2 {
		return 0
	}
	return landingTicks
}

// keepCap makes stand-ins of the pieces that are over the cap. Room goes to each object in the order of its distance. Of one
// that has too little, the lowest pieces go.
func (j *job) keepCap() {
	if j.room() >= 0 {
		return
	}
	var excess []standIn
	room := j.cap
	for _, d := range j.debris() {
		if over := len(d.pieces) - room; over > 0 {
			j.sortUpward(d.pieces)
			excess = append(excess, d.pieces[:over]...)
		}
		room = max(0, room-len(d.pieces))
	}
	if len(excess) > 0 {
		j.sortUpward(excess)
		j.land(excess)
	}
}

// sortUpward goes by the lowest point of each, so that what bears a piece nearly always comes before it.
func (j *job) sortUpward(pieces []standIn) {
	slices.SortStableFunc(pieces, func(a, b standIn) int {
		return cmp.Compare(j.system.height(a.Lump.bounds.Min), j.system.height(b.Lump.bounds.Min))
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
		d.pieces, d.bounds = append(d.pieces, piece), d.bounds.Include(piece.From.Position)
	}
	for _, b := range j.bodies {
		if b.motion.State == physics.Awake {
			add(standIn{Lump: b.lump.moved(b.motion.Pose), From: b.motion.Pose, Velocity: b.motion.Velocity, IsBody: true})
		}
	}
	for _, l := range j.out.Loose {
		add(standIn{Lump: l.Lump, From: l.Lump.Pose, Velocity: l.Velocity})
	}
	for _, d := range all {
		d.distance = j.distance(d.bounds)
	}
	rank := func(d *debris) int { return int(math.Ceil(d.distance / farBand)) }
	slices.SortFunc(all, func(a, b *debris) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(j.system.height(b.bounds.Max), j.system.height(a.bounds.Max)), cmp.Compare(a.object, b.object))
	})
	return all
}

// overCap reports whether too many pieces move.
func (s *System) overCap() bool {
	if len(s.pieces) == 0 {
		return false
	}
	room := s.outlook().cap
	if len(s.pieces) <= room {
		return false
	}
	for i := range s.pieces {
		if m, err := s.body(&s.pieces[i]).Motion(); err == nil && m.State == physics.Awake {
			room--
		}
	}
	return room < 0
}
