package heightmap

import (
	"fmt"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/landblock/bake/internal/tifftest"
)

const auxiliaryText = `<?xml version="1.0" encoding="ISO-8859-1"?>
<PAMDataset>
  <SRS dataAxisToSRSAxisMapping="1,2">PROJCS["x",UNIT["foot",0.3048]]</SRS>
  <GeoTransform>  5.0e+05,  1.0e+01,  0.0e+00,  4.0e+06,  0.0e+00, -1.0e+01</GeoTransform>
  <PAMRasterBand band="2"><NoDataValue>2</NoDataValue></PAMRasterBand>
  <PAMRasterBand band="1">
    <NoDataValue>1.00000000000000E+00</NoDataValue> <Offset>5</Offset> <Scale>0.5</Scale> <UnitType>m</UnitType>
  </PAMRasterBand>
</PAMDataset>`

func plainTIFF() string { return string(tifftest.Image{Width: 2, Height: 2, Value: counting}.Bytes()) }

func TestAnAuxiliaryFileSaysWhatAMapDoesNot(t *testing.T) {
	placedItself, _ := mustOpen(t, "a.tif", string(with(nil).Bytes()))
	padded := auxiliaryText + strings.Repeat(" ", 2*maxSidecar)
	m, values := mustOpen(t, "a.tif", plainTIFF(), "a.tif.aux.xml", padded)
	assert.Equal(t, []float64{hole, 6, 6.5, 7}, values)
	assert.Equal(t, placedItself.grid, m.grid)
	assert.InDeltaSlice(t, []float64{3.048, 1}, []float64{m.Spacing.Column, m.Unit}, 1e-9)

	m, values = mustOpen(t, "a.tif", string(with(fields{42112: metadata("scale", "2")}).Bytes()), "a.tif.aux.xml", auxiliaryText)
	assert.Equal(t, []float64{hole, 4, 6, 8}, values)
	assert.Equal(t, 10.0, m.Spacing.Column)

	for _, text := range []string{"", "<PAMDataset><GeoTransform>0,1,0,0,0,1</GeoTransform></PAMDataset>"} {
		m, values = mustOpen(t, "a.tif", plainTIFF(), "a.tif.aux.xml", text)
		assert.Equal(t, []float64{1, 2, 3, 4}, values)
		assert.True(t, m.Unitless)
	}
}

func TestTheBandsOfAnAuxiliaryFileAreNotThoseOfEncodedHeights(t *testing.T) {
	m, err := Open(t.Context(), folder(t, "a.png", string(colourRow(t, 128, 1, 0, 255)), "a.png.aux.xml", auxiliaryText), Options{Encoding: Terrarium})
	require.NoError(t, err)
	defer m.Close()
	assert.Equal(t, Summary{Min: 1, Max: 1}, *m.summary)
	assert.InDelta(t, 3.048, m.Spacing.Column, 1e-9)
}

func TestADamagedAuxiliaryFileIsRefusedByName(t *testing.T) {
	for old, bad := range map[string]string{"</PAMDataset>": "", ">0.5<": ">0<", ">5<": ">five<", "1.00000000000000E+00": "none", ", -1.0e+01": ""} {
		err := refusal(t, "a.tif", plainTIFF(), "a.tif.aux.xml", strings.Replace(auxiliaryText, old, bad, 1))
		assert.ErrorContains(t, err, "a.tif.aux.xml", old)
	}
	err := refusal(t, "a.tif", plainTIFF(), "a.tif.aux.xml", strings.Repeat(" ", maxAuxiliary+1))
	assert.ErrorContains(t, err, fmt.Sprint("limit of ", maxAuxiliary))
}

func FuzzAuxiliary(f *testing.F) {
	f.Add(auxiliaryText)
	image := []byte(plainTIFF())
	f.Fuzz(func(t *testing.T, text string) {
		src := memory("a.tif", image)
		src.folders = []fs.FS{fstest.MapFS{"a.tif.aux.xml": {Data: []byte(text)}}}
		m, err := open(t.Context(), src, Options{})
		if err != nil {
			require.NotContains(t, err.Error(), "\n")
			return
		}
		require.False(t, math.IsNaN(m.summary.Max-m.summary.Min+m.Spacing.Column*m.Spacing.Row*m.Unit))
	})
}
