package soak

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

const (
	// A survey loads up to maxLandmarks landmarks and samples others, until it has sampleCount that hold something
	// or has loaded maxSampleLoads. It asks for at most maxManifests.
	maxLandmarks, sampleCount, maxSampleLoads, maxManifests = 64, 48, 1024, 1 << 18
	// endlessRadius is how far from the origin a world with no bounds is sampled, in landblocks.
	endlessRadius = 64
	surveyTimeout = 30 * time.Second
)

// site is what the survey found in one landblock.
type site struct {
	id landblock.ID
	// objects counts the statics and buildings, and cells the cells.
	objects, cells int
}

// survey returns the landblocks with content that it finds, densest first.
func survey(ctx context.Context, source landblock.Source, layout landblock.Layout) ([]site, error) {
	var sites []site
	var failure error
	seen := map[landblock.ID]bool{}
	visit := func(id landblock.ID) {
		if seen[id] || ctx.Err() != nil {
			return
		}
		seen[id] = true
		c, err := load(ctx, source, id)
		failure = cmp.Or(failure, err)
		if s := (site{id, len(c.Statics) + len(c.Buildings), len(c.Cells)}); err == nil && (c.Terrain != nil || s.objects+s.cells > 0) {
			sites = append(sites, s)
		}
	}
	if guide, ok := source.(landblock.Landmarks); ok {
		landmarks := guide.Landmarks()
		for _, id := range landmarks[:min(len(landmarks), maxLandmarks)] {
			visit(id)
		}
	}
	enough, mostLoads := len(sites)+sampleCount, len(seen)+maxSampleLoads
	manifests, _ := source.(landblock.Manifests)
	for _, id := range samples(layout) {
		if len(sites) >= enough || len(seen) >= mostLoads {
			break
		}
		if !isEmpty(manifests, id) {
			visit(id)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(sites) == 0 {
		return nil, cmp.Or(failure, fmt.Errorf("none of the %d landblocks that were sampled holds anything", len(seen)))
	}
	slices.SortStableFunc(sites, func(a, b site) int { return cmp.Compare(b.objects, a.objects) })
	return sites, nil
}

// samples returns the landblocks to try, always in the same order: the middle of the world, and then every one
// of a small world or a scattering of a large one.
func samples(layout landblock.Layout) []landblock.ID {
	world := around(landblock.ID{}, endlessRadius)
	if layout.Bounds != (geom.Box{}) {
		world = under(layout.Grid, layout.Bounds)
	}
	ids, random := []landblock.ID{layout.Grid.At(layout.Bounds.Centre())}, rng.New()
	if world.count() <= maxManifests {
		for id := range world.all {
			ids = append(ids, id)
			last, other := len(ids)-1, 1+random.Intn(len(ids)-1)
			ids[last], ids[other] = ids[other], ids[last]
		}
		return ids
	}
	between := func(low, high int32) int32 {
		return int32(int64(low) + int64(random.Uint64()%uint64(int64(high)-int64(low)+1)))
	}
	for range maxManifests {
		ids = append(ids, landblock.ID{I: between(world.low.I, world.high.I), J: between(world.low.J, world.high.J)})
	}
	return ids
}

func isEmpty(manifests landblock.Manifests, id landblock.ID) (empty bool) {
	defer func() { _ = recover() }() // a manifest that panics says nothing
	return manifests != nil && manifests.Manifest(id).Empty
}

// load gives an error for a source that panics, as the streamer does.
func load(ctx context.Context, source landblock.Source, id landblock.ID) (c landblock.Content, err error) {
	ctx, cancel := context.WithTimeout(ctx, surveyTimeout)
	defer cancel()
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("landblock %v: the source panicked: %v", id, p)
		}
	}()
	if c, err = source.Load(ctx, id, landblock.Near); err != nil {
		err = fmt.Errorf("landblock %v: %w", id, err)
	}
	return c, err
}
