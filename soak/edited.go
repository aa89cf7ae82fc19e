package soak

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// lift is how far an edit raises terrain and a static, in metres. Edits go only upward, so that nothing reaches
// over a border that the source has not declared.
const lift = 0.1

// editedSource gives each landblock of another source in one of two versions: as it is, or raised.
type editedSource struct {
	inner     landblock.Source
	manifests landblock.Manifests // nil if inner has none
	layout    landblock.Layout
	raised    sync.Map // of landblock.ID
}

func newEditedSource(inner landblock.Source) *editedSource {
	s := &editedSource{inner: inner, layout: inner.Layout()}
	s.manifests, _ = inner.(landblock.Manifests)
	return s
}

// ReplaySource returns the source on which to play a recording of a soak of another. It leaves room in the bounds, the
// manifests and the visitors for the soak's edits.
func ReplaySource(soaked landblock.Source) landblock.Source { return newEditedSource(soaked) }

func (s *editedSource) ContentHash() uint64 {
	if hashed, ok := s.inner.(landblock.Hashed); ok {
		return hashed.ContentHash()
	}
	return 0
}

func (s *editedSource) Layout() landblock.Layout {
	layout := s.layout
	if layout.Bounds != (geom.Box{}) {
		layout.Bounds.Max = layout.Bounds.Max.Add(layout.Grid.Point(0, 0, lift))
	}
	return layout
}

func (s *editedSource) Manifest(id landblock.ID) landblock.Manifest {
	if s.manifests == nil {
		return landblock.Manifest{Low: math.Inf(-1), High: math.Inf(1)}
	}
	m := s.manifests.Manifest(id)
	m.High += lift
	return m
}

// Is passes on a pack's word that its bare landblocks are bare, since edits add nothing to them.
func (s *editedSource) Is(source landblock.Source) bool {
	pack, ok := s.inner.(interface{ Is(landblock.Source) bool })
	return ok && source == landblock.Source(s) && pack.Is(s.inner)
}

// toggle changes which version of a landblock is given.
func (s *editedSource) toggle(id landblock.ID) {
	if _, was := s.raised.LoadAndDelete(id); !was {
		s.raised.Store(id, true)
	}
}

func (s *editedSource) Load(ctx context.Context, id landblock.ID, detail landblock.Detail) (landblock.Content, error) {
	c, err := s.inner.Load(ctx, id, detail)
	c.Visitors = slices.Clone(c.Visitors)
	for i := range c.Visitors {
		c.Visitors[i].Bounds.Max = c.Visitors[i].Bounds.Max.Add(s.layout.Grid.Point(0, 0, lift))
	}
	if _, raised := s.raised.Load(id); err != nil || !raised {
		return c, err
	}
	if c.Terrain != nil {
		c.Terrain = raisedTerrain(*c.Terrain)
	}
	if len(c.Statics) > 0 {
		c.Statics = slices.Clone(c.Statics)
		c.Statics[0].Position = c.Statics[0].Position.Add(s.layout.Grid.Point(0, 0, lift))
	}
	return c, nil
}

// raisedTerrain leaves the samples on the borders alone, so that no crack opens.
func raisedTerrain(t landblock.Terrain) *landblock.Terrain {
	t.Heights = slices.Clone(t.Heights)
	side := int(math.Sqrt(float64(len(t.Heights))))
	for row := 1; row < side-1; row++ {
		for col := 1; col < side-1; col++ {
			t.Heights[row*side+col] += lift
		}
	}
	return &t
}
