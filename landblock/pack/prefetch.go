package pack

import (
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"sync"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// cache is a reader that keeps what it reads of a slow file, as that of package packhttp can. It cannot tell good bytes from bad.
type cache interface {
	// Origin returns the file itself.
	Origin() io.ReaderAt
	// Forget drops a blob that has failed its checksum.
	Forget(packfile.Ref)
	// MarkIndex names a blob that is read once and then relied on. It is called only while a pack opens.
	MarkIndex(packfile.Ref)
	// Keeper returns a reader that fails unless all that it has read is kept.
	Keeper() io.ReaderAt
}

// prefetchers is how many landblocks Prefetch loads at once.
const prefetchers = 8

// Prefetch fills the pack's cache with every landblock over a region of the world, and with those that reach into them. If it
// succeeds, they load with the server gone. It reads only what the cache lacks, so after a failure it goes on where it stopped.
// The pack must have been opened with packhttp.Config.Cache. A world may stream from it meanwhile.
func (p *Pack) Prefetch(ctx context.Context, region geom.Box) error {
	if p.file.cache == nil {
		return fmt.Errorf("%s: it has no cache to fetch into", p.name)
	} else if region.Empty() || !region.Min.Finite() || !region.Max.Finite() {
		return fmt.Errorf("%s: the region to fetch is %v", p.name, region)
	}
	// A second Pack has nothing in memory, which the cache might have dropped.
	fresh, err := New(ctx, p.name, p.file.cache.Keeper(), p.file.header.Size)
	if err != nil {
		return err
	}
	fresh.file.cache = p.file.cache
	grid := p.file.header.Grid
	world := geom.Box{}.Grow(float64(landblock.MaxIndex * grid.Side()))
	area := area{grid.At(region.Min.Max(world.Min).Min(world.Max)), grid.At(region.Max.Max(world.Min).Min(world.Max))}
	visitors, err := fresh.loadAll(ctx, area.landblocks(fresh.directory.Pages), area)
	if err == nil {
		_, err = fresh.loadAll(ctx, maps.Keys(visitors), area)
	}
	return err
}

// area is a rectangle of landblocks.
type area struct{ low, high landblock.ID }

func (a area) has(id landblock.ID) bool {
	return a.low.I <= id.I && id.I <= a.high.I && a.low.J <= id.J && id.J <= a.high.J
}

// landblocks yields those of some pages that are in the area and not empty.
func (a area) landblocks(pages []packfile.Page) iter.Seq[landblock.ID] {
	return func(yield func(landblock.ID) bool) {
		corners := area{packfile.PageOf(a.low).Corner(), a.high}
		for i := range pages {
			if !corners.has(pages[i].Key.Corner()) {
				continue
			}
			for id := range pages[i].All() {
				if a.has(id) && !yield(id) {
					return
				}
			}
		}
	}
}

// loadAll loads landblocks, and returns the homes of their visitors that are outside an area.
func (p *Pack) loadAll(ctx context.Context, ids iter.Seq[landblock.ID], known area) (map[landblock.ID]bool, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var mu sync.Mutex
	var loads sync.WaitGroup
	homes, turns := map[landblock.ID]bool{}, make(chan struct{}, prefetchers)
	for id := range ids {
		if turns <- struct{}{}; ctx.Err() != nil {
			break
		}
		loads.Go(func() {
			defer func() { <-turns }()
			content, err := p.Load(ctx, id, landblock.Near)
			if err != nil {
				fail(err)
			}
			mu.Lock()
			defer mu.Unlock()
			for _, v := range content.Visitors {
				if !known.has(v.Home) {
					homes[v.Home] = true
				}
			}
		})
	}
	loads.Wait()
	return homes, context.Cause(ctx)
}
