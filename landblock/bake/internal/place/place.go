// Package place turns the colliders of a model into statics, each of which belongs to one landblock, its home.
package place

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// The extent of a world, in metres from its origin.
const (
	MaxExtent = 1e9
	MaxHeight = 1e6
)

// MaxSpan is the most landblocks that something which is not split may cover along an axis. Twice this, squared,
// is within landblock.MaxReach.
const MaxSpan = 100

// ErrFlat means that a collider has no area, or a cell no volume.
var ErrFlat = errors.New("it is flat")

// Collider is one instance of a model, placed in the world.
type Collider struct {
	model.Instance
	// Source is the mesh that Instance.Mesh refers to, or nil.
	Source *model.Mesh
	// Repeated is set if other colliders have the same Source.
	Repeated bool
	// Palette is nil unless the triangles of Source are to have their own materials.
	Palette *Palette
}

// Part is a placed form.
type Part struct {
	Form *Form
	Frame
}

// Placer places the colliders of one model, on any number of goroutines. Those that can share a form do.
type Placer struct {
	Grid       landblock.Grid
	Compressor packfile.Compressor
	Workers    int
	// Split counts the meshes that were cut up, Sheared the colliders whose transform was baked in, Meshed
	// the solids that became meshes, and Rounded the round shapes that became hulls.
	Split, Sheared, Meshed, Rounded atomic.Int64

	copied atomic.Int64
	meshes memo[*model.Mesh, extent]
	forms  memo[formKey, []*Form]
}

// formKey is all that decides the forms of a collider that is not sheared.
type formKey struct {
	kind               model.Kind
	source             *model.Mesh
	palette            *Palette
	half, weight       geom.Vec3
	radius, halfHeight float64
}

// Place returns the parts that make up a collider.
func (p *Placer) Place(ctx context.Context, c Collider) ([]Part, error) {
	c, local, placed, err := p.measure(c)
	if err != nil {
		return nil, err
	}
	span := p.span(placed)
	if c.Kind != model.KindMesh {
		part, err := p.solid(c, local, span)
		if err == nil {
			return []Part{part}, nil
		}
		if !errors.Is(err, ErrFlat) && !errors.Is(err, errWide) {
			return nil, err
		}
		if c, err = surfaceOf(c, errors.Is(err, errWide)); err != nil {
			return nil, err
		}
		p.Meshed.Add(1)
	}
	frame, rigid := decompose(c.Transform, local)
	switch {
	case span > 1:
		p.Split.Add(1)
		if rigid && c.Repeated && p.snapPosition(&frame, placed) {
			return p.splitInModel(ctx, c, local, frame)
		}
		return p.splitInWorld(ctx, c)
	case !rigid:
		return p.sheared(c)
	}
	forms, err := p.forms.get(formKey{source: c.Source, palette: c.Palette}, func() ([]*Form, error) { return p.whole(c, c.Source, local.pivot) })
	return at(forms, frame), err
}

// measure returns c with its axes as the world wants them, its own extent, and a box around it in the world.
func (p *Placer) measure(c Collider) (Collider, extent, geom.Box, error) {
	var local extent
	if c.Source != nil {
		local, _ = p.meshes.get(c.Source, func() (extent, error) { return extentOf(c.Source.Vertices), nil })
	} else {
		half := c.HalfExtents.Add(geom.V(c.Radius, c.Radius+c.HalfHeight, c.Radius))
		if c.Kind == model.KindCylinder {
			half.Y = c.HalfHeight
		}
		local.Box = geom.BoxAround(geom.Vec3{}, half)
	}
	if local.Empty() {
		return c, local, geom.Box{}, ErrFlat
	}
	placed := Bounds(c.Transform, local.Box)
	return c, local, placed, Check(p.Grid, placed)
}

// Check returns an error if a box is not within the extent of a world.
func Check(grid landblock.Grid, b geom.Box) error {
	for _, corner := range [...]geom.Vec3{b.Min, b.Max} {
		if x, z, height := grid.Split(corner); !(math.Abs(x) <= MaxExtent && math.Abs(z) <= MaxExtent && math.Abs(height) <= MaxHeight) {
			return fmt.Errorf("it reaches (%g, %g, %g), and a world ends %g m out and %g m up or down: check its units and scale",
				corner.X, corner.Y, corner.Z, MaxExtent, MaxHeight)
		}
	}
	return nil
}

// span returns the width of a box, in landblocks.
func (p *Placer) span(b geom.Box) float64 {
	x, z, _ := p.Grid.Split(b.Max.Sub(b.Min))
	return max(x, z) / p.Grid.Side()
}

// sheared bakes a transform that a static cannot have into a mesh of its own.
func (p *Placer) sheared(c Collider) ([]Part, error) {
	if err := p.chargeCopies(float64(len(c.Source.Triangles))); err != nil {
		return nil, err
	}
	mesh := transformed(c.Source, c.Transform)
	pivot := extentOf(mesh.Vertices).pivot
	forms, err := p.whole(c, mesh, pivot)
	if err == nil {
		p.Sheared.Add(1)
	}
	return at(forms, upright(pivot)), err
}

func at(forms []*Form, frame Frame) []Part {
	parts := make([]Part, len(forms))
	for i, form := range forms {
		parts[i] = Part{form, frame}
	}
	return parts
}

// memo computes each value once, however many goroutines ask.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	if m.values == nil {
		m.values = map[K]func() (V, error){}
	}
	value := m.values[key]
	if value == nil {
		value = sync.OnceValues(compute)
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}
