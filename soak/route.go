package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

const (
	// stopCount is the length of the route that the soak chooses.
	stopCount = 9
	// dungeonTries is how many of the largest interiors are searched for a deep one.
	dungeonTries = 4
)

// stop is one visit to a place.
type stop struct {
	// number counts from 1. heapOf is that of the stop whose heap this one's must match, or 0.
	number, heapOf int
	name           string
	*place
}

func (s stop) String() string { return fmt.Sprintf("stop %d (%s)", s.number, s.name) }

// planner chooses places from the sites of a survey.
type planner struct {
	source landblock.Source
	layout landblock.Layout
	config Config
	taken  []landblock.ID
	// loadFailure is the first that scouting met.
	loadFailure error
}

func planRoute(ctx context.Context, source landblock.Source, layout landblock.Layout, config Config) ([]stop, error) {
	if err := layout.Grid.Err(); err != nil {
		return nil, err
	}
	p := planner{source: source, layout: layout, config: config}
	plan := p.chooseRoute
	if len(config.Route) > 0 {
		plan = p.followRoute
	}
	route, err := plan(ctx)
	if err != nil {
		return nil, err
	}
	last, visits := &route[len(route)-1], 0
	for i := range route {
		route[i].number = i + 1
		// Buffers grow between the first visit to a place and the second, so the heap is compared with a later one.
		if route[i].place == last.place && i+1 < len(route) {
			if visits++; visits > 1 {
				last.heapOf = i + 1
			}
		}
	}
	return route, nil
}

// chooseRoute finds nine stops in the source.
func (p *planner) chooseRoute(ctx context.Context) ([]stop, error) {
	sites, err := survey(ctx, p.source, p.layout)
	if err != nil {
		return nil, err
	}
	sparsest, largest := slices.Clone(sites), slices.Clone(sites)
	slices.Reverse(sparsest)
	slices.SortStableFunc(largest, func(a, b site) int { return cmp.Compare(b.cells, a.cells) })
	from := func(rank int) []site { return slices.Concat(sites[rank:], sites[:rank]) }

	var failure error
	outdoors := func(preferred []site, by travel) (chosen *place) {
		if failure == nil {
			chosen, failure = p.outdoors(ctx, preferred, by)
		}
		return chosen
	}
	town := outdoors(sites, flying)
	fourth := stop{name: "dungeon"}
	if failure == nil {
		fourth.place, failure = p.dungeon(ctx, largest)
	}
	if fourth.place == nil {
		fourth = stop{name: "outdoor-control", place: outdoors(largest, flying)}
	}
	sparse, one, other := outdoors(sparsest, driving), outdoors(from(len(sites)/2), flying), outdoors(from(len(sites)*3/4), flying)
	return []stop{
		{name: "dense-1", place: town}, {name: "sparse-1", place: sparse}, {name: "outdoor-1", place: one}, fourth, {name: "sparse-2", place: sparse},
		{name: "outdoor-2", place: other}, {name: "dense-2", place: town}, {name: "sparse-3", place: sparse}, {name: "dense-3", place: town},
	}, failure
}

// outdoors takes the first site where a crowd can stand, among those with the most room.
func (p *planner) outdoors(ctx context.Context, preferred []site, by travel) (*place, error) {
	preferred = slices.Clone(preferred)
	if len(p.taken) > 0 {
		slices.SortStableFunc(preferred, func(a, b site) int { return cmp.Compare(p.clearance(b.id), p.clearance(a.id)) })
	}
	for _, s := range preferred {
		if chosen, err := p.scout(ctx, s.id, by); !errors.Is(err, errUnsuitable) {
			return chosen, err
		}
	}
	return nil, cmp.Or(p.loadFailure, fmt.Errorf("a character has nowhere to stand around any of the %d landblocks that were sampled", len(preferred)))
}

// clearance returns how far rings around a landblock can reach before they meet those of another place or the end of
// the world, up to as far as a stop needs. With that much, a teleport there loads a whole ring of content.
func (p *planner) clearance(id landblock.ID) float64 {
	const travelAndHysteresis = 3
	i, j := float64(id.I), float64(id.J)
	room := float64(p.config.farRadius() + travelAndHysteresis)
	for _, other := range p.taken {
		room = min(room, max(math.Abs(float64(other.I)-i), math.Abs(float64(other.J)-j))/2)
	}
	if p.layout.Bounds != (geom.Box{}) {
		world := under(p.layout.Grid, p.layout.Bounds)
		// The half ranks a site on the very edge above one that is taken.
		room = min(room, 0.5+min(i-float64(world.low.I), j-float64(world.low.J), float64(world.high.I)-i, float64(world.high.J)-j))
	}
	return room
}

// dungeon returns nil if no large interior is deep.
func (p *planner) dungeon(ctx context.Context, largest []site) (*place, error) {
	for _, s := range largest[:min(len(largest), dungeonTries)] {
		if s.cells == 0 {
			break
		}
		if chosen, err := p.scout(ctx, s.id, indoors); !errors.Is(err, errUnsuitable) {
			return chosen, err
		}
	}
	return nil, nil
}
