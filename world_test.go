package terrane_test

import (
	"context"
	"errors"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/streamer"
)

// spawn opens a world with one character, which an observer of 25 landblocks follows.
func spawn(t *testing.T, source landblock.Source, config terrane.Config) (*terrane.World, physics.Character) {
	w := fixture.Must(terrane.New(source, config))
	t.Cleanup(func() { assert.NoError(t, w.Close()) })
	player := fixture.Must(w.AddCharacter(physics.CharacterDef{Position: geom.V(96, 0, 96)}))
	fixture.Must(w.AddObserver(streamer.ObserverDef{Follow: player, Near: 1, Far: 2}))
	return w, player
}

// faulty is the demo world, but for the load of one landblock.
type faulty struct {
	*demo.Source
	fault func(context.Context) error
}

func (f faulty) Load(ctx context.Context, id landblock.ID, detail landblock.Detail) (landblock.Content, error) {
	if id == (landblock.ID{I: 1}) {
		return landblock.Content{}, f.fault(ctx)
	}
	return f.Source.Load(ctx, id, detail)
}

func TestEachStepStreamsAndRunsOneTick(t *testing.T) {
	w, _ := spawn(t, demo.New(1), terrane.Config{Streaming: streamer.Config{Synchronous: true}})
	for tick := uint64(1); tick <= 30; tick++ {
		require.NoError(t, w.Step())
		require.Equal(t, tick, w.Physics().Tick())
	}
	assert.Equal(t, 25, w.Streamer().Stats().Loaded)
	require.NoError(t, w.Close())
	assert.ErrorIs(t, w.Step(), collision.ErrClosed)
}

func TestSettleLoadsAllRunsNoTickAndLosesNoEvent(t *testing.T) {
	for _, synchronous := range []bool{false, true} {
		config := streamer.Config{Synchronous: synchronous, Budget: streamer.Budget{Completions: 2}}
		w, _ := spawn(t, demo.New(1), terrane.Config{Streaming: config})
		require.NoError(t, w.Settle(t.Context()))
		assert.Equal(t, 25, w.Streamer().Stats().Loaded)
		assert.Zero(t, w.Physics().Tick())
		assert.Len(t, w.Streamer().Events(), int(w.Streamer().Stats().Commits))
		require.NoError(t, w.Step())
		assert.Empty(t, w.Streamer().Events())
	}
}

func TestSettleSaysWhyItFellShort(t *testing.T) {
	broken := errors.New("broken")
	w, _ := spawn(t, faulty{demo.New(1), func(context.Context) error { return broken }}, terrane.Config{})
	assert.ErrorIs(t, w.Settle(t.Context()), broken)
	assert.Equal(t, 24, w.Streamer().Stats().Loaded)
	assert.ErrorContains(t, w.Settle(t.Context()), "1 of the landblocks failed")

	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	hang := func(load context.Context) error { giveUp(); <-load.Done(); return load.Err() }
	w, _ = spawn(t, faulty{demo.New(1), hang}, terrane.Config{})
	assert.ErrorIs(t, w.Settle(ctx), context.Canceled)

	w, _ = spawn(t, demo.New(1), terrane.Config{Streaming: streamer.Config{Lockstep: 5}})
	assert.ErrorIs(t, w.Settle(t.Context()), collision.ErrArgument)
}

func TestABodysThingIsWhatQueriesHit(t *testing.T) {
	w, player := spawn(t, demo.New(1), terrane.Config{})
	require.NoError(t, errors.Join(w.Settle(t.Context()), w.Step()))
	feet, _ := player.Position()
	eye, up := feet.Add(geom.V(0, 1.6, 0)), geom.V(0, 1, 0)
	sensor := fixture.Must(w.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Sphere(1), Position: eye.AddScaled(up, 5), Sensor: true}))
	filter := collision.Filter{Only: collision.Owner | collision.Sensor}
	for _, thing := range []collision.Thing{player.Thing(), sensor.Thing()} {
		assert.Equal(t, thing, w.Raycast(eye, up, 10, filter).Thing)
		filter.Ignore = append(filter.Ignore, thing)
	}
	assert.Equal(t, collision.Clear, w.Raycast(eye, up, 10, filter).Status)
	assert.Equal(t, "owner,sensor", filter.Only.String())
}

func TestACharacterCopiedInAnyTickGoesOnAsTheOriginal(t *testing.T) {
	server, original := spawn(t, demo.New(1), terrane.Config{})
	client, copied := spawn(t, demo.New(1), terrane.Config{})
	require.NoError(t, errors.Join(server.Settle(t.Context()), client.Settle(t.Context()), server.Step()))
	airborne := 0
	for tick := range 400 {
		if tick%170 == 100 {
			require.NoError(t, original.SetVelocity(geom.V(-3, 5, 1), geom.Vec3{}))
		}
		require.NoError(t, copied.SetPose(fixture.Must(original.Motion()).Pose))
		if footing := fixture.Must(original.Footing()); !footing.Grounded {
			require.NoError(t, copied.SetVelocity(footing.Thrown, geom.Vec3{}))
			airborne++
		}
		for _, c := range []physics.Character{original, copied} {
			require.NoError(t, c.Move(geom.V(4*geom.Cos(float64(tick)/30), 0, 4*geom.Sin(float64(tick)/30))))
			if tick%85 == 20 {
				require.NoError(t, c.Jump(4))
			}
		}
		require.NoError(t, errors.Join(server.Step(), client.Step()))
		want, got := fixture.Must(original.Motion()), fixture.Must(copied.Motion())
		require.InDelta(t, 0, want.Position.Sub(got.Position).Len(), 1e-9, "tick %d", tick)
	}
	assert.InDelta(t, 250, airborne, 120)
}

func TestCloseEndsWhatIsAttached(t *testing.T) {
	w, _ := spawn(t, demo.New(1), terrane.Config{})
	solver := fixture.Must(rigid.Attach(w.Physics(), rigid.Config{Workers: 4}))
	system := fixture.Must(destruction.Attach(w, solver, destruction.Config{}))
	workers := func() bool {
		var stacks strings.Builder
		require.NoError(t, pprof.Lookup("goroutine").WriteTo(&stacks, 2))
		return strings.Contains(stacks.String(), "rigid/internal/pool")
	}
	require.Eventually(t, workers, time.Minute, time.Millisecond)

	require.NoError(t, w.Close())
	assert.Eventually(t, func() bool { return !workers() }, time.Minute, time.Millisecond)
	require.ErrorIs(t, system.Blast(destruction.Blast{Radius: 1}), collision.ErrClosed)
	assert.NoError(t, errors.Join(solver.Close(), system.Close()))
}
