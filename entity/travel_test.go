package entity_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/streamer"
	"github.com/terrane/terrane/water"
)

func TestSleepersDoNotMoveOrWakeInRoundTrips(t *testing.T) {
	bothAxes(t, func(t *testing.T, s setup) {
		g := open(t, s)
		ids := g.stack(384, 300, 6)
		parked := fixture.Must(g.solver.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: g.at(270, 230, 0.65)}}))
		table := fixture.Must(g.world.Physics().AddKinematic(physics.KinematicDef{Shape: cube, Position: g.at(250, 250, 3)}))
		ids = append(ids, g.keep(parked.Body), g.crate(g.at(250, 250, 4)))
		g.keep(table)
		g.step(240)
		var before []physics.Motion
		for _, id := range ids {
			before = append(before, g.find(id).Motion)
			require.Equal(t, physics.Asleep, g.find(id).State)
		}
		for trip := range 100 {
			g.roundTrip()
			for range trip % 3 {
				g.step(1)
				for _, e := range g.world.Events() {
					require.Equal(t, physics.ContactEnded, e.Kind) // of the bodies that left
				}
			}
			for k, id := range ids {
				require.Equal(t, before[k], g.find(id).Motion, "entity %d, trip %d", k, trip)
			}
		}
	})
}

func TestWhatComesBackGoesOnAsIfItHadStayed(t *testing.T) {
	bothAxes(t, func(t *testing.T, s setup) {
		went, stayed := open(t, s), open(t, s)
		ids := went.furnish()
		stayed.furnish()
		for _, g := range []*game{went, stayed} {
			require.NoError(t, g.find(ids[ship]).Bodies[0].SetVelocity(g.at(0.5, 0, 0), geom.Vec3{}))
			require.NoError(t, physics.Character{Body: g.find(ids[sailor]).Bodies[0]}.Move(g.at(0, 0.5, 0)))
			g.step(150)
		}
		went.roundTrip()
		for k, id := range ids[:axle] {
			a, b := stayed.find(id), went.find(id)
			a.State, b.State = 0, 0 // what sleeps in a moving frame comes back awake
			assert.Equal(t, a.Motion, b.Motion, "entity %d", k)
			assert.Equal(t, []byte{byte(k)}, b.Data)
		}
		went.step(90)
		stayed.step(90)
		for k, id := range ids[:axle] {
			assert.InDelta(t, 0, stayed.find(id).Position.Sub(went.find(id).Position).Len(), 0.002, "entity %d", k)
		}
		body := func(k int) physics.Body { return went.find(ids[k]).Bodies[0] }
		assert.InDelta(t, 16, fixture.Must(went.find(ids[axle]).Joints[0].State()).Position, 0.2, "whole turns count")
		assert.True(t, fixture.Must(body(rock).Ignores(body(cargo))))
		assert.Equal(t, fixture.Must(stayed.solver.Mass(stayed.find(ids[lamp]).Bodies[0])), fixture.Must(went.solver.Mass(body(lamp))))
		ride, _ := went.solver.Ride(body(sailor))
		assert.Equal(t, body(ship), ride.Carrier)
		assert.EqualValues(t, 77, went.world.Root().Owners().Find(body(rock).Owner()).Tag)
	})
}

