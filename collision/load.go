package collision

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/terrane/terrane/landblock"
)

// Load asks the root's source for a landblock, unless its layout or manifest says that there is nothing there, and
// prepares it. repeatable says that the source would give the same again. It changes nothing, so any goroutine may call it at any time.
func (s *Residency) Load(ctx context.Context, source landblock.Source, id landblock.ID, detail landblock.Detail, repeatable bool) (_ *landblock.Record, payload any, err error) {
	c := landblock.Content{Bare: true}
	if low, high := s.Heights(s.space.InID(id)); low <= high {
		if c, err = source.Load(ctx, id, detail); err != nil {
			if !strings.Contains(err.Error(), id.String()) {
				err = fmt.Errorf("landblock %v: %w", id, err)
			}
			return nil, nil, err
		}
	}
	var from landblock.Provenance
	if repeatable {
		from.Streamed = detail
	}
	record, err := s.Prepare(id, c, detail, from)
	return record, c.Payload, err
}

// Prepare is landblock.PrepareAt for this root, which first decodes the layers that the root knows.
func (s *Residency) Prepare(id landblock.ID, c landblock.Content, detail landblock.Detail, from landblock.Provenance) (*landblock.Record, error) {
	if err := c.DecodeLayers(*s.layers.Load()); err != nil {
		return nil, fmt.Errorf("%w %v: %w", landblock.ErrInvalid, id, err)
	}
	return landblock.PrepareAt(s.space.Grid(), id, c, detail, from)
}

// AddLayer has a kind of layer decoded as its landblocks are loaded, off the frame. Call it before they are. A layer
// that does not decode then fails its load.
func (r *Root) AddLayer(def landblock.LayerDecoder) {
	if def != nil {
		r.search.layers.Store(new(append(slices.Clone(*r.search.layers.Load()), def)))
	}
}
