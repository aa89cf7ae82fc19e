package nav_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
)

func TestWalkersTakeTurnsOnALinkThatGoesBothWays(t *testing.T) {
	for _, link := range []nav.Link{
		{ID: 1, From: geom.V(9.5, 0, 32), To: geom.V(10.5, 6, 32), Kind: nav.Climb},
		{ID: 1, From: geom.V(17.5, 6, 32), To: geom.V(21.8, 6.5, 32), Kind: nav.Jump},
	} {
		l := yard(t, nav.MapDef{}, box(10, 0, 28, 18, 6, 36), box(21, 0, 28, 30, 6.5, 36))
		require.NoError(t, l.people.PutLink(link))
		l.settle()
		for i := range 4 {
			z := 1.2*float64(i) - 3
			l.send(link.From.Add(geom.V(-3, 0, z)), link.To.Add(geom.V(6.5, 0, z)))
			l.send(link.To.Add(geom.V(3, 0, z)), link.From.Add(geom.V(-6.5, 0, z)))
		}
		l.run(40)
		assert.Equal(t, [3]int{8, 8, 16}, [3]int{l.count(nav.AtLink), l.count(nav.Arrived), len(l.events)}, "%v: nobody falls off", link.Kind)
	}
}

func TestAWalkerThatKeepsFailingAtALinkSaysSoAndCrossesWhenItCan(t *testing.T) {
	for _, kind := range []nav.LinkKind{nav.Climb, nav.Jump} {
		l := yard(t, nav.MapDef{}, box(10, 0, 28, 18, 3, 36))
		hatch := fixture.Must(l.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Box(geom.V(2, 0.1, 2)), Position: geom.V(8, 2.5, 32)}))
		require.NoError(t, l.people.PutLink(nav.Link{ID: 1, From: geom.V(9, 0, 32), To: geom.V(10.5, 3, 32), Kind: kind}))
		c := l.send(geom.V(7, 0, 32), geom.V(15, 3, 32))
		for ticks := 0; l.count(nav.Stuck) == 0; ticks++ {
			require.Less(t, ticks, 15*physics.TickRate, kind)
			l.step(1)
		}
		assert.Equal(t, nav.Blocked, l.activity(c))
		require.NoError(t, hatch.Remove())
		l.arrives(c, geom.V(15, 3, 32), 15)
	}
}

func TestAWalkerThatIsOffTheMeshGetsBackOnToIt(t *testing.T) {
	for name, from := range map[string]geom.Vec3{"in the air": geom.V(10, 8, 10), "on a body": geom.V(20, 2, 32), "in a locked door": geom.V(30.3, 0, 10)} {
		l := yard(t, nav.MapDef{})
		fixture.Must(l.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Box(geom.V(3, 1, 3)), Position: geom.V(20, 1, 32)}))
		require.NoError(t, l.people.PutVolume(nav.Volume{ID: 1, Position: geom.V(30, 1, 10), Half: geom.V(1, 1, 2), Cost: nav.Forbidden}))
		l.settle()
		c := l.send(from, geom.V(40, 0, 20))
		l.run(20)
		assert.Equal(t, []nav.Event{{Kind: nav.Arrived, Character: c}}, l.events, name)
	}
}

func TestEachGoalThatCannotBeReachedIsReported(t *testing.T) {
	l := yard(t, nav.MapDef{}, append(pen(), box(29, 0, 30, 30, 3, 34))...)
	l.settle()
	c := l.send(inPen, outOfPen)
	l.step(10)
	require.NoError(t, l.people.Send(c, nav.Goal{Position: geom.V(5, 0, 5)}))
	l.step(10)
	assert.Equal(t, 2, l.count(nav.NoPath))
}

