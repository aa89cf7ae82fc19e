package streamer

import (
	"context"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
)

// feed is a source and what it has promised. It is immutable, so a load keeps to the one that it began with.
type feed struct {
	source   landblock.Source
	promises *collision.Residency
	// content is the source's ContentHash, or 0.
	content uint64
}

func newFeed(source landblock.Source, promises *collision.Residency) *feed {
	f := &feed{source: source, promises: promises}
	if hashed, ok := source.(landblock.Hashed); ok {
		f.content = hashed.ContentHash()
	}
	return f
}

// comparer is a source that can tell, without loading a landblock, that another has the same. A pack is one.
type comparer interface {
	// Is is false of a source that embeds the comparer, and may add to what it loads.
	Is(landblock.Source) bool
	Same(ctx context.Context, other landblock.Source, id landblock.ID, detail landblock.Detail) bool
}

// same may be false of a landblock that both feeds have alike.
func (f *feed) same(ctx context.Context, other *feed, id landblock.ID, detail landblock.Detail) bool {
	c, ok := f.source.(comparer)
	return ok && c.Is(f.source) && c.Same(ctx, other.source, id, detail)
}

// Source returns the source that is being streamed, or nil. Any goroutine may call it.
func (s *Streamer) Source() landblock.Source { return s.feed.Load().source }
