package terrane_test

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"testing"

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
	"github.com/terrane/terrane/landblock/pack"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/staging"
	"github.com/terrane/terrane/streamer"
)

func errorOf[T any](_ T, err error) error { return err }

func TestWhatWasNeverMadeIsABadArgument(t *testing.T) {
	w, _ := spawn(t, demo.New(1), terrane.Config{})
	var saved terrane.Snapshot
	require.NoError(t, w.Save(&saved))
	var file, refused bytes.Buffer
	require.NoError(t, replay.WriteSnapshot(&file, &saved, w, "demo"))
	var unopened *pack.Pack
	record := fixture.Must(landblock.Prepare(w.Grid(), landblock.ID{}, landblock.Content{}))
	for call, err := range map[string]error{
		"New":                   errorOf(terrane.New(unopened, terrane.Config{})),
		"Save":                  w.Save(nil),
		"Restore":               w.Restore(nil),
		"physics.New":           errorOf(physics.New(nil, physics.Config{})),
		"physics Save":          w.Physics().Save(nil),
		"physics Restore":       w.Physics().Restore(nil),
		"streamer.New":          errorOf(streamer.New(nil, nil, streamer.Config{})),
		"streamer Save":         w.Streamer().Save(nil),
		"streamer Restore":      w.Streamer().Restore(nil, nil),
		"streamer Commit":       errorOf(w.Streamer().Commit(nil)),
		"Publish":               errorOf(staging.Publish(nil, record)),
		"Retire":                new(staging.Publication).Retire(nil, landblock.ID{}),
		"Record, no world":      errorOf(replay.Record(nil, io.Discard, replay.Config{})),
		"Record, no writer":     errorOf(replay.Record(w, nil, replay.Config{})),
		"Compare":               errorOf(replay.Compare(nil, nil)),
		"WriteSnapshot, nil":    replay.WriteSnapshot(&refused, nil, w, ""),
		"WriteSnapshot, empty":  replay.WriteSnapshot(&refused, new(terrane.Snapshot), w, ""),
		"WriteSnapshot, world":  replay.WriteSnapshot(&refused, &saved, nil, ""),
		"WriteSnapshot, writer": replay.WriteSnapshot(nil, &saved, w, ""),
		"ReadSnapshot":          errorOf(replay.ReadSnapshot(t.Context(), &file, nil)),
	} {
		assert.ErrorIs(t, err, collision.ErrArgument, call)
	}
	assert.Zero(t, refused.Len())
	assert.Nil(t, destruction.Of(nil))
	require.ErrorIs(t, unopened.Close(), fs.ErrInvalid)
	require.NoError(t, w.Step())
}

func TestSavingAClosedWorldLeavesTheSnapshotAsItWas(t *testing.T) {
	w, _ := spawn(t, demo.New(1), terrane.Config{})
	var saved terrane.Snapshot
	require.NoError(t, errors.Join(w.Step(), w.Save(&saved), w.Step(), w.Close()))
	require.ErrorIs(t, w.Save(&saved), collision.ErrClosed)
	assert.EqualValues(t, 1, saved.Tick())
}

func TestAFileSaysWhichWorldLacksASource(t *testing.T) {
	sourced, _ := spawn(t, demo.New(1), terrane.Config{})
	bare, _ := spawn(t, nil, terrane.Config{})
	carry := func(from, to *terrane.World, name string) error {
		var saved terrane.Snapshot
		var file bytes.Buffer
		require.NoError(t, from.Save(&saved))
		require.NoError(t, replay.WriteSnapshot(&file, &saved, from, name))
		return errorOf(replay.ReadSnapshot(t.Context(), &file, to))
	}
	require.EqualError(t, carry(sourced, bare, ""), "wrong world: it was made on a world with no name; this one has no source")
	require.EqualError(t, carry(bare, sourced, "empty"), `wrong world: it was made on "empty"; that had no source, and this one has`)
}

func TestAMaterialThatIsOnlyNamedSaysWhereToGetOne(t *testing.T) {
	part := destruction.Part{Shape: shape.Box(geom.V(1, 1, 1)), Material: destruction.Material{Name: "brick"}}
	_, err := destruction.NewModel(destruction.ModelDef{Parts: []destruction.Part{part}})
	require.ErrorIs(t, err, collision.ErrArgument)
	assert.Regexp(t, `^bad argument: part 0: the strength.* "brick" .*System.Material`, err.Error())
}

func TestNothingAttachesToAClosedWorldOrThroughAnothersSolver(t *testing.T) {
	var worlds [3]*terrane.World
	for i := range worlds {
		worlds[i], _ = spawn(t, nil, terrane.Config{})
	}
	own, other := fixture.Must(rigid.Attach(worlds[0].Physics(), rigid.Config{})), fixture.Must(rigid.Attach(worlds[1].Physics(), rigid.Config{}))
	require.ErrorIs(t, errorOf(destruction.Attach(worlds[0], other, destruction.Config{})), collision.ErrArgument)

	require.NoError(t, worlds[0].Close())
	require.NoError(t, worlds[2].Close())
	assert.ErrorIs(t, errorOf(destruction.Attach(worlds[0], own, destruction.Config{})), collision.ErrClosed)
	assert.ErrorIs(t, errorOf(rigid.Attach(worlds[2].Physics(), rigid.Config{Workers: 2})), collision.ErrClosed)
}
