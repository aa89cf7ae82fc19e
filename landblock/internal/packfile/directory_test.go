package packfile

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/landblock"
)

func TestPagesSortByRowAndFindTheirLandblocksToTheEndsOfTheGrid(t *testing.T) {
	indices := []int32{math.MinInt32, -PageSide - 1, -1, 0, PageSide, math.MaxInt32}
	var dir Directory
	for _, j := range indices {
		for _, i := range indices {
			id := landblock.ID{I: i, J: j}
			page := Page{Key: PageOf(id)}
			col, row := within(id)
			page.Rows[row] = 1 << col
			assert.Equal(t, []landblock.ID{id}, slices.Collect(page.All()))
			dir.Pages = append(dir.Pages, page)
		}
	}
	decoded, err := DecodeDirectory(dir.Encode())
	require.NoError(t, err)
	assert.Equal(t, dir, decoded)

	slices.Reverse(dir.Pages)
	_, err = DecodeDirectory(dir.Encode())
	assert.ErrorContains(t, err, "out of order")
}
