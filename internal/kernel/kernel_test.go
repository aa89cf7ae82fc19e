package kernel

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// When it runs out of registers, the generator takes those of AVX-512, and the result still runs on a CPU that has them.
func TestKernelsUseOnlyTheRegistersOfAVX2(t *testing.T) {
	module, beyond, kernels := os.DirFS("../.."), regexp.MustCompile(`\b([XY](1[6-9]|[23]\d)|Z\d+|K[0-7])\b`), 0
	require.NoError(t, fs.WalkDir(module, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".s" {
			return err
		}
		text, err := fs.ReadFile(module, name)
		assert.Empty(t, string(beyond.Find(text)), name)
		kernels++
		return err
	}))
	assert.NotZero(t, kernels)
}
