package destruction_test

import (
	"math"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/closed"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func TestAnIntactObjectIsOneStaticOfTheAuthoredShape(t *testing.T) {
	s, round := newStage(t, destruction.Config{}), ball(2)
	leaves := s.world.Record(landblock.ID{}).Leaves()
	must(s.Add(
		destruction.Object{ID: 1, Model: model(destruction.Part{Shape: round}), Position: v(50, 2, 50), Surface: landblock.Surface{Tag: 9}},
		destruction.Object{ID: 2, Model: model(part(v(1, 1, 1), v(0, 1, 0)), part(v(2, 0.1, 2), v(0, 2.1, 0))), Position: v(70, 0, 50)}))
	assert.Equal(t, leaves+2, s.world.Record(landblock.ID{}).Leaves())
	assert.Contains(t, s.world.Record(landblock.ID{}).Shapes(), round.Solid())
	assert.InDelta(t, 2.2, s.top(71.9, 50), 1e-6)

	hit := s.world.Raycast(v(50, 2, 40), v(0, 0, 1), 20, collision.Filter{})
	id, _ := s.ObjectOf(hit.Thing)
	assert.Equal(t, []uint64{9, 1}, []uint64{hit.Tag, uint64(id)})
	assert.Zero(t, s.blast(v(100, 2, 50), 3))
	assert.Empty(t, s.TakeChanged())
}

func TestABlastClearsItsRadiusAndLeavesTheRestExact(t *testing.T) {
	s, r := newStage(t, destruction.Config{}), rng.New(1)
	s.wall()
	assert.Zero(t, s.blast(v(50, 4, 50), 1.5))
	for range 2000 {
		x, y := r.Range(42.01, 57.99), r.Range(0.01, 7.99)
		if from := math.Hypot(x-50, y-4); from < 1.25 {
			require.InDelta(t, 20, s.through(x, y), 0, "%g, %g", x, y)
		} else if from > 1.9 {
			require.InDelta(t, 9.8, s.through(x, y), 1e-5, "%g, %g", x, y)
		}
	}
	assert.InEpsilon(t, math.Pi*1.5*1.5*0.4, s.volumes(1).Vaporised, 0.05)
	assert.Equal(t, []destruction.ID{1}, s.TakeChanged())
	assert.Empty(t, s.TakeChanged())
}

func TestAWeakMaterialBreaksFartherOut(t *testing.T) {
	foam := destruction.Material{Name: "foam", Strength: 0.125, Density: 30, Span: 50}
	s := newStage(t, destruction.Config{Materials: []destruction.Material{foam}})
	for i, c := range []struct {
		material string
		radius   float64
	}{{"", 1}, {"foam", 2}, {"steel", 0.5}} {
		p, id := part(v(4, 4, 4), v(0, 4, 0)), destruction.ID(i+1)
		p.Material = fixture.Must(s.Material(c.material))
		must(s.Add(destruction.Object{ID: id, Model: model(p), Position: v(float64(20*i+20), 0, 50)}))
		s.blast(v(float64(20*i+20), 4, 50), 1)
		assert.InEpsilon(t, 4*math.Pi/3*c.radius*c.radius*c.radius, s.volumes(id).Vaporised, 0.06, c.material)
	}
}

func TestOnlyTheDamagedChunksAreMeshedAgain(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.box(1, v(40, 20, 0.2), v(50, 20, 50))
	s.blast(v(20, 10, 50), 1) // where four chunks meet
	before, _ := s.Meshes(1)
	assert.EqualValues(t, 4, s.Stats().Meshed)
	s.blast(v(71, 21, 50), 0.5)
	after, _ := s.Meshes(1)
	assert.EqualValues(t, 5, s.Stats().Meshed)
	changed := 0
	for i := range after {
		if after[i].Hash != before[i].Hash {
			changed++
		}
	}
	assert.Equal(t, 1, changed)
}

func TestABlastWakesWhatLayThereAndNothingElse(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.box(1, v(12, 1, 2), v(50, 1, 50))
	crate := func(x, y float64) physics.Body {
		return fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Box(v(0.3, 0.3, 0.3)), Position: v(x, y, 50)}))
	}
	over, along, away := crate(40, 2.3), crate(60, 2.3), crate(100, 0.3)
	s.blast(v(50, 2, 52), 0.5)
	s.run(90)
	s.blast(v(40, 2, 50), 1.2)
	s.run(1)
	for body, want := range map[physics.Body]physics.State{over: physics.Awake, along: physics.Asleep, away: physics.Asleep} {
		assert.Equal(t, want, fixture.Must(body.Motion()).State)
	}
	s.run(60)
	assert.Less(t, fixture.Must(over.Motion()).Position.Y, 1.6)

	must(s.Blast(destruction.Blast{Position: v(99, 0.3, 50), Radius: 1, Speed: 10}))
	fixture.Must(s.Flush())
	assert.InDelta(t, 6.5, fixture.Must(away.Motion()).Velocity.X, 0.1)
}

