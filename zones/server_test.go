package zones_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/inspect/metrics"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/pgtest"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/pgstore"
	"github.com/terrane/terrane/zones"
)

// cluster is servers in this process.
type cluster struct {
	*testing.T
	connect func(name string) store.Shared
	games   []*game
}

// newCluster is on PostgreSQL if there is a server, and otherwise in memory.
func newCluster(t *testing.T) *cluster {
	if pgtest.Available() {
		return clusterOn(t, pgtest.URL(t))
	}
	return clusterInMemory(t)
}

func clusterInMemory(t *testing.T) *cluster {
	var memory zones.Memory
	return &cluster{T: t, connect: func(name string) store.Shared { return fixture.Must(memory.Join(name)) }}
}

func clusterOn(t *testing.T, url string) *cluster {
	return &cluster{T: t, connect: func(name string) store.Shared {
		return fixture.Must(pgstore.Join(t.Context(), url, pgstore.Config{Name: name}))
	}}
}

const interval = 20 * time.Millisecond

func (c *cluster) join(number int) *game {
	g, err := serve(c.connect(fmt.Sprint("zone ", number)), number, plain{}, interval)
	require.NoError(c, err)
	c.Cleanup(func() {
		if err := g.close(); !errors.Is(err, store.ErrClosed) { // as it is after kill
			assert.NoError(c, err)
		}
	})
	require.NoError(c, g.Settle(c.Context()))
	c.games = append(c.games, g)
	return g
}

// pair returns the server of the first zone, which also borrows the third, and that of the second.
func (c *cluster) pair() (west, east *game) {
	west, east = c.join(0), c.join(1)
	c.until(func() bool { return west.Stats().Held == 8 && east.Stats().Held == 4 })
	return west, east
}

// until steps the servers, and checks after each step that no entity is live on two.
func (c *cluster) until(done func() bool) {
	c.Helper()
	for start := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		require.Less(c, time.Since(start), 30*time.Second)
		live := map[entity.ID]bool{}
		for _, g := range c.games {
			require.NoError(c, g.Step())
			require.NoError(c, g.Stats().Err)
		}
		for _, g := range c.games {
			for e := range g.entities.Live() {
				require.False(c, live[e.ID], "entity %d is live twice", e.ID)
				live[e.ID] = true
			}
		}
	}
}

// rounds lets every server end some.
func (c *cluster) rounds(n uint64) {
	c.Helper()
	for _, g := range c.games {
		until := g.Stats().Rounds + n
		c.until(func() bool { return g.Stats().Rounds >= until })
	}
}

func (g *game) hits(at geom.Vec3) bool {
	return g.world.Raycast(at.Sub(geom.V(0, 0, 2)), geom.V(0, 0, 1), 4, collision.Filter{Only: collision.Static}).Status == collision.Hit
}

func (g *game) put(static landblock.Static) (ref edit.Ref, err error) {
	err = g.world.Edit(func(b *edit.Batch) { ref = b.Put(static) })
	return ref, err
}

func (g *game) keep(at, velocity geom.Vec3) entity.ID {
	body := fixture.Must(g.solver.AddBody(rigid.BodyDef{Shape: cube, Position: at, Velocity: velocity, Weightless: true}))
	return fixture.Must(g.entities.Keep(entity.Def{Bodies: []physics.Body{body}, Data: []byte("cargo")}))
}

func (g *game) runs(id entity.ID) bool {
	for e := range g.entities.Live() {
		if e.ID == id {
			return true
		}
	}
	return false
}

func TestASnapshotCannotBringBackWhatWasHandedOver(t *testing.T) {
	c := newCluster(t)
	west, east := c.pair()
	cargo := west.keep(geom.V(zoneSide-2, 5, 10), geom.V(10, 0, 0))
	var before terrane.Snapshot
	require.NoError(t, west.world.Save(&before))
	c.until(func() bool { return east.runs(cargo) })

	require.ErrorIs(t, west.world.Restore(&before), collision.ErrArgument)
	assert.False(t, west.runs(cargo))
}

