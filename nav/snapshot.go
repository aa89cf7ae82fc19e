package nav

import (
	"slices"

	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/nav/internal/crowd"
	"github.com/terrane/terrane/nav/internal/tile"
)

// state is what a snapshot has of the system. It shares the tiles.
type state struct {
	mapping
	crowd crowd.State
}

func (m *mapping) copyTo(into *mapping) {
	maps := into.maps
	clear(maps)
	*into = *m
	into.maps = append(maps[:0], m.maps...)
}

func (s *System) save(into *state) {
	s.followCommits()
	s.history.on = true
	s.copyTo(&into.mapping)
	s.crowd.CopyTo(&into.crowd)
}

func (s *System) load(from *state) {
	same := len(s.world.Root().Restored()) == 0 && slices.EqualFunc(s.maps, from.maps, func(a, b mapState) bool { return a.mesh == b.mesh })
	from.copyTo(&s.mapping)
	if s.crowd.Load(&from.crowd); same {
		return
	}
	s.world.Streamer().DropCharges()
	for i := range s.maps {
		for home := range s.maps[i].mesh.Landblocks {
			s.charge(home)
		}
	}
}

func (s *System) hash() uint64 {
	if s.followCommits(); s.serial == 0 {
		return 0
	}
	return rng.Hash(s.mapping.hash(), s.crowd.Hash())
}

func (m *mapping) hash() uint64 {
	h := rng.Hash(m.serial, m.due)
	for i := range m.maps {
		state := &m.maps[i]
		h = rng.Hash(h, state.id, state.mesh.Agent.Hash, state.mesh.Hash())
		for _, box := range state.within {
			h = rng.Hash(h, tile.HashOf(box.Min), tile.HashOf(box.Max))
		}
	}
	return h
}