func TestASleeperThatHasComeBackWakesWhenItShould(t *testing.T) {
	for name, disturb := range map[string]func(g *game, ids []entity.ID){
		"its support is removed while it is stored": func(g *game, ids []entity.ID) {
			g.visit(g.away())
			require.NoError(g.t, g.Remove(ids[0]))
			g.visit(g.home())
		},
		"its support is removed before a tick": func(g *game, ids []entity.ID) {
			g.roundTrip()
			require.NoError(g.t, g.Remove(ids[0]))
		},
		"its support is removed after a tick": func(g *game, ids []entity.ID) {
			g.roundTrip()
			g.step(3)
			require.NoError(g.t, g.find(ids[0]).Bodies[0].Remove())
		},
		"its support is moved while it is stored": func(g *game, ids []entity.ID) {
			g.visit(g.away())
			require.NoError(g.t, g.Move(ids[0], physics.Pose{Position: g.at(2000, 300, 0.5)}))
			g.visit(g.home())
		},
		"its support is shot away as it arrives": func(g *game, _ []entity.ID) {
			g.roundTrip()
			fixture.Must(g.solver.AddBody(rigid.BodyDef{Shape: shape.Sphere(0.3), Mass: 5000, Position: g.at(299, 300, 0.5), Velocity: g.at(40, 0, 0)}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := open(t, setup{})
			ids := g.stack(300, 300, 2)
			g.step(90)
			disturb(g, ids)
			g.step(180)
			assert.InDelta(t, 0.5, g.height(ids[1]), 0.02)
		})
	}
}

func TestASleeperFallsIfWhatItLayOnHasGoneMeanwhile(t *testing.T) {
	g := open(t, setup{})
	table := fixture.Must(g.world.Physics().AddKinematic(physics.KinematicDef{Shape: cube, Position: g.at(250, 250, 0.5)}))
	loose := g.box(g.at(260, 250, 0.5))
	here := landblock.ID{I: 1, J: 1}
	key := fixture.Must(g.world.Streamer().PutStatic(here, fixture.Box(geom.V(77, 0, 57), geom.V(79, 1, 59))))
	ids := []entity.ID{g.crate(g.at(250, 250, 1.5)), g.crate(g.at(260, 250, 1.5)), g.crate(g.at(270, 250, 1.5))}
	g.step(90)
	for _, id := range ids {
		require.InDelta(t, 1.5, g.height(id), 0.02)
	}
	g.visit(g.away())
	require.NoError(t, table.Remove())
	require.NoError(t, loose.Remove())
	require.NoError(t, g.world.Streamer().RemoveStatic(here, key))
	g.visit(g.home())
	g.step(90)
	for k, id := range ids {
		assert.InDelta(t, 0.5, g.height(id), 0.02, "crate %d", k)
	}
}

func TestAGroupIsLiveWhileAnyOfItIsNear(t *testing.T) {
	g := open(t, setup{})
	// The far end of this tow is in a landblock that is never near, and has the group's record.
	far, near := g.box(g.at(1500, 300, 0.5)), g.box(g.at(300, 300, 0.5))
	fixture.Must(g.solver.AddJoint(rigid.JointDef{Kind: rigid.Rope, A: far, B: near, Anchor: g.at(1500, 300, 0.5), AnchorB: g.at(300, 300, 0.5)}))
	g.keep(far)
	g.keep(near)
	g.step(70)
	assert.Equal(t, 2, g.Stats().Live)
	g.roundTrip()
	assert.Equal(t, 2, g.Stats().Live)
	assert.Equal(t, 1, g.solver.Stats().Joints)
}

func TestATravellerChangesItsHome(t *testing.T) {
	g := open(t, setup{})
	id := g.keep(fixture.Must(g.world.Physics().AddKinematic(physics.KinematicDef{Shape: cube, Position: g.at(570, 300, 5), Velocity: g.at(60, 0, 0)})))
	g.step(30)
	e := g.find(id)
	assert.False(t, e.Live)
	assert.Equal(t, landblock.ID{I: 3, J: 1}, e.Home)
	assert.InDelta(t, 576, e.Position.X, 1.01)
	g.roundTrip()
	assert.Zero(t, g.Stats().Live)
	g.visit(g.at(600, 300, 0))
	g.step(10)
	assert.Equal(t, 1, g.Stats().Live)
	assert.InDelta(t, e.Position.X+10, g.find(id).Position.X, 1e-9)
}

func TestWhatIsJoinedToALooseBodyOrFollowedStaysLive(t *testing.T) {
	g := open(t, setup{})
	towed, loose, player := g.box(g.at(3000, 300, 0.5)), g.box(g.at(3002, 300, 0.5)), fixture.Must(g.world.AddCharacter(physics.CharacterDef{Position: g.away()}))
	tow := fixture.Must(g.solver.AddJoint(rigid.JointDef{Kind: rigid.Weld, A: towed, B: loose, Anchor: g.at(3001, 300, 0.5)}))
	trailer, hero := g.keep(towed), g.keep(player.Body)
	fixture.Must(g.world.AddObserver(streamer.ObserverDef{Follow: player, Near: 1, Far: 1}))
	require.NoError(t, g.Release())
	assert.True(t, g.find(trailer).Live)
	assert.True(t, g.find(hero).Live)
	require.NoError(t, tow.Remove())
	g.step(61)
	assert.False(t, g.find(trailer).Live)
	assert.Equal(t, player.Body, g.find(hero).Bodies[0])
}

func TestACrowdedLandblockComesAndGoesWithinTheBudget(t *testing.T) {
	g := open(t, setup{})
	for k := range 500 {
		g.stack(200+float64(k%25)*3, 200+float64(k/25)*3, 4)
	}
	for _, leg := range []struct {
		to   geom.Vec3
		live int
	}{{g.away(), 0}, {g.home(), 2000}} {
		g.look(leg.to)
		busy := 0
		for tick := 0; g.Stats().Live != leg.live; tick++ {
			require.Less(t, tick, 200)
			before := g.Stats().Live
			g.step(1)
			moved := max(g.Stats().Live-before, before-g.Stats().Live)
			require.LessOrEqual(t, g.Stats().LastTick, time.Millisecond)
			require.LessOrEqual(t, moved, 100)
			require.Zero(t, moved%4, "a stack was split")
			busy += min(moved, 1)
		}
		assert.GreaterOrEqual(t, busy, 20)
	}
	assert.Zero(t, g.Stats().Overruns)
}

func TestASteadyTickDoesNotAllocate(t *testing.T) {
	fixture.SkipUnderRace(t)
	g := open(t, setup{streaming: &streamer.Config{}})
	g.stack(300, 300, 3)
	g.step(200)
	assert.Zero(t, testing.AllocsPerRun(100, func() { _ = g.world.Step() }))
}

func TestEventsSayWhatHasChangedSinceTheyWereTaken(t *testing.T) {
	g := open(t, setup{})
	taken := func() (kinds []entity.EventKind) {
		for _, e := range g.AppendEvents(nil) {
			kinds = append(kinds, e.Kind)
			if e.Kind == entity.Arrived {
				assert.Equal(t, g.find(e.ID), e.Entity)
			}
		}
		return kinds
	}
	is := func(kinds ...entity.EventKind) {
		t.Helper()
		assert.Equal(t, kinds, taken())
	}
	id := g.crate(g.at(300, 300, 0.5))
	is(entity.Arrived)
	is()
	g.roundTrip()
	is(entity.Left, entity.Arrived)
	g.visit(g.away())
	is(entity.Left)
	g.visit(g.home())
	g.visit(g.away())
	require.NoError(t, g.SetData(id, []byte("empty")))
	is()
	g.visit(g.home())
	is(entity.Arrived)
	before := g.snapshot()
	require.NoError(t, g.world.Restore(before))
	is()
	require.NoError(t, g.find(id).Bodies[0].Remove())
	g.step(1)
	is(entity.Removed)
	require.NoError(t, g.world.Restore(before))
	is(entity.Arrived)
	assert.Equal(t, "empty", string(slices.Collect(g.Live())[0].Data))
}

func TestASleeperThatWaitedForItsGroundStandsOnIt(t *testing.T) {
	g := open(t, setup{})
	g.visit(g.at(500, 300, 0))
	id := g.crate(g.at(575.9, 300, 0.5))
	g.step(60)
	before := g.find(id).Motion
	g.roundTrip()
	g.step(5)
	require.Equal(t, physics.Parked, g.find(id).State, "part of it is over a landblock that is absent")
	g.visit(g.at(500, 300, 0))
	g.step(5)
	require.Equal(t, before, g.find(id).Motion)
	fixture.Must(g.solver.AddBody(rigid.BodyDef{Shape: cube, Position: g.at(575.9, 300, 1.51), Velocity: g.at(0, 0, -4)}))
	g.step(1)
	assert.InDelta(t, 0.5, g.height(id), 0.005)
}

func TestAHeapAndATowerSurviveTheTripAndTheWaking(t *testing.T) {
	g, r := open(t, setup{workers: 2}), new(rng.New(1))
	tower := g.stack(300, 300, 10)
	tower = append(tower, g.keep(fixture.Must(g.solver.AddBody(rigid.BodyDef{Shape: cube, Mass: 50000, Position: g.at(300, 300, 10.5)}))))
	all := slices.Clone(tower)
	for k := range 60 {
		form := [...]*shape.Shape{cube, shape.Sphere(0.5), shape.Capsule(0.3, 0.3), shape.Cylinder(0.5, 0.4)}[k%4]
		all = append(all, g.keep(fixture.Must(g.solver.AddBody(rigid.BodyDef{
			Shape: form, Position: g.at(384+r.Range(-1, 1), 384+r.Range(-1, 1), 1+1.3*float64(k)/3), Rotation: r.Rotation(), RollingResistance: 0.3, LinearDamping: 0.5,
		}))))
	}
	for tick := 0; tick == 0 || g.solver.Stats().Awake > 0; tick++ {
		require.Less(t, tick, 3000)
		g.step(1)
	}
	before := map[entity.ID]physics.Motion{}
	for _, id := range all {
		before[id] = g.find(id).Motion
	}
	g.roundTrip()
	g.step(5)
	for _, id := range all {
		require.Equal(t, before[id], g.find(id).Motion)
	}
	require.NoError(t, g.solver.Wake(g.find(tower[0]).Bodies[0]))
	g.step(300)
	for _, id := range tower {
		assert.InDelta(t, 0, g.find(id).Position.Sub(before[id].Position).Len(), 0.005)
	}
}

func TestEachHandleThatLeavesTheWaterHasEnteredIt(t *testing.T) {
	g := open(t, setup{})
	require.NoError(t, water.Attach(g.world.Physics()))
	require.NoError(t, g.world.Edit(func(b *edit.Batch) {
		water.Fill(b, water.Volume{Bounds: geom.Box{Min: g.at(280, 280, 0), Max: g.at(320, 320, 3)}})
	}))
	g.keep(fixture.Must(g.solver.AddBody(rigid.BodyDef{Shape: cube, Mass: 500, Position: g.at(300, 300, 3)})))
	g.keep(fixture.Must(g.world.AddCharacter(physics.CharacterDef{Position: g.at(290, 300, 1)})).Body)
	wet := map[physics.Body]bool{}
	for trip, want := range []int{2, 0, 2, 0, 2} {
		g.look([...]geom.Vec3{g.home(), g.away()}[trip%2])
		for range 120 {
			g.step(1)
			for _, e := range g.world.Events() {
				if e.Kind == physics.WaterEntered || e.Kind == physics.WaterLeft {
					require.Equal(t, e.Kind == physics.WaterLeft, wet[e.Body])
					require.False(t, trip > 0 && e.Speed > 0, "a splash")
					if wet[e.Body] = true; e.Kind == physics.WaterLeft {
						delete(wet, e.Body)
					}
				}
			}
		}
		require.Len(t, wet, want)
	}
}
