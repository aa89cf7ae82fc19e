package streamer_test

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

func TestABadSourceCostsOnlyThatLandblockAndIsRetried(t *testing.T) {
	broken, released := errors.New("the disk is on fire"), make(chan struct{})
	//nolint:unparam // a load's results are fixed by its type
	faults := map[string]load{
		"on fire":        func(context.Context) (landblock.Content, error) { return landblock.Content{}, broken },
		"panicked: oops": func(context.Context) (landblock.Content, error) { panic("oops") },
		"not a square": func(context.Context) (landblock.Content, error) {
			return landblock.Content{Terrain: &landblock.Terrain{Heights: make([]float32, 5)}}, nil
		},
		"ended its goroutine": func(context.Context) (landblock.Content, error) { runtime.Goexit(); return landblock.Content{}, nil },
		"deadline": func(ctx context.Context) (landblock.Content, error) {
			<-ctx.Done()
			return landblock.Content{}, ctx.Err()
		},
		"no answer": func(context.Context) (landblock.Content, error) { <-released; return landblock.Content{}, nil },
	}
	s, at := &source{}, map[landblock.ID]string{}
	for message, fault := range faults {
		id := landblock.ID{I: int32(len(at)%3 - 1), J: int32(len(at) / 3)}
		at[id] = message
		s.special.Store(id, fault)
	}
	r := open(t, s, streamer.Config{Workers: 1, LoadTimeout: 400 * time.Millisecond})
	defer close(released)
	r.watch(0, 0, 2, 2)
	reported := map[landblock.ID]bool{}
	r.until(func() bool {
		for _, e := range r.Events() {
			if message, bad := at[e.ID]; bad {
				assert.ErrorContains(t, e.Err, message)
				assert.ErrorContains(t, e.Err, e.ID.String())
				reported[e.ID] = true
			}
		}
		return len(reported) == len(faults) && r.Stats().Loaded == 25-len(faults)
	})
	assert.Equal(t, collision.Unknown, r.root.GroundHeight(r.at(0, 0)).Status)
	assert.ErrorIs(t, errors.Join(r.failures()...), broken)
	s.special.Clear()
	r.until(func() bool { return r.Stats().Loaded == 25 })
	assert.Zero(t, r.Stats().Failed)
}

func TestAFailedReloadKeepsTheOldContentAndBacksOff(t *testing.T) {
	s := &source{}
	r := open(t, s, inStep)
	r.watch(0, 0, 1, 1)
	r.settle()
	old := r.root.Record(landblock.ID{})
	s.special.Store(landblock.ID{}, load(func(context.Context) (landblock.Content, error) { return landblock.Content{}, errors.New("no") }))
	require.NoError(t, r.Reload(landblock.ID{}))
	var waits []int
	for n := range 5 {
		waits = append(waits, r.until(func() bool { return len(r.failures()) > n }))
	}
	assert.InDeltaSlice(t, []int{1, 15, 30, 60, 120}, waits, 1)
	assert.Same(t, old, r.root.Record(landblock.ID{}))
	s.give(landblock.ID{}, fixture.Hamlet(9))
	r.until(func() bool { return r.root.Record(landblock.ID{}).Leaves() == 10 })
}

func TestCloseEndsLoadsThatAreUnderWay(t *testing.T) {
	s := &source{}
	var waiting atomic.Int32
	for i := range int32(9) {
		s.special.Store(landblock.ID{I: i%3 - 1, J: i/3 - 1}, load(func(ctx context.Context) (landblock.Content, error) {
			waiting.Add(1)
			<-ctx.Done()
			return landblock.Content{}, ctx.Err()
		}))
	}
	r := open(t, s, streamer.Config{Workers: 1})
	r.watch(0, 0, 2, 2)
	r.until(func() bool { return waiting.Load() == 9 && r.Stats().Loaded == 16 })
	require.NoError(t, r.Close())
	goleak.VerifyNone(t)
	assert.ErrorIs(t, r.Update(), collision.ErrClosed)
}

// described is a source with a manifest.
type described struct {
	*source
	manifest func(landblock.ID) landblock.Manifest
}

func (d described) Manifest(id landblock.ID) landblock.Manifest { return d.manifest(id) }

func withStatic(s *shape.Shape, at geom.Vec3, turn float64) landblock.Content {
	return landblock.Content{Terrain: fixture.Flat(0), Statics: []landblock.Static{{Key: 7, Shape: s, Position: at, Rotation: geom.AxisAngle(geom.V(0, 1, 0), turn)}}}
}