func TestEditsAreTheHoldersAndTheOthersSeeThem(t *testing.T) {
	c := newCluster(t)
	west, east := c.pair()
	before := east.world.Edits().Hash()
	_, err := east.put(landblock.Static{Shape: cube, Position: geom.V(10, 5, 10)})
	refusal, _ := errors.AsType[*zones.NotHeldError](err)
	assert.Equal(t, &zones.NotHeldError{Holder: "zone 0"}, refusal)
	require.ErrorIs(t, east.world.Edit(func(b *edit.Batch) { b.Raise(edit.Circle(geom.V(zoneSide, 0, 10), 5), 1) }), store.ErrNotHeld)
	assert.Equal(t, before, east.world.Edits().Hash())

	// The bridge is the west's, and reaches over ground that the east has raised.
	overTheBorder := geom.V(zoneSide+5, 5, 10)
	bridge := fixture.Must(west.put(landblock.Static{Shape: shape.Box(geom.V(10, 0.5, 1)), Position: geom.V(zoneSide-2, 5, 10)}))
	require.NoError(t, east.world.Edit(func(b *edit.Batch) { b.Raise(edit.Circle(geom.V(80, 0, 16), 5), 2) }))
	c.rounds(3)
	assert.True(t, east.hits(overTheBorder))
	assert.InDelta(t, 2, west.world.GroundHeight(geom.V(80, 9, 16)).Point.Y, 1e-3)
	assert.Equal(t, west.world.Edits().Hash(), east.world.Edits().Hash())

	require.NoError(t, west.world.Edit(func(b *edit.Batch) { b.Remove(bridge) }))
	c.rounds(3)
	assert.False(t, east.hits(overTheBorder))
	assert.Equal(t, west.world.Edits().Hash(), east.world.Edits().Hash())
	assert.Equal(t, west.world.Edits().Hash(), c.join(2).world.Edits().Hash())
}

func TestAnEditOfLandThatIsNotResidentIsThereWhenItLoads(t *testing.T) {
	c := newCluster(t)
	west, east := c.pair()
	fixture.Must(west.put(landblock.Static{Shape: cube, Position: geom.V(10, 5, 10)}))
	require.NoError(t, east.pin.Release())
	c.until(func() bool { return west.Stats().Held == landblocks })
	fixture.Must(west.put(landblock.Static{Shape: cube, Position: geom.V(14, 5, 10)}))
	c.rounds(4)
	fixture.Must(east.world.Streamer().Pin(everywhere, landblock.Near))
	c.until(func() bool { return east.Stats().Held == 4 })
	assert.True(t, east.hits(geom.V(10, 5, 10)) && east.hits(geom.V(14, 5, 10)))
}

func TestDamageIsTheHoldersAndTheOthersSeeIt(t *testing.T) {
	c := newCluster(t)
	west, east := c.pair()
	wall := fixture.Must(destruction.NewModel(destruction.ModelDef{Parts: []destruction.Part{{Shape: shape.Box(geom.V(2, 2, 0.2)), Material: destruction.Brick()}}}))
	westWall, eastWall := geom.V(zoneSide-2.5, 2, 10), geom.V(zoneSide+2.5, 2, 10)
	for _, g := range c.games {
		require.NoError(t, g.damage.Add(destruction.Object{ID: 1, Model: wall, Position: westWall}, destruction.Object{ID: 2, Model: wall, Position: eastWall}))
	}
	require.ErrorIs(t, east.damage.Blast(destruction.Blast{Position: geom.V(10, 2, 10), Radius: 1}), store.ErrNotHeld)
	require.ErrorIs(t, east.damage.Dig(destruction.Crater{Position: eastWall, Radius: 5, Depth: 1}), store.ErrNotHeld)
	require.ErrorIs(t, east.damage.Reset(1), store.ErrNotHeld)

	require.NoError(t, west.damage.Blast(destruction.Blast{Position: geom.V(zoneSide-1, 2, 10), Radius: 4, Speed: 10}))
	require.NoError(t, east.damage.Dig(destruction.Crater{Position: geom.V(80, 0, 48), Radius: 5, Depth: 1}))
	require.NoError(t, west.world.Saver().Save().Wait(t.Context()))
	assert.False(t, c.join(2).hits(westWall), "a save has the blasts that came before it")
	c.until(func() bool { return west.damage.Stats().Pieces == 0 })
	c.rounds(3)
	for _, g := range c.games[:2] {
		assert.False(t, g.hits(westWall))
		assert.True(t, g.hits(eastWall.Sub(geom.V(1.5, 0, 0))), "a server damages only what it holds")
		assert.InDelta(t, -1, g.world.GroundHeight(geom.V(80, 9, 48)).Point.Y, 0.05)
	}
	assert.Equal(t, west.damage.Overlay().Hash(), east.damage.Overlay().Hash())

	require.NoError(t, west.damage.Reset(1))
	c.rounds(3)
	assert.True(t, east.hits(westWall))
	assert.Equal(t, west.damage.Overlay().Hash(), east.damage.Overlay().Hash())
}

