package entity_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/store"
)

// heap puts crates in layers across a border, each on four of the layer below, and lets them fall asleep.
func (g *game) heap(side, layers int) (ids []entity.ID) {
	for layer := range layers {
		for k := range (side - layer) * (side - layer) {
			a, b := float64(k%(side-layer))+float64(layer)/2, float64(k/(side-layer))+float64(layer)/2
			ids = append(ids, g.crate(g.at(380+1.01*a, 300+1.01*b, 0.5+float64(layer))))
		}
	}
	for tick := 0; tick == 0 || g.solver.Stats().Awake > 0; tick++ {
		require.Less(g.t, tick, 600)
		g.step(1)
	}
	return ids
}

// travel runs ticks until all has come or gone, and calls a function after each.
func (g *game) travel(to geom.Vec3, each func()) {
	g.look(to)
	for tick := 0; tick < 3 || !g.Stats().Settled; tick++ {
		require.Less(g.t, tick, 2000)
		g.step(1)
		each()
	}
}

func TestAHeapComesAndGoesWithinTheBudgetAndSleepsThroughIt(t *testing.T) {
	bothAxes(t, func(t *testing.T, s setup) {
		g := open(t, s)
		ids := g.heap(12, 4)
		var before []physics.Motion
		for _, id := range ids {
			before = append(before, g.find(id).Motion)
		}
		for trip := range 4 {
			bodies := g.solver.Stats().Bodies
			g.travel([...]geom.Vec3{g.away(), g.home()}[trip%2], func() {
				now := g.solver.Stats()
				require.LessOrEqual(t, g.Stats().LastTick, time.Millisecond)
				require.LessOrEqual(t, max(now.Bodies-bodies, bodies-now.Bodies), 100)
				require.Zero(t, now.Awake)
				bodies = now.Bodies
			})
			require.Equal(t, trip%2*len(ids), bodies)
		}
		g.step(2)
		for k, id := range ids {
			require.Equal(t, before[k], g.find(id).Motion)
		}
		require.NoError(t, g.solver.Wake(g.find(ids[0]).Bodies[0]))
		assert.Equal(t, len(ids), g.solver.Stats().Awake, "it is one island again")
		g.step(60)
		for k, id := range ids {
			require.InDelta(t, 0, before[k].Position.Sub(g.find(id).Position).Len(), 0.005)
		}
		assert.Zero(t, g.Stats().Failures+g.Stats().Overruns)
	})
}

func TestNothingOfAHeapIsLostOrDoubledWhateverInterruptsIt(t *testing.T) {
	s := setup{store: new(store.Memory), config: entity.Config{Budget: 300 * time.Microsecond}}
	g, r, m := open(t, s), new(rng.New(3)), model{data: map[entity.ID]string{}}
	ids := g.heap(7, 3)
	for _, id := range ids {
		m.data[id] = ""
	}
	low, high := g.find(ids[0]), g.find(ids[len(ids)-1])
	fixture.Must(g.solver.AddJoint(rigid.JointDef{Kind: rigid.Rope, A: low.Bodies[0], B: high.Bodies[0], Anchor: low.Position, AnchorB: high.Position, Length: 50}))
	for round := range 60 {
		g.look([...]geom.Vec3{g.away(), g.home()}[round%2])
		g.step(1 + r.Intn(14))
		id := ids[1+r.Intn(len(ids)-2)]
		_, there := m.data[id]
		switch choice := r.Intn(6); {
		case choice == 0 && there:
			require.NoError(t, g.Remove(id))
			delete(m.data, id)
			m.removed = append(m.removed, id)
		case choice == 1 && there:
			m.data[id] += "x"
			require.NoError(t, g.SetData(id, []byte(m.data[id])))
		case choice == 2:
			g.save()
		case choice == 3:
			g.save()
			require.NoError(t, g.world.Close())
			g = open(t, s)
			m.checkSettled(g)
			require.Equal(t, 1, g.solver.Stats().Joints)
		}
		for id, data := range m.data {
			require.Equal(t, data, string(g.find(id).Data))
		}
	}
	g.travel(g.home(), func() {})
	m.check(g)
	assert.Equal(t, len(m.data), g.Stats().Live)
}

func TestASnapshotOfAHeapOnItsWayGoesOnAlike(t *testing.T) {
	s := setup{config: entity.Config{Budget: 300 * time.Microsecond}}
	g, other := open(t, s), open(t, s)
	g.heap(7, 2)
	var recorded bytes.Buffer
	recorder := fixture.Must(replay.Record(g.world, &recorded, replay.Config{}))
	for _, to := range []geom.Vec3{g.away(), g.home()} {
		g.travel(to, func() {
			snapshot := g.snapshot()
			var file bytes.Buffer
			require.NoError(t, replay.WriteSnapshot(&file, snapshot, g.world, ""))
			require.NoError(t, other.world.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), &file, other.world))))
			g.step(12)
			other.step(12)
			require.Equal(t, g.hash(), other.hash())
			require.NoError(t, g.world.Restore(snapshot))
		})
	}
	require.NoError(t, recorder.Close())
	player := fixture.Must(fixture.Must(replay.ReadRecording(&recorded)).Play(t.Context(), s.plain))
	assert.Equal(t, g.hash(), fixture.Must(player.Finish()))
}

func TestAWallThatHasNeverSleptComesBackStandingWithWhatIsOnIt(t *testing.T) {
	g := open(t, setup{})
	floor := shape.Box(geom.V(20, 0.5, 2))
	ids := []entity.ID{g.keep(fixture.Must(g.world.Physics().AddKinematic(physics.KinematicDef{Shape: floor, Position: g.at(4915, 4900, 0.5)})))}
	for k := range 120 {
		ids = append(ids, g.crate(g.at(4900+float64(k%30), 4900, 1.5+float64(k/30))))
	}
	ids = append(ids, g.keep(fixture.Must(g.world.AddCharacter(physics.CharacterDef{Position: g.at(4910, 4900, 5.02)})).Body))
	var before []geom.Vec3
	for _, id := range ids {
		before = append(before, g.find(id).Position)
	}
	for trip := range 4 {
		g.travel([...]geom.Vec3{g.home(), g.away()}[trip%2], func() { require.LessOrEqual(t, g.Stats().LastTick, time.Millisecond) })
		require.Equal(t, trip%2*len(ids), g.Stats().Live)
		g.step(trip % 2 * 90)
		for k, id := range ids {
			require.InDelta(t, 0, before[k].Sub(g.find(id).Position).Len(), 0.03, "entity %d, trip %d", k, trip)
		}
	}
}