func TestContentThatBreaksItsSourcesPromiseFailsAndNamesTheCause(t *testing.T) {
	bridge := withStatic(shape.Box(geom.V(20, 0.5, 5)), geom.V(1, 10, 50), 0)
	host := func(reach float64) landblock.Content {
		return landblock.Content{Visitors: []landblock.Visitor{{Home: landblock.ID{I: 1}, Bounds: geom.Box{Min: geom.V(192-reach, 9, 40), Max: geom.V(192, 11, 60)}}}}
	}
	// The box around this turned triangle crosses the border, and the triangle does not.
	sliver := shape.Mesh([]geom.Vec3f{{X: 0}, {X: 10, Z: 10}, {X: 10, Y: 1, Z: 10}}, [][3]uint32{{0, 1, 2}})
	for _, c := range []struct {
		name, want string
		layout     landblock.Layout
		home, host landblock.Content
		manifest   landblock.Manifest
	}{
		{name: "no visitor", home: bridge, layout: landblock.Layout{Overhang: 18}, want: "into landblock [0,0] by more than the source's Overhang of 18 m"},
		{name: "a small visitor", home: bridge, host: host(10), want: "the bounds in its Visitors do not hold it"},
		{name: "a visitor", home: bridge, host: host(19)},
		{name: "an overhang", home: bridge, layout: landblock.Layout{Overhang: 19}},
		{name: "a turned mesh", home: withStatic(sliver, geom.V(1, 0, 50), -math.Pi/4)},
		{name: "too high", home: bridge, host: host(19), manifest: landblock.Manifest{High: 10}, want: "key 7 reaches"},
		{name: "low terrain", home: landblock.Content{Terrain: fixture.Flat(-3)}, manifest: landblock.Manifest{High: 10}, want: "its terrain reaches"},
		{name: "out of bounds", home: bridge, host: host(19), layout: landblock.Layout{Bounds: geom.Box{Min: geom.V(180, -9, 0), Max: geom.V(300, 99, 99)}}, want: "Layout.Bounds"},
	} {
		for first := range 2 {
			for _, config := range []streamer.Config{inStep, {Synchronous: true, Lockstep: 2}} {
				s := described{&source{layout: c.layout}, func(landblock.ID) landblock.Manifest {
					return cmp.Or(c.manifest, landblock.Manifest{Low: -50, High: 50})
				}}
				s.give(landblock.ID{I: 1}, c.home)
				s.give(landblock.ID{}, c.host)
				r := open(t, s, config)
				for _, i := range []int{first, 1 - first} {
					r.watch(float64(i), 0, streamer.None, streamer.None)
					for range 5 {
						fixture.Must(r.BeforeTick())
						r.frame()
					}
				}
				if err := errors.Join(r.failures()...); c.want == "" {
					assert.NoError(t, err, c.name)
				} else if assert.ErrorIs(t, err, landblock.ErrInvalid, c.name) {
					assert.ErrorContains(t, err, "[1,0]", c.name)
					assert.ErrorContains(t, err, c.want, c.name)
				}
			}
		}
	}
}

func TestWhatHangsOverAColumnIsUnknownAtThatColumnsHeights(t *testing.T) {
	s := described{&source{layout: landblock.Layout{Overhang: 20}}, func(id landblock.ID) landblock.Manifest {
		return landblock.Manifest{High: map[bool]float64{true: 11}[id == landblock.ID{}]}
	}}
	r := open(t, s, inStep)
	fixture.Must(r.Put(fixture.Must(landblock.Prepare(landblock.Grid{}, landblock.ID{}, landblock.Content{}))))
	assert.Equal(t, collision.Unknown, r.root.Raycast(geom.V(185, 12, 50), geom.V(0, -1, 0), 5, collision.Filter{}).Status)
}

func TestAManifestThatPanicsIsAFailureInALoadAndInAQuery(t *testing.T) {
	r := open(t, described{&source{}, func(landblock.ID) landblock.Manifest { panic("boom") }}, inStep)
	assert.Equal(t, collision.Unknown, r.root.Raycast(geom.V(400, 900, 5), geom.V(0, 1, 0), 5, collision.Filter{}).Status)
	r.frame()
	r.frame()
	require.Len(t, r.failures(), 1)
	assert.EqualError(t, r.failures()[0], "landblock [2,0]: the source's Manifest panicked: boom")
	r.watch(0, 0, streamer.None, streamer.None)
	assert.ErrorContains(t, r.Settle(t.Context()), "landblock [0,0]: the source's Manifest panicked: boom")
}

// furnished adds a house to a source that says that it has only terrain.
type furnished struct{ source }

func (*furnished) Load(_ context.Context, id landblock.ID, detail landblock.Detail) (landblock.Content, error) {
	c := landblock.Content{Terrain: fixture.Flat(0), Bare: detail == landblock.Far}
	if detail == landblock.Near && id == (landblock.ID{I: 4}) {
		c.Statics = []landblock.Static{{Shape: shape.Box(geom.V(1, 1, 1)), Position: geom.V(50, 3, 50)}}
	}
	return c, nil
}

func TestWhatASourceAddsToBareGroundIsUnknownFromAfarAndThereWhenNear(t *testing.T) {
	r := open(t, &furnished{}, inStep)
	down := func(i float64) collision.Status {
		return r.root.Raycast(geom.V(192*i+50, 8, 50), geom.V(0, -1, 0), 6, collision.Filter{}).Status
	}
	o := r.watch(0, 0, 1, 5)
	r.settle()
	assert.Equal(t, []collision.Status{collision.Clear, collision.Unknown}, []collision.Status{down(3), down(4)})
	require.NoError(t, o.MoveTo(r.at(4, 0)))
	r.settle()
	assert.Equal(t, collision.Hit, down(4))
}
