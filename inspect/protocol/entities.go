package protocol

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

const usualListed, maxListed = 100, 1000

// Entities lists the observers, then the bodies and characters, then all else that has an id. Its reply is a
// [Listing].
type Entities struct {
	// Kind, if it is set, is the only kind to list.
	Kind string `json:"kind"`
	// Skip is how many to pass over, and Limit the most to list: 100 by default, and at most 1,000.
	Skip  uint32 `json:"skip"`
	Limit uint32 `json:"limit"`
}

// Listing is some of Total entities.
type Listing struct {
	Entities []Entity `json:"entities"`
	Total    int      `json:"total"`
}

// Entity is something that has an id.
type Entity struct {
	ID string `json:"id"`
	// Kind is "observer", "character", "dynamic", "kinematic", or the op that made it, such as "joint".
	Kind string `json:"kind"`
	Pos  *Vec   `json:"pos,omitempty"`
	// State is a body's, or "held" for an observer that waits for its landblock.
	State     string `json:"state,omitempty"`
	Relevance string `json:"relevance,omitempty"`
}

var bodyKinds = [...]string{physics.KinematicBody: "kinematic", physics.DynamicBody: "dynamic", physics.CharacterBody: "character"}

func (c Entities) run(s *Session) (Listing, error) {
	if c.Limit > maxListed {
		return Listing{}, fmt.Errorf(`"limit" is at most %d; use "skip" for more`, maxListed)
	}
	reply := Listing{Entities: []Entity{}}
	// listed counts an entity, and reports whether it is on the page.
	listed := func(kind string) bool {
		if c.Kind != "" && c.Kind != kind {
			return false
		}
		reply.Total++
		return reply.Total > int(c.Skip) && len(reply.Entities) < int(cmp.Or(c.Limit, usualListed))
	}
	for i, o := range s.world.Streamer().Observers() {
		if listed("observer") {
			e := Entity{ID: s.names.ofObserver(i, o), Kind: "observer", Pos: new(vecOf(o.Def().Position))}
			if held, _ := o.Held(); held {
				e.State = "held"
			}
			reply.Entities = append(reply.Entities, e)
		}
	}
	inside := s.world.Physics().Table()
	for i := range inside.Bodies {
		if kind := bodyKinds[inside.Bodies[i].Kind]; kind != "" && listed(kind) {
			reply.Entities = append(reply.Entities, s.describe(shadow.Owner{Index: uint32(i), Generation: inside.Owners.At(int32(i)).Generation}, kind))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(s.names.byID)) {
		e := s.names.byID[id]
		if _, kind, _ := strings.Cut(e.kind, " "); e.observer == nil && e.body.World() == nil && e.live() && listed(kind) {
			reply.Entities = append(reply.Entities, Entity{ID: id, Kind: kind})
		}
	}
	for _, id := range s.names.keptJoints() {
		if listed("joint") {
			reply.Entities = append(reply.Entities, Entity{ID: id, Kind: "joint"})
		}
	}
	return reply, nil
}

// describe is for a body that is known to be live.
func (s *Session) describe(owner shadow.Owner, kind string) Entity {
	body, _ := s.world.Physics().Body(owner)
	motion, _ := body.Motion()
	relevance, _ := body.Relevance()
	return Entity{s.names.of(owner), kind, new(vecOf(motion.Position)), motion.State.String(), relevance.String()}
}
