package bake

import (
	"image"
	"image/color"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/pack"
)

// hamlet is the scene of the frozen pack of version 4.
func hamlet(t *testing.T) string {
	t.Helper()
	const scene = `name = "hamlet"
landblock_size = 16
terrain = { file = "a.asc", material_map = "a.png", material = 9 }
marker = [{ name = "well", position = [1, 2, 3] }]
instance = [{ file = "inn.gltf", id = 7, position = [9, 40, 1] }, { file = "street.obj", position = [1, 60, 9] }]
`
	stripes := picture(t, image.NewNRGBA(image.Rect(0, 0, 2, 1)), func(x, _ int) color.Color { return color.NRGBA{0, 255, 255, uint8(255 * x)} })
	return folder(t, "a.toml", scene+materialTables, "a.asc", asc(9, 9, 2, slope), "a.png", stripes, "inn.gltf", inn(), "street.obj", street(2, "ice", "stone"))
}

func TestAPackOfVersion4OpensWholeAndItsSceneKeepsItsFingerprint(t *testing.T) {
	frozen, today := fixture.Must(pack.Open("../../testdata/v4/hamlet.pack")), bakeFile(t, hamlet(t))
	defer frozen.Close()
	summary, err := frozen.Verify(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []int64{4, 3, 1}, []int64{int64(summary.Version), summary.Cells, summary.Markers})
	assert.Positive(t, summary.Buildings)
	assert.Equal(t, "hamlet", frozen.Name())
	for id := range today.blocks {
		assert.Equal(t, hashOf(t, today.Pack, id), hashOf(t, frozen, id), id)
	}
	assert.Len(t, fixture.Must(frozen.Load(t.Context(), landblock.ID{}, landblock.Far)).Terrain.Frictions, 1)
	assert.Equal(t, frozen.Fingerprint().Data, today.Fingerprint().Data, "stores that have the old one would be refused")
}
