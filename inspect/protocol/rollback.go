package protocol

import (
	"fmt"
	"maps"

	"github.com/terrane/terrane"
)

// checkpoint is a snapshot, and the names that the script had given by then.
type checkpoint struct {
	world terrane.Snapshot
	names registry
}

func (r *registry) clone() registry {
	c := registry{map[string]*entity{}, maps.Clone(r.byOwner), r.added}
	for id, e := range r.byID {
		copied := *e
		c.byID[id] = &copied
	}
	return c
}

type hashReply struct {
	Hash string `json:"hash"`
}

func (s *Session) hash(*named) (hashReply, error) {
	hash, err := s.world.Hash()
	return hashReply{fmt.Sprintf("%016x", hash)}, err
}

type nameCommand struct {
	named
	Name string `json:"name" need:""`
}

func (s *Session) snapshot(c *nameCommand) (none, error) {
	saved := &checkpoint{names: s.names.clone()}
	err := s.world.Save(&saved.world)
	if err == nil {
		s.snapshots[c.Name] = saved
	}
	return none{}, err
}

func (s *Session) restore(c *nameCommand) (none, error) {
	saved := s.snapshots[c.Name]
	if saved == nil {
		return none{}, fmt.Errorf("no snapshot has the name %q", c.Name)
	}
	err := s.world.Restore(&saved.world)
	if err == nil {
		s.names = saved.names.clone()
	}
	return none{}, err
}
