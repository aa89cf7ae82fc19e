package destruction

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// Damage is good only for the voxels that it was done to. An object that comes with others is whole at once, and is reset
// before the next batch, so that its old pieces and rubble go too.

// outdates reports whether an object has a wound that was done to another model. The object may be nil.
func (d *damage) outdates(o *object) bool {
	return o != nil && d.wounds.Get(o.ID) != nil && !d.wounds.Get(o.ID).fits(o.Model)
}

func (s *System) noteOutdated(o *object) {
	if s.shown.Load().outdates(o) && !slices.Contains(s.work.Outdated, o.ID) {
		s.work.Outdated = append(s.work.Outdated, o.ID)
	}
}

func (s *System) noteOutdatedMarks(record *landblock.Record) {
	marks, wounds := record.Base().Destructibles(), s.shown.Load().wounds
	for i := 0; i < len(marks) && wounds.Len() > 0; i++ {
		if id := ID(marks[i].Key); wounds.Get(id) != nil && s.shown.Load().objects.Get(id) == nil {
			o, _ := s.marked(record, &marks[i]) // one that cannot break keeps its damage
			s.noteOutdated(o)
		}
	}
}

// doubtRubbleNear is for the rubble of other objects, which may have lain on the old model.
func (s *System) doubtRubbleNear(o *object) {
	for id := range under(s.grid, o.bounds) {
		if rubble := s.shown.Load().site(placeOf(id)).bounds; !rubble.Empty() {
			s.doubtRubble(id, rubble)
		}
	}
}

// resetOutdated must have no batch under way.
func (s *System) resetOutdated() error {
	for ; len(s.work.Outdated) > 0; s.work.Outdated = s.work.Outdated[1:] {
		o := s.find(s.work.Outdated[0])
		if !s.shown.Load().outdates(o) || s.gate().Check(o.home) != nil {
			continue
		}
		s.noteHome(o.ID, o.home)
		switch err := s.heal(new(*s.shown.Load()), o.ID); {
		case errors.Is(err, store.ErrDamaged), errors.Is(err, ErrVersion):
			s.counts.Unread = err
		case err == nil:
			s.doubtRubbleNear(o)
		default:
			s.counts.Unread = err
			return fmt.Errorf("%w: %w", errUnread, err)
		}
	}
	return nil
}
