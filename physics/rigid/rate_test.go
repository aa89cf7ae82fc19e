package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// lowlands says that nothing anywhere is above 100 m.
type lowlands struct{}

func (lowlands) Manifest(landblock.ID) landblock.Manifest { return landblock.Manifest{High: 100} }

// sky has nothing resident, and an observer far to the west of aloft.
func sky(t testing.TB, config rigid.Config) *stage {
	root := fixture.Must(collision.NewRoot(landblock.Layout{}, lowlands{}))
	s := &stage{t: t, root: root, World: fixture.Must(physics.New(root, physics.Config{}))}
	s.Solver = fixture.Must(rigid.Attach(s.World, config))
	t.Cleanup(func() { require.NoError(t, s.World.Close()) })
	s.watchFrom(v(-20_000, 2000, 0))
	return s
}

var aloft = v(96, 2000, 96)

func (s *stage) watchFrom(places ...geom.Vec3) { require.NoError(s.t, s.SetObservers(places)) }

func (s *stage) stride(n int) {
	require.NoError(s.t, s.SetSavings(physics.Savings{Stride: n, Leave: 1152, Return: 960, Altitude: 1000}))
}

func (s *stage) reduced(body physics.Body) bool { return fixture.Must(s.Reduced(body)) }

func drifter(at, velocity geom.Vec3) rigid.BodyDef {
	return rigid.BodyDef{Shape: ball, Position: at, Velocity: velocity, Weightless: true, Decimatable: true}
}

func TestASteadyBodyEndsTheSameUnderAnyScheduleOfStrides(t *testing.T) {
	fixture.SkipUnderRace(t)
	fly := func(schedule uint64) (ends []physics.Motion, skipped int) {
		s, r, strides := sky(t, rigid.Config{}), rng.New(1), rng.New(schedule)
		var bodies []physics.Body
		for k := range 70 {
			// The later ones are in slots that take their turns in runs.
			for j := 0; k >= 35 && k%7 == 0 && j < 260; j++ {
				fixture.Must(s.root.AddOwner(collision.OwnerDef{Shape: ball, Position: v(-5e4, 0, float64(j))}))
			}
			def := drifter(v(r.Range(0, 1e4), 2000+float64(k)*300, r.Range(0, 1e4)), r.Direction().Mul(v(1, 0.01, 1)).Scale(r.Range(0.001, 900)))
			if k%2 == 0 {
				def.Shape, def.Spin, def.CentreShift = log, r.Direction().Scale(0.5), v(0.1, 0, 0)
			}
			bodies = append(bodies, s.add(def))
		}
		for range 500 {
			if schedule > 0 && strides.Intn(12) == 0 {
				s.stride(max(1, strides.Intn(5), strides.Intn(5)))
			}
			s.run(1)
			skipped += s.Stats().Reduced
		}
		s.stride(1)
		s.run(1)
		for _, body := range bodies {
			ends = append(ends, s.get(body))
		}
		return ends, skipped
	}
	want, _ := fly(0)
	for schedule := range uint64(8) {
		got, skipped := fly(schedule + 1)
		require.Equal(t, want, got)
		require.Greater(t, skipped, 70*100)
	}
}

func TestAReducedBodyStepsOnItsTurnAndItsModelIsGivenAllTheTime(t *testing.T) {
	var s *stage
	var total float64
	s = sky(t, rigid.Config{Models: map[string]rigid.ForceModel{"clock": func(f rigid.Flight) (_, _ geom.Vec3) {
		if f.Tag == 1 {
			total += f.Dt
		}
		return
	}}})
	var bodies []physics.Body
	for k := range 70 {
		def := drifter(aloft.Add(v(0, 0, float64(k)*20)), v(3, 0, 0))
		def.Model, def.Tag = "clock", uint64(k)
		bodies = append(bodies, s.add(def))
	}
	for _, stride := range []int{4, 3, 2, 4, 2, 3} {
		s.stride(stride)
		s.run(37)
		for range 12 {
			var before []geom.Vec3
			for _, body := range bodies {
				before = append(before, s.get(body).Position)
			}
			s.run(1)
			for k, body := range bodies {
				require.Equal(t, (s.Tick()+uint64(body.Owner().Index))%uint64(stride) == 0, s.get(body).Position != before[k])
			}
		}
	}
	s.stride(1)
	s.run(1)
	assert.InDelta(t, float64(s.Tick())*dt, total, 1e-9)
}

func lift(f rigid.Flight) (force, _ geom.Vec3) { return v(0, g*f.Mass, 0), geom.Vec3{} }

// bank holds a flyer up and turns it at a constant rate, with nothing to correct its radius or its speed.
func bank(f rigid.Flight) (force, _ geom.Vec3) {
	return v(0, 0.2, 0).Cross(f.Velocity).Add(v(0, g, 0)).Scale(f.Mass), geom.Vec3{}
}

