package draco

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var errOverBudget = errors.New("over the budget")

func budget(left int64) func(int64) error {
	return func(bytes int64) error {
		if left -= bytes; left < 0 {
			return errOverBudget
		}
		return nil
	}
}

func testFile(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return data
}

// sample is a file that Draco's encoder wrote, and a hash of what its decoder reads. testdata/make.cc makes both.
type sample struct {
	name string
	data []byte
	ids  []uint32
	hash uint32
}

func samples(t testing.TB) (all []sample) {
	for line := range strings.Lines(string(testFile(t, "decoded.txt"))) {
		s := sample{ids: []uint32{0}}
		_, err := fmt.Sscan(line, &s.name, &s.hash)
		require.NoError(t, err)
		if s.data = testFile(t, s.name+".drc"); strings.HasSuffix(s.name, "extras") {
			s.ids = append(s.ids, 3)
		}
		all = append(all, s)
	}
	require.NotEmpty(t, all)
	return all
}

// faceKey is the same whichever corner comes first, but not if the winding is reversed.
func faceKey(coordinates []string) string {
	twice := slices.Concat(coordinates, coordinates)
	return min(strings.Join(twice[:9], " "), strings.Join(twice[3:12], " "), strings.Join(twice[6:15], " "))
}

func TestEveryEncodingGivesBackTheFaces(t *testing.T) {
	want := map[string]int{}
	for line := range strings.Lines(string(testFile(t, "faces.txt"))) {
		want[faceKey(strings.Fields(line))]++
	}
	for _, s := range samples(t) {
		m, err := Decode(s.data, []uint32{0}, budget(1<<20))
		require.NoError(t, err, s.name)
		got := map[string]int{}
		for face := range slices.Chunk(m.Indices, 3) {
			var coordinates []string
			for _, point := range face {
				for _, x := range m.Attributes[0].Values[3*point:][:3] {
					coordinates = append(coordinates, fmt.Sprint(int(math.Round(float64(x)))))
				}
			}
			got[faceKey(coordinates)]++
		}
		assert.Equal(t, want, got, s.name)
	}
}

func TestPointsHaveTheNumbersAndBitsThatDracoGivesThem(t *testing.T) {
	for _, s := range samples(t) {
		m, err := Decode(s.data, s.ids, budget(1<<20))
		require.NoError(t, err, s.name)
		words := m.Indices
		for _, a := range m.Attributes {
			for _, x := range a.Values {
				words = append(words, math.Float32bits(x))
			}
		}
		hash := uint32(2166136261)
		for _, word := range words {
			hash = (hash ^ word) * 16777619
		}
		assert.Equal(t, s.hash, hash, s.name)
	}
}

func header(method byte, rest ...byte) []byte {
	return append([]byte{'D', 'R', 'A', 'C', 'O', 2, 2, triangleMesh, method, 0, 0}, rest...)
}

func varint(n int) []byte { return binary.AppendUvarint(nil, uint64(n)) }

