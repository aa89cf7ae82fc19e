package nav_test

import (
	"flag"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
)

var (
	scenes    = flag.Int("scenes", 8, "how many random scenes of each kind to walk")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first")
)

const pathsPerScene = 60

func eachSeed(yield func(uint64) bool) {
	count := *scenes
	if testing.Short() {
		count = 1
	}
	for i := range uint64(count) {
		if !yield(*firstSeed + i) {
			return
		}
	}
}

// walkRandomPaths has the controller walk paths between random points, on any floor, that are within a box.
func (l *lab) walkRandomPaths(seed uint64, within geom.Box) (walked int) {
	l.settle()
	var quads []nav.Quad
	l.people.Mesh().EachQuad(within, func(q nav.Quad) {
		if within.Contains(geom.Box{Min: q.Corners[0], Max: q.Corners[0]}) {
			quads = append(quads, q)
		}
	})
	r := rng.New(seed, 1)
	for tries := 0; walked < pathsPerScene && tries < 20*pathsPerScene; tries++ {
		pick := func() geom.Vec3 {
			c := quads[r.Intn(len(quads))].Corners
			return c[0].Add(c[2]).Scale(0.5)
		}
		from, to := pick(), pick()
		if from.Sub(to).Len() > 40 {
			continue
		}
		path := l.pathNow(from, to)
		assert.Equal(l.t, path.Status, l.query.Reachable(l.people.Mesh(), from, to).Status, "seed %d, from %v to %v", seed, from, to)
		if path.Status == nav.Found && path.Length() < 120 {
			walked++
			assert.NoError(l.t, l.walk(path.Points, r.Range(1.5, 6)), "seed %d", seed)
		}
	}
	return walked
}

func yaw(angle float64) geom.Quat { return geom.AxisAngle(geom.V(0, 1, 0), angle) }

// rubble is things of every shape and size, at every angle, partly buried in hills.
func rubble(r *rng.Rand) landblock.Content {
	content := landblock.Content{Terrain: fixture.Terrain(small, landblock.ID{}, 64, fixture.Hills)}
	for range 150 {
		x, z, size := r.Range(18, 46), r.Range(18, 46), r.Range(0.1, 1)
		s := landblock.Static{Position: geom.V(x, fixture.Hills(x, z)+r.Range(-0.5, 0.4)*size, z), Rotation: r.Rotation()}
		half := geom.V(r.Range(0.1, 1.5), r.Range(0.05, 0.5), r.Range(0.1, 1.5)).Scale(size)
		var points []geom.Vec3f
		for range 10 {
			points = append(points, r.Direction().Mul(half).Narrow())
		}
		switch r.Intn(8) {
		case 0:
			s.Shape = shape.Sphere(size / 2)
		case 1:
			s.Shape = shape.Capsule(half.Y, half.X)
		case 2:
			s.Shape = shape.Cylinder(half.Y, half.X)
		case 3:
			s.Shape = shape.Hull(points)
		case 4:
			s.Shape = shape.Mesh(shape.Hull(points).Triangles())
		case 5:
			s.Shape = shape.Box(half)
		default: // a slab that lies nearly flat
			s.Shape, s.Rotation = shape.Box(half.Mul(geom.V(2, 1, 2))), geom.AxisAngle(r.Direction(), r.Range(0, 0.5)).Mul(yaw(r.Range(0, 7)))
		}
		content.Statics = append(content.Statics, s)
	}
	return content
}

