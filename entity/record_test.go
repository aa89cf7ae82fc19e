package entity_test

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

var freeze = flag.String("freeze", "", "write the sample of a new version of the format to this file")

func recordsOf(t testing.TB, s store.Store, kinds ...store.Kind) (all []store.Record) {
	for _, kind := range kinds {
		require.NoError(t, s.Scan(context.Background(), kind, func(r store.Record) error {
			all = append(all, r)
			return nil
		}))
	}
	return all
}

func storeOf(t testing.TB, records []store.Record) *store.Memory {
	s := new(store.Memory)
	for _, r := range records {
		require.NoError(t, s.Commit(context.Background(), []store.Change{{Record: r}}))
	}
	return s
}

// sample is the records of one of everything, and how each entity stood.
type sample struct {
	Records []store.Record
	IDs     []entity.ID
	Poses   []physics.Pose
}

var sampleLand = plain{markers: []marker.Marker{mark("taken", 200, 200), mark("spawned", 210, 200)}}

func makeSample(t *testing.T) (s sample) {
	saves := new(store.Memory)
	g := open(t, setup{store: saves, plain: sampleLand})
	s.IDs = append(append(g.furnish(), g.stack(384, 300, 2)...), entity.IDOf("spawned"))
	require.NoError(t, g.Remove(entity.IDOf("taken")))
	g.step(120)
	g.save()
	for _, id := range s.IDs {
		s.Poses = append(s.Poses, g.find(id).Pose)
	}
	s.Records = recordsOf(t, saves, entity.RecordKind, "terrane.entity.serial")
	return s
}

func TestVersion1OpensWhole(t *testing.T) {
	if *freeze != "" {
		require.NoError(t, os.WriteFile(*freeze, fixture.Must(json.Marshal(makeSample(t))), 0o600))
	}
	var s sample
	require.NoError(t, json.Unmarshal(fixture.Must(os.ReadFile("testdata/v1.json")), &s))
	g := open(t, setup{store: storeOf(t, s.Records), plain: sampleLand})
	assert.Equal(t, entity.Stats{Live: 11, Arrived: 11, Settled: true}, g.Stats())
	for k, id := range s.IDs {
		assert.Equal(t, s.Poses[k], g.find(id).Pose)
	}
	body := func(k int) physics.Body { return g.find(s.IDs[k]).Bodies[0] }
	assert.Equal(t, []byte{rock}, g.find(s.IDs[rock]).Data)
	assert.Equal(t, rigid.Controls{Throttle: 0.3, Steer: 0.5}, fixture.Must(rigid.Vehicle{Body: body(car)}.Controls()))
	assert.True(t, fixture.Must(physics.Character{Body: body(sailor)}.Footing()).Grounded)
	assert.InDelta(t, 8, fixture.Must(g.find(s.IDs[axle]).Joints[0].State()).Position, 0.1)
	assert.Equal(t, physics.Asleep, g.find(s.IDs[axle+2]).State)
	assert.NotContains(t, s.IDs, g.crate(g.home()))
	g.step(30)
	assert.Equal(t, 2, g.solver.Stats().Joints)
	assert.InDelta(t, 1.5, g.height(s.IDs[axle+2]), 0.01)
}

func TestARecordIsSmall(t *testing.T) {
	saves := new(store.Memory)
	g := open(t, setup{store: saves})
	g.keep(fixture.Must(g.solver.AddBody(rigid.BodyDef{
		Shape: shape.Box(geom.V(0.31, 0.47, 0.83)), Mass: 37.3, Position: geom.V(1e3/3, 1, 1e3/3.1), Rotation: geom.Quat{Y: 0.3, W: 1},
	})))
	g.keep(fixture.Must(g.world.AddCharacter(physics.CharacterDef{Position: geom.V(1e3/3.3, 0, 1e3/3.7)})).Body)
	g.keep(fixture.Must(g.solver.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: geom.V(1e3/4.3, 1, 1e3/4.7), Mass: 1333}})).Body)
	g.step(200)
	g.save()
	for k, r := range recordsOf(t, saves, entity.RecordKind) {
		assert.Less(t, len(r.Data), [...]int{200, 200, 600}[k])
	}
}

func TestASaveWritesOnlyWhatHasChanged(t *testing.T) {
	g := open(t, setup{store: new(store.Memory)})
	ids := g.furnish()
	for _, k := range []int{car, lamp, wheel} {
		require.NoError(t, g.Remove(ids[k]))
	}
	stack := g.stack(384, 300, 3)
	g.step(300)
	written := func() uint64 {
		before := g.world.Saver().Stats().Records
		g.save()
		return g.world.Saver().Stats().Records - before
	}
	written()
	g.step(10)
	assert.Zero(t, written())
	require.NoError(t, g.solver.AddImpulse(g.find(stack[2]).Bodies[0], geom.V(0, 500, 0)))
	g.step(120)
	assert.EqualValues(t, 3, written())
	require.NoError(t, g.find(ids[ship]).Bodies[0].SetGroup(9))
	assert.EqualValues(t, 4, written(), "the ship, what is on it, and what ignores that")
}

func TestASaveHasAChangeThatWakesNothing(t *testing.T) {
	kept := setup{store: new(store.Memory)}
	g := open(t, kept)
	cart := g.box(g.at(300, 300, 0.5))
	require.NoError(t, g.solver.SetFrame(cart, geom.Box{Max: geom.V(1, 2, 1)}))
	id := g.keep(cart)
	g.step(120)
	g.save()
	require.NoError(t, g.solver.RemoveFrame(cart))
	require.Equal(t, physics.Asleep, g.find(id).State)
	g.save()

	g = open(t, kept)
	_, framed := g.solver.Frame(g.find(id).Bodies[0])
	assert.False(t, framed)
}

