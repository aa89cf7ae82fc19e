package entity

import (
	"cmp"
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
)

// Fetch makes an entity live with its group, wherever it is, so that the game can change it by its handles. If it is in no near ring,
// [System.Release] or the next tick stores it again.
func (s *System) Fetch(id ID) (Entity, error) {
	if _, _, err := s.fetch(id); err != nil {
		return Entity{}, err
	}
	return s.Find(id)
}

// fetch returns an entity's slot, and the group that it had to bring, or nil.
func (s *System) fetch(id ID) (slot int32, brought *group, err error) {
	if err := s.changing(); err != nil {
		return 0, nil, err
	}
	if s.transit.find(id) != nil {
		if err := s.finishTransit(); err != nil {
			return 0, nil, err
		}
	}
	if slot, live := s.index.byID[id]; live {
		if !s.locate(&s.live[slot]) {
			return 0, nil, notFound(id)
		}
		return slot, nil, nil
	}
	g, _, err := s.lookUp(id)
	switch {
	case g == nil:
		return 0, nil, cmp.Or(err, notFound(id))
	case !s.allows(g.home):
		return 0, nil, fmt.Errorf("entity %d is in %v: %w", id, g.home, ErrNotAllowed)
	}
	if err := s.bring(g); err != nil {
		return 0, nil, err
	}
	s.suspectAll(g)
	return s.index.byID[id], g, nil
}

// Release stores now, whatever the budget, what has been kept, fetched or moved since the last tick and is in no near ring.
func (s *System) Release() error { return s.releaseSince(0) }

// releaseSince reviews the suspects after the first few.
func (s *System) releaseSince(first int) error {
	if err := s.changing(); err != nil {
		return err
	}
	defer func(was meter) { s.meter = was }(s.meter)
	s.meter.begin(unlimited)
	_, err := s.reviewSuspects(first)
	return err
}

// change runs a function on an entity. One that was stored is stored again, unless it is then in a near ring.
func (s *System) change(id ID, do func(slot int32) error) error {
	first := len(s.suspects)
	slot, brought, err := s.fetch(id)
	if err != nil {
		return err
	}
	if err = do(slot); brought != nil {
		err = cmp.Or(err, s.releaseSince(first))
	}
	return err
}

// Move teleports an entity, live or not, and wakes it. Its first body gets the pose, and its others keep their places about that one.
func (s *System) Move(id ID, pose physics.Pose) error {
	return s.change(id, func(slot int32) error {
		bodies := s.appendBodies(nil, &s.live[slot])
		poses, err := s.posesAbout(bodies, pose)
		for k := 0; k < len(poses) && err == nil; k++ {
			err = bodies[k].SetPose(poses[k])
		}
		if err == nil {
			s.live[slot].origin = s.live[slot].origin.touched()
			s.suspect(id)
		}
		return err
	})
}

// posesAbout returns the poses that some bodies get if the first has a pose, or an error unless the world can hold them all.
func (s *System) posesAbout(bodies []physics.Body, pose physics.Pose) ([]physics.Pose, error) {
	if len(bodies) == 0 {
		return nil, fmt.Errorf("%w: the entity has no body to move", collision.ErrArgument)
	}
	first, _ := bodies[0].Motion() // they are live
	turn, poses := pose.Rotation.Unit().Mul(first.Rotation.Inverse()), []physics.Pose{pose}
	for _, b := range bodies[1:] {
		m, _ := b.Motion()
		poses = append(poses, physics.Pose{Position: pose.Position.Add(turn.Rotate(m.Position.Sub(first.Position))), Rotation: turn.Mul(m.Rotation)})
	}
	for k, b := range bodies {
		if _, _, _, ok := s.table.Owners.Pose(s.table.Owners.Find(b.Owner()).Pieces, poses[k].Position, poses[k].Rotation); !ok {
			return nil, fmt.Errorf("%w: the pose is not finite, or is outside the world", collision.ErrArgument)
		}
	}
	return poses, nil
}

// SetData replaces the game's bytes of an entity, live or not.
func (s *System) SetData(id ID, data []byte) error {
	if len(data) > MaxData {
		return fmt.Errorf("%w: an entity has at most %d bytes of data, not %d", collision.ErrArgument, MaxData, len(data))
	}
	return s.change(id, func(slot int32) error {
		e := &s.live[slot]
		s.liveHash -= e.hash()
		s.index.dataBytes += int64(len(data) - len(e.data))
		e.data, e.origin, e.dirty = string(data), e.origin.touched(), true
		s.liveHash += e.hash()
		s.unsaved.add(slot)
		return nil
	})
}

// Remove removes an entity for good, live or not. Removing all of a live one's bodies does the same. Its marker, if it has one, is not
// spawned again.
func (s *System) Remove(id ID) error {
	return s.change(id, func(slot int32) error { return s.remove(slot, true) })
}

// Respawn undoes the removal of a marker's entity. The marker is spawned when its landblock next comes near, or is refreshed.
func (s *System) Respawn(id ID) error {
	if err := s.changing(); err != nil {
		return err
	}
	if slot, live := s.index.byID[id]; live {
		if s.locate(&s.live[slot]) {
			return fmt.Errorf("entity %d: %w", id, ErrExists)
		}
		return s.remove(slot, false)
	}
	switch g, recorded, err := s.lookUp(id); {
	case g != nil:
		return fmt.Errorf("entity %d: %w", id, ErrExists)
	case err != nil || !recorded:
		return err
	}
	s.storedHash -= takenHash(id)
	return s.write(store.Change{Record: store.Record{Kind: RecordKind, ID: uint64(id)}, Delete: true})
}