func TestABlastIsPublishedWholeAtTheSameTickWithOrWithoutAGoroutine(t *testing.T) {
	var runs [2][]uint64
	for i, config := range []destruction.Config{{}, {Synchronous: true, Specks: 500}} {
		s := newStage(t, config)
		s.wall()
		s.table()
		must(s.Blast(destruction.Blast{Position: v(50, 4, 50), Radius: 1.5}))
		must(s.Blast(destruction.Blast{Position: v(80, 1, 50), Radius: 1.2, Speed: 5}))
		commits := s.world.Streamer().Stats().Commits
		runs[i] = s.run(3)
		assert.InDelta(t, 9.8, s.through(50, 4), 1e-5)
		assert.Zero(t, s.Stats().Pieces)
		runs[i] = append(runs[i], s.run(1)...)
		assert.InDelta(t, 20, s.through(50, 4), 0)
		assert.Positive(t, s.Stats().Pieces)
		assert.Equal(t, commits+1, s.world.Streamer().Stats().Commits)
		runs[i] = append(runs[i], s.run(200)...)
	}
	assert.Equal(t, runs[0], runs[1])
}

// enclosed returns the volume inside a closed mesh, which is negative if it is wound inward.
func enclosed(m destruction.Mesh) (volume float64) {
	for _, t := range m.Triangles {
		volume += m.Vertices[t[0]].Wide().Dot(m.Vertices[t[1]].Wide().Cross(m.Vertices[t[2]].Wide())) / 6
	}
	return volume
}

// hut has a ball, a turned box and several materials.
var hut = sync.OnceValue(func() *destruction.Model {
	roof, pane, dome := part(v(3, 0.15, 3), v(0, 3.15, 0)), part(v(2, 1.5, 0.02), v(0, 1.5, 2.5)), destruction.Part{Shape: ball(1.5), Position: v(0, 4.6, 0)}
	roof.Rotation, roof.Material, pane.Material = geom.AxisAngle(v(0, 1, 0), 0.3), destruction.Timber(), destruction.Glass()
	dome.Scale = v(-1.3, 1, 1)
	return model(part(v(0.3, 1.5, 2.5), v(-2.3, 1.5, 0)), part(v(0.3, 1.5, 2.5), v(2.3, 1.5, 0)), roof, pane, dome)
})

func TestRandomBlastsLeaveWatertightSurfacesAndAccountForAllVolume(t *testing.T) {
	m, seeds := hut(), uint64(8)
	if testing.Short() {
		seeds = 2
	}
	for seed := range seeds {
		s, r := newStage(t, destruction.Config{ForcefulImpacts: seed%2 == 1}), rng.New(seed)
		o := destruction.Object{ID: 1, Model: m, Position: v(191, 0, 50), Rotation: geom.AxisAngle(v(0, 1, 0), r.Range(0, 6))}
		must(s.Add(o))
		for range 8 {
			must(s.Blast(destruction.Blast{Position: o.Position.Add(r.In(m.Bounds())), Radius: r.Range(0.4, 2), Speed: r.Range(0, 6)}))
			s.run(1 + r.Intn(30))
			s.requireAccounted(1)
			meshes, damaged := s.Meshes(1)
			var volume float64
			for _, mesh := range meshes {
				require.NoError(t, closed.Check(mesh.Vertices, mesh.Triangles))
				require.Len(t, mesh.Parts, len(mesh.Triangles))
				volume += enclosed(mesh)
			}
			if damaged {
				require.InDelta(t, s.volumes(1).Standing, volume, 0.04*m.Volume())
			}
		}
		s.rest()
		s.requireAccounted(1)
		assert.Less(t, s.volumes(1).Standing, m.Volume())
	}
}

func TestWhatIsDrawnIsWhatCollides(t *testing.T) {
	s, drawn, r := newStage(t, destruction.Config{}), newStage(t, destruction.Config{}), rng.New(2)
	o := destruction.Object{ID: 1, Model: hut(), Position: v(50, 0, 50), Rotation: geom.AxisAngle(v(0, 1, 0), 1)}
	must(s.Add(o))
	s.blast(v(50, 5.5, 50), 1)
	s.blast(v(51, 1, 48), 0.8)
	meshes, _ := s.Meshes(1)
	for _, m := range meshes {
		_, err := drawn.world.Streamer().PutStatic(landblock.ID{}, landblock.Static{Shape: shape.Mesh(m.Vertices, m.Triangles), Position: o.Position, Rotation: o.Rotation})
		require.NoError(t, err)
	}
	for range 2000 {
		dir, fixed := r.Direction(), collision.Filter{Only: collision.Static}
		from := o.Position.Add(r.In(o.Model.Bounds())).AddScaled(dir, -12)
		require.InDelta(t, drawn.world.Raycast(from, dir, 24, fixed).Distance, s.world.Raycast(from, dir, 24, fixed).Distance, 2e-3)
	}
}

