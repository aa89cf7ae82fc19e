package stored

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARestoredSnapshotRunsOnTheSameEachTime(t *testing.T) {
	for _, name := range frozenNames(t, "*.snapshot") {
		t.Run(name, func(t *testing.T) { assert.Equal(t, restored(t, name).goOn(t), restored(t, name).goOn(t)) })
	}
}
