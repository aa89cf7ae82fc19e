package stored

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/internal/fixture"
)

func readOverlay(t *testing.T, name string) (overlay destruction.Overlay) {
	require.NoError(t, overlay.UnmarshalBinary(frozen(name)))
	return overlay
}

func TestAnOverlayKeepsEveryValue(t *testing.T) {
	for _, name := range frozenNames(t, "*.overlay") {
		t.Run(name, func(t *testing.T) {
			assertKept(t, flatten(frozen(name)), flatten(fixture.Must(readOverlay(t, name).MarshalBinary())))
		})
	}
}

func TestALoadedOverlayHasItsDamageRubbleAndPieces(t *testing.T) {
	g := restored(t, "lockstep-39.snapshot")
	for _, name := range []string{"before.overlay", "after.overlay", "late.overlay"} {
		overlay, stored := readOverlay(t, name), flatten(frozen(name))
		require.NoError(t, g.ruin.Load(overlay))
		assert.Equal(t, overlay.Hash(), g.ruin.Overlay().Hash(), name)
		assert.Len(t, stored["overlay.Loose[].Lump.ID"], g.ruin.Stats().Pieces, name)
		assert.Len(t, stored["overlay.Sites[].Rubble[].ID"], g.ruin.Stats().Rubble, name)
	}
}

func TestADeltaLeadsFromOneOverlayToTheNext(t *testing.T) {
	g, before, delta := restored(t, "lockstep-39.snapshot"), readOverlay(t, "before.overlay"), frozen("between.delta")
	require.NoError(t, g.ruin.Load(before))
	require.NoError(t, g.ruin.Apply(delta))
	assert.Equal(t, readOverlay(t, "after.overlay").Hash(), g.ruin.Overlay().Hash())
	assertKept(t, flatten(delta), flatten(g.ruin.Overlay().Since(before)))
}