func TestAnEntityThatCrossesIsHandedOver(t *testing.T) {
	c := newCluster(t)
	west, east := c.pair()
	walker, native := west.keep(geom.V(zoneSide-1, 5, 10), geom.V(5, 0, 0)), east.keep(geom.V(80, 5, 20), geom.Vec3{})
	assert.NotEqual(t, walker, native)
	c.until(func() bool { return east.runs(walker) })
	arrived := fixture.Must(east.entities.Find(walker))
	assert.Equal(t, "cargo", string(arrived.Data))
	assert.InDelta(t, 5, arrived.Velocity.X, 1e-3)
	require.ErrorIs(t, west.world.Saver().Await(t.Context(), func() error { return west.entities.Remove(walker) }), entity.ErrNotAllowed)

	// A save comes before any tick has seen that these are in another's land.
	require.NoError(t, east.entities.Move(native, physics.Pose{Position: geom.V(10, 5, 20)}))
	gift := east.keep(geom.V(20, 5, 20), geom.Vec3{})
	require.NoError(t, east.world.Saver().Save().Wait(t.Context()))
	require.NoError(t, west.Settle(t.Context()))
	assert.True(t, west.runs(gift))
	assert.False(t, east.runs(gift) || east.runs(native) && west.runs(native))
	c.until(func() bool { return west.runs(native) })
}

func TestAJoinedPairFromOneServersStoreIsRunByOneOfMany(t *testing.T) {
	url := pgtest.URL(t)
	c := clusterOn(t, url)
	alone := fixture.Must(open(fixture.Must(pgstore.Open(t.Context(), url)), plain{}))
	require.NoError(t, alone.world.Settle(t.Context()))
	first, second := alone.keep(geom.V(zoneSide-1, 5, 10), geom.Vec3{}), alone.keep(geom.V(zoneSide+1, 5, 10), geom.Vec3{})
	a, b := fixture.Must(alone.entities.Find(first)).Bodies[0], fixture.Must(alone.entities.Find(second)).Bodies[0]
	fixture.Must(alone.solver.AddJoint(rigid.JointDef{Kind: rigid.Revolute, A: a, B: b, Anchor: geom.V(zoneSide, 5, 10), Axis: geom.V(0, 1, 0)}))
	require.NoError(t, errors.Join(alone.world.Saver().Save().Wait(t.Context()), alone.close()))

	west, east := c.pair()
	c.until(func() bool { return west.runs(first) && west.runs(second) })
	for _, id := range []entity.ID{first, second} {
		require.NoError(t, fixture.Must(west.entities.Find(id)).Bodies[0].SetVelocity(geom.V(5, 0, 0), geom.Vec3{}))
	}
	c.until(func() bool { return east.runs(first) && east.runs(second) })
}

func TestLandAndItsEntitiesPassToWhoeverIsLeftAndBack(t *testing.T) {
	c := newCluster(t)
	west, east := c.pair()
	crate := east.keep(geom.V(80, 5, 20), geom.Vec3{})
	require.NoError(t, east.close())
	c.games = c.games[:1]
	c.until(func() bool { return west.runs(crate) })
	require.NoError(t, west.entities.SetData(crate, []byte("changed")))
	fixture.Must(west.put(landblock.Static{Shape: cube, Position: geom.V(80, 5, 10)}))

	east = c.join(1)
	c.until(func() bool { return east.runs(crate) })
	assert.Equal(t, "changed", string(fixture.Must(east.entities.Find(crate)).Data))
	assert.True(t, east.hits(geom.V(80, 5, 10)))
	c.rounds(2)
	assert.Equal(t, "zone 1", west.Holder(grid.At(geom.V(80, 5, 10))))
}