func TestAWalkerThatCannotGetToAMovingGoalSaysSo(t *testing.T) {
	// With so little work a tick as 2, the goal moves on during each search.
	for want, work := range map[nav.EventKind]int{nav.Stuck: 0, nav.NoPath: 2} {
		world := fixture.Must(terrane.New(nil, synchronous(small)))
		l := &lab{World: world, t: t, system: fixture.Must(nav.Attach(world, nav.Config{PathWork: work}))}
		l.people = fixture.Must(l.system.AddMap(nav.MapDef{}))
		l.put(0, 0, landblock.Content{Terrain: fixture.Flat(0), Statics: pen()})
		if want == nav.Stuck {
			fixture.Must(l.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Box(geom.V(0.5, 1, 2)), Position: geom.V(29.5, 1, 32)}))
		} else {
			l.build(900, box(29, 0, 30, 30, 3, 34))
		}
		l.settle()
		c := l.add(geom.V(27, 0, 32))
		for tick := range 12 * physics.TickRate {
			require.NoError(t, l.people.Send(c, nav.Goal{Position: outOfPen.Add(geom.V(2*geom.Sin(float64(tick)/60), 0, 0))}))
			l.step(1)
		}
		assert.Positive(t, l.count(want), want)
		require.NoError(t, l.Close())
	}
}

func TestTilesAreBuiltNearestToWhereTheObserverIsAfterARestore(t *testing.T) {
	play := func(mispredicted bool) uint64 {
		l := open(t, meadow{}, synchronous(landblock.Grid{}), nav.MapDef{Within: []geom.Box{}})
		observer := l.observe(geom.V(16, 0, 16), 3)
		l.settle()
		require.NoError(t, l.people.SetWithin(nil))
		var snapshot terrane.Snapshot
		require.NoError(t, l.Save(&snapshot))
		if mispredicted {
			require.NoError(t, observer.MoveTo(geom.V(1, 0, 1)))
			l.step(1)
			require.NoError(t, l.Restore(&snapshot))
		}
		require.NoError(t, observer.MoveTo(geom.V(31, 0, 31)))
		l.step(1)
		return l.people.Mesh().Hash()
	}
	assert.Equal(t, play(false), play(true))
}

// Those that arrive are removed, since one that stands in a door does block it.
func TestWalkersInACrampedHouseDoNotJamForGood(t *testing.T) {
	fixture.SkipUnderRace(t)
	t.Parallel()
	upstairs := geom.V(30421.57, 37.15, 5847.33)
	l := open(t, demo.New(1), synchronous(landblock.Grid{}), nav.MapDef{Within: []geom.Box{{Min: upstairs, Max: upstairs}}})
	l.observe(upstairs, 1)
	l.settle()
	for seed := range eachSeed {
		r := rng.New(seed)
		pick := func() geom.Vec3 { return l.query.Random(l.people.Mesh(), upstairs, 7, uint64(r.Intn(1<<30))).Point }
		for l.system.Stats().Walkers < 12 {
			at := pick().Add(geom.V(0, 0.05, 0))
			if !slices.ContainsFunc(slices.Collect(l.system.Walkers), func(c physics.Character) bool { return position(c).Sub(at).Len() < 1 }) {
				require.NoError(t, l.people.Send(l.add(at), nav.Goal{Position: pick(), Radius: 1}))
			}
		}
		for ticks := 0; l.system.Stats().Walkers > 0; ticks++ {
			require.Less(t, ticks, 90*physics.TickRate, "seed %d", seed)
			l.events = l.events[:0]
			l.step(1)
			for _, e := range l.events {
				if e.Kind == nav.Arrived {
					require.NoError(t, e.Character.Remove())
				}
			}
		}
	}
}

func TestALoneWalkerDoesNotCatchOnCorners(t *testing.T) {
	l := yard(t, nav.MapDef{}, append(pen(), box(15, 0, 28, 17.3, 3, 36.1), box(33.1, 0, 15, 35, 3, 44.7))...)
	l.settle()
	r := rng.New(1)
	for range 40 {
		pick := func() geom.Vec3 { return l.query.Random(l.people.Mesh(), inPen, 20, uint64(r.Intn(1<<30))).Point }
		from, to := pick(), pick()
		c := l.send(from, to)
		l.arrives(c, to, l.pathNow(from, to).Length()/3+0.5)
		require.NoError(t, c.Remove())
	}
}