func TestPlainIndicesAreAsWideAsThePointsNeed(t *testing.T) {
	for points, indices := range map[int][]byte{
		1<<8 - 1: {0, 1, 200}, 1 << 8: {0, 0, 1, 0, 200, 0}, 1 << 16: {0, 1, 200, 1}, 1 << 21: {0, 0, 0, 0, 1, 0, 0, 0, 200, 0, 0, 0},
	} {
		m, err := Decode(slices.Concat(header(methodSequential, 1), varint(points), []byte{1}, indices, []byte{0}), nil, budget(100))
		require.NoError(t, err)
		assert.Equal(t, []uint32{0, 1, 200}, m.Indices)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	valid := testFile(t, "standard-parallelogram.drc")
	with := func(at int, b byte) []byte { return slices.Replace(slices.Clone(valid), at, at+1, b) }
	for want, data := range map[string][]byte{
		"does not start with DRACO":         with(0, 'd'),
		"version 2.1 of the bitstream":      with(6, 1),
		"a point cloud":                     with(7, 0),
		"connectivity method 2":             with(8, 2),
		"type 1 of Edgebreaker":             with(11, 1),
		"face 0 of 1 does not fit":          header(methodEdgebreaker, 0, 3, 1, 0, 1, 0, 0, 1, 0, 1, 1, 0),
		"3 symbols cannot make 5 faces":     header(methodEdgebreaker, 0, 3, 5, 0, 3, 0),
		"names point 3, but there are 3":    header(methodSequential, 1, 3, 1, 0, 1, 3),
		"it has no attribute 0":             header(methodSequential, 1, 3, 1, 0, 1, 2, 0),
		"100000001 faces is over the limit": header(methodSequential, varint(maxElements+1)...),
		"17 components is over the limit":   header(methodSequential, 0, 0, 1, 1, 1, 0, typeFloat32, 17, 0, 0, 0),
	} {
		_, err := Decode(data, []uint32{0}, budget(1<<20))
		assert.ErrorContains(t, err, want)
	}
	_, err := Decode(testFile(t, "valence-average-extras.drc"), []uint32{2}, budget(1<<20))
	assert.ErrorContains(t, err, "attribute 2: it holds normals")
}

func TestEveryTruncationIsNamed(t *testing.T) {
	for _, s := range samples(t) {
		whole, err := Decode(s.data, s.ids, budget(1<<20))
		require.NoError(t, err)
		for n := 0; n < len(s.data); n += 1 + n/20 {
			// What follows the attributes that are wanted is never read.
			if m, err := Decode(s.data[:n], s.ids, budget(1<<20)); !errors.Is(err, errTruncated) {
				require.Equal(t, whole, m, "%s cut at %d: %v", s.name, n, err)
			}
		}
	}
}

func TestBlowUpsAreRefusedBeforeAllocating(t *testing.T) {
	many := varint(maxElements)
	for _, data := range [][]byte{
		slices.Concat(header(methodSequential), many, []byte{3, 0}),
		slices.Concat(header(methodSequential, 0), many, []byte{1, 1, 1, 0, typeFloat32, 3, 0, 0, storedQuantized, 0, 1, 1}),
		slices.Concat(header(methodEdgebreaker, symbolsValence, 3), many, []byte{0}, many, []byte{0, 0, 1, 1, 0}, many),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Decode(data, []uint32{0}, budget(64<<20))
		runtime.ReadMemStats(&after)
		assert.ErrorIs(t, err, errOverBudget)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
	}
}

// requireSound checks that data is refused, or gives a mesh that is safe to use.
func requireSound(t *testing.T, data []byte, ids []uint32) {
	m, err := Decode(data, ids, budget(1<<20))
	if err != nil {
		require.NotContains(t, err.Error(), "\n")
		return
	}
	require.Zero(t, len(m.Indices)%3)
	if len(m.Indices) > 0 {
		require.Less(t, int(slices.Max(m.Indices)), m.Points)
	}
	for _, a := range m.Attributes {
		require.Equal(t, m.Points*a.Components, len(a.Values))
	}
}

// Few strings of symbols survive a fuzzer's other changes, so every short one is tried here.
func TestAnyStringOfSymbolsIsRefusedOrSound(t *testing.T) {
	const length, kinds = 6, int(noSymbol)
	// Flags that are all true or all false, and positions that are all zero, predicted by parallelograms.
	flags := [2][]byte{{1, 1, 1}, {255, 1, 1}}
	positions := []byte{
		1, 255, 0, walkDepthFirst, 1, 0, typeInt16, 3, 0, 0, storedIntegers,
		predictParallelogram, transformWrap, 1, codingRaw, 1, 1, 1, 64, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0,
	}
	read := 0
	for n := range int(math.Pow(float64(kinds), length-1)) {
		bits, used := uint32(0b111), 3
		for rest, i := n, 1; i < length; rest, i = rest/kinds, i+1 {
			if s := symbol(rest % kinds); s != symbolC {
				bits, used = bits|uint32(2*s-1)<<used, used+2
			}
			used++
		}
		for closed, flags := range flags {
			symbols := binary.LittleEndian.AppendUint32([]byte{4}, bits)
			data := slices.Concat(header(methodEdgebreaker, symbolsStandard, 0, byte(length+1-closed), 0, length, 0, 0), symbols, flags, positions)
			requireSound(t, data, []uint32{0})
			if _, err := Decode(data, []uint32{0}, budget(1<<20)); err == nil {
				read++
			}
		}
	}
	assert.Greater(t, read, 100)
}

func FuzzDecode(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.data, len(s.ids) > 1)
	}
	f.Add(header(methodEdgebreaker, 0, 4, 4, 1, 3, 0, 0, 1, 0b101111, 1, 1, 1, 128, 1, 9,
		1, 0, 1, 1, 1, 0, typeInt8, 1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12), false)
	f.Fuzz(func(t *testing.T, data []byte, extras bool) {
		ids := []uint32{0}
		if extras {
			ids = append(ids, 3)
		}
		requireSound(t, data, ids)
	})
}

func BenchmarkDecode(b *testing.B) {
	for _, s := range samples(b) {
		b.Run(s.name, func(b *testing.B) {
			b.SetBytes(int64(len(s.data)))
			b.ReportAllocs()
			for b.Loop() {
				_, err := Decode(s.data, s.ids, budget(1<<20))
				require.NoError(b, err)
			}
		})
	}
}
