package body_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
	"github.com/terrane/terrane/shadow"
)

func TestSpheresAndBoundsHoldEveryPieceAndAreNoLooserThanItsBox(t *testing.T) {
	r, w, tighter := rng.New(1), bodytest.New(t), 0
	cloud := make([]geom.Vec3f, 20)
	for k := range cloud {
		cloud[k] = r.Direction().Mul(geom.V(0.5, 0.4, 0.3)).Add(geom.V(0.2, -0.1, 0.4)).Narrow()
	}
	forms := []*shape.Shape{shape.Hull(cloud), shape.Box(geom.V(0.1, 0.3, 0.6)), shape.Capsule(0.2, 0.4), shape.Cylinder(0.3, 0.2), shape.Sphere(0.3)}
	for range 200 {
		def := physics.CommonDef{Position: geom.V(50, 20, 50), Rotation: r.Rotation()}
		for range 1 + r.Intn(9) {
			def.Parts = append(def.Parts, physics.Part{Shape: forms[r.Intn(len(forms))], Position: r.Direction(), Rotation: r.Rotation()})
		}
		i := w.Add(def)
		o, axes := w.World.Owners.At(i), &w.Pose(i).Axes
		var bounds geom.Box
		w.BoundsAt(i, o.Pos, &bounds)
		boxes := shadow.BoundsIn(o.Pieces, axes, o.Pos)
		require.True(t, boxes.Grow(1e-9).Contains(bounds))
		if !bounds.Grow(0.01).Contains(boxes) {
			tighter++
		}
		for k := range o.Pieces {
			frame := o.Pieces[k].Placed(axes, o.Pos)
			box, sphere := body.BoundsOf(o.Pieces[k].Shape, &frame)
			var piece narrow.Convex
			piece.Set(o.Pieces[k].Shape, &frame)
			for _, dir := range []geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}, r.Direction()} {
				far := piece.Support(dir)
				require.LessOrEqual(t, far.Sub(sphere.Centre).Len(), sphere.Radius+1e-9)
				require.True(t, box.Grow(1e-9).Contains(geom.Box{Min: far, Max: far}))
				require.True(t, bounds.Grow(1e-9).Contains(geom.Box{Min: far, Max: far}))
			}
		}
	}
	assert.Greater(t, tighter, 40)
}
