package scene

import (
	"context"
	"fmt"
	"strings"

	"github.com/terrane/terrane/landblock"
)

// Grid returns the scene's grid.
func (s *Scene) Grid() landblock.Grid {
	if s.Space.ZUp {
		return landblock.Grid{Size: s.Space.Size, Up: landblock.ZUp}
	}
	return landblock.Grid{Size: s.Space.Size}
}

// Load asks the scene's source for a landblock, unless its layout or manifest says that there is nothing there, and
// prepares it. It changes nothing, so any goroutine may call it at any time.
func (s *Scene) Load(ctx context.Context, source landblock.Source, id landblock.ID, detail landblock.Detail) (_ *landblock.Record, payload any, err error) {
	c := landblock.Content{Bare: true}
	if low, high := s.Heights(s.Space.InID(id.I, id.J)); low <= high {
		if c, err = source.Load(ctx, id, detail); err != nil {
			if !strings.Contains(err.Error(), id.String()) {
				err = fmt.Errorf("landblock %v: %w", id, err)
			}
			return nil, nil, err
		}
	}
	prepare := landblock.Prepare
	if detail == landblock.Far {
		prepare = landblock.PrepareFar
	}
	record, err := prepare(s.Grid(), id, c)
	return record, c.Payload, err
}
