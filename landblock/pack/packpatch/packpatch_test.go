package packpatch

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"
	"pgregory.net/rapid"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock/bake"
	"github.com/terrane/terrane/landblock/internal/packfile"
	"github.com/terrane/terrane/landblock/pack"
)

// town has eight buildings in each of side × side landblocks: some of shapes that all share, and some of their own.
func town(side int) (buildings []bake.Instance) {
	for i := range 8 * side * side {
		random := func(salt uint64) float64 { return float64(rng.Hash(uint64(i), salt)%1000) / 1000 }
		size := geom.V(float64(2+i%5), 3, 4)
		if i%8 == 0 {
			size.Y += float64(i) / 1000
		}
		at := geom.V(float64(i/8%side)*192+20+150*random(1), 9*random(2), float64(i/8/side)*192+20+150*random(3))
		buildings = append(buildings, bake.Instance{Box: size, Position: at})
	}
	return buildings
}

func baked(t testing.TB, buildings []bake.Instance) []byte {
	path := filepath.Join(t.TempDir(), "town.pack")
	fixture.Must((&bake.Scene{Instances: buildings}).Bake(t.Context(), path, bake.Config{}))
	return fixture.Must(os.ReadFile(path))
}

func diff(t testing.TB, old, next []byte, config Config) []byte {
	var patch bytes.Buffer
	require.NoError(t, Diff(t.Context(), &patch, bytes.NewReader(old), bytes.NewReader(next), config))
	made, err := apply(t, old, patch.Bytes())
	require.NoError(t, err)
	require.True(t, bytes.Equal(next, made))
	return patch.Bytes()
}

func apply(t testing.TB, old, patch []byte) ([]byte, error) {
	var made bytes.Buffer
	err := Apply(t.Context(), &made, bytes.NewReader(old), bytes.NewReader(patch))
	return made.Bytes(), err
}

func frozen(name string) []byte { return fixture.Must(os.ReadFile(filepath.FromSlash(name))) }

func TestAPatchCostsWhatChanged(t *testing.T) {
	buildings := town(34)
	old := baked(t, buildings)
	for name, test := range map[string]struct {
		change func([]bake.Instance) []bake.Instance
		limit  int
	}{
		"nothing":              {func(b []bake.Instance) []bake.Instance { return b }, 200},
		"moved a little":       {func(b []bake.Instance) []bake.Instance { b[9].Position.X += 3; return b }, 800},
		"moved far":            {func(b []bake.Instance) []bake.Instance { b[8].Position.Z += 6200; return b }, 4000},
		"moved to empty space": {func(b []bake.Instance) []bake.Instance { b[9].Position.X -= 500; return b }, 4000},
		"of a new shape":       {func(b []bake.Instance) []bake.Instance { b[9].Box.X = 9; return b }, 4000},
		"removed":              {func(b []bake.Instance) []bake.Instance { return slices.Delete(b, 8, 9) }, 4000},
	} {
		patch := diff(t, old, baked(t, test.change(slices.Clone(buildings))), Config{})
		t.Logf("%s: %d bytes of %d", name, len(patch), len(old))
		assert.Less(t, len(patch), test.limit, name)
	}
}

func TestAnyPackBecomesAnyOther(t *testing.T) {
	packs := [][]byte{frozen("../../../testdata/v1/hill.pack"), frozen("../../../testdata/v1/everything.pack"), baked(t, town(1)), baked(t, town(3))}
	for _, old := range packs {
		for _, next := range packs {
			diff(t, old, next, Config{})
			diff(t, old, next, Config{Portable: true})
		}
	}
}

// If this fails after an upgrade of the compressor, patches that players already have would be refused.
func TestAVersionOnePatchStillApplies(t *testing.T) {
	made, err := apply(t, frozen("testdata/town.pack"), frozen("testdata/v1.patch"))
	require.NoError(t, err)
	p, err := pack.New(t.Context(), "made", bytes.NewReader(made), int64(len(made)))
	require.NoError(t, err)
	assert.EqualValues(t, 73, fixture.Must(p.Verify(t.Context())).Statics)
}

func TestWhatDoesNotFitIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	old, patch := frozen("testdata/town.pack"), frozen("testdata/v1.patch")
	next := fixture.Must(apply(t, old, patch))
	flip := func(data []byte, at int) []byte {
		data = bytes.Clone(data)
		data[at] ^= 2
		return data
	}
	refused := func(want error, old, patch []byte) {
		t.Helper()
		made, err := apply(t, old, patch)
		assert.ErrorIs(t, err, want)
		assert.Empty(t, made)
	}
	refused(ErrApplied, next, patch)
	refused(ErrOtherPack, frozen("../../../testdata/v1/hill.pack"), patch)
	refused(ErrOtherPack, flip(old, 500), patch)
	refused(pack.ErrNotPack, patch, patch)
	refused(ErrNotPatch, old, old)
	refused(ErrNotPatch, old, nil)
	refused(ErrVersion, old, flip(patch, 8))
	for at := 12; at < len(patch); at++ {
		refused(ErrDamaged, old, flip(patch, at))
		refused(ErrDamaged, old, patch[:at])
	}
	for _, pair := range [][2][]byte{{flip(old, 300), next}, {old, flip(next, 300)}, {old, next[:len(next)-1]}} {
		assert.ErrorIs(t, Diff(t.Context(), io.Discard, bytes.NewReader(pair[0]), bytes.NewReader(pair[1]), Config{}), pack.ErrDamaged)
	}
}

