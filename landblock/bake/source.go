package bake

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/place"
	"github.com/terrane/terrane/landblock/bake/internal/terrain"
	"github.com/terrane/terrane/landblock/bake/internal/work"
	"github.com/terrane/terrane/landblock/internal/packfile"
	"github.com/terrane/terrane/landblock/marker"
)

// maxLandblocks is the most that a source's bounds may cover.
const maxLandblocks = 1 << 28

// FromSource writes a pack at path, as [Scene.Bake] does, of every landblock within the bounds of a source. It has all
// that they hold but their payloads, and the source's sea, name and fingerprint. Each landblock is loaded twice. To bake
// a part of a world, or one with no end, wrap the source in one whose Layout has other bounds.
func FromSource(ctx context.Context, source landblock.Source, path string, config Config) (Report, error) {
	if source == nil {
		return Report{}, usage(errors.New("there is no source"))
	}
	layout := source.Layout()
	scene := &Scene{Grid: layout.Grid, Sea: layout.Sea}
	if named, ok := source.(landblock.Named); ok {
		scene.Name = named.Name()
	}
	return scene.replace(path, config, func(b *baker) error {
		land := &sourceLand{source: source, grid: layout.Grid}
		if err := land.cover(layout.Bounds); err != nil {
			return err
		}
		if pack, ok := source.(landblock.Fingerprinted); ok {
			b.fingerprint = string(pack.Fingerprint().Data)
		}
		b.land = land
		return b.run(ctx, func(ctx context.Context) error { return b.copyNear(ctx, land) }, b.writeFar)
	})
}

// sourceLand is the landblocks of a source, from first to last along each axis.
type sourceLand struct {
	source      landblock.Source
	grid        landblock.Grid
	first, last landblock.ID
}

func (l *sourceLand) cover(bounds geom.Box) error {
	if bounds == (geom.Box{}) || bounds.Empty() {
		return errors.New("the source has no end, and a pack needs one: give its Layout bounds")
	}
	flat := geom.V(1, 1, 1).Sub(l.grid.Point(0, 0, 1)) // a source may overstate its heights
	if err := place.Check(l.grid, geom.Box{Min: bounds.Min.Mul(flat), Max: bounds.Max.Mul(flat)}); err != nil {
		return fmt.Errorf("the source: %w", err)
	}
	l.first, l.last = l.grid.At(bounds.Min), l.grid.At(bounds.Max)
	if wide, long := l.size(); wide*long > maxLandblocks {
		return fmt.Errorf("the source's bounds cover %d x %d landblocks, and the limit is %d", wide, long, maxLandblocks)
	}
	return nil
}

func (l *sourceLand) size() (wide, long int64) {
	return int64(l.last.I) - int64(l.first.I) + 1, int64(l.last.J) - int64(l.first.J) + 1
}

// load returns nil for a landblock that the source's manifest calls empty.
func (l *sourceLand) load(ctx context.Context, id landblock.ID, detail landblock.Detail) (*landblock.Record, error) {
	if m, ok := l.source.(landblock.Manifests); ok && m.Manifest(id).Empty {
		return nil, nil
	}
	c, err := l.source.Load(ctx, id, detail)
	if err != nil {
		return nil, fmt.Errorf("landblock %v: %w", id, err)
	}
	return landblock.PrepareAt(l.grid, id, c, detail, landblock.Provenance{})
}

func (l *sourceLand) bands() (first, last int32) {
	first, last = terrain.Band(l.grid, l.first.J), terrain.Band(l.grid, l.last.J)
	return min(first, last), max(first, last)
}

func (l *sourceLand) advance(int32) (first, last int32, err error) { return l.first.I, l.last.I, nil }

func (l *sourceLand) tile(ctx context.Context, id landblock.ID) (*landblock.Terrain, geom.Box, error) {
	r, err := l.load(ctx, id, landblock.Far)
	if r == nil {
		return nil, geom.EmptyBox(), err
	}
	low, high := r.Heightfield().Range()
	if r.Heightfield().Side() == 0 || low > high {
		return nil, geom.EmptyBox(), nil
	}
	ground := geom.Box{Min: l.grid.Point(0, 0, low), Max: l.grid.Point(l.grid.Side(), l.grid.Side(), high)}
	return r.Content().Terrain, ground.Shift(l.grid.Origin(id)), nil
}

func (l *sourceLand) finish() error { return nil }