func TestAWorldOnASharedStoreChangesNoLandUntilItIsAServer(t *testing.T) {
	g := fixture.Must(open(newCluster(t).connect("idle"), herd(10)))
	defer g.close()
	require.NoError(t, g.world.Settle(t.Context()))
	_, err := g.put(landblock.Static{Shape: cube, Position: geom.V(10, 5, 10)})
	require.ErrorIs(t, err, store.ErrNotHeld)
	assert.Zero(t, g.entities.Stats().Live)
}

func TestAServerNeedsASharedStore(t *testing.T) {
	g := fixture.Must(open(new(store.Memory), plain{}))
	defer g.close()
	_, err := zones.Attach(g.world, zones.Config{})
	assert.ErrorContains(t, err, "not a shared one")
}

func TestUndoingTheLastHoldersLastEditIsSaved(t *testing.T) {
	c := newCluster(t)
	west, east := c.pair()
	at := geom.V(80, 5, 10)
	require.NoError(t, west.Settle(t.Context())) // so that one round brings both the edit and the land
	ref := fixture.Must(east.put(landblock.Static{Shape: cube, Position: at}))
	require.NoError(t, east.close())
	c.games = c.games[:1]
	c.until(func() bool { return west.world.Edit(func(b *edit.Batch) { b.Remove(ref) }) == nil })
	require.NoError(t, west.world.Saver().Save().Wait(t.Context()))
	assert.False(t, c.join(2).hits(at))
}

func TestAZoneWithNoLandAndASecondServerAreRefused(t *testing.T) {
	g := fixture.Must(open(newCluster(t).connect("only"), plain{}))
	defer g.close()
	for _, zone := range []geom.Box{{Max: geom.V(500, 500, 0)}, {Max: geom.V(15, 0, 15)}, {Min: geom.V(64, 0, 64)}, {Max: geom.V(math.NaN(), 0, 64)}} {
		_, err := zones.Attach(g.world, zones.Config{Zone: zone})
		require.ErrorIs(t, err, collision.ErrArgument, zone)
	}
	require.Nil(t, zones.Of(g.world))
	g.Server = fixture.Must(zones.Attach(g.world, zones.Config{Zone: geom.Box{Max: geom.V(math.Inf(1), 0, 17)}}))
	_, err := zones.Attach(g.world, zones.Config{})
	require.ErrorIs(t, err, collision.ErrArgument)
	assert.Same(t, g.Server, zones.Of(g.world))
}

func TestOfTwoServersWithOneZoneTheFirstKeepsIt(t *testing.T) {
	c := newCluster(t)
	first, spare := c.join(0), c.join(0)
	crate := first.keep(geom.V(10, 5, 10), geom.Vec3{})
	c.rounds(4)
	assert.Zero(t, first.Stats().Released+spare.Stats().Gained)
	require.NoError(t, first.close())
	c.games = c.games[1:]
	c.until(func() bool { return spare.runs(crate) })
}

func TestTheGamesRecordInAnothersLandIsRefusedAndCostsNothing(t *testing.T) {
	c := newCluster(t)
	west, east := c.pair()
	chest := store.Record{Kind: "chest", ID: 1, Data: []byte("gold")}
	require.NoError(t, west.world.Saver().Put(chest))
	c.rounds(2)
	refusal, _ := errors.AsType[*zones.NotHeldError](east.world.Saver().Put(store.Record{Kind: "chest", ID: 1}))
	assert.Equal(t, &zones.NotHeldError{Holder: "zone 0"}, refusal)
	require.NoError(t, east.world.Saver().Put(store.Record{Kind: "guild", Home: store.Nowhere}))
	c.rounds(2)
	assert.Equal(t, []store.Record{chest}, fixture.Must(east.store.Find(t.Context(), "chest", 1)))
}

