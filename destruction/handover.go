package destruction

import (
	"cmp"
	"maps"
	"slices"

	"github.com/terrane/terrane/landblock"
)

// A save to a shared store writes each moving piece and each strain into the backlog of a landblock that this server holds. They
// go on here while it holds that. Once it does not, they are the next holder's as they were saved, so none is lost or doubled. A strain
// is left here too, since it breaks nothing of another server's.

// unfinished returns the pieces and the strains, by landblock. A piece goes with the one that it is over or, if that is another
// server's, with its object's.
func (s *System) unfinished() (all []deferred) {
	byHome, homes := map[landblock.ID]deferred{}, map[ID]landblock.ID{}
	homeOf := func(object ID, otherwise landblock.ID) landblock.ID {
		home, known := homes[object]
		if !known {
			if home, known = s.homeOf(object); !known {
				return otherwise
			}
			homes[object] = home
		}
		return home
	}
	for _, p := range s.unfrozen() {
		home := s.grid.At(p.motion.Position)
		if s.gate().Check(home) != nil {
			home = homeOf(p.lump.Object, home)
		}
		d := byHome[home]
		d.Loose = append(d.Loose, loose{p.lump.moved(p.motion.Pose), p.motion.Velocity, p.motion.Spin})
		byHome[home] = d
	}
	for _, each := range s.held.Strains {
		home := homeOf(each.Object, s.grid.At(each.Box.Centre()))
		d := byHome[home]
		d.Strains = append(d.Strains, each)
		byHome[home] = d
	}
	for _, home := range slices.SortedFunc(maps.Keys(byHome), compareIDs) {
		if d := byHome[home]; s.gate().Check(home) == nil {
			d.Home = home
			all = append(all, d)
		}
	}
	return all
}

// handOver puts in the backlog what the last save wrote for the landblocks that this server no longer holds, and stops it here.
func (s *System) handOver() (err error) {
	lost := func(d deferred) bool { return s.gate().Check(d.Home) != nil }
	if !slices.ContainsFunc(s.saved.unfinished, lost) {
		return nil
	}
	for _, d := range s.saved.unfinished {
		if !lost(d) {
			continue
		}
		ids := map[uint64]bool{}
		for _, each := range d.Loose {
			ids[each.Lump.ID] = true
		}
		err = cmp.Or(err, s.drop(func(p *piece) bool { return ids[p.Lump.ID] }))
		s.backlog.add(&d)
	}
	s.saved.unfinished = slices.DeleteFunc(slices.Clone(s.saved.unfinished), lost)
	return err
}
