package submerged

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
)

func convex(r *rng.Rand) []*shape.Shape {
	shapes := fixture.Shapes(r)
	return append(shapes[:len(shapes)-1], shape.Capsule(0.9, 0))
}

func placed(r *rng.Rand, s *shape.Shape, trial int) shape.Frame {
	rot := r.Rotation()
	if trial%4 == 0 {
		rot = geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2*float64(r.Intn(4)))
	}
	return shape.Place(s.Kind(), r.Direction().Scale(0.5), rot, geom.V(1, 1, 1), trial%3 == 0)
}

// sampled casts rays up and down at a shape, through points that are spread evenly over a box.
func sampled(s *shape.Shape, f *shape.Frame, water geom.Box) (part Part) {
	const points, stride = 4181, 2584 // a Fibonacci lattice
	low, high := s.Corners(f)
	box := geom.Box{Min: low.Max(water.Min), Max: high.Min(water.Max)}
	size := box.Max.Sub(box.Min)
	for i := 0; i < points && !box.Empty(); i++ {
		x, z := box.Min.X+size.X*(float64(i)+0.5)/points, box.Min.Z+size.Z*(float64(i*stride%points)+0.5)/points
		var down, up shape.RayHit
		if !s.Raycast(f, &shape.Ray{Origin: geom.V(x, 9, z), Dir: geom.V(0, -1, 0), Far: 18}, 18, &down) ||
			!s.Raycast(f, &shape.Ray{Origin: geom.V(x, -9, z), Dir: geom.V(0, 1, 0), Far: 18}, 18, &up) {
			continue
		}
		top, bottom := min(9-down.Distance, water.Max.Y), max(up.Distance-9, water.Min.Y)
		each := size.X * size.Z * max(0, top-bottom) / points
		part.Volume, part.Moment = part.Volume+each, part.Moment.AddScaled(geom.V(x, (top+bottom)/2, z), each)
	}
	return part
}

func TestVolumeAndCentreAreThoseOfSampling(t *testing.T) {
	r, worst := rng.New(1), 0.0
	for trial := range 40 {
		for _, s := range convex(&r) {
			f, water := placed(&r, s, trial), geom.Box{}.Grow(10)
			water.Max.Y = r.Range(-1, 1.5)
			for _, face := range []*float64{&water.Min.X, &water.Min.Y, &water.Min.Z, &water.Max.X, &water.Max.Z} {
				if trial%2 == 1 && r.Intn(2) == 0 {
					*face = math.Copysign(r.Range(0, 1), *face)
				}
			}
			water.Min.Y = min(water.Min.Y, water.Max.Y-0.1)
			want, got, whole := sampled(s, &f, water), Of(s, &f, water), s.MassProperties().Mass
			worst = max(worst, math.Abs(want.Volume-got.Volume)/whole)
			require.InDelta(t, want.Volume, got.Volume, 0.005*whole, "kind %d, trial %d", s.Kind(), trial)
			require.InDelta(t, 0, want.Moment.Sub(got.Moment).Len(), 0.006*whole, "kind %d, trial %d", s.Kind(), trial)
		}
	}
	t.Logf("the worst volume is off by %.2g of the whole", worst)
}

func TestPartsOnEachSideOfAWallAddUpToTheWhole(t *testing.T) {
	r := rng.New(2)
	for trial := range 100 {
		for _, s := range convex(&r) {
			f, west, east := placed(&r, s, trial), geom.Box{}.Grow(10), geom.Box{}.Grow(10)
			west.Max.X = r.Range(-2, 2)
			east.Min.X = west.Max.X
			a, b, whole := Of(s, &f, west), Of(s, &f, east), s.MassProperties()
			require.InEpsilon(t, whole.Mass, a.Volume+b.Volume, 1e-9, "kind %d", s.Kind())
			require.InDelta(t, 0, a.Moment.Add(b.Moment).Sub(f.Point(whole.Centre).Scale(whole.Mass)).Len(), 1e-9)
		}
	}
}

func TestTheWaterplaneIsWhatRisingWaterAdds(t *testing.T) {
	r := rng.New(3)
	for trial := range 50 {
		for _, s := range convex(&r) {
			const rise = 1e-6
			f, water := placed(&r, s, trial), geom.Box{}.Grow(10)
			water.Max.Y = r.Range(-0.5, 0.5)
			before := Of(s, &f, water)
			water.Max.Y += rise
			require.InDelta(t, Of(s, &f, water).minus(before).Volume/rise, before.Area, 1e-4)
		}
	}
	f := shape.Place(shape.KindBox, geom.V(1, 0, 2), geom.Identity(), geom.V(1, 1, 1), false)
	raft := Of(shape.Box(geom.V(2, 1, 3)), &f, geom.Box{Min: geom.V(-9, -9, -9), Max: geom.V(9, 0, 9)})
	assert.InDeltaSlice(t, []float64{24, 24 * (1 + 4.0/3), 24 * 2, 24 * (4 + 9.0/3)}, []float64{raft.Area, raft.XX, raft.XZ, raft.ZZ}, 1e-9)
}
