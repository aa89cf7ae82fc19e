package entity

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/shadow"
	"github.com/terrane/terrane/store"
)

// ID names an entity for good, in every save and on every server. It is never 0. Those up to [marker.MaxID] are the markers' and the
// game's own, and the system chooses from above that.
type ID uint64

// IDOf returns an id for a name. It is that of the marker with the name.
func IDOf(name string) ID { return ID(marker.IDOf(name)) }

// MaxData is the most bytes that the game may keep with an entity.
const MaxData = 1 << 20

// serialBits is how much of a chosen id is a serial number. The server is above that.
const serialBits = 47

// Def says what an entity is made of. It needs a body or a joint.
type Def struct {
	// ID is 0 for the system to choose one.
	ID ID
	// Bodies are of any kind: give a character's or a vehicle's Body. The first says where the entity is.
	Bodies []physics.Body
	// Joints are those that the game wants to find again, in this order. Every joint among kept bodies lasts, listed or not.
	Joints []rigid.Joint
	// Data is the game's own, and is copied.
	Data []byte
}

// Entity is how an entity stands.
type Entity struct {
	ID   ID
	Data []byte
	Home landblock.ID
	// Motion is that of its first body, if it has one.
	physics.Motion
	// Live is false if it is stored. It then has no Bodies or Joints.
	Live bool
	// These are in the order of the definition, and good until it leaves. One that has been removed or has broken is zero.
	Bodies []physics.Body
	Joints []rigid.Joint
}

// Keep makes an entity of bodies and joints that are in the world, and returns its id. If they are in no near ring, the next ticks store
// them. With an ID of the game's, the store must say that there is no other, so the error may be [store.ErrPending].
func (s *System) Keep(def Def) (ID, error) {
	if err := s.changing(); err != nil {
		return 0, err
	}
	if def.ID > marker.MaxID {
		return 0, fmt.Errorf("%w: an id of the game's must be under 2⁶³, not %d", collision.ErrArgument, def.ID)
	}
	if slot, live := s.index.byID[def.ID]; live && !s.locate(&s.live[slot]) {
		if err := s.remove(slot, true); err != nil {
			return 0, err
		}
	}
	if err := s.checkParts(&def); err != nil {
		return 0, err
	}
	var taken *origin
	if def.ID == 0 {
		def.ID = ID(1<<63 | uint64(s.server)<<serialBits | s.serial)
		s.serial++
	} else if g, recorded, err := s.lookUp(def.ID); err != nil {
		return 0, err
	} else if g != nil {
		return 0, fmt.Errorf("entity %d: %w", def.ID, ErrExists)
	} else if recorded {
		taken = &origin{} // so that its marker stays taken
		s.storedHash -= takenHash(def.ID)
	}
	slot := s.adopt(&def)
	s.live[slot].origin = taken
	return def.ID, nil
}

// checkParts returns an error unless a definition's bodies and joints can be kept, under an id that is not live.
func (s *System) checkParts(def *Def) error {
	if len(def.Bodies)+len(def.Joints) == 0 || len(def.Data) > MaxData {
		return fmt.Errorf("%w: an entity needs a body or a joint, and has at most %d bytes of data", collision.ErrArgument, MaxData)
	}
	if _, live := s.index.byID[def.ID]; live {
		return fmt.Errorf("entity %d: %w", def.ID, ErrExists)
	}
	bodies, joints := map[physics.Body]bool{}, map[rigid.Joint]bool{}
	for k, b := range def.Bodies {
		if own, ok := s.world.Physics().Body(b.Owner()); !ok || own != b {
			return fmt.Errorf("%w: body %d has been removed, or is another world's", collision.ErrStale, k)
		}
		if s.keeps(b) || bodies[b] {
			return fmt.Errorf("body %d: %w", k, ErrExists)
		}
		bodies[b] = true
	}
	for k, j := range def.Joints {
		if own, ok := s.solver.Joint(j.ID()); !ok || own != j {
			return fmt.Errorf("%w: joint %d has gone, or is another world's", collision.ErrStale, k)
		}
		if _, kept := s.index.byJoint[j.ID()]; kept || joints[j] {
			return fmt.Errorf("joint %d: %w", k, ErrExists)
		}
		if a, b, _ := j.Bodies(); !s.keeps(a) && !bodies[a] || !s.keeps(b) && !bodies[b] {
			return fmt.Errorf("%w: joint %d is on a body that is not kept", collision.ErrArgument, k)
		}
		joints[j] = true
	}
	return nil
}

// adopt makes a checked definition live, and returns its slot.
func (s *System) adopt(def *Def) int32 {
	e := entry{identity: identity{id: def.ID, data: string(def.Data)}, dirty: true}
	e.bodies, e.joints = make([]shadow.Owner, len(def.Bodies)), make([]uint64, len(def.Joints))
	for k, b := range def.Bodies {
		e.bodies[k] = b.Owner()
	}
	for k, j := range def.Joints {
		e.joints[k] = j.ID()
	}
	s.suspect(def.ID)
	return s.insert(e)
}

// lookUpKey names the read of an entity that is not live.
type lookUpKey struct {
	id ID
	// era changes when any record may have changed behind the system's back.
	era uint64
}

// lookUp reads the group of an entity that is not live. It is nil if there is no record, or the entity has been taken.
func (s *System) lookUp(id ID) (g *group, recorded bool, err error) {
	type result struct {
		group    *group
		recorded bool
	}
	if g := s.transit.find(id); g != nil {
		return g, true, nil
	}
	view := s.saver.View()
	r, err := store.Read(s.saver.NoWait(), lookUpKey{id, s.era}, func(ctx context.Context) (result, error) {
		found, err := view.Find(ctx, RecordKind, uint64(id))
		if err != nil || len(found) == 0 {
			return result{}, err
		}
		f := finder{view: view, codec: s.codecs.Get().(*codec)}
		defer s.codecs.Put(f.codec)
		g, err := f.groupOf(ctx, &found[0])
		return result{g, true}, err
	})
	if err != nil {
		err = fmt.Errorf("entity %d: %w", id, err)
	}
	return r.group, r.recorded, err
}

func notFound(id ID) error { return fmt.Errorf("%w: %d", ErrNotFound, id) }

// Find returns an entity, and changes nothing. For one that is not live, the error may be [store.ErrPending], as for every call
// by id.
func (s *System) Find(id ID) (Entity, error) {
	if slot, live := s.index.byID[id]; live {
		if e, there := s.describe(&s.live[slot]); there {
			return e, nil
		}
		return Entity{}, notFound(id)
	}
	g, _, err := s.lookUp(id)
	if g == nil {
		return Entity{}, cmp.Or(err, notFound(id))
	}
	m := g.member(id)
	e := Entity{ID: id, Data: []byte(m.data), Home: g.home}
	if m.firstBody() >= 0 {
		e.Motion = g.assembly.Motion(s.table.Space, m.firstBody())
		e.Home = s.homeAt(s.table.Space.In(e.Position))
	}
	return e, nil
}

// Of returns the live entity that has a body, such as one that a query hit.
func (s *System) Of(owner shadow.Owner) (ID, bool) {
	if slot, kept := s.index.ofBody(owner); kept {
		return s.live[slot].id, true
	}
	return 0, false
}

// Live yields the live entities, in the same order on every run. The loop may remove them.
func (s *System) Live() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		for slot := 0; slot < len(s.live); slot++ {
			if e, there := s.describe(&s.live[slot]); there && !yield(e) {
				return
			}
		}
	}
}
