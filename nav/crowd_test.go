package nav_test

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
)

func (l *lab) send(from, to geom.Vec3) physics.Character {
	c := l.add(from)
	require.NoError(l.t, l.people.Send(c, nav.Goal{Position: to}))
	return c
}

func (l *lab) count(kind nav.EventKind) (n int) {
	for _, e := range l.events {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

func (l *lab) activity(c physics.Character) nav.Activity { return l.system.Progress(c, nil).Activity }

// run steps until nobody has a goal, for at most some seconds. It returns how many that took.
func (l *lab) run(most float64) float64 {
	ticks := 0
	for ; ticks < int(most*physics.TickRate) && l.system.Stats().Walkers > 0; ticks += 10 {
		l.step(10)
	}
	return float64(ticks) / physics.TickRate
}

// arrives runs, and checks that a character has come to a place.
func (l *lab) arrives(c physics.Character, at geom.Vec3, seconds float64) {
	l.t.Helper()
	l.run(seconds)
	require.Equal(l.t, nav.Idle, l.activity(c), "it is at %.2f", position(c))
	assert.Less(l.t, position(c).Sub(at).Len(), 0.3)
}

func TestAWalkerArrivesAndThenStands(t *testing.T) {
	l := yard(t, nav.MapDef{}, pen()...)
	goal := geom.V(5, 0, 32)
	c := l.send(inPen, goal)
	l.arrives(c, goal, 19)
	assert.Equal(t, []nav.Event{{Kind: nav.Arrived, Character: c}}, l.events)
	at := position(c)
	l.step(30)
	assert.Equal(t, at, position(c))
}

var crowdSize = flag.Int("crowd", 100, "how many walk through the gate")

func TestACrowdCrossesLandblocksAndAGateOfTwoMetres(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	t.Parallel()
	l := open(t, nil, synchronous(small), nav.MapDef{})
	for i := range int32(3) {
		content := landblock.Content{Terrain: fixture.Terrain(small, landblock.ID{I: i}, 16, fixture.Hills)}
		if i == 1 {
			content.Statics = []landblock.Static{box(31.5, -5, 0, 32.5, 8, 31), box(31.5, -5, 33, 32.5, 8, 64)}
		}
		l.put(i, 0, content)
	}
	l.settle()
	r, on := rng.New(4), func(x, z float64) geom.Vec3 { return geom.V(x, fixture.Hills(x, z)+0.2, z) }
	for i := range *crowdSize {
		x, z := float64(i/25), float64(i%25)
		l.send(on(30+1.5*x+r.Range(0, 0.5), 13+1.5*z+r.Range(0, 0.5)), on(135+2*x+r.Range(0, 0.5), 7+2*z+r.Range(0, 0.5)))
	}
	seconds := l.run(70 + 0.6*float64(*crowdSize))
	t.Logf("%d arrived in %.0f s, with %d reports of being stuck: %+v", l.count(nav.Arrived), seconds, l.count(nav.Stuck), l.system.Stats())
	assert.GreaterOrEqual(t, l.count(nav.Arrived), *crowdSize*99/100)
}

func TestTwoCrowdsTakeTurnsAtADoorForOne(t *testing.T) {
	fixture.SkipUnderRace(t)
	t.Parallel()
	for seed := range eachSeed {
		r := rng.New(seed)
		depth, width := r.Range(0.2, 3), r.Range(1, 1.5)
		l := yard(t, nav.MapDef{}, box(32, 0, 0, 32+depth, 3, 32), box(32, 0, 32+width, 32+depth, 3, 64))
		l.settle()
		const each = 12
		for i := range 2 * each {
			side, x, z := float64(i%2*2-1), float64(i/8), float64(i/2%4)
			l.send(geom.V(33+side*(4+1.5*x+r.Range(0, 0.5)), 0, 29+2*z+r.Range(0, 0.5)), geom.V(33-side*(14+2*x), 0, 29+2*z))
		}
		l.run(70)
		assert.Equal(t, 2*each, l.count(nav.Arrived), "seed %d", seed)
	}
}

func TestOneWhoIsCorneredInADeadEndIsLetOut(t *testing.T) {
	l := yard(t, nav.MapDef{}, box(30, 0, 30, 36, 3, 31.5), box(30, 0, 32.6, 36, 3, 34), box(35, 0, 30, 36, 3, 34))
	l.settle()
	l.send(geom.V(32, 0, 32), geom.V(34.4, 0, 32))
	l.send(geom.V(31, 0, 32), geom.V(33.4, 0, 32))
	l.arrives(l.send(geom.V(34, 0, 32), geom.V(20, 0, 32)), geom.V(20, 0, 32), 20)
}

func TestWalkersWhoCrossInTheOpenHardlySlowEachOther(t *testing.T) {
	l := yard(t, nav.MapDef{})
	l.settle()
	centre := geom.V(32, 0, 32)
	for i := range 16 {
		out := yaw(float64(i) * math.Pi / 8).Rotate(geom.V(15, 0, 0))
		l.send(centre.Add(out), centre.Sub(out))
	}
	assert.Less(t, l.run(60), 15.0, "alone, each takes 10 s")
}

func TestAWalkerGoesRoundBodiesAndBystandersWithNoRebuild(t *testing.T) {
	l := yard(t, nav.MapDef{})
	l.settle()
	built := l.system.Stats().Published
	fixture.Must(l.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Box(geom.V(1, 1, 5)), Position: geom.V(20, 1, 32)}))
	fixture.Must(l.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Box(geom.V(1, 1, 2)), Position: geom.V(32, 1, 20), Velocity: geom.V(0, 0, 1.5)}))
	for i := range 7 {
		l.add(geom.V(44-0.3*math.Abs(float64(i-3)), 0, 29.3+0.9*float64(i)))
	}
	c, goal := l.send(geom.V(10, 0, 32), geom.V(54, 0, 32)), geom.V(54, 0, 32)
	for i := 0; i < 1500 && l.activity(c) != nav.Idle; i++ {
		l.step(1)
		require.False(t, fixture.Must(c.Footing()).Wall.Touching, "at %.2f", position(c))
	}
	l.arrives(c, goal, 0)
	assert.Equal(t, built, l.system.Stats().Published)
}

