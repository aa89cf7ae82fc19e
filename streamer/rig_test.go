package streamer_test

import (
	"context"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// source is an endless village, except where a test says otherwise.
type source struct {
	layout  landblock.Layout
	special sync.Map // from landblock.ID to load
}

type load = func(context.Context) (landblock.Content, error)

func (s *source) Layout() landblock.Layout { return s.layout }

func (s *source) Load(ctx context.Context, id landblock.ID, detail landblock.Detail) (landblock.Content, error) {
	if special, ok := s.special.Load(id); ok {
		return special.(load)(ctx)
	}
	c := fixture.Hamlet(4)
	c.Payload = id.String() + detail.String()
	return c, nil
}

func (s *source) give(id landblock.ID, c landblock.Content) {
	s.special.Store(id, func(context.Context) (landblock.Content, error) { return c, nil })
}

type rig struct {
	*streamer.Streamer
	t      testing.TB
	root   *collision.Root
	events []streamer.Event
}

var inStep = streamer.Config{Synchronous: true}

func open(t testing.TB, s landblock.Source, config streamer.Config) *rig {
	manifests, _ := s.(landblock.Manifests)
	r := &rig{t: t, root: fixture.Must(collision.NewRoot(s.Layout(), manifests))}
	r.Streamer = fixture.Must(streamer.New(r.root, s, config))
	t.Cleanup(func() { assert.NoError(t, r.Close()) })
	return r
}

func (r *rig) frame() {
	require.NoError(r.t, r.Update())
	r.events = append(r.events, r.Events()...)
}

// until runs frames until something holds. The deadline only stops a hang.
func (r *rig) until(done func() bool) (frames int) {
	for deadline := time.Now().Add(time.Minute); frames == 0 || !done(); frames++ {
		require.True(r.t, time.Now().Before(deadline), "%+v", r.Stats())
		r.frame()
		runtime.Gosched()
	}
	return frames
}

func (r *rig) settle() int { return r.until(func() bool { return r.Stats().Idle() }) }

func (r *rig) detail(i, j int32) landblock.Detail {
	return r.root.Record(landblock.ID{I: i, J: j}).Detail()
}

func (r *rig) watch(i, j float64, near, far int) *streamer.Observer {
	return fixture.Must(r.AddObserver(streamer.ObserverDef{Position: r.at(i, j), Near: near, Far: far}))
}

func (r *rig) at(i, j float64) geom.Vec3 {
	grid := r.root.Grid()
	return grid.Point(i+0.5, j+0.5, 0).Scale(grid.Side())
}

func (r *rig) failures() (errs []error) {
	for _, e := range r.events {
		if e.Kind == streamer.Failed {
			errs = append(errs, e.Err)
		}
	}
	return errs
}
