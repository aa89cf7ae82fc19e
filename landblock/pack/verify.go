package pack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/waterlayer"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/internal/packfile"
	"github.com/terrane/terrane/landblock/marker"
)

// Summary describes a pack that has been verified.
type Summary struct {
	// Version is that of the format.
	Version int
	Grid    landblock.Grid
	// Bounds is the least box that holds the content. It is empty if there is none.
	Bounds geom.Box
	Bytes  int64
	// Landblocks counts the columns that are not empty, and Terrain those of them that have terrain.
	Landblocks, Terrain     int64
	Statics, Cells, Portals int64
	// Water counts volumes. One that crosses borders counts in each of its landblocks.
	Water int64
	// Markers counts the spawn markers and the triggers.
	Markers int64
	// Buildings are not among the Statics.
	Buildings int64
}

// Verify reads the whole pack, checks every checksum and prepares every landblock. If any is damaged, the error
// names the first and counts the rest.
func (p *Pack) Verify(ctx context.Context) (Summary, error) {
	// A second Pack on the same file remembers nothing that this one has read.
	r := p.file.origin()
	if _, slow := r.(ContextReaderAt); slow {
		r = newBulkReader(r, p.file.header.Size)
	}
	fresh, err := New(ctx, p.name, r, p.file.header.Size)
	if err != nil {
		return Summary{}, err
	}
	h := &fresh.file.header
	v := verifier{pack: fresh, Summary: Summary{Version: int(h.Version), Grid: h.Grid, Bounds: h.Bounds, Bytes: h.Size}}
	for pages := range strips(fresh.directory.Pages) {
		if err := v.strip(ctx, pages); err != nil {
			return Summary{}, err
		}
	}
	if v.faults > 1 {
		return Summary{}, fmt.Errorf("%w (and %d more faults, in %d landblocks)", v.first, v.faults-1, v.Landblocks)
	} else if v.faults == 1 {
		return Summary{}, v.first
	}
	return v.Summary, nil
}

type verifier struct {
	Summary
	pack   *Pack
	first  error
	faults int
}

// note counts damage and returns any other error, after which there is no point in going on.
func (v *verifier) note(err error) error {
	if !errors.Is(err, ErrDamaged) {
		return err
	}
	if v.faults++; v.faults == 1 {
		v.first = err
	}
	return nil
}

// strips yields runs of pages that lie side by side, and are few enough for their indexes to stay in memory.
func strips(pages []packfile.Page) iter.Seq[[]packfile.Page] {
	return func(yield func([]packfile.Page) bool) {
		for len(pages) > 0 {
			n := 1
			for n < min(len(pages), lruSize) && pages[n].Key.Corner().J == pages[0].Key.Corner().J {
				n++
			}
			if !yield(pages[:n]) {
				return
			}
			pages = pages[n:]
		}
	}
}

// strip checks some pages a row of landblocks at a time, which is how they lie in the file.
func (v *verifier) strip(ctx context.Context, pages []packfile.Page) error {
	var ids []landblock.ID
	for i := range pages {
		if err := v.indexes(ctx, &pages[i]); err != nil {
			return err
		}
		ids = slices.AppendSeq(ids, pages[i].All())
	}
	slices.SortStableFunc(ids, func(a, b landblock.ID) int { return cmp.Compare(a.J, b.J) })
	for _, id := range ids {
		v.Landblocks++
		if err := v.note(v.landblock(ctx, id)); err != nil {
			return err
		}
	}
	return nil
}

func (v *verifier) indexes(ctx context.Context, page *packfile.Page) error {
	for _, ref := range [...]packfile.Ref{page.Index, page.Spare()} {
		if _, err := v.pack.file.fetch(ctx, ref); err != nil {
			if err := v.note(fmt.Errorf("%s: a copy of the index from landblock %v: %w", v.pack.name, page.Key.Corner(), err)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *verifier) landblock(ctx context.Context, id landblock.ID) error {
	c, err := v.pack.Load(ctx, id, landblock.Near)
	if err != nil {
		return err
	}
	record, err := landblock.Prepare(v.Grid, id, c)
	if err = cmp.Or(err, c.DecodeLayers([]landblock.LayerDecoder{waterlayer.Checker()})); err != nil {
		return fmt.Errorf("%s: %w: %w", v.pack.name, ErrDamaged, err)
	}
	markers, err := marker.Of(record)
	if err != nil {
		return fmt.Errorf("%s: %w: landblock %v: %w", v.pack.name, ErrDamaged, id, err)
	}
	v.Markers += int64(len(markers))
	if c.Terrain != nil {
		v.Terrain++
	}
	v.Water += int64(waterlayer.Of(record, waterlayer.Name).Len())
	v.Statics += int64(len(c.Statics))
	v.Buildings += int64(len(c.Buildings))
	v.Cells += int64(len(c.Cells))
	v.Portals += int64(len(c.Portals))
	return nil
}
