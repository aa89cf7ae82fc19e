package destruction

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// ErrOutOfStep is wrapped by the error for a delta that was not made from the damage that a world has.
var ErrOutOfStep = errors.New("the delta follows from other damage")

// Overlay is a world's damage at one moment: what each object has lost, by its id, and the rubble, the craters, the
// pieces that were moving, and the blasts and falls that had yet to take effect. It does not hold the objects. It is immutable, so any goroutine may encode it. The zero
// value is no damage. That of a world with a store reads from there, so it can be used only while the store is open.
type Overlay struct {
	damage   damage
	loose    []loose
	underWay underWay
	// grid is that of the world, whose landblocks the sites are.
	grid landblock.Grid
}

// Overlay returns the damage now. It costs only the pieces that are bodies, and the work in hand.
func (s *System) Overlay() Overlay {
	o := Overlay{damage: s.shown.Load().damage, underWay: s.underWay(), grid: filled(s.grid)}
	for i := range s.pieces {
		l := s.pieces[i].Lump
		if m, err := s.body(&s.pieces[i]).Motion(); err == nil {
			o.loose = append(o.loose, loose{l.moved(m.Pose), m.Velocity, m.Spin})
		} else {
			o.damage.addDust(l.Object, l.Volume)
		}
	}
	return o
}

func filled(grid landblock.Grid) landblock.Grid {
	return landblock.Grid{Size: grid.Side(), Up: grid.Up}
}

// Hash identifies the damage, apart from what was moving or waiting, the same in every process.
func (o Overlay) Hash() uint64 { return o.damage.hash }

// Load puts an overlay in place of all damage and all pieces, and commits at once. What waited in it takes the place of what
// waits now. Objects may be added before or after. The zero Overlay resets the world.
func (s *System) Load(o Overlay) error {
	return s.guarded(func() error {
		if err := cmp.Or(s.checkAlone(), s.checkOverlay(&o)); err != nil {
			return err
		}
		next := *s.shown.Load()
		if err := next.become(s.world.Saver().NoWait(), o.damage); err != nil {
			return err
		}
		if err := s.showEverywhere(&next); err != nil {
			return err
		}
		s.goOn(&o.underWay)
		if s.agreed = nil; o.damage.records == nil {
			s.agreed = &o.damage
		}
		return errors.Join(s.drop(func(*piece) bool { return true }), s.spawn(o.loose))
	})
}

// become makes the damage that of another. What is in one store cannot stand for what is in another, or in the same one at another time.
func (d *damage) become(ctx context.Context, other damage) error {
	if other.records == nil {
		other.records = d.records
		*d = other
		return nil
	}
	if err := other.openSince(ctx, d); err != nil {
		return err
	}
	was := *d
	other.wounds.Since(was.wounds, func(id ID, was, now *wound) {
		if was.mark() != now.mark() {
			d.wounds.Set(id, now)
		}
	})
	other.sites.Since(was.sites, func(at place, _, now *site) {
		if was.site(at).hash != other.site(at).hash {
			d.sites.Set(at, now)
		}
	})
	d.dust, d.hash = other.dust, other.hash
	return nil
}

// checkOverlay refuses one that this world could not show, if not now then when more of it has loaded.
func (s *System) checkOverlay(o *Overlay) error {
	if (o.damage.sites.Len()+len(o.loose) > 0 || !o.underWay.empty()) && o.grid != filled(s.grid) {
		return badArgument("the overlay is of a world with another grid")
	}
	err := s.checkUnderWay(&o.underWay)
	o.damage.sites.Since(s.shown.Load().sites, func(at place, _, now *site) {
		for i := 0; now != nil && err == nil && i < len(now.rubble); i++ {
			if l := now.rubble[i]; !s.holds(geom.Box{Min: l.Position, Max: l.Position}) || s.grid.At(l.Position) != at.id() {
				err = badArgument("the overlay has rubble outside its landblock, %v", at.id())
			}
		}
		for i := 0; now != nil && err == nil && i < len(now.craters); i++ {
			err = s.checkCrater(now.craters[i])
		}
	})
	return err
}

// Apply makes the changes in a delta from [Overlay.Since], and commits at once. The world must have the damage that the
// delta was made from, or the error wraps [ErrOutOfStep]. What has since fallen here of its own accord, as after an edit, is
// first undone, since the sender has the last word. It keeps none of the bytes.
func (s *System) Apply(delta []byte) error {
	d, err := decodeDelta(delta)
	if err = cmp.Or(err, s.checkAlone()); err != nil {
		return err
	}
	return s.change(func() error {
		next := *s.shown.Load()
		ranAhead := d.From != next.hash && s.agreed != nil && d.From == s.agreed.hash
		if ranAhead {
			if err := next.become(s.world.Saver().NoWait(), *s.agreed); err != nil {
				return err
			}
		}
		if err := d.open(s.world.Saver().NoWait(), &next.damage); err != nil {
			return err
		}
		if err := d.applyTo(&next.damage); err != nil {
			return err
		}
		if err := s.checkOverlay(&Overlay{damage: next.damage, grid: d.Grid}); err != nil {
			return err
		}
		if err := s.showEverywhere(&next); err != nil {
			return err
		}
		s.agreed = &next.damage
		return s.drop(func(*piece) bool { return ranAhead })
	})
}

// Reset makes one object whole again, takes away its pieces and rubble, and commits at once. It need not be resident,
// and an id that has no damage is not an error.
func (s *System) Reset(id ID) error {
	return s.change(func() error {
		if err := s.holdsObject(id); err != nil {
			return err
		}
		next := *s.shown.Load()
		err := s.heal(&next, id)
		if err == nil && next.objects.Get(id) == nil {
			s.backlog.spare(id)
		}
		return err
	})
}

// heal shows some scenery without the damage to an object. left is the landblocks that the object has been taken out of.
func (s *System) heal(next *scenery, id ID, left ...landblock.ID) error {
	next.setWound(id, 0, nil)
	next.dust.Set(id, 0)
	var emptied []geom.Box
	var unread firstError
	for at, site := range next.sites.All {
		if s.gate().Check(at.id()) != nil {
			continue
		}
		if _, has := findHeap(site.heaps, id); has {
			unread.note(next.openSite(s.world.Saver().NoWait(), at))
		}
		next.changeRubble(at, func(l *lump) bool {
			if l.Object == id {
				emptied = append(emptied, l.bounds)
			}
			return l.Object == id
		}, nil)
	}
	if unread.error != nil {
		return unread.error
	}
	if err := s.showEverywhere(next, left...); err != nil {
		return err
	}
	s.work.Unheaped = append(s.work.Unheaped, emptied...)
	s.doubts = slices.DeleteFunc(s.doubts, func(d doubt) bool { return d.Object == id })
	s.held.Strains = slices.DeleteFunc(s.held.Strains, func(each strain) bool { return each.Object == id })
	s.backlog.dropPieces(id)
	return s.drop(func(p *piece) bool { return p.Lump.Object == id })
}
