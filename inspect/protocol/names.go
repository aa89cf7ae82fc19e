package protocol

import (
	"fmt"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
	"github.com/terrane/terrane/streamer"
)

// entity is something that a script has named.
type entity struct {
	kind   string // "an observer", "a body" and so on
	remove func() error

	body      physics.Body // zero unless it is a body or a character
	character bool
	observer  *streamer.Observer
	rings     streamer.ObserverDef
}

// registry is the script's names. All kinds of thing share them.
type registry struct {
	byID    map[string]*entity
	byOwner map[shadow.Owner]string
	// added, if it is set, is told the id of each body.
	added func(shadow.Owner, string)
}

func newRegistry() registry { return registry{map[string]*entity{}, map[shadow.Owner]string{}, nil} }

// free returns an error if an id is taken.
func (r *registry) free(id string) error {
	if e, ok := r.byID[id]; ok {
		return fmt.Errorf("the id %q is already that of %s", id, e.kind)
	}
	return nil
}

func (r *registry) addBody(id string, body physics.Body, character bool) {
	e := &entity{kind: "a body", remove: body.Remove, body: body, character: character}
	if character {
		e.kind = "a character"
	}
	r.byID[id], r.byOwner[body.Owner()] = e, id
	if r.added != nil {
		r.added(body.Owner(), id)
	}
}

func (r *registry) find(id string) (*entity, error) {
	if e, ok := r.byID[id]; ok {
		return e, nil
	}
	return nil, fmt.Errorf("nothing has the id %q", id)
}

// body finds a body or a character.
func (r *registry) body(id string) (*entity, error) {
	e, err := r.find(id)
	if err == nil && e.body == (physics.Body{}) {
		err = fmt.Errorf("%q is %s, not a body or a character", id, e.kind)
	}
	return e, err
}

func (r *registry) character(id string) (physics.Character, error) {
	e, err := r.find(id)
	if err != nil {
		return physics.Character{}, err
	}
	if !e.character {
		return physics.Character{}, fmt.Errorf("%q is %s, not a character", id, e.kind)
	}
	return physics.Character{Body: e.body}, nil
}

type idCommand struct {
	named
	ID string `json:"id" need:""`
}

func (s *Session) remove(c *idCommand) (none, error) {
	e, err := s.names.find(c.ID)
	if err == nil {
		err = e.remove()
	}
	if err == nil {
		delete(s.names.byID, c.ID)
		delete(s.names.byOwner, e.body.Owner())
	}
	return none{}, err
}