// overtaken is a store in which something happens just before a landblock's edits are first read.
type overtaken struct {
	store.Shared
	before func()
}

func (o overtaken) Find(ctx context.Context, kind store.Kind, ids ...uint64) ([]store.Record, error) {
	if kind == "terrane.land.edits" {
		o.before()
	}
	return o.Shared.Find(ctx, kind, ids...)
}

func TestAServerSettlesWhileAnotherEditsWhatItLoads(t *testing.T) {
	c := newCluster(t)
	west := c.join(0)
	build := func(x float64) {
		fixture.Must(west.put(landblock.Static{Shape: cube, Position: geom.V(x, 5, 10)}))
		assert.NoError(t, west.world.Saver().Save().Wait(t.Context()))
	}
	build(10)
	east := fixture.Must(serve(overtaken{c.connect("east"), sync.OnceFunc(func() { build(14) })}, 1, plain{}, interval))
	defer east.close()
	require.NoError(t, east.Settle(t.Context()))
	assert.True(t, east.hits(geom.V(10, 5, 10)) && east.hits(geom.V(14, 5, 10)))
}

func TestSettlingReportsEditsThatAreReallyDamaged(t *testing.T) {
	c := newCluster(t)
	west := c.join(0)
	fixture.Must(west.put(landblock.Static{Shape: cube, Position: geom.V(10, 5, 10)}))
	require.NoError(t, west.world.Saver().Save().Wait(t.Context()))
	require.NoError(t, west.store.Commit(t.Context(), []store.Change{{Record: store.Record{Kind: "terrane.land.edits"}, Delete: true}}))
	east := fixture.Must(serve(c.connect("east"), 1, plain{}, interval))
	defer east.close()
	assert.ErrorIs(t, east.Settle(t.Context()), store.ErrDamaged)
}

func TestAnEditOfAbsentLandThatItsHolderHasJustChangedIsRefusedAsNotHeld(t *testing.T) {
	c := newCluster(t)
	west := c.join(0)
	build := func(x float64) {
		fixture.Must(west.put(landblock.Static{Shape: cube, Position: geom.V(x, 5, 10)}))
		require.NoError(t, west.world.Saver().Save().Wait(t.Context()))
	}
	build(10)
	east := fixture.Must(serve(c.connect("east"), 1, plain{}, interval))
	defer east.close()
	build(14)
	_, err := east.put(landblock.Static{Shape: cube, Position: geom.V(18, 5, 10)})
	assert.ErrorIs(t, err, store.ErrNotHeld)
}

func TestABridgeCanReachIntoAbsentLandThatItsHolderHasJustChanged(t *testing.T) {
	c := newCluster(t)
	east := c.join(1)
	build := func(x float64) {
		fixture.Must(east.put(landblock.Static{Shape: cube, Position: geom.V(x, 5, 10)}))
		require.NoError(t, east.world.Saver().Save().Wait(t.Context()))
	}
	build(170)
	west := fixture.Must(serve(c.connect("west"), 0, plain{}, interval))
	defer west.close()
	require.NoError(t, west.pin.Release())
	fixture.Must(west.world.Streamer().Pin(around(geom.V(16, 0, 16), 1), landblock.Near))
	c.games = append(c.games, west)
	c.until(func() bool { return west.Holds(landblock.ID{}) })
	build(174)
	fixture.Must(west.put(landblock.Static{Shape: shape.Box(geom.V(160, 0.5, 1)), Position: geom.V(16, 9, 16)}))
	c.rounds(4)
	assert.Equal(t, east.world.Edits().Hash(), west.world.Edits().Hash())
}

func TestAServerIsInTheMetrics(t *testing.T) {
	c := newCluster(t)
	west, _ := c.pair()
	c.rounds(2)
	west.flatten(corner, 1)
	collector := metrics.New()
	collector.Observe(west.world, time.Millisecond)
	stats := collector.Stats()
	assert.Equal(t, metrics.Zone{Held: 8, Foreign: 4, Waiting: 1}, stats.Zone)
	assert.Equal(t, []uint64{west.Stats().Rounds, landblocks, 4}, []uint64{stats.Totals.Rounds, stats.Totals.LandGained, stats.Totals.LandReleased})
}