func TestALoiteringFlyerKeepsItsRadiusAtStrideFour(t *testing.T) {
	s := sky(t, rigid.Config{Models: map[string]rigid.ForceModel{"bank": bank}})
	s.stride(4)
	const radius = 300
	flyer := s.add(rigid.BodyDef{Shape: ball, Position: aloft.Add(v(radius, 0, 0)), Velocity: v(0, 0, -60), Model: "bank", Decimatable: true})
	var squares float64
	reduced := 0
	s.run(3600, func() {
		off := s.get(flyer).Position.Sub(aloft).Len() - radius
		squares, reduced = squares+off*off, reduced+s.Stats().Reduced
	})
	assert.Greater(t, reduced, 3560)
	assert.Less(t, math.Sqrt(squares/3600), 0.01*radius)
	t.Logf("RMS error %.4f%% of the radius", 100*math.Sqrt(squares/3600)/radius)
}

func TestOneAndFourWorkersAgreeWithTheStridePinned(t *testing.T) {
	run := func(workers int) (hashes []uint64) {
		s, r := sky(t, rigid.Config{Workers: workers}), rng.New(3)
		s.stride(3)
		require.NoError(t, s.SetWind(rigid.Wind{Velocity: v(4, 0, 1), Turbulence: 2}))
		for k := range 600 {
			def := drifter(aloft.Add(r.In(geom.Box{}.Grow(25))), r.Direction().Scale(8))
			def.DragArea, def.Decimatable = float64(k%2), k%3 > 0
			s.add(def)
		}
		reduced := 0
		s.run(150, func() { hashes, reduced = append(hashes, fixture.Must(s.Hash())), max(reduced, s.Stats().Reduced) })
		assert.Greater(t, reduced, 100)
		assert.Greater(t, len(s.told(physics.ContactBegan)), 10)
		return hashes
	}
	assert.Equal(t, run(1), run(4))
}

func TestEachGateKeepsABodyAtTheFullRate(t *testing.T) {
	for name, c := range map[string]struct {
		alter   func(*stage, *rigid.BodyDef)
		reduced bool
	}{
		"eligible":              {func(*stage, *rigid.BodyDef) {}, true},
		"not decimatable":       {func(_ *stage, d *rigid.BodyDef) { d.Decimatable = false }, false},
		"just far enough":       {func(s *stage, _ *rigid.BodyDef) { s.watchFrom(aloft.Add(v(0, 0, 1153))) }, true},
		"near one of two":       {func(s *stage, _ *rigid.BodyDef) { s.watchFrom(v(-9000, 0, 0), aloft.Add(v(0, 0, 1151))) }, false},
		"turning slowly":        {func(_ *stage, d *rigid.BodyDef) { d.Spin = v(0, 0.99, 0) }, true},
		"turning":               {func(_ *stage, d *rigid.BodyDef) { d.Spin = v(0, 1.01, 0) }, false},
		"over the manifest":     {func(_ *stage, d *rigid.BodyDef) { d.Position.Y = 1101 }, true},
		"low over the manifest": {func(_ *stage, d *rigid.BodyDef) { d.Position.Y = 1099 }, false},
		"over terrain":          {func(s *stage, d *rigid.BodyDef) { s.put(0, 0, level(10)); d.Position.Y = 1011 }, true},
		"low over terrain":      {func(s *stage, d *rigid.BodyDef) { s.put(0, 0, level(10)); d.Position.Y = 1009 }, false},
		"sliding on a tower": {func(s *stage, _ *rigid.BodyDef) {
			s.put(0, 0, level(0), block(v(80, 0, 80), v(120, 1999.5, 120)))
		}, false},
		"touching a body": {func(s *stage, d *rigid.BodyDef) { s.add(drifter(aloft.Add(v(0, 0, 1)), d.Velocity)) }, false},
	} {
		s, def := sky(t, rigid.Config{}), drifter(aloft, v(1, 0, 0))
		c.alter(s, &def)
		body := s.add(def)
		s.stride(4)
		s.run(65)
		assert.Equal(t, c.reduced, s.reduced(body), name)
		assert.InDelta(t, 96+65*dt, s.get(body).Position.X, 3.01*dt, name)
	}
}

func TestABodyReturnsToTheFullRateNearerThanItLeft(t *testing.T) {
	s := sky(t, rigid.Config{})
	body := s.add(drifter(aloft, v(0.01, 0, 0)))
	s.stride(2)
	for _, c := range []struct {
		distance float64
		reduced  bool
	}{{1100, false}, {1160, true}, {1100, true}, {961, true}, {959, false}, {1100, false}} {
		s.watchFrom(aloft.Add(v(0, 0, c.distance)))
		s.run(30)
		assert.Equal(t, c.reduced, s.reduced(body), "at %g m", c.distance)
	}
}

func TestABodyThatSinksReturnsToTheFullRate(t *testing.T) {
	s := sky(t, rigid.Config{})
	body := s.add(drifter(v(96, 1120, 96), v(0, -10, 0)))
	s.stride(4)
	s.run(119)
	assert.True(t, s.reduced(body))
	s.run(32)
	assert.False(t, s.reduced(body))
}