func TestAMeshKeepsItsSurfaceAwayFromTheDamage(t *testing.T) {
	s, r := newStage(t, destruction.Config{}), rng.New(4)
	m := model(destruction.Part{Shape: ball(3)})
	must(s.Add(destruction.Object{ID: 1, Model: m, Position: v(50, 2.5, 50)}))
	vertices, triangles := ball(3).Triangles()
	assert.InEpsilon(t, enclosed(destruction.Mesh{Vertices: vertices, Triangles: triangles}), m.Volume(), 0.01)
	cast := func(r rng.Rand) (distances []float64) {
		for range 500 {
			out := r.Direction()
			out.X = -math.Abs(out.X)
			distances = append(distances, s.world.Raycast(v(50, 2.5, 50).AddScaled(out, 5), out.Neg(), 9, collision.Filter{Only: collision.Static}).Distance)
		}
		return distances
	}
	before := cast(r)
	s.blast(v(53, 2.5, 50), 1)
	assert.InDeltaSlice(t, before, cast(r), 0.03)
}

func TestSpecksFallToTheFloorAndExpire(t *testing.T) {
	s := newStage(t, destruction.Config{Specks: 5})
	s.wall()
	s.blast(v(50, 4, 49), 2)
	s.run(150)
	require.Len(t, s.Specks(), 5)
	for _, speck := range s.Specks() {
		assert.InDelta(t, 0, speck.Position.Y, 1e-9)
	}
	s.run(40)
	assert.Empty(t, s.Specks())
}

func TestBadInputIsRefusedAndChangesNothing(t *testing.T) {
	s, nan, good := newStage(t, destruction.Config{}), math.NaN(), part(v(1, 1, 1), geom.Vec3{})
	s.wall()
	vertices, triangles := ball(1).Triangles()
	flipped := append([][3]uint32{{triangles[0][1], triangles[0][0], triangles[0][2]}}, triangles[1:]...)
	build := func(voxel float64, parts ...destruction.Part) error {
		_, err := destruction.NewModel(destruction.ModelDef{Parts: parts, Voxel: voxel})
		return err
	}
	attach := func(config destruction.Config) error {
		world := fixture.Must(terrane.New(nil, counted))
		_, err := destruction.Attach(world, fixture.Must(rigid.Attach(world.Physics(), rigid.Config{})), config)
		return err
	}
	_, errMaterial := s.Material("cheese")
	hash := fixture.Must(s.world.Hash())
	for want, err := range map[string]error{
		"from 1 to":        build(0),
		"none was given":   build(0, destruction.Part{}),
		"a box, a hull":    build(0, destruction.Part{Shape: shape.Sphere(1)}),
		"not closed":       build(0, destruction.Part{Shape: shape.Mesh(vertices, triangles[1:])}),
		"not wound":        build(0, destruction.Part{Shape: shape.Mesh(vertices, flipped)}),
		"part 1: it must":  build(0, good, part(v(1, 1, 1), v(nan, 0, 0))),
		"2 mm":             build(0, part(v(1, 1e-5, 1), geom.Vec3{})),
		"use larger":       build(0.002, part(v(90, 90, 90), geom.Vec3{})),
		"a voxel must":     build(nan, good),
		"the strength":     build(0, destruction.Part{Shape: good.Shape, Material: destruction.Material{Name: "air"}}),
		"needs a name":     attach(destruction.Config{Materials: make([]destruction.Material, 1)}),
		"Specks":           attach(destruction.Config{Specks: -1}),
		"concrete, brick":  errMaterial,
		"and a model":      s.Add(destruction.Object{ID: 5, Model: new(destruction.Model)}),
		"already":          s.Add(destruction.Object{ID: 5, Model: model(good)}, destruction.Object{ID: 1, Model: model(good)}),
		"pose":             s.Add(destruction.Object{ID: 5, Model: model(good), Position: v(0, nan, 0)}),
		"friction":         s.Add(destruction.Object{ID: 5, Model: model(good), Surface: landblock.Surface{Friction: -3}}),
		"no object":        s.Remove(5),
		"blast's radius":   s.Blast(destruction.Blast{}),
		"blast's speed":    s.Blast(destruction.Blast{Radius: 1, Speed: nan}),
		"the blast at":     s.Blast(destruction.Blast{Radius: 1, Position: v(math.Inf(1), 0, 0)}),
		"crater's radius":  s.Dig(destruction.Crater{Radius: 0.1, Depth: 1}),
		"crater's depth":   s.Dig(destruction.Crater{Radius: 5, Depth: nan}),
		"crater is":        s.Dig(destruction.Crater{Radius: 5, Position: v(nan, 0, 0)}),
		"is empty, or out": s.Recheck(geom.EmptyBox()),
	} {
		assert.ErrorIs(t, err, collision.ErrArgument, want)
		assert.ErrorContains(t, err, want)
	}
	assert.Equal(t, hash, fixture.Must(s.world.Hash()))
	_, err := destruction.Attach(s.world, s.solver, destruction.Config{})
	assert.ErrorIs(t, err, destruction.ErrAttached)
}

func TestATickWithNothingBreakingDoesNotAllocate(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.wall()
	s.table()
	s.ruin()
	var snapshot terrane.Snapshot
	assert.Zero(t, testing.AllocsPerRun(300, func() {
		must(s.world.Physics().Step())
		must(s.world.Save(&snapshot))
		must(s.world.Restore(&snapshot))
	}))
}