func TestADamagedRecordIsReportedAndLeftAsItIs(t *testing.T) {
	s := makeSample(t)
	reseal := func(r *store.Record) {
		end := len(r.Data) - 4
		binary.LittleEndian.PutUint32(r.Data[end:], uint32(xxh3.HashSeed(r.Data[:end], r.ID)))
	}
	spawned := slices.IndexFunc(s.Records, func(r store.Record) bool { return r.ID == uint64(entity.IDOf("spawned")) })
	for name, c := range map[string]struct {
		spoil func(*store.Record)
		want  error
	}{
		"a bit flipped":   {func(r *store.Record) { r.Data[40] ^= 4 }, store.ErrDamaged},
		"cut short":       {func(r *store.Record) { r.Data = r.Data[:3] }, store.ErrDamaged},
		"a later version": {func(r *store.Record) { r.Data[0]++; reseal(r) }, store.ErrVersion},
	} {
		t.Run(name, func(t *testing.T) {
			records := slices.Clone(s.Records)
			bad := &records[spawned]
			bad.Data = slices.Clone(bad.Data)
			c.spoil(bad)
			assert.ErrorIs(t, entity.CheckRecord(*bad), c.want)
			assert.NoError(t, entity.CheckRecord(s.Records[spawned]))
			saves, id := storeOf(t, records), entity.ID(bad.ID)
			g := open(t, setup{store: saves, plain: sampleLand})
			events := g.AppendEvents(nil)
			require.Len(t, events, 11, "the rest arrive, and its marker is not spawned")
			assert.Equal(t, id, events[10].ID)
			assert.ErrorIs(t, events[10].Err, c.want)
			assert.ErrorIs(t, g.Remove(id), c.want)
			_, err := g.Keep(entity.Def{ID: id, Bodies: []physics.Body{g.box(g.home())}})
			assert.ErrorIs(t, err, c.want)
			g.visit(g.away())
			g.save()
			assert.Contains(t, recordsOf(t, saves, entity.RecordKind), *bad)
		})
	}
}

// flaky is a store whose reads of entities fail, or wait, when it is told.
type flaky struct {
	store.Store
	failing atomic.Bool
	wait    chan struct{}
}

var errOffline = errors.New("offline")

func (f *flaky) Load(ctx context.Context, kind store.Kind, home landblock.ID) ([]store.Record, error) {
	if kind == entity.RecordKind && f.failing.Load() {
		return nil, errOffline
	}
	if kind == entity.RecordKind && home.I > 20 {
		select {
		case <-f.wait:
		case <-ctx.Done():
		}
	}
	return f.Store.Load(ctx, kind, home)
}

func TestALandblockThatCannotBeReadIsNeverFresh(t *testing.T) {
	saves := &flaky{Store: storeOf(t, makeSample(t).Records)}
	saves.failing.Store(true)
	g := open(t, setup{store: saves, plain: sampleLand})
	require.ErrorIs(t, g.world.Settle(context.Background()), errOffline)
	g.step(100)
	ready, err := g.Ready(landblock.ID{I: 1, J: 1})
	assert.False(t, ready)
	assert.ErrorIs(t, err, errOffline)
	assert.ErrorIs(t, g.AppendEvents(nil)[0].Err, errOffline)
	assert.Zero(t, g.Stats().Live)
	assert.Equal(t, 9, g.Stats().Unreadable)
	assert.Less(t, g.Stats().Failures, uint64(9*6), "it backs off")
	saves.failing.Store(false)
	g.step(250)
	assert.Equal(t, 11, g.Stats().Live)
	assert.True(t, g.Stats().Settled)
}

func TestASlowReadHoldsUpNoTickAndBringsNothingStale(t *testing.T) {
	saves := &flaky{Store: new(store.Memory), wait: make(chan struct{})}
	g := open(t, setup{store: saves, streaming: &streamer.Config{}})
	ids := []entity.ID{g.crate(g.at(4900, 4900, 0.5)), g.crate(g.at(4905, 4900, 0.5)), g.crate(g.at(4910, 4900, 0.5))}
	require.NoError(t, g.Release())
	g.save()
	g.look(g.away())
	require.NoError(t, g.world.Streamer().Settle(context.Background()))
	g.step(20)
	require.Equal(t, 9, g.Stats().Pending)
	require.NoError(t, g.await(func() error { return errors.Join(g.Remove(ids[0]), g.Move(ids[1], physics.Pose{Position: g.home()})) }))
	g.step(1)
	close(saves.wait)
	g.visit(g.away())
	assert.Equal(t, 1, g.solver.Stats().Bodies)
	assert.True(t, g.find(ids[2]).Live)
	assert.EqualValues(t, 3, g.Stats().Arrived, "two were fetched")
}

func TestASaveGroupsWhatWasPlacedSinceTheLastTickWithWhatItTouches(t *testing.T) {
	kept := setup{store: new(store.Memory)}
	g := open(t, kept)
	under := g.crate(g.at(383.9, 300, 0.5))
	g.step(60)
	g.save()
	over := g.crate(g.at(384.1, 300, 1.5))
	require.NoError(t, g.SetData(under, []byte("changed")))
	g.save()
	g = open(t, kept)
	g.visit(g.away())
	g.visit(g.at(100, 300, 0)) // only the lower one's landblock is near
	assert.True(t, g.find(over).Live)
	assert.Equal(t, 2, g.solver.Stats().Bodies)
}
