package pack

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// maxRow is the most bytes read at once for the far parts of a page's row. Coarse terrain takes some hundreds of
// bytes a landblock, and a request for each would make a ring slow to arrive over a network.
const maxRow = 32 << 10

// Load reads one landblock. For landblock.Far it reads nothing but terrain, visitors and placed layers.
func (p *Pack) Load(ctx context.Context, id landblock.ID, detail landblock.Detail) (landblock.Content, error) {
	var c landblock.Content
	if err := p.load(ctx, id, detail, &c); err != nil {
		return landblock.Content{}, fmt.Errorf("%s: landblock %v: %w", p.name, id, p.file.explain(ctx, err))
	}
	return c, nil
}

// Is reports whether source is the pack itself, and not another source that embeds it. Only then is the pack's word
// that a landblock is Bare the last word.
func (p *Pack) Is(source landblock.Source) bool { return source == landblock.Source(p) }

func (p *Pack) load(ctx context.Context, id landblock.ID, detail landblock.Detail, c *landblock.Content) error {
	if p.closed.Load() {
		return fs.ErrClosed
	}
	page := p.page(id)
	if page == nil {
		c.Bare = detail != landblock.Near
		return nil
	}
	index, err := p.indexes.get(ctx, page.Key, func() ([]packfile.Entry, error) { return p.readIndex(ctx, page) })
	if err != nil {
		return fmt.Errorf("its index: %w", err)
	}
	start, at, end := page.Rank(id)
	entry := index[at]
	if err := p.loadFar(ctx, entry.Far, index[start:end], c); err != nil {
		return fmt.Errorf("its terrain: %w", err)
	}
	if detail != landblock.Near {
		c.Bare = entry.Near.Size == 0
		return nil
	}
	return p.loadNear(ctx, entry.Near, c)
}

func (p *Pack) readIndex(ctx context.Context, page *packfile.Page) ([]packfile.Entry, error) {
	data, err := p.file.fetch(ctx, page.Index)
	if errors.Is(err, ErrDamaged) {
		data, err = p.file.fetch(ctx, page.Spare())
	}
	if err != nil {
		return nil, err
	}
	return page.DecodeIndex(data)
}

func (p *Pack) loadFar(ctx context.Context, ref packfile.Ref, row []packfile.Entry, c *landblock.Content) error {
	if ref.Size == 0 {
		return nil
	}
	data, err := p.fetchFar(ctx, ref, row)
	if err != nil {
		return err
	}
	return packfile.DecodeFar(data, c)
}

func (p *Pack) fetchFar(ctx context.Context, ref packfile.Ref, row []packfile.Entry) ([]byte, error) {
	first, last := ref, ref
	for _, e := range row {
		if e.Far.Size > 0 && e.Far.Offset < first.Offset {
			first = e.Far
		}
		if e.Far.Size > 0 && e.Far.End() > last.End() {
			last = e.Far
		}
	}
	if size := last.End() - first.Offset; size > maxRow || size < int64(ref.Size) || ref.Within(p.file.header.Size) != nil {
		return p.file.fetch(ctx, ref)
	}
	key := [2]int64{first.Offset, last.End()}
	r, err := p.rows.get(ctx, key, func() (run, error) { return p.file.read(ctx, first, last) })
	if err != nil {
		return nil, err
	}
	data, err := p.file.expand(r, ref)
	if err != nil {
		p.rows.forget(key) // the fault may have been in the reading
		return p.file.fetch(ctx, ref)
	}
	return data, nil
}

func (p *Pack) loadNear(ctx context.Context, ref packfile.Ref, c *landblock.Content) error {
	if ref.Size == 0 {
		return nil
	}
	var near packfile.Near
	data, err := p.file.fetch(ctx, ref)
	if err == nil {
		near, err = packfile.DecodeNear(data)
	}
	if err != nil {
		return fmt.Errorf("its statics: %w", err)
	}
	shapes, err := p.shapes.load(ctx, &p.file, near.Shapes())
	if err != nil {
		return fmt.Errorf("a shape: %w", err)
	}
	c.Statics, c.Buildings = staticsOf(near.Statics, shapes), staticsOf(near.Buildings, shapes)
	c.Portals, c.Destructibles, c.DataLayers = near.Portals, near.Destructibles, append(c.DataLayers, near.Layers...)
	for _, s := range staticsOf(near.Cells, shapes) {
		c.Cells = append(c.Cells, landblock.Cell{Key: s.Key, Volume: s.Shape, Position: s.Position, Rotation: s.Rotation, Scale: s.Scale, Surface: s.Surface})
	}
	for i, f := range near.Fittings {
		c.Cells[i].Building, c.Cells[i].Walls = f.Building, shapes[f.Walls]
	}
	return nil
}

func staticsOf(list []packfile.Placed, shapes map[packfile.Ref]*shape.Shape) []landblock.Static {
	statics := slices.Grow([]landblock.Static(nil), len(list))
	for i := range list {
		s := &list[i]
		statics = append(statics, landblock.Static{
			Key: s.Key, Shape: shapes[s.Shape], Position: s.Position.Wide(), Rotation: s.Quat(), Scale: s.Scale.Wide(), Surface: s.Surface,
		})
	}
	return statics
}
