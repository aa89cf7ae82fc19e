package protocol

import (
	"errors"
	"fmt"
	"strings"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
	"github.com/terrane/terrane/streamer"
)

// named is something that has an id.
type named struct {
	kind   string // "an observer", "a body" and so on
	remove func() error
	// ended, if it is set, reports whether it has gone by itself, which frees its id.
	ended func() bool

	body      physics.Body // zero unless it is a body or a character
	character bool
	observer  *streamer.Observer
	// stored is the motion of a kept body that is not live.
	stored *physics.Motion
}

func (e *named) live() bool { return e.ended == nil || !e.ended() }

// holdsID is false too for a body that the game has removed. Commands still find that, to say so or to remove it.
func (e *named) holdsID() bool {
	if e.body == (physics.Body{}) {
		return e.live()
	}
	_, err := e.body.Position()
	return !errors.Is(err, collision.ErrStale)
}

func observerEntity(o *streamer.Observer) *named {
	return &named{kind: "an observer", remove: o.Remove, observer: o}
}

func bodyEntity(body physics.Body, character bool) *named {
	if character {
		return &named{kind: "a character", remove: body.Remove, body: body, character: true}
	}
	return &named{kind: "a body", remove: body.Remove, body: body}
}

// What no command has named has an id of one of these, and a number.
const unnamedBody, unnamedObserver = "body#", "observer#"

// registry is the script's names. All kinds of thing share them.
type registry struct {
	world      *terrane.World
	byID       map[string]*named
	byOwner    map[shadow.Owner]string
	byObserver map[*streamer.Observer]string
	// added, if it is set, is told the id of each body.
	added func(shadow.Owner, string)
	// fetched is true if the command in hand has made a stored entity live.
	fetched bool
}

func newRegistry(world *terrane.World) registry {
	return registry{world, map[string]*named{}, map[shadow.Owner]string{}, map[*streamer.Observer]string{}, nil, false}
}

// free returns an error if an id is taken, or cannot be one.
func (r *registry) free(id string) error {
	if e, ok := r.byID[id]; ok && e.holdsID() {
		return fmt.Errorf("the id %q is already that of %s", id, e.kind)
	}
	if id == "" {
		return errors.New(`"id" is missing`)
	}
	if strings.HasPrefix(id, unnamedBody) || strings.HasPrefix(id, unnamedObserver) || strings.HasPrefix(id, unnamedEntity) {
		return fmt.Errorf("ids such as %q are kept for what has no name", id)
	}
	e, err := r.findKept(id, false)
	if e != nil {
		return fmt.Errorf("the id %q is already that of %s", id, e.kind)
	}
	return err
}

func (r *registry) addBody(id string, body physics.Body, character bool) {
	if gone := r.byID[id]; gone != nil {
		delete(r.byOwner, gone.body.Owner())
	}
	r.byID[id], r.byOwner[body.Owner()] = bodyEntity(body, character), id
	if r.added != nil {
		r.added(body.Owner(), id)
	}
}

// OwnerID returns the id by which commands know an owner, or "" for the zero owner.
func (s *Session) OwnerID(owner shadow.Owner) string { return s.names.of(owner) }

// ObserverID returns the id by which commands know an observer, which is at index among the streamer's observers.
func (s *Session) ObserverID(index int, o *streamer.Observer) string {
	return s.names.ofObserver(index, o)
}

// of returns the id of an owner, or "" for none. An unnamed one's has its generation, so it is never another's.
func (r *registry) of(owner shadow.Owner) string {
	if id, ok := r.byOwner[owner]; ok || owner == (shadow.Owner{}) {
		return id
	}
	if id := r.keptName(owner); id != "" {
		return id
	}
	return fmt.Sprintf("%s%d.%d", unnamedBody, owner.Index, owner.Generation)
}

func (r *registry) ofBody(body physics.Body) *named {
	return bodyEntity(body, r.world.Physics().Table().Kind(int32(body.Owner().Index)) == physics.CharacterBody)
}

func (r *registry) find(id string) (*named, error) { return r.lookUp(id, false) }

// lookUp is find, which with fetch makes what is stored live for the rest of the command.
func (r *registry) lookUp(id string, fetch bool) (*named, error) {
	if e, ok := r.byID[id]; ok && e.live() {
		return e, nil
	}
	var owner shadow.Owner
	if _, err := fmt.Sscanf(id, unnamedBody+"%d.%d", &owner.Index, &owner.Generation); err == nil && r.of(owner) == id {
		if body, ok := r.world.Physics().Body(owner); ok {
			return r.ofBody(body), nil
		}
	}
	for i, o := range r.world.Streamer().Observers() {
		if r.ofObserver(i, o) == id {
			return observerEntity(o), nil
		}
	}
	if e, err := r.findKept(id, fetch); e != nil || err != nil {
		return e, err
	}
	return nil, fmt.Errorf("nothing has the id %q", id)
}

// ofObserver returns the id of the streamer's observer at an index.
func (r *registry) ofObserver(index int, o *streamer.Observer) string {
	if id, ok := r.byObserver[o]; ok {
		return id
	}
	return fmt.Sprint(unnamedObserver, index)
}

// body finds a body or a character that is live, and changing one that a command is about to change, live or not.
func (r *registry) body(id string) (*named, error)     { return r.lookUpBody(id, false) }
func (r *registry) changing(id string) (*named, error) { return r.lookUpBody(id, true) }

func (r *registry) lookUpBody(id string, fetch bool) (*named, error) {
	e, err := r.lookUp(id, fetch)
	switch {
	case err != nil:
	case e.stored != nil:
		err = fmt.Errorf("%q %w", id, errStored)
	case e.body == physics.Body{}:
		err = fmt.Errorf("%q is %s, not a body or a character", id, e.kind)
	}
	return e, err
}

var errStored = errors.New("is stored, since it is in no near ring")

// character finds one that a command is about to change.
func (r *registry) character(id string) (physics.Character, error) {
	e, err := r.lookUp(id, true)
	if err != nil {
		return physics.Character{}, err
	}
	if !e.character {
		return physics.Character{}, fmt.Errorf("%q is %s, not a character", id, e.kind)
	}
	return physics.Character{Body: e.body}, nil
}

// Remove removes whatever has an id, and frees the id.
type Remove struct {
	ID string `json:"id" need:""`
}

func (c Remove) run(s *Session) (none, error) {
	e, err := s.names.find(c.ID)
	if err == nil {
		// The game may have removed it already.
		if err = e.remove(); errors.Is(err, collision.ErrStale) {
			err = nil
		}
	}
	if err == nil {
		delete(s.names.byID, c.ID)
		delete(s.names.byOwner, e.body.Owner())
		delete(s.names.byObserver, e.observer)
	}
	return none{}, err
}
