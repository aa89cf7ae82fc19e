package pack

import (
	"context"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// Same reports whether another source is a pack with the same bytes for a landblock at some detail. It reads only indexes, and
// is false if it cannot. A world that switches packs asks it, so as to load only what differs.
func (p *Pack) Same(ctx context.Context, other landblock.Source, id landblock.ID, detail landblock.Detail) bool {
	old, ok := other.(*Pack)
	if !ok {
		return false
	}
	a, okA := p.entry(ctx, id)
	b, okB := old.entry(ctx, id)
	same := func(a, b packfile.Ref) bool { return a.Size == b.Size && a.Sum == b.Sum }
	// At far detail a load says only whether there is a near part.
	return okA && okB && same(a.Far, b.Far) && (same(a.Near, b.Near) || detail != landblock.Near && a.Near.Size > 0 && b.Near.Size > 0)
}

func (p *Pack) entry(ctx context.Context, id landblock.ID) (_ packfile.Entry, ok bool) {
	page := p.page(id)
	if page == nil || p.closed.Load() {
		return packfile.Entry{}, !p.closed.Load()
	}
	index, err := p.indexes.get(ctx, page.Key, func() ([]packfile.Entry, error) { return p.readIndex(ctx, page) })
	if err != nil {
		return packfile.Entry{}, false
	}
	_, at, _ := page.Rank(id)
	return index[at], true
}
