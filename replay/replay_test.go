package replay_test

import (
	"bytes"
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// Under wasm the runtime keeps a goroutine for events from JavaScript.
func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("runtime.handleEvent"))
}

// held is a source that gives nothing until it is let.
type held struct {
	*downs
	until chan struct{}
}

func (h *held) Load(ctx context.Context, id landblock.ID, detail landblock.Detail) (landblock.Content, error) {
	<-h.until
	return h.downs.Load(ctx, id, detail)
}

// record returns the file of a game that is recorded from before it is built.
func record(t *testing.T, streaming streamer.Config, play func(*game, *replay.Recorder)) []byte {
	var file bytes.Buffer
	g := &game{World: fixture.Must(terrane.New(newDowns(0), terrane.Config{Streaming: streaming}))}
	recorder := fixture.Must(replay.Record(g.World, &file, replay.Config{World: "downs", KeyframeTicks: 100}))
	g.solver = fixture.Must(rigid.Attach(g.Physics(), rigid.Config{Workers: 2, SubSteps: 3}))
	g.build()
	play(g, recorder)
	require.NoError(t, errors.Join(recorder.Close(), g.solver.Close(), g.Close()))
	return file.Bytes()
}

func play(t *testing.T, file []byte) *replay.Player {
	return fixture.Must(fixture.Must(replay.ReadRecording(bytes.NewReader(file))).Play(t.Context(), newDowns(0)))
}

func TestARunWithRealWorkersEditsAndARestoreReplaysAndSeeks(t *testing.T) {
	var hashes []uint64
	var last uint64
	file := record(t, streamer.Config{Workers: 3}, func(g *game, _ *replay.Recorder) {
		var snapshot terrane.Snapshot
		hashes = g.riot(430, true)
		require.NoError(t, g.Save(&snapshot))
		hashes = append(hashes, g.riot(70, true)...)
		require.NoError(t, g.Restore(&snapshot))
		hashes = append(hashes, g.riot(400, true)...)
		require.NoError(t, g.car.Remove())
		last = fixture.Must(g.Hash())
		_, err := replay.Record(g.World, new(bytes.Buffer), replay.Config{})
		assert.ErrorIs(t, err, replay.ErrRecording)
	})
	p := play(t, file)
	assert.Equal(t, last, fixture.Must(p.Finish()))
	for _, tick := range []uint64{900, 1, 500, 501, 99, 100, 101, 777, 499} {
		require.NoError(t, p.Seek(tick))
		require.Equal(t, hashes[tick-1], fixture.Must(p.Physics().Hash()), tick)
	}
	assert.ErrorIs(t, p.Seek(901), collision.ErrArgument)
}

func TestARecordingPlaysUpToACutAndRefusesDamage(t *testing.T) {
	fixture.SkipUnderRace(t)
	file := record(t, slowly, func(g *game, _ *replay.Recorder) { g.run(200) })
	most := uint64(0)
	for k := 1; k < 12; k++ {
		cut := k * len(file) / 12
		recording, err := replay.ReadRecording(bytes.NewReader(file[:cut]))
		require.NoError(t, err)
		p := fixture.Must(recording.Play(t.Context(), newDowns(0)))
		fixture.Must(p.Finish())
		require.False(t, recording.Whole())
		require.Equal(t, recording.Ticks(), p.Tick())
		require.GreaterOrEqual(t, p.Tick(), most)
		most = p.Tick()

		damaged := bytes.Clone(file)
		damaged[cut] ^= 4
		_, err = replay.ReadRecording(bytes.NewReader(damaged))
		require.ErrorIs(t, err, replay.ErrFormat)
	}
	assert.Greater(t, most, uint64(150))

	newer := bytes.Clone(file)
	newer[len("terrane recording\n")] = 99
	for text, message := range map[string]string{"": "not a terrane recording", string(file[:30]): "ends before", string(newer): "version 99"} {
		_, err := replay.ReadRecording(bytes.NewReader([]byte(text)))
		assert.ErrorContains(t, err, message)
	}
}

func TestTheWrongWorldIsRefusedByName(t *testing.T) {
	recording := fixture.Must(replay.ReadRecording(bytes.NewReader(record(t, slowly, func(g *game, _ *replay.Recorder) { g.run(5) }))))
	for _, source := range []landblock.Source{nil, demo.New(1), newDowns(0.01)} {
		p, err := recording.Play(t.Context(), source)
		if err == nil {
			_, err = p.Finish()
		}
		assert.ErrorIs(t, err, replay.ErrWrongWorld)
		assert.ErrorContains(t, err, `"downs"`)
	}
}

func TestAnOlderRecordingOpensAndSaysItCannotBeVerified(t *testing.T) {
	recording := fixture.Must(replay.ReadRecording(bytes.NewReader(record(t, slowly, func(g *game, _ *replay.Recorder) { g.run(50) }))))
	replay.Age(recording)
	assert.Equal(t, uint64(50), recording.Ticks())
	_, err := recording.Play(t.Context(), newDowns(0))
	assert.ErrorIs(t, err, replay.ErrUnverifiable)
}

func TestAChangeThatWasNotRecordedIsADivergence(t *testing.T) {
	p := play(t, record(t, slowly, func(g *game, _ *replay.Recorder) { g.run(90) }))
	require.NoError(t, p.Seek(40))
	p.Physics().Random("stray", physics.Deterministic).Uint64()
	_, err := p.Finish()
	assert.Equal(t, replay.DivergedError{Tick: 41}, err)
}

func TestCompareNamesTheTickTheEntityAndTheField(t *testing.T) {
	fixture.SkipUnderRace(t)
	with := func(change func(*game)) *replay.Player {
		return play(t, record(t, slowly, func(g *game, recorder *replay.Recorder) {
			recorder.Label(g.boxes[9].Owner(), "the ninth box")
			g.run(250)
			change(g)
			g.run(100)
		}))
	}
	plain := with(func(*game) {})
	assert.Nil(t, fixture.Must(replay.Compare(plain, with(func(*game) {}))))
	for want, change := range map[string]func(*game){
		`tick 251: the ninth box: body.velocity`: func(g *game) { must(g.solver.AddImpulse(g.boxes[9], v(0, 9, 0))) },
		`tick 251: landblock [9,9]: content is absent`: func(g *game) {
			fixture.Must(g.Streamer().Put(fixture.Must(landblock.Prepare(grid, landblock.ID{I: 9, J: 9}, landblock.Content{}))))
		},
		`tick 251: the random streams`: func(g *game) { g.Physics().Random("x", physics.Deterministic).Uint64() },
	} {
		assert.Contains(t, fixture.Must(replay.Compare(plain, with(change))).String(), want)
	}
}