func TestAWalkerSqueezesBetweenBystandersWhereThereIsJustRoom(t *testing.T) {
	l := yard(t, nav.MapDef{})
	for _, at := range []geom.Vec3{{X: 29.66, Z: 32.91}, {X: 31.39, Z: 32.87}, {X: 31.62, Z: 31.09}, {X: 29.77, Z: 30.87}} {
		l.add(at)
	}
	l.arrives(l.send(geom.V(30, 0, 32), geom.V(39.76, 0, 30.75)), geom.V(39.76, 0, 30.75), 10)
}

func TestNobodyIsJostledOffABridge(t *testing.T) {
	fixture.SkipUnderRace(t)
	t.Parallel()
	for seed := range eachSeed {
		r := rng.New(seed)
		l := yard(t, nav.MapDef{}, box(10, 0, 20, 25, 5, 44), box(40, 0, 20, 55, 5, 44), box(25, 4.8, 31, 40, 5, r.Range(32, 34)))
		l.settle()
		var all []physics.Character
		for i := range 16 {
			from := geom.V(20-2*float64(i/8)+r.Range(0, 0.5), 5, 25+1.8*float64(i%8))
			if i%2 == 1 {
				from.X = 65 - from.X
			}
			all = append(all, l.send(from, geom.V(65-from.X, 5, from.Z)))
		}
		l.run(90)
		assert.Equal(t, 16, l.count(nav.Arrived), "seed %d", seed)
		assert.False(t, slices.ContainsFunc(all, func(c physics.Character) bool { return position(c).Y < 5 }), "seed %d", seed)
	}
}

func TestAWalkerPlansAgainWhenTheWorldChanges(t *testing.T) {
	l := yard(t, nav.MapDef{}, pen()...)
	c := l.send(inPen, outOfPen)
	l.step(60)
	l.build(900, box(29, 0, 30, 30, 3, 34))
	l.step(60)
	assert.Equal(t, nav.Stranded, l.activity(c))
	assert.Equal(t, []nav.Event{{Kind: nav.NoPath, Character: c}}, l.events)
	l.build(900, box(33, 0, 25, 34, 3, 39))
	l.arrives(c, outOfPen, 12)
}

func TestWalkersWaitAtAbsentGroundAndGoOnWhenItComes(t *testing.T) {
	l := yard(t, nav.MapDef{})
	var all []physics.Character
	for i := range 12 {
		all = append(all, l.send(geom.V(55-float64(i), 0, 32), geom.V(80+2*float64(i), 0, 32)))
	}
	l.step(15 * physics.TickRate)
	assert.Empty(t, l.events)
	assert.Equal(t, nav.Waiting, l.activity(all[0]))
	assert.Greater(t, position(all[0]).X, 62.0)
	l.put(1, 0, landblock.Content{Terrain: fixture.Flat(0)})
	l.run(30)
	assert.Equal(t, 12, l.count(nav.Arrived))
}

