package pack

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

var frozen = os.DirFS("../../testdata/v1")

var occupied = []landblock.ID{{I: -38, J: -1}, {}, {I: 1}, {I: 2}}

func v1(t testing.TB) []byte {
	data, err := fs.ReadFile(frozen, "hill.pack")
	require.NoError(t, err)
	return data
}

type counted struct {
	*bytes.Reader
	bytes atomic.Int64
}

func (c *counted) ReadAt(p []byte, offset int64) (int, error) {
	c.bytes.Add(int64(len(p)))
	return c.Reader.ReadAt(p, offset)
}

func open(t testing.TB, data []byte) (*Pack, error) {
	return New(t.Context(), "w.pack", &counted{Reader: bytes.NewReader(data)}, int64(len(data)))
}

func load(t testing.TB, p *Pack, id landblock.ID, detail landblock.Detail) landblock.Content {
	c, err := p.Load(t.Context(), id, detail)
	assert.NoError(t, err)
	return c
}

func TestAVersionOnePackStillReads(t *testing.T) {
	p, err := OpenFS(frozen, "hill.pack")
	require.NoError(t, err)
	summary, err := p.Verify(t.Context())
	require.NoError(t, err)
	assert.Equal(t, Summary{1, landblock.Grid{Size: 16}, geom.Box{Min: geom.V(-600, -7, -4), Max: geom.V(48, 9, 16)}, int64(len(v1(t))), 4, 3, 4, 1, 1, 0, 0, 0}, summary)
	c := load(t, p, landblock.ID{}, landblock.Near)
	assert.Equal(t, []float32{1, 2, 3, 2, 4, 6, 9, 7, 5}, c.Terrain.Heights)
	assert.Equal(t, []landblock.Quad{{Hole: true}, {}, {}, {}}, c.Terrain.Quads)
	assert.Equal(t, uint64(9), c.Statics[0].Tag)
	assert.Equal(t, geom.V(1, 2, -1).Abs(), c.Statics[1].Scale.Abs())
	assert.Equal(t, landblock.Key(3), c.Portals[0].A)
	assert.Zero(t, testing.AllocsPerRun(10, func() { p.Manifest(landblock.ID{I: 1}) }))

	require.NoError(t, p.Close())
	_, err = p.Load(t.Context(), landblock.ID{}, landblock.Far)
	assert.ErrorIs(t, err, os.ErrClosed)
}

func TestOpeningAndFarDetailReadNothingElse(t *testing.T) {
	p, err := open(t, v1(t))
	require.NoError(t, err)
	read := &p.file.r.(*counted).bytes
	assert.EqualValues(t, packfile.HeaderSize+p.file.header.Directory.Size, read.Swap(0))

	page := p.page(landblock.ID{})
	for _, id := range occupied[1:] {
		assert.Equal(t, id.I == 2, load(t, p, id, landblock.Far).Bare)
	}
	got := read.Load()
	index, err := p.readIndex(t.Context(), page)
	require.NoError(t, err)
	assert.EqualValues(t, page.Index.Size+index[0].Far.Size+index[1].Far.Size+index[2].Far.Size, got)
}

func TestASharedShapeIsLoadedOnceAndFreedWhenUnused(t *testing.T) {
	p, err := open(t, v1(t))
	require.NoError(t, err)
	func() {
		contents := make([]landblock.Content, 16)
		var loads sync.WaitGroup
		for i := range contents {
			loads.Go(func() { contents[i] = load(t, p, occupied[1+i%2], landblock.Near) })
		}
		loads.Wait()
		for _, c := range contents {
			assert.Same(t, contents[0].Statics[0].Shape, c.Statics[0].Shape)
		}
	}()
	assert.Eventually(t, func() bool {
		runtime.GC()
		p.shapes.mu.Lock()
		defer p.shapes.mu.Unlock()
		return len(p.shapes.live) == 0
	}, 10*time.Second, time.Millisecond)
	assert.NoError(t, load(t, p, occupied[1], landblock.Near).Statics[0].Shape.Err())
}

func TestEveryDamagedByteIsFoundAndCostsOnlyItsLandblocks(t *testing.T) {
	good, err := open(t, v1(t))
	require.NoError(t, err)
	shared := 0
	for at := range v1(t) {
		data := v1(t)
		data[at] ^= 0x10
		p, err := open(t, data)
		if at < packfile.HeaderSize || int64(at) >= good.file.header.Directory.Offset {
			require.ErrorContains(t, err, "w.pack: ")
			continue
		}
		require.NoError(t, err)
		_, err = p.Verify(t.Context())
		require.ErrorIs(t, err, ErrDamaged)
		failed := 0
		for _, id := range occupied {
			if _, err := p.Load(t.Context(), id, landblock.Near); err != nil {
				require.ErrorContains(t, err, "w.pack: landblock "+id.String())
				failed++
			}
		}
		require.LessOrEqual(t, failed, 2)
		shared += failed / 2

		data[at] ^= 0x10 // as if the fault had been in the reading
		for _, id := range occupied {
			load(t, p, id, landblock.Near)
		}
	}
	assert.Equal(t, 1+1+1+4*12+1+4*3, shared, "only the bytes of the one shared mesh cost two")
}

func TestWhatIsNotAWholePackIsRefusedWithItsCause(t *testing.T) {
	data := v1(t)
	for size := 1; size < len(data); size++ {
		_, err := open(t, data[:size])
		require.ErrorContains(t, err, "truncated")
	}
	_, err := open(t, []byte("v 0 0 0"))
	assert.ErrorIs(t, err, ErrNotPack)
	data[len(packfile.Magic)] = 99
	_, err = open(t, data)
	assert.ErrorIs(t, err, ErrVersion)
}

func TestAPackOverwrittenInPlaceSaysSo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "w.pack")
	require.NoError(t, os.WriteFile(path, v1(t), 0o600))
	p, err := Open(path)
	require.NoError(t, err)
	defer p.Close()
	require.NoError(t, os.WriteFile(path, make([]byte, 200), 0o600))
	_, err = p.Load(t.Context(), landblock.ID{}, landblock.Far)
	assert.ErrorIs(t, err, ErrChanged)
}
