package edit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
)

func TestEditedLayersReachRecordsAndReplicas(t *testing.T) {
	root, id := village(landblock.Grid{}), landblock.ID{}
	ore := landblock.DataLayer{Name: "ore", Encoded: "tin"}
	fog := landblock.DataLayer{Name: "fog", Encoded: "thick", Bounds: geom.Box{Max: geom.V(9, 50, 9)}}
	both := fixture.Must(edited(root, edit.Set{}, func(b *edit.Batch) { b.PutLayer(id, ore); b.PutLayer(id, fog) }))
	one := fixture.Must(edited(root, both, func(b *edit.Batch) { b.RestoreLayer(id, "fog") }))

	record := root.Record(id).WithEdits("", both.Of(id))
	assert.Equal(t, []landblock.DataLayer{fog, ore}, record.DataLayers())
	assert.Equal(t, []landblock.DataLayer{fog}, record.Far().DataLayers())
	assert.Equal(t, 50.0, record.Far().Bounds().Max.Y)
	assert.Equal(t, fixture.Must(landblock.PrepareFar(root.Grid(), id, record.Content())).Hash(), record.Far().Hash())
	assert.Equal(t, root.Record(id).WithEdits("", one.Of(id)).Hash(), record.WithEdits("", one.Of(id)).Hash())

	replica := edit.Set{}
	for _, next := range []edit.Set{both, one, {}} {
		replica = fixture.Must(edited(root, replica, func(b *edit.Batch) { b.Apply(next.Since(replica)) }))
		require.Equal(t, next.Hash(), replica.Hash())
	}

	fog.Bounds.Max.X = 200
	_, err := edited(root, one, func(b *edit.Batch) { b.PutLayer(id, fog) })
	assert.ErrorContains(t, err, "reach beyond the landblock")
}
