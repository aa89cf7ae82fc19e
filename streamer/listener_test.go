package streamer_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

type heard []string

func (h *heard) Committed(was, now *landblock.Record) {
	*h = append(*h, fmt.Sprint(was.Detail(), " to ", now.Detail()))
}

func (h *heard) EditedAbsent(id landblock.ID, _, _ edit.Set) { *h = append(*h, id.String()) }

func TestAListenerHearsTheSameWhateverHasBeenSavedAndNothingOfARestore(t *testing.T) {
	for _, saved := range []bool{false, true} {
		w := fixture.Must(terrane.Open(nil, new(store.Memory), terrane.Config{Streaming: streamer.Config{Synchronous: true}}))
		t.Cleanup(func() { assert.NoError(t, w.Close()) })
		post := landblock.Static{Shape: shape.Sphere(1), Position: w.Grid().Point(9, 9, 0)}
		fixture.Must(w.Streamer().PutStatic(landblock.ID{I: 1}, post))
		if saved {
			require.NoError(t, w.Saver().Save().Wait(t.Context()))
		}
		require.NoError(t, w.Step())
		fixture.Must(w.Streamer().PutStatic(landblock.ID{I: 2}, post))

		var got heard
		var before terrane.Snapshot
		w.Streamer().AddListener(&got)
		require.NoError(t, w.Save(&before))
		fixture.Must(w.Streamer().Put(fixture.Must(landblock.Prepare(w.Grid(), landblock.ID{}, landblock.Content{}))))
		require.NoError(t, w.Edit(func(b *edit.Batch) { b.Load(edit.Set{}) }))
		require.NoError(t, w.Restore(&before))
		assert.Equal(t, heard{"absent to near", "[1,0]", "[2,0]"}, got, "saved: %v", saved)
	}
}
