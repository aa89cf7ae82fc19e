package zones_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/zones"
)

func TestInMemoryOnlyTheHolderWritesUntilItCloses(t *testing.T) {
	var memory zones.Memory
	a, b := fixture.Must(memory.Join("a")), fixture.Must(memory.Join("b"))
	holder := func(s store.Shared) string {
		holdings, _, err := s.Claim(t.Context(), []store.Claim{{Want: store.Own}})
		require.NoError(t, err)
		return holdings[0].Holder
	}
	changes := []store.Change{{Record: store.Record{Kind: "crate", ID: 1}}, {Record: store.Record{Kind: entity.RecordKind, ID: 1}}}
	require.Equal(t, []string{"a", "a"}, []string{holder(a), holder(b)})
	require.NoError(t, a.Commit(t.Context(), changes))
	require.ErrorIs(t, b.Commit(t.Context(), changes), store.ErrNotHeld)

	require.NoError(t, a.Close())
	require.ErrorIs(t, a.Lease(), store.ErrClosed)
	require.ErrorIs(t, a.Commit(t.Context(), changes), store.ErrClosed)
	assert.Equal(t, "b", holder(b))
	require.NoError(t, b.Commit(t.Context(), changes))

	next := fixture.Must(memory.Join("next"))
	assert.Equal(t, a.Number(), next.Number())
	assert.Greater(t, next.Fence(), b.Fence())
}
