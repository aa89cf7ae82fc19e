package protocol

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/shadow"
)

// What is kept has no entry in the registry. Its entity's id follows from its name, and its data is the name, so the name lasts
// wherever the entity does. Any other entity has unnamedEntity and its id.
const unnamedEntity = "entity#"

// openEntities makes a sensor of each trigger, by its name. Other markers mean something only to a game.
func (s *Session) openEntities() error {
	_, err := entity.Attach(s.world, s.solver, entity.Config{Spawn: func(m marker.Marker) (entity.Def, error) {
		return entity.Def{Data: []byte(m.Name)}, nil
	}})
	return err
}

// mayKeep refuses `keep` in a game that has no entities.
func (r *registry) mayKeep(keep bool) error {
	if keep && entity.Of(r.world) == nil {
		return errors.New(`"keep" needs entities, and this world has none attached`)
	}
	return nil
}

// nameBody gives a new body its id, and keeps it if it is to be kept. If that fails, it removes the body.
func (r *registry) nameBody(id string, body physics.Body, character, keep bool) error {
	if !keep {
		r.addBody(id, body, character)
		return nil
	}
	if err := r.keep(id, entity.Def{Bodies: []physics.Body{body}}); err != nil {
		return errors.Join(err, body.Remove())
	}
	if r.added != nil {
		r.added(body.Owner(), id)
	}
	return nil
}

// nameJoint gives a new joint its id. It is kept if its bodies are.
func (r *registry) nameJoint(id string, joint rigid.Joint, a, b physics.Body) error {
	if r.isKept(a) && (b == physics.Body{} || r.isKept(b)) {
		if err := r.keep(id, entity.Def{Joints: []rigid.Joint{joint}}); err != nil {
			return errors.Join(err, joint.Remove())
		}
		return nil
	}
	r.byID[id] = &named{kind: "a joint", remove: joint.Remove, ended: func() bool {
		_, err := joint.State()
		return err != nil
	}}
	return nil
}

func (r *registry) keep(id string, def entity.Def) error {
	def.ID, def.Data = entity.IDOf(id), []byte(id)
	_, err := entity.Of(r.world).Keep(def)
	if gone := r.byID[id]; err == nil && gone != nil {
		delete(r.byOwner, gone.body.Owner())
		delete(r.byID, id)
	}
	return err
}

func (r *registry) isKept(body physics.Body) (kept bool) {
	if system := entity.Of(r.world); system != nil {
		_, kept = system.Of(body.Owner())
	}
	return kept
}

func entityID(id string) entity.ID {
	if digits, ok := strings.CutPrefix(id, unnamedEntity); ok {
		number, _ := strconv.ParseUint(digits, 10, 64)
		return entity.ID(number)
	}
	return entity.IDOf(id)
}

func entityName(e *entity.Entity) string {
	if name := string(e.Data); entity.IDOf(name) == e.ID {
		return name
	}
	return fmt.Sprint(unnamedEntity, uint64(e.ID))
}

// keptName returns the id of the entity whose first body an owner is, or "".
func (r *registry) keptName(owner shadow.Owner) string {
	if system := entity.Of(r.world); system != nil {
		if id, kept := system.Of(owner); kept {
			if e, err := system.Find(id); err == nil && e.Bodies[0].Owner() == owner {
				return entityName(&e)
			}
		}
	}
	return ""
}

// findKept returns nil if no entity has an id. With fetch, one that is stored is live until release.
func (r *registry) findKept(id string, fetch bool) (*named, error) {
	system := entity.Of(r.world)
	if system == nil {
		return nil, nil
	}
	e, err := system.Find(entityID(id))
	if err == nil && fetch && !e.Live {
		e, err = system.Fetch(e.ID)
		r.fetched = true
	}
	found := &named{kind: "a joint"}
	switch {
	case errors.Is(err, entity.ErrNotFound):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("%q: %w", id, err)
	case !e.Live && e.Rotation != (physics.Pose{}).Rotation: // it has a body
		found = &named{kind: "a stored body", stored: &e.Motion}
	case len(e.Bodies) > 0 && e.Bodies[0] != physics.Body{}:
		found = r.ofBody(e.Bodies[0])
	}
	found.remove = func() error { return system.Remove(e.ID) }
	return found, nil
}

// release ends a command. What it fetched goes back to the store, unless it is now near.
func (r *registry) release() error {
	if !r.fetched {
		return nil
	}
	r.fetched = false
	return entity.Of(r.world).Release()
}

// keptJoints returns the ids of the live entities that are only a joint.
func (r *registry) keptJoints() (ids []string) {
	if system := entity.Of(r.world); system != nil {
		for e := range system.Live() {
			if len(e.Bodies) == 0 {
				ids = append(ids, entityName(&e))
			}
		}
	}
	return ids
}

// settleEntities is for a headless world. A landblock that cannot be read is a warning, as is one that cannot be loaded.
func (s *Session) settleEntities() error {
	system := entity.Of(s.world)
	err := system.Settle(context.Background())
	if s.warnOfEntities(); system.Stats().Unreadable > 0 {
		return nil
	}
	return err
}

// warnOfEntities is for a headless world, in which nothing else takes their events.
func (s *Session) warnOfEntities() {
	for _, e := range entity.Of(s.world).AppendEvents(nil) {
		if e.Kind == entity.Failed && s.config.Warn != nil {
			s.config.Warn(e.Err)
		}
	}
}

// entityStats returns those of a world with no entities, if it has none attached.
func (s *Session) entityStats() entity.Stats {
	if system := entity.Of(s.world); system != nil {
		return system.Stats()
	}
	return entity.Stats{Settled: true}
}
