package protocol

import (
	"fmt"
	"maps"

	"github.com/terrane/terrane"
)

// maxSnapshots bounds the memory that a console can take from a game.
const maxSnapshots = 16

// checkpoint is a snapshot, and the names that the script had given by then.
type checkpoint struct {
	world terrane.Snapshot
	names registry
}

func (r *registry) clone() registry {
	c := *r
	c.byID, c.byOwner, c.byObserver = maps.Clone(r.byID), maps.Clone(r.byOwner), maps.Clone(r.byObserver)
	return c
}

// Hash replies with the hash of all simulation state, in hex.
type Hash struct{}

func (Hash) run(s *Session) (string, error) {
	hash, err := s.world.Hash()
	return fmt.Sprintf("%016x", hash), err
}

// Snapshot saves the world and its ids under a name, in place of any that has it. The session keeps it.
type Snapshot struct {
	Name string `json:"name" need:""`
}

func (c Snapshot) run(s *Session) (none, error) {
	if s.attached && s.snapshots[c.Name] == nil && len(s.snapshots) == maxSnapshots {
		return none{}, fmt.Errorf("a running world keeps at most %d snapshots, so use a name again", maxSnapshots)
	}
	saved := &checkpoint{names: s.names.clone()}
	err := s.world.Save(&saved.world)
	if err == nil {
		s.snapshots[c.Name] = saved
	}
	return none{}, err
}

// Restore brings back a [Snapshot], and may be repeated.
type Restore struct {
	Name string `json:"name" need:""`
}

func (c Restore) run(s *Session) (none, error) {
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
