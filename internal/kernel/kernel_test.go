package kernel

import (
	"io/fs"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The tests that compare kernels with their twins are skipped when the assembly is off.
func TestArm64RunsNEONUnlessToldNotTo(t *testing.T) {
	assert.Equal(t, runtime.GOARCH == "arm64" && os.Getenv("TERRANE_KERNEL") != "portable", Name() == "neon")
}

// When it runs out of registers, the generator takes those of AVX-512, and the result still runs on a CPU that has them.
func TestKernelsUseOnlyTheRegistersOfAVX2(t *testing.T) {
	module, beyond, kernels := os.DirFS("../.."), regexp.MustCompile(`\b([XY](1[6-9]|[23]\d)|Z\d+|K[0-7])\b`), 0
	require.NoError(t, fs.WalkDir(module, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, "_amd64.s") {
			return err
		}
		text, err := fs.ReadFile(module, name)
		assert.Empty(t, string(beyond.Find(text)), name)
		kernels++
		return err
	}))
	assert.NotZero(t, kernels)
}
