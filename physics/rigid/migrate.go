package rigid

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/wire"
)

// storedState is a state as any version stored it.
type storedState struct {
	state state `wire:"inline"`
	// Version 1 stored the padded boxes as the leaves of a binary tree, whose shape meant nothing.
	tree struct {
		nodes []struct {
			box    geom.Box `wire:"box"`
			Child  [2]int32 `wire:"child"`
			Parent int32    `wire:"parent"`
			Height int32    `wire:"height"`
		} `wire:"nodes"`
		Root int32 `wire:"root"`
		Free int32 `wire:"free"`
	} `wire:"tree"`
}

func decodeState(read func(into any) error) (*state, error) {
	var stored *storedState
	if err := read(&stored); err != nil || stored == nil {
		return new(state), err
	}
	s := &stored.state
	for _, b := range s.bodies.Bodies[min(len(s.boxes), len(s.bodies.Bodies)):] {
		var box geom.Box
		if b.OldLeaf != 0 {
			if uint(b.OldLeaf) >= uint(len(stored.tree.nodes)) {
				return nil, wire.ErrCorrupt
			}
			box = stored.tree.nodes[b.OldLeaf].box
		}
		s.boxes = append(s.boxes, box)
	}
	return s, nil
}
