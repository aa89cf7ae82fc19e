package demo

import (
	"context"
	"strconv"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

const (
	size        = landblock.DefaultSize
	first, last = -16, 270
	// overhang is the farthest that a tree or a rock reaches from where it stands.
	overhang = 4
	// lowest and highest bound all content.
	lowest, highest = -40, 100
)

// Each use of chance has a stream of its own.
const (
	streamHills = iota
	streamKnolls
	streamBumps
	streamDistricts
	streamDensity
	streamRegions
	streamObjects
	streamMazes
	streams
)

// Source is a [landblock.Source] with [landblock.Manifests]. Any number of goroutines and worlds may share one.
type Source struct {
	seed    uint64
	seeds   [streams]uint64
	shapes  *shapes
	regions []region
}

// New returns the world of a seed.
func New(seed uint64) *Source {
	w := &Source{seed: seed, shapes: newShapes()}
	for i := range w.seeds {
		w.seeds[i] = rng.Hash(seed, uint64(i))
	}
	w.planRegions()
	return w
}

// Name implements [landblock.Named]. It is "demo" and the seed.
func (w *Source) Name() string { return "demo " + strconv.FormatUint(w.seed, 10) }

// Layout gives the default grid and the world's bounds.
func (w *Source) Layout() landblock.Layout {
	return landblock.Layout{
		Overhang: overhang,
		Bounds:   geom.Box{Min: geom.V(first*size, lowest, first*size), Max: geom.V((last+1)*size, highest, (last+1)*size)},
	}
}

// Load generates a landblock. It never fails.
func (w *Source) Load(_ context.Context, id landblock.ID, detail landblock.Detail) (landblock.Content, error) {
	if !within(id, first, last) {
		return landblock.Content{}, nil
	}
	r := w.regionOf(id)
	s := site{id: id, shapes: w.shapes, chance: w.stream(streamObjects, id)}
	objects, town := w.census(id)
	s.Terrain, s.Visitors = w.terrain(id), r.visitors(id)
	if town || id == r.dungeon.home {
		flatten(s.Terrain, w.plateau(id))
	}
	if id == r.dungeon.home {
		r.dungeon.openHole(s.Terrain)
	}
	if detail < landblock.Near {
		return s.Content, nil
	}
	s.Statics = make([]landblock.Static, 0, objects)
	switch {
	case town:
		s.addTown(objects, w.plateau(id))
		return s.Content, nil
	case id == r.dungeon.home:
		s.addDungeon(&r.dungeon, w.stream(streamMazes, id))
	case r.bridge.crosses(id):
		s.addBridge(&r.bridge)
	}
	s.addForest(objects)
	return s.Content, nil
}

// Manifest bounds the heights of whatever is in a landblock's column.
func (w *Source) Manifest(id landblock.ID) landblock.Manifest {
	if !within(id, first, last) {
		return landblock.Manifest{Empty: true}
	}
	// What overhangs from a neighbour stands within overhang of the border, on a slope of under 45°.
	c := w.corners(id)
	m := landblock.Manifest{
		Low:  min(c[0], c[1], c[2], c[3]) - (bump + overhang + deepestRoot),
		High: max(c[0], c[1], c[2], c[3]) + (bump + overhang + tallestTree),
	}
	r := w.regionOf(id)
	for _, reach := range [...]*geom.Box{&r.dungeon.bounds, &r.bridge.bounds} {
		if reach.Overlaps(column(id)) {
			m.Low, m.High = min(m.Low, reach.Min.Y), max(m.High, reach.Max.Y)
		}
	}
	return m
}

func within(id landblock.ID, low, high int32) bool {
	return min(id.I, id.J) >= low && max(id.I, id.J) <= high
}

func origin(id landblock.ID) geom.Vec3 {
	return geom.V(float64(float64(id.I)*size), 0, float64(float64(id.J)*size))
}

func column(id landblock.ID) geom.Box {
	return geom.Box{Min: geom.V(0, lowest, 0), Max: geom.V(size, highest, size)}.Shift(origin(id))
}

func pack(i, j int32) uint64 { return uint64(uint32(i))<<32 | uint64(uint32(j)) }

func (w *Source) stream(stream int, id landblock.ID) rng.Rand {
	return rng.New(w.seeds[stream], pack(id.I, id.J))
}

// noise returns a number in [0, 1) for a point of a lattice.
func (w *Source) noise(stream int, i, j int32) float64 {
	return float64(float64(int64(rng.Hash(w.seeds[stream]^pack(i, j))>>11)) * 0x1p-53)
}
