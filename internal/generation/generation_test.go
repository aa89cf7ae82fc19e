package generation

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyTheSameCallInTheSameTickGetsAGenerationAgain(t *testing.T) {
	var g Issuer
	issue := func() (all []uint32) {
		for tick := range uint64(3) {
			for call := range uint64(3) {
				all = append(all, g.Next(7, 0, call, tick))
			}
		}
		return all
	}
	first, distinct := issue(), map[uint32]bool{0: true}
	assert.Equal(t, first, issue())
	for _, generation := range first {
		distinct[generation] = true
	}
	assert.Len(t, distinct, 1+len(first))
}

func TestASceneThatIsBuiltBeforeTheFirstTickCounts(t *testing.T) {
	var g Issuer
	assert.Equal(t, []uint32{1, 2, 1}, []uint32{g.Next(0, 0, 51, 0), g.Next(0, 1, 52, 0), g.Next(1, 0, 53, 0)})
}
