package destruction

import (
	"maps"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

// Bodies go on moving while a batch is worked out. So the rubble that it makes is checked as it is published.

// struckSpeed is that at which a piece that was about to freeze does not, in m/s.
const struckSpeed = 1

// newRubble is a lump that a batch has made rubble.
type newRubble struct {
	*lump
	// piece is the body that it replaces, or nil. standIn is nil if that had settled.
	piece   *piece
	standIn *standIn
}

// spare takes back a batch's rubble where it is no longer right, with what the batch has put on that. The pieces that the rest
// replaces are left marked as freezing. It returns the stand-ins that are to be new bodies after all.
func (s *System) spare(in *scenery, r *result) (bodies []loose) {
	all := s.newRubble(in, r)
	if len(all) == 0 {
		return nil
	}
	byLump, kept, wrong := make(map[*lump]*newRubble, len(all)), lumps{}, []*lump{}
	obstructed := s.obstruction(r)
	for i := range all {
		n := &all[i]
		if byLump[n.lump] = n; n.standIn == nil && s.stirred(n) || n.standIn != nil && (n.standIn.IsBody && n.piece == nil || obstructed(n.standIn)) {
			wrong = append(wrong, n.lump)
		} else {
			kept = append(kept, n.lump)
		}
	}
	gone, sites := map[uint64]bool{}, map[place]bool{}
	for len(wrong) > 0 {
		cleared := wrong // and where each is to be a body, which must be clear too
		for _, l := range wrong {
			gone[l.ID], sites[placeOf(s.grid.At(l.Position))] = true, true
			n := byLump[l]
			if n.piece != nil {
				n.piece.Freezing, n.piece.Calm = false, 0
			}
			if n.standIn == nil {
				continue
			}
			start := l.moved(n.standIn.From)
			if n.piece != nil { // it has gone on falling
				motion, _ := s.body(n.piece).Motion()
				start = l.moved(motion.Pose)
			}
			if cleared = append(cleared, start); n.piece == nil && !n.standIn.IsBody {
				bodies = append(bodies, loose{Lump: start})
			}
		}
		wrong = s.takeAbove(&kept, cleared, func(*lump) bool { return true })
	}
	for _, at := range slices.Sorted(maps.Keys(sites)) {
		in.changeRubble(at, func(l *lump) bool { return gone[l.ID] }, nil)
	}
	for _, l := range kept {
		if each := byLump[l].standIn; each != nil {
			s.flights.add(each, s.world.Physics().Tick())
			s.counts.StandIns++
		}
	}
	return bodies
}

// newRubble lists that of a batch, and marks as freezing the pieces that are to be stand-ins.
func (s *System) newRubble(in *scenery, r *result) (all []newRubble) {
	standIns := make(map[uint64]int, len(r.StandIns))
	for i := range r.StandIns {
		standIns[r.StandIns[i].Lump.ID], all = i, append(all, newRubble{lump: r.StandIns[i].Lump, standIn: &r.StandIns[i]})
	}
	for i := range s.pieces {
		p := &s.pieces[i]
		if n, ok := standIns[p.Lump.ID]; ok {
			if s.body(p) != (physics.Body{}) {
				all[n].piece, p.Freezing = p, true
			}
		} else if p.Freezing {
			if l := in.findRubble(r.Changed, p.Lump.ID); l != nil {
				all = append(all, newRubble{lump: l, piece: p})
			}
		}
	}
	return all
}

// findRubble returns the lump with an id in some landblocks, or nil.
func (d *damage) findRubble(in []landblock.ID, id uint64) *lump {
	for _, block := range in {
		rubble := d.site(placeOf(block)).rubble
		if at, ok := findLump(rubble, id); ok {
			return rubble[at]
		}
	}
	return nil
}

// stirred reports whether a piece that had settled has since been removed, moved or struck.
func (s *System) stirred(n *newRubble) bool {
	m, err := s.body(n.piece).Motion()
	return err != nil || m.Position.Sub(n.Position).Len() > voxel.Gap || m.Velocity.Len()+float64(m.Spin.Len()*n.Half.Len()) > struckSpeed
}

// obstruction returns a test of whether a stand-in would pass through a body that is not a piece, or lie inside any that stays.
// The batch knew of the pieces that were in its way. It is nil if the batch has no stand-ins.
func (s *System) obstruction(r *result) func(*standIn) bool {
	if len(r.StandIns) == 0 {
		return nil
	}
	staying, others := make(map[shadow.Owner]bool, len(s.pieces)), s.bodiesOfGame()
	for i := range s.pieces {
		staying[s.pieces[i].Owner] = !s.pieces[i].Freezing
	}
	pieces := collision.Filter{Only: collision.Owner, Accept: func(t collision.Thing, _ landblock.Surface) bool { return staying[t.Owner] }}
	return func(each *standIn) bool {
		l := each.Lump
		way := l.Position.Sub(each.From.Position)
		return s.world.Overlap(l.probe(l.Pose), pieces).Distance < -touchGap || s.world.OverlapAny(l.probe(l.Pose), others).Status == collision.Hit ||
			s.world.SweepAny(l.probe(each.From), way, way.Len(), others).Status == collision.Hit
	}
}