func TestAReducedBodyMeetsWhatItWouldHaveMet(t *testing.T) {
	for name, meddle := range map[string]func(*stage, physics.Body){
		"a bullet": func(s *stage, _ physics.Body) {
			s.add(rigid.BodyDef{Shape: ball, Position: aloft.Add(v(100, 0, 0)), Velocity: v(-300, 0, 0), Weightless: true})
		},
		"another like it": func(s *stage, _ physics.Body) { s.add(drifter(aloft.Add(v(90, 0, 0)), v(-30, 0, 0))) },
		"a new wall":      func(s *stage, _ physics.Body) { s.put(0, 0, level(0), block(v(135, 0, 0), v(135.1, 3000, 192))) },
		"a new velocity":  func(s *stage, b physics.Body) { s.throw(b, v(0, 0, 5)) },
		"an impulse":      func(s *stage, b physics.Body) { require.NoError(t, s.AddImpulse(b, v(0, 0, 5000))) },
		"a teleport":      func(_ *stage, b physics.Body) { require.NoError(t, b.SetPose(physics.Pose{Position: aloft})) },
	} {
		end := func(stride, when int) physics.Motion {
			s := sky(t, rigid.Config{})
			s.stride(stride)
			body := s.add(drifter(aloft, v(30, 0, 0)))
			s.run(when)
			require.Equal(t, stride > 1, s.reduced(body))
			meddle(s, body)
			s.run(90)
			s.stride(1)
			s.run(1)
			return s.get(body)
		}
		for when := 56; when < 60; when++ {
			assert.Equal(t, end(1, when), end(4, when), "%s at tick %d", name, when)
		}
	}
}

func TestAFallingReducedBodyParksAboveAbsentGround(t *testing.T) {
	s := sky(t, rigid.Config{})
	require.NoError(t, s.SetSavings(physics.Savings{Stride: 4}))
	body := s.add(rigid.BodyDef{Shape: ball, Position: v(96, 900, 96), Velocity: v(0, -200, 0), Decimatable: true})
	s.run(120)
	require.True(t, s.reduced(body))
	assert.InDelta(t, 900-400-2*g, s.get(body).Position.Y, 1e-6)
	s.run(200)
	s.requireState(physics.Parked, body)
	assert.InDelta(t, 103, s.get(body).Position.Y, 2.5)
}

func TestWindCarriesWhatHasDragAndGustsStopAtTheReducedRate(t *testing.T) {
	gusts := map[bool]float64{}
	wind := rigid.Wind{Velocity: v(10, 0, 0), Turbulence: 3}
	s := sky(t, rigid.Config{Models: map[string]rigid.ForceModel{"vane": func(f rigid.Flight) (_, _ geom.Vec3) {
		gusts[f.Reduced] = max(gusts[f.Reduced], math.Abs(f.Air.X-10))
		return
	}}})
	feather := s.add(rigid.BodyDef{Shape: ball, Position: aloft, Mass: 0.001, DragArea: 1, Weightless: true, Model: "vane", Decimatable: true})
	stone := s.add(drifter(aloft.Add(v(0, 50, 0)), geom.Vec3{}))
	s.run(40)
	s.requireState(physics.Asleep, feather, stone)
	require.NoError(t, s.SetWind(wind))
	clear(gusts)
	s.run(600)
	s.stride(4)
	s.run(300)
	assert.InDelta(t, 2.5, gusts[false], 0.5)
	assert.Contains(t, gusts, true)
	assert.Zero(t, gusts[true])
	s.near(wind.Velocity, s.get(feather).Velocity, 0.01)
	s.requireState(physics.Asleep, stone)

	assert.ErrorIs(t, s.SetWind(rigid.Wind{Turbulence: math.NaN()}), collision.ErrArgument)
	_, err := s.AddBody(rigid.BodyDef{Shape: ball, Model: "wing"})
	assert.ErrorContains(t, err, `"wing"`)
}

func TestAModelThatIsNotFiniteStopsItsBody(t *testing.T) {
	s := sky(t, rigid.Config{Models: map[string]rigid.ForceModel{"bad": func(f rigid.Flight) (force, _ geom.Vec3) {
		if f.Reduced {
			force.X = math.NaN()
		}
		return force, geom.Vec3{}
	}}})
	def := drifter(aloft, v(1, 0, 0))
	def.Model = "bad"
	body := s.add(def)
	s.stride(4)
	s.run(40)
	assert.Len(t, s.told(physics.Stopped), 1)
	assert.True(t, s.get(body).Position.Finite())
}

func TestReducedStepsDoNotAllocate(t *testing.T) {
	s := sky(t, rigid.Config{Models: map[string]rigid.ForceModel{"bank": bank}})
	s.stride(4)
	for k := range 50 {
		s.add(rigid.BodyDef{Shape: ball, Position: aloft.Add(v(0, float64(k)*9, 0)), Velocity: v(0, 0, 5), Model: "bank", Decimatable: true})
	}
	s.run(120)
	assert.Zero(t, testing.AllocsPerRun(3, func() { s.run(30) }))
	assert.Equal(t, 50, s.Stats().Reduced)
}