// stairs is flights and ramps of every pitch and heading, each with a landing at its top, that cross over and through each other.
func stairs(r *rng.Rand) landblock.Content {
	content := landblock.Content{Terrain: fixture.Flat(0)}
	for range 14 {
		foot, turn := geom.V(r.Range(20, 44), 0, r.Range(20, 44)), yaw(r.Range(0, 7))
		if r.Intn(3) == 0 {
			turn = yaw(float64(r.Intn(4)) * math.Pi / 2)
		}
		rise, tread, width, steps := r.Range(0.08, 0.45), r.Range(0.15, 0.7), r.Range(0.5, 1.5), 2+r.Intn(10)
		place := func(half, at geom.Vec3, tilt float64) {
			s := landblock.Static{Shape: shape.Box(half), Position: foot.Add(turn.Rotate(at)), Rotation: turn.Mul(geom.AxisAngle(geom.V(0, 0, 1), tilt))}
			content.Statics = append(content.Statics, s)
		}
		top := geom.V(tread, rise, 0).Scale(float64(steps))
		switch kind := r.Intn(4); kind {
		case 0:
			place(geom.V(top.Len()/2, 0.05, width), top.Scale(0.5), math.Atan2(rise, tread))
		default:
			for i := range steps {
				// The risers are solid, or open.
				y, thickness := rise*float64(i+1), 0.05
				if kind > 1 {
					thickness = y
				}
				place(geom.V(tread/2, thickness/2, width), geom.V(tread*(float64(i)+0.5), y-thickness/2, 0), 0)
			}
		}
		length := r.Range(1, 4)
		place(geom.V(length, 0.1, r.Range(width, 3)), top.Add(geom.V(length, -0.1, 0)), 0)
	}
	return content
}

// crags is terrain that is often too steep, with holes.
func crags(r *rng.Rand) landblock.Content {
	n, height, phase := 32<<r.Intn(3), r.Range(0.5, 2), r.Range(0, 9)
	terrain := fixture.Terrain(small, landblock.ID{}, n, func(a, b float64) float64 {
		return height*math.Sin(a/2.3+phase)*math.Cos(b/1.9) + 2*math.Sin((a+b)/5) + r.Range(0, 8)/float64(n)
	})
	terrain.Quads = make([]landblock.Quad, n*n)
	for i := range terrain.Quads {
		terrain.Quads[i] = landblock.Quad{Hole: r.Intn(150) == 0, Flip: r.Intn(2) == 0}
	}
	return landblock.Content{Terrain: terrain}
}

var agents = []physics.CharacterDef{
	{}, {}, {Radius: 0.25, Height: 1, StepUp: 0.25}, {Radius: 0.6, Height: 2.6, StepUp: 0.5, MaxSlope: 0.7},
	{}, {MaxSlope: 1.5}, {MaxSlope: 0.3}, {StepUp: physics.None},
}

func TestTheControllerWalksEveryPathOverRandomScenes(t *testing.T) {
	for name, scene := range map[string]func(*rng.Rand) landblock.Content{"rubble": rubble, "stairs": stairs, "crags": crags} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range eachSeed {
				r := rng.New(seed)
				l := open(t, nil, synchronous(small), nav.MapDef{Character: agents[int(seed)%len(agents)]})
				l.put(0, 0, scene(&r))
				assert.Greater(t, l.walkRandomPaths(seed, geom.Box{Min: geom.V(16, -99, 16), Max: geom.V(48, 99, 48)}), pathsPerScene/4, "seed %d", seed)
				require.NoError(t, l.Close())
			}
		})
	}
}

func TestTheControllerWalksEveryPathOverTheDemo(t *testing.T) {
	fixture.SkipUnderRace(t)
	t.Parallel()
	source := demo.New(1)
	landmarks := source.Landmarks()
	for seed := range eachSeed {
		l := open(t, source, synchronous(landblock.Grid{}), nav.MapDef{Within: []geom.Box{}})
		low := l.Grid().Origin(landmarks[int(seed)%len(landmarks)])
		square := geom.Box{Min: low.Add(geom.V(1, -999, 1)), Max: low.Add(geom.V(191, 999, 191))}
		fixture.Must(l.AddObserver(streamer.ObserverDef{Position: square.Centre().Add(geom.V(0, 200, 0)), Near: 1, Far: 1}))
		require.NoError(t, l.people.SetWithin([]geom.Box{square}))
		assert.Greater(t, l.walkRandomPaths(seed, square), pathsPerScene/4, "seed %d", seed)
		require.NoError(t, l.Close())
	}
}
