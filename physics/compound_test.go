package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

// compoundAndParts returns a root with one body of some parts, and a root with a body for each part.
func compoundAndParts(r *rng.Rand, parts int) (roots [2]*collision.Root) {
	var worlds [2]*physics.World
	for k := range roots {
		roots[k] = fixture.Must(collision.NewRoot(landblock.Layout{}, nil))
		worlds[k] = fixture.Must(physics.New(roots[k], physics.Config{}))
	}
	forms := []*shape.Shape{shape.Box(geom.V(0.3, 1, 0.6)), shape.Capsule(0.3, 1), shape.Sphere(0.5)}
	whole := physics.KinematicDef{Position: geom.V(3, 2, 1), Rotation: r.Rotation()}
	for k := range parts {
		part := physics.Part{Shape: forms[k%len(forms)], Position: r.In(geom.Box{}.Grow(10)), Rotation: r.Rotation()}
		whole.Parts = append(whole.Parts, part)
		fixture.Must(worlds[1].AddKinematic(physics.KinematicDef{Parts: []physics.Part{part}, Position: whole.Position, Rotation: whole.Rotation}))
	}
	fixture.Must(worlds[0].AddKinematic(whole))
	return roots
}

func TestQueriesFindACompoundAsTheyDoItsPartsAlone(t *testing.T) {
	r, hits, filter := rng.New(1), 0, collision.Filter{Only: collision.Owner}
	roots, form := compoundAndParts(&r, 150), shape.Box(geom.V(0.1, 0.5, 0.2))
	for range 1000 {
		probe, dir := collision.Probe{Shape: form, Position: r.In(geom.Box{}.Grow(20)), Rotation: r.Rotation()}, r.Direction()
		for _, ask := range []func(*collision.Root) collision.Answer{
			func(root *collision.Root) collision.Answer { return root.Raycast(probe.Position, dir, 500, filter) },
			func(root *collision.Root) collision.Answer { return root.Sweep(probe, dir, 30, filter) },
			func(root *collision.Root) collision.Answer { return root.Overlap(probe, filter) },
		} {
			got, want := ask(roots[0]), ask(roots[1])
			require.Equal(t, want.Status, got.Status)
			require.Equal(t, want.Distance, got.Distance)
			if want.Status == collision.Hit {
				require.EqualValues(t, want.Thing.Owner.Index, got.Triangle)
				hits++
			}
		}
	}
	assert.Greater(t, hits, 100)
}

func BenchmarkRayAtACompound(b *testing.B) {
	r := rng.New(1)
	root := compoundAndParts(&r, 40)[0]
	for b.Loop() {
		root.Raycast(r.In(geom.Box{}.Grow(10)), r.Direction(), 30, collision.Filter{Only: collision.Owner})
	}
}
