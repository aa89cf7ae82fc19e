// Package ours is terrane's side of each row. It uses the public API and nothing else.
package ours

import (
	"time"

	"github.com/terrane/terrane/bench/internal/scene"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/staging"
)

// Side is one contestant in a row: terrane, or a peer's driver.
type Side interface {
	// Round does the row's work once, and returns the cost of one operation in nanoseconds or bytes.
	Round() (float64, error)
	// Answers returns what the work has found so far, for package judge.
	Answers() ([]float32, error)
	Close() error
}

// World is a scene in terrane's terms.
type World struct {
	Root    *collision.Root
	Physics *physics.World
	Shapes  []*shape.Shape

	scene    *scene.Scene
	layout   landblock.Layout
	contents []landblock.Content
}

// Open returns a world with the scene's resident landblocks published.
func Open(s *scene.Scene) (*World, error) {
	w := &World{scene: s, layout: landblock.Layout{
		Grid: landblock.Grid{Size: float64(s.Side)}, Bounds: geom.EmptyBox(),
	}}
	if len(s.Landblocks) > 1 { // a lone one holds all its content
		w.layout.Overhang = scene.Overhang
	}
	for i := range s.Shapes {
		w.Shapes = append(w.Shapes, s.Shapes[i].Build())
	}
	side := float64(s.Side)
	for i := range s.Landblocks {
		l := &s.Landblocks[i]
		w.contents = append(w.contents, w.content(l))
		column := geom.Box{Min: geom.V(0, -10*side, 0), Max: geom.V(side, 10*side, side)}
		w.layout.Bounds = w.layout.Bounds.Union(column.Shift(s.Origin(l)))
	}
	// Bounds that touched the next landblocks would leave it unknown whether those overhang the rim.
	w.layout.Bounds = w.layout.Bounds.Grow(-1e-6)
	_, err := w.fill()
	return w, err
}

func (w *World) content(l *scene.Landblock) landblock.Content {
	c := landblock.Content{Statics: make([]landblock.Static, len(l.Statics))}
	if l.Samples > 0 {
		c.Terrain = &landblock.Terrain{Heights: l.Heights}
	}
	for i, p := range l.Statics {
		c.Statics[i] = landblock.Static{
			Key: landblock.Key(i + 1), Shape: w.Shapes[p.Shape], Position: p.Position.Wide(), Rotation: p.Rotation.Wide(),
			Scale: geom.V(1, 1, 1).Scale(float64(p.Scale)),
		}
	}
	return c
}

func (w *World) id(i int) landblock.ID {
	l := &w.scene.Landblocks[i%len(w.contents)]
	return landblock.ID{I: l.I, J: l.J}
}

func (w *World) prepare(i int) (*landblock.Record, error) {
	return landblock.Prepare(w.layout.Grid, w.id(i), w.contents[i%len(w.contents)])
}

// fill starts again with a new root, and returns the time that preparing its landblocks took.
func (w *World) fill() (preparing time.Duration, err error) {
	if w.Root, err = collision.NewRoot(w.layout, nil); err != nil {
		return 0, err
	}
	if w.Physics, err = physics.New(w.Root, physics.Config{}); err != nil {
		return 0, err
	}
	for i := range int(w.scene.Resident) {
		start := time.Now()
		record, err := w.prepare(i)
		preparing += time.Since(start)
		if err != nil {
			return 0, err
		}
		if _, err := staging.Publish(w.Root, record); err != nil {
			return 0, err
		}
	}
	return preparing, nil
}

// run steps the world, and returns the nanoseconds of a tick.
func (w *World) run(ticks uint32) (float64, error) {
	start := time.Now()
	for range ticks {
		if err := w.Physics.Step(); err != nil {
			return 0, err
		}
	}
	return float64(time.Since(start)) / float64(ticks), nil
}

// Close does nothing, since a world holds only memory.
func (w *World) Close() error { return nil }