// copyNear writes the shapes and the near part of each landblock. The visitors are worked out afresh, since nothing in a pack
// may overhang.
func (b *baker) copyNear(ctx context.Context, land *sourceLand) error {
	wide, long := land.size()
	return work.InOrder(ctx, b.workers, 4*b.workers, int(wide*long), func(n int) (*landblock.Record, error) {
		return land.load(ctx, landblock.ID{I: land.first.I + int32(int64(n)%wide), J: land.first.J + int32(int64(n)/wide)}, landblock.Near)
	}, func(n int, r *landblock.Record) error {
		b.progress("writing statics", n+1, int(wide*long))
		if r == nil {
			return nil
		}
		if err := b.copyRecord(r); err != nil {
			return fmt.Errorf("landblock %v: %w", r.ID(), err)
		}
		return b.out.Err()
	})
}

func (b *baker) copyRecord(r *landblock.Record) error {
	id, content := r.ID(), r.Content()
	markers, err := marker.Of(r)
	if err := cmp.Or(err, b.placeDataLayers(r)); err != nil {
		return err
	}
	for _, m := range markers {
		b.sampleMarker(m.ID, m.Position)
		b.Markers++
	}
	copier := copier{baker: b, home: id}
	near := packfile.Near{Portals: content.Portals, Destructibles: content.Destructibles}
	for _, s := range content.Statics {
		near.Statics = append(near.Statics, copier.place(s))
	}
	for _, s := range content.Buildings {
		near.Buildings = append(near.Buildings, copier.place(s))
	}
	for _, c := range content.Cells {
		s := landblock.Static{Key: c.Key, Shape: c.Volume, Position: c.Position, Rotation: c.Rotation, Scale: c.Scale, Surface: c.Surface}
		volume, fitting := copier.place(s), packfile.Fitting{Building: c.Building}
		if s.Shape = c.Walls; s.Shape != nil {
			fitting.Walls = copier.place(s).Shape
		}
		near.AddCell(volume, fitting)
	}
	for _, p := range content.Portals {
		copier.occupy(p.Bounds.Shift(b.grid.Origin(id)))
	}
	b.Statics, b.Buildings, b.Cells, b.Portals = b.Statics+len(near.Statics), b.Buildings+len(near.Buildings), b.Cells+len(near.Cells), b.Portals+len(near.Portals)
	c := b.columns[id]
	if copier.err != nil || c == nil {
		return copier.err
	}
	near.Layers = c.near.Layers
	if c.near = near; near.Leaves() == 0 {
		return nil
	}
	blob, err := b.compressor.Blob(near.Encode())
	b.putNear(c, blob)
	return err
}

// copier writes the shapes of one landblock of a source, and keeps the first fault.
type copier struct {
	baker *baker
	home  landblock.ID
	err   error
}

func (c *copier) occupy(bounds geom.Box) {
	b := c.baker
	if c.err == nil {
		c.err = place.Check(b.grid, bounds)
	}
	if c.err == nil && len(b.visits) > maxVisits {
		c.err = errCrowded
	}
	if c.err == nil {
		b.occupy(c.home, place.Under(b.grid, bounds))
	}
}

// place takes a static as a record has it, which single precision holds exactly.
func (c *copier) place(s landblock.Static) packfile.Placed {
	b, space, q := c.baker, c.baker.grid.Space(), s.Rotation
	frame := shape.Place(s.Shape.Kind(), space.In(s.Position.Add(b.grid.Origin(c.home))), q, s.Scale, space.ZUp)
	bounds := s.Shape.BoundsIn(&frame)
	c.occupy(space.OutBox(bounds))

	vertices, triangles := s.Shape.Triangles()
	b.sampler.AddThing(0, uint64(len(triangles)), bounds)
	hash := xxh3.Uint128{Lo: s.Shape.Hash()}
	if _, written := b.shapes[hash]; !written && c.err == nil {
		for _, t := range triangles {
			b.sampler.AddTriangle(frame.Point(vertices[t[0]].Wide()), frame.Point(vertices[t[1]].Wide()), frame.Point(vertices[t[2]].Wide()))
		}
		var blob packfile.Blob
		blob, c.err = b.compressor.Blob(packfile.EncodeShape(new(s.Shape.Def())))
		b.shapes[hash] = b.out.Put(blob)
	}
	return packfile.Placed{
		Key: s.Key, Shape: b.shapes[hash], Position: s.Position.Narrow(), Scale: s.Scale.Narrow(),
		Rotation: [4]float32{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)}, Surface: s.Surface,
	}
}
