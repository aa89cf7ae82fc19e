package entity_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
)

func TestAJointedEntityMovesAsOneAndKeepsTheOrderOfItsParts(t *testing.T) {
	g := open(t, setup{})
	a, b, c := g.box(g.at(3000, 300, 0.5)), g.box(g.at(3002, 300, 0.5)), g.box(g.at(3004, 300, 0.5))
	join := func(kind rigid.JointKind, a, b physics.Body) rigid.Joint {
		return fixture.Must(g.solver.AddJoint(rigid.JointDef{Kind: kind, A: a, B: b, Anchor: fixture.Must(b.Position())}))
	}
	id := fixture.Must(g.Keep(entity.Def{Bodies: []physics.Body{a, b, c}, Joints: []rigid.Joint{join(rigid.Spherical, b, c), join(rigid.Weld, a, c)}}))
	require.NoError(t, b.Remove())
	require.NoError(t, g.Release())
	require.False(t, g.find(id).Live)
	require.NoError(t, g.Move(id, physics.Pose{Position: g.at(300, 300, 0.5), Rotation: geom.AxisAngle(geom.V(0, 1, 0), math.Pi)}))
	e := g.find(id)
	require.True(t, e.Live)
	assert.Zero(t, e.Bodies[1])
	assert.Zero(t, e.Joints[0])
	assert.Equal(t, rigid.Weld, fixture.Must(e.Joints[1].Kind()))
	assert.InDelta(t, 296, fixture.Must(e.Bodies[2].Position()).X, 1e-9)
	owner, _ := g.Of(e.Bodies[2].Owner())
	assert.Equal(t, id, owner)
}

func TestBadCallsAreRefusedAndChangeNothing(t *testing.T) {
	g, other := open(t, setup{}), open(t, setup{})
	stored := fixture.Must(g.Keep(entity.Def{ID: 7, Bodies: []physics.Body{g.box(g.away())}}))
	live := g.crate(g.at(300, 300, 0.5))
	require.NoError(t, g.Release())
	free, gone := g.box(g.at(310, 300, 0.5)), g.box(g.at(320, 300, 0.5))
	pin := fixture.Must(g.solver.AddJoint(rigid.JointDef{Kind: rigid.Weld, A: free, Anchor: g.at(310, 300, 0.5)}))
	require.NoError(t, gone.Remove())
	before := g.hash()
	keep := func(def entity.Def) error { _, err := g.Keep(def); return err }
	one := []physics.Body{free}
	for k, c := range []struct{ err, want error }{
		{keep(entity.Def{}), collision.ErrArgument},
		{keep(entity.Def{ID: stored, Bodies: one}), entity.ErrExists},
		{keep(entity.Def{ID: live, Bodies: one}), collision.ErrArgument},
		{keep(entity.Def{Bodies: g.find(live).Bodies}), entity.ErrExists},
		{keep(entity.Def{Bodies: []physics.Body{free, free}}), entity.ErrExists},
		{keep(entity.Def{Bodies: []physics.Body{gone}}), collision.ErrStale},
		{keep(entity.Def{Bodies: []physics.Body{other.box(g.home())}}), collision.ErrStale},
		{keep(entity.Def{Joints: []rigid.Joint{pin}}), collision.ErrArgument},
		{keep(entity.Def{Bodies: one, Joints: []rigid.Joint{{}}}), collision.ErrStale},
		{keep(entity.Def{Bodies: one, Data: make([]byte, entity.MaxData+1)}), collision.ErrArgument},
		{g.Move(stored, physics.Pose{Position: geom.V(math.NaN(), 0, 0)}), collision.ErrArgument},
		{g.Move(8, physics.Pose{}), entity.ErrNotFound},
		{g.Remove(0), entity.ErrNotFound},
		{g.Respawn(stored), entity.ErrExists},
	} {
		assert.ErrorIs(t, c.err, c.want, "case %d", k)
	}
	assert.Equal(t, before, g.hash())
	require.NoError(t, g.world.Close())
	assert.ErrorIs(t, g.Remove(live), collision.ErrClosed)
}

func TestAGateDecidesWhereEntitiesAreLive(t *testing.T) {
	saves := new(store.Memory)
	g := open(t, setup{store: saves})
	west, east := landblock.ID{I: 1, J: 1}, landblock.ID{I: 2, J: 1}
	held := map[landblock.ID]bool{west: true}
	g.SetGate(func(id landblock.ID) bool { return held[id] })
	stays := g.crate(g.at(300, 300, 0.5))
	crosses := g.keep(fixture.Must(g.world.Physics().AddKinematic(physics.KinematicDef{Shape: cube, Position: g.at(380, 300, 5), Velocity: g.at(60, 0, 0)})))
	g.step(10)
	assert.Equal(t, east, g.find(crosses).Home)
	assert.False(t, g.find(crosses).Live)
	assert.ErrorIs(t, g.Remove(crosses), entity.ErrNotAllowed)

	held[east] = true
	g.Refresh(east)
	g.Refresh(west)
	g.step(1)
	assert.Equal(t, 2, g.solver.Stats().Bodies+len(g.world.Physics().Table().Kinematics))

	g.save()
	held[east] = false
	require.NoError(t, g.Move(stays, physics.Pose{Position: g.at(400, 300, 0.5)}))
	fresh := g.crate(g.at(410, 300, 0.5))
	g.save()
	for _, r := range fixture.Must(saves.Load(t.Context(), entity.RecordKind, east)) {
		assert.False(t, entity.ID(r.ID) != crosses && g.find(entity.ID(r.ID)).Live, "a save hands over nothing that is live")
	}
	assert.Len(t, fixture.Must(saves.Find(t.Context(), entity.RecordKind, uint64(stays), uint64(fresh))), 2)
	assert.True(t, g.Occupied()[west])
	g.step(1)
	assert.Empty(t, g.Occupied())
}