func TestAFailedPatchLeavesItsOutputAsItWas(t *testing.T) {
	path := filepath.Join(t.TempDir(), "world.pack")
	require.NoError(t, os.WriteFile(path, frozen("testdata/town.pack"), 0o666))
	require.NoError(t, ApplyFile(t.Context(), path, path, "testdata/v1.patch"))
	patched := frozen(path)
	assert.ErrorIs(t, ApplyFile(t.Context(), path, path, "testdata/v1.patch"), ErrApplied)
	assert.Equal(t, patched, frozen(path))
	assert.Len(t, fixture.Must(os.ReadDir(filepath.Dir(path))), 1)
}

func TestTheSorterMergesRunsFromItsFile(t *testing.T) {
	s := &sorter{compare: byContent}
	defer s.close()
	var want, got []pairing
	for i := range uint64(2*runLength + 5) {
		want = append(want, pairing{packfile.Ref{Offset: int64(i), Size: 2, Sum: rng.Hash(i)}, packfile.Ref{Offset: 3, Size: 4, Sum: i}, opNear})
		s.add(want[i])
	}
	assert.Len(t, s.batch, 5)
	require.NoError(t, s.each(func(p pairing) error { got = append(got, p); return nil }))
	slices.SortFunc(want, byContent)
	assert.True(t, slices.Equal(want, got))
}

func TestADeltaGivesItsDataAndCostsItsEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := make([]byte, rapid.IntRange(0, 3000).Draw(t, "size"))
		for i := range base {
			base[i] = byte(rng.Hash(uint64(i)))
		}
		data, edits := bytes.Clone(base), rapid.IntRange(0, 4).Draw(t, "edits")
		for range edits {
			at := rapid.IntRange(0, len(data)).Draw(t, "at")
			data = slices.Replace(data, at, rapid.IntRange(at, len(data)).Draw(t, "end"), rapid.SliceOfN(rapid.Byte(), 0, 20).Draw(t, "new")...)
		}
		delta := appendDelta(nil, base, data)
		in := newInstructions(bytes.NewReader(delta))
		assert.True(t, bytes.Equal(data, in.delta(base)))
		assert.NoError(t, in.err)
		assert.Zero(t, in.Buffered())
		assert.LessOrEqual(t, len(delta), 20+120*edits)
	})
}

// FuzzApply takes instructions, and wraps them as a sound patch would be, since few inputs would pass its checksum.
func FuzzApply(f *testing.F) {
	old, patch := frozen("testdata/town.pack"), frozen("testdata/v1.patch")
	next := fixture.Must(apply(f, old, patch))
	compressor := fixture.Must(zstd.NewWriter(nil, zstd.WithWindowSize(window), zstd.WithEncoderConcurrency(1)))
	f.Add(fixture.Must(fixture.Must(zstd.NewReader(nil)).DecodeAll(patch[headerSize:len(patch)-sumSize], nil)), true)
	f.Add(patch[:len(patch)-sumSize], false)
	f.Fuzz(func(t *testing.T, data []byte, wrap bool) {
		if wrap {
			data = compressor.EncodeAll(data, bytes.Clone(patch[:headerSize]))
		}
		made, err := apply(t, old, binary.LittleEndian.AppendUint64(slices.Clip(data), xxh3.Hash(data)))
		if err == nil && wrap {
			require.Equal(t, next, made)
		}
	})
}

// FuzzDiff checks that whatever is taken for a pack comes out of its patch unchanged.
func FuzzDiff(f *testing.F) {
	hill, town := frozen("../../../testdata/v1/hill.pack"), frozen("testdata/town.pack")
	f.Add(hill, frozen("../../../testdata/v1/everything.pack"))
	f.Add(town, fixture.Must(apply(f, town, frozen("testdata/v1.patch"))))
	f.Fuzz(func(t *testing.T, old, next []byte) {
		var patch bytes.Buffer
		if Diff(t.Context(), &patch, bytes.NewReader(old), bytes.NewReader(next), Config{}) == nil {
			require.Equal(t, next, fixture.Must(apply(t, old, patch.Bytes())))
		}
	})
}
