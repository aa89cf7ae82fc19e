// Package bodytest gives the tests of one stage a world with bodies, and none of the other stages.
package bodytest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
	"github.com/terrane/terrane/shadow"
	"github.com/terrane/terrane/staging"
)

// World is a body table with no stepper. It is its own [body.Waker], which only notes what is asked of it.
type World struct {
	*body.Table
	Physics *physics.World
	// Woken and Stopped list the bodies that stages have asked to wake or activate, and to stop.
	Woken, Stopped []int32

	t testing.TB
}

// New returns an empty world whose steps last one tick, and are shared by two workers.
func New(t testing.TB) *World {
	root := fixture.Must(collision.NewRoot(landblock.Layout{}, nil))
	w := &World{t: t, Physics: fixture.Must(physics.New(root, physics.Config{}))}
	w.Table = &body.Table{Waker: w, World: w.Physics.Table(), Pool: pool.New(2), Ticks: 1, Seconds: physics.TickSeconds}
	t.Cleanup(w.Pool.Close)
	return w
}

// Ground publishes level terrain and some statics as landblock (0, 0).
func (w *World) Ground(height float64, statics ...landblock.Static) {
	record := fixture.Must(landblock.Prepare(landblock.Grid{}, landblock.ID{}, landblock.Content{Terrain: fixture.Flat(height), Statics: statics}))
	fixture.Must(staging.Publish(w.Physics.Root(), record))
}

// Add adds a dynamic body of density 1, awake.
func (w *World) Add(def physics.CommonDef) int32 {
	def.Kind = physics.DynamicBody
	o, data, err := w.World.Check(&def)
	require.NoError(w.t, err)
	i := w.AddDynamic(o, data, body.Measure(o.Pieces), body.Traits{GravityScale: 1, Kinds: collision.Fixed})
	w.Moving = append(w.Moving, i)
	return i
}

// Ball adds a dynamic sphere of radius 0.5.
func (w *World) Ball(at geom.Vec3) int32 {
	return w.Add(physics.CommonDef{Shape: shape.Sphere(0.5), Position: at})
}

// Put moves a body, and predicts no motion for it.
func (w *World) Put(i int32, at geom.Vec3) {
	o := w.World.Owners.At(i)
	w.World.Move(i, at, o.Rot, shadow.BoundsOf(o.Pieces, at, o.Rot))
	w.ReadPose(i)
}

// Activate implements [body.Waker].
func (w *World) Activate(i int32) { w.Woken = append(w.Woken, i) }

// Wake implements [body.Waker].
func (w *World) Wake(i int32) { w.Activate(i) }

// Rejoin implements [body.Waker].
func (w *World) Rejoin(i int32) { w.Activate(i) }

// Stop implements [body.Waker].
func (w *World) Stop(i int32) { w.Stopped = append(w.Stopped, i) }
