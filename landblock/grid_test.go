package landblock

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLandblocksAreOrderedByRowWithTheNegativeFirst(t *testing.T) {
	ids := []ID{{I: -1, J: 1}, {I: 2}, {I: -2}, {I: 5, J: -1}}
	slices.SortFunc(ids, ID.Compare)
	assert.Equal(t, []ID{{I: 5, J: -1}, {I: -2}, {I: 2}, {I: -1, J: 1}}, ids)
}
