package collision

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/terrane/terrane/landblock"
)

// Fetch asks the root's source for a landblock, unless its layout or manifest says that there is nothing there. It
// changes nothing, so any goroutine may call it at any time.
func (s *Residency) Fetch(ctx context.Context, source landblock.Source, id landblock.ID, detail landblock.Detail) (landblock.Content, error) {
	if low, high, err := s.heights(s.space.InID(id)); err != nil || low > high {
		return landblock.Content{Bare: true}, err
	}
	c, err := source.Load(ctx, id, detail)
	if err == nil && detail == landblock.Far && c.Bare && c.OnlyTerrain() {
		c, err = confirmBare(ctx, source, id, c)
	}
	if err != nil && !strings.Contains(err.Error(), id.String()) {
		err = fmt.Errorf("landblock %v: %w", id, err)
	}
	return c, err
}

// confirmBare checks a source's word that a landblock has only terrain, by asking for all of it. The word may be that of
// another source inside this one, which cannot know what this one adds.
func confirmBare(ctx context.Context, source landblock.Source, id landblock.ID, far landblock.Content) (landblock.Content, error) {
	if s, ok := source.(interface{ Is(landblock.Source) bool }); ok && s.Is(source) {
		return far, nil
	}
	near, err := source.Load(ctx, id, landblock.Near)
	if far.Bare = false; err != nil || !near.OnlyTerrain() {
		return far, ctx.Err() // the far ring does not need the rest, and an error comes again when it is wanted
	}
	if near.Bare = true; near.Payload == nil {
		near.Payload = far.Payload
	}
	return near, nil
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
