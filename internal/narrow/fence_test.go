package narrow

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
)

func TestTheFenceKernelGivesTheBitsOfItsGoCode(t *testing.T) {
	r := rng.New(1)
	for range 200 {
		wide := fenceBundle{lanes: int32(1 + r.Intn(fenceLanes))}
		for l := range wide.lanes {
			wide.corners[l] = &[3]geom.Vec3{r.Direction(), r.Direction(), r.Direction()}
		}
		plain := wide
		for range maxFences / fencesInRun {
			var run fenceRun
			for i := range run.planes {
				run.planes[i] = shape.Plane{Normal: r.Direction(), Offset: r.Range(-1, 1)}
			}
			wide.planes = int32(1 + r.Intn(fencesInRun))
			wide.test(&run)
			plain.planes = wide.planes
			for l := range plain.lanes {
				plain.testLane(&run, l)
			}
		}
		for k := range plain.outside {
			require.Equal(t, plain.outside[k][:plain.lanes], wide.outside[k][:wide.lanes])
		}
	}
}

func TestNothingIsFencedOffThatTheBodyComesNear(t *testing.T) {
	const margin = 0.02
	r, dropped, fenced := rng.New(1), 0, 0
	f := Finder{margin: margin}
	var body Collider
	var c Contact
	for try := range 1000 {
		f.Reset()
		rot, travel := r.Rotation().Matrix(), r.Direction().Scale(r.Range(0, 0.3))
		body.Set(randomShape(&r, r.Intn(5)), &rot, geom.Vec3{})
		for k := range 6 {
			at := r.Direction().Scale(r.Range(0.5, 1.5))
			f.AddTriangle(0, k, false, &[3]geom.Vec3{at.Add(r.Direction()), at.Add(r.Direction()), at.Add(r.Direction())})
		}
		near := func(other *Convex) bool {
			for step := range 3 {
				moved := body.convex
				if moved.Translate(travel.Scale(float64(step) / 2)); Closest(&moved, other, margin-1e-5, &c) {
					return true
				}
			}
			return false
		}
		f.listFacets(&body, travel)
		listed := map[int]bool{}
		for i := range f.facets {
			sides := &f.facets[i].sides
			listed[f.facets[i].feature] = true
			for k := range sides {
				var edge Convex
				if edge.SetCapsule(sides[k].corner, sides[next(k)].corner, 0); sides[k].fenced {
					require.False(t, near(&edge), "try %d", try)
					fenced++
				}
			}
		}
		for _, n := range f.near {
			if !listed[n.feature] {
				require.False(t, near(&f.Features[n.feature].convex), "try %d", try)
				dropped++
			}
		}
	}
	assert.Greater(t, min(dropped, fenced), 300)
}

func TestALargeHullIsNotPlacedUntilItHasAContact(t *testing.T) {
	r := rng.New(1)
	var f Finder
	var body Collider
	rock, rot := roundHull(24), r.Rotation().Matrix()
	_, radius := rock.OuterSphere()
	f.Add(0, 0).Set(rock, &identity, geom.Vec3{})
	f.AddTriangle(0, 1, false, &[3]geom.Vec3{{X: -9, Z: -9}, {X: 9, Z: -9}, {Z: 9}})
	at := geom.Vec3{Y: 2*radius + 0.1}
	body.Set(rock, &rot, at)
	f.Find(&body, geom.Vec3{X: 0.1}, 0.02)
	assert.Empty(t, f.Manifolds)
	assert.True(t, body.folded && f.Features[0].folded)
	f.Find(&body, at.Scale(-0.5), 0.02)
	assert.NotEmpty(t, f.Manifolds)
}