func TestAWalkerThatCannotGetOnSaysSoOnceAndGoesOnWhenItCan(t *testing.T) {
	l := yard(t, nav.MapDef{}, pen()...)
	cart := fixture.Must(l.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Box(geom.V(0.5, 1, 2)), Position: geom.V(29.5, 1, 32)}))
	c := l.send(inPen, outOfPen)
	l.step(20 * physics.TickRate)
	assert.Equal(t, []nav.Event{{Kind: nav.Stuck, Character: c}}, l.events)
	assert.Equal(t, nav.Blocked, l.activity(c))
	require.NoError(t, cart.Remove())
	l.arrives(c, outOfPen, 8)
}

func TestAWalkerClimbsJumpsDropsAndWaitsForTheLift(t *testing.T) {
	l := yard(t, nav.MapDef{MaxDrop: 3}, box(10, 0, 28, 18, 6, 36), box(21, 0, 28, 30, 6.5, 36), box(30, 0, 28, 36, 4, 36), box(50, 0, 28, 58, 9, 36))
	require.NoError(t, l.people.PutLink(nav.Link{ID: 1, From: geom.V(9.5, 0, 32), To: geom.V(10.5, 6, 32), Kind: nav.Climb}))
	require.NoError(t, l.people.PutLink(nav.Link{ID: 2, From: geom.V(17.5, 6, 32), To: geom.V(21.8, 6.5, 32), Kind: nav.Jump}))
	require.NoError(t, l.people.PutLink(nav.Link{ID: 3, From: geom.V(35, 4, 32), To: geom.V(51, 9, 32)}))
	l.settle()
	goal := geom.V(55, 9, 32)
	c := l.send(geom.V(5, 0, 30), goal)
	l.step(25 * physics.TickRate)
	var kinds []nav.LinkKind
	for _, e := range l.events {
		kinds = append(kinds, e.LinkKind)
	}
	require.Equal(t, []nav.LinkKind{nav.Climb, nav.Jump, nav.Drop, nav.Custom}, kinds, "it is at %.2f", position(c))
	assert.Equal(t, nav.Crossing, l.activity(c))
	require.NoError(t, c.SetPose(physics.Pose{Position: l.events[3].To}))
	require.NoError(t, l.system.Resume(c))
	l.arrives(c, goal, 3)

	down := l.send(geom.V(14, 6, 30), geom.V(5, 0, 30))
	l.arrives(down, geom.V(5, 0, 30), 10)
	assert.Equal(t, physics.OnFoot, fixture.Must(down.Footing()).Mode)
}

func TestAWalkerCanBeStoppedSentOnOrRemoved(t *testing.T) {
	l := yard(t, nav.MapDef{})
	stopped, removed, chaser := l.send(geom.V(10, 0, 10), geom.V(50, 0, 10)), l.send(geom.V(10, 0, 20), geom.V(50, 0, 20)), l.add(geom.V(10, 0, 40))
	l.step(60)
	require.NoError(t, l.system.Stop(stopped))
	require.NoError(t, removed.Remove())
	heir, at := l.add(geom.V(5, 0.02, 5)), position(stopped)
	for i := range 120 {
		require.NoError(t, l.people.Send(chaser, nav.Goal{Position: geom.V(40+float64(i)/30, 0, 40)}))
		l.step(1)
	}
	assert.Equal(t, at, position(stopped))
	assert.Equal(t, nav.Idle, l.activity(heir), "it has the index of the one that was removed")
	assert.InDelta(t, 16, position(chaser).X, 0.2, "a new goal in every tick does not slow it")
	assert.Equal(t, 1, l.system.Stats().Walkers)
}

func TestASteadyCrowdDoesNotAllocate(t *testing.T) {
	l := yard(t, nav.MapDef{})
	for i := range 40 {
		l.send(geom.V(5+float64(i%5), 0, 20+float64(i/5)), geom.V(55+float64(i%5), 0, 20+float64(i/5)))
	}
	l.step(120)
	assert.Zero(t, testing.AllocsPerRun(60, func() { _ = l.Step() }))
}
