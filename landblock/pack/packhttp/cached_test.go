package packhttp

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake"
	"github.com/terrane/terrane/landblock/pack"
)

const streetLength = 100

// street bakes a row of landblocks with 24 kB of noise in each. A wall in [11,0] reaches into [10,0].
func street(t *testing.T, seed uint64) []byte {
	scene := bake.Scene{DataLayers: map[landblock.ID][]landblock.DataLayer{}}
	scene.Instances = []bake.Instance{{Box: geom.V(20, 1, 1), Position: geom.V(11*192+5, 0, 50)}}
	for i := range int32(streetLength) {
		noise := make([]byte, 24000)
		for n := range noise {
			noise[n] = byte(rng.Hash(seed, uint64(i), uint64(n)))
		}
		scene.DataLayers[landblock.ID{I: i}] = []landblock.DataLayer{{Name: "noise", Encoded: string(noise)}}
	}
	path := filepath.Join(t.TempDir(), "street.pack")
	fixture.Must(scene.Bake(t.Context(), path, bake.Config{}))
	return fixture.Must(os.ReadFile(path))
}

// site is a server whose answer can be changed, and a cache of it.
type site struct {
	*testing.T
	Config
	url      string
	handler  atomic.Pointer[http.HandlerFunc]
	requests atomic.Int64
}

func newSite(t *testing.T, data []byte) *site {
	s := &site{T: t, Config: Config{Cache: t.TempDir(), Backoff: time.Millisecond}}
	s.answer(serving(data))
	s.url = serve(t, func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		(*s.handler.Load())(w, r)
	}) + "/w.pack"
	return s
}

func (s *site) answer(handler http.HandlerFunc) { s.handler.Store(&handler) }

func gone(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func (s *site) open(query string) *pack.Pack {
	p, err := Open(s.Context(), s.url+query, s.Config)
	require.NoError(s, err)
	s.Cleanup(func() { assert.NoError(s, p.Close()) })
	return p
}

func (s *site) load(p *pack.Pack, i int32) error {
	_, err := p.Load(s.Context(), landblock.ID{I: i}, landblock.Near)
	return err
}

func TestAVisitedPlaceLoadsWithTheServerGone(t *testing.T) {
	s := newSite(t, street(t, 1))
	require.NoError(t, s.load(s.open("?id=7&X-Amz-Signature=sesame"), 40))
	for _, entry := range fixture.Must(os.ReadDir(s.Cache)) {
		assert.NotContains(t, entry.Name()+string(fixture.Must(os.ReadFile(filepath.Join(s.Cache, entry.Name())))), "sesame")
	}
	s.requests.Store(0)
	require.NoError(t, s.load(s.open("?id=7"), 40))
	assert.EqualValues(t, 1, s.requests.Load(), "only the version is asked for")

	s.Timeout = 200 * time.Millisecond
	for _, fault := range []http.HandlerFunc{gone, hang, status(503), serving([]byte("<html>Sign in to this network"))} {
		s.answer(fault)
		p := s.open("?token=renewed&id=7")
		assert.NoError(t, s.load(p, 40))
		assert.ErrorContains(t, s.load(p, 70), "not in the cache")
	}
	_, err := Open(t.Context(), s.url+"?id=8", s.Config)
	assert.Error(t, err, "that is another file")
	s.answer(status(403))
	_, err = Open(t.Context(), s.url+"?id=7", s.Config)
	assert.ErrorContains(t, err, "403")
}

func TestWhileTheServerIsDownEachReadTriesOnce(t *testing.T) {
	data := street(t, 1)
	s := newSite(t, data)
	p := s.open("")
	s.answer(gone)
	assert.ErrorContains(t, s.load(p, 40), "attempts: 4")
	assert.ErrorContains(t, s.load(p, 50), "attempts: 1")
	s.answer(serving(data))
	assert.NoError(t, s.load(p, 50))
}

func TestTheCacheNeverMixesVersionsOrKeepsBadBytes(t *testing.T) {
	first, second := street(t, 1), street(t, 2)
	s := newSite(t, first)
	old := s.open("")
	require.NoError(t, s.load(old, 40))
	s.answer(serving(second))
	assert.ErrorIs(t, s.load(old, 50), pack.ErrChanged)
	assert.NoError(t, s.load(old, 40))
	next := s.open("")
	assert.NotEqual(t, old.ContentHash(), next.ContentHash())

	spoilt := bytes.Clone(second)
	clear(spoilt[len(spoilt)/4 : len(spoilt)/2])
	s.answer(serving(spoilt))
	assert.ErrorIs(t, s.load(next, 40), pack.ErrDamaged)
	s.answer(serving(second))
	for i := range int32(streetLength) {
		assert.NoError(t, s.load(next, i))
	}
}

func TestTheLastPlacesOutlastALongWalkUnderTheCap(t *testing.T) {
	s := newSite(t, street(t, 1))
	s.CacheBytes = 1 << 20
	p := s.open("")
	for i := range int32(streetLength) {
		require.NoError(t, s.load(p, i))
	}
	var total int64
	for _, entry := range fixture.Must(os.ReadDir(s.Cache)) {
		total += fixture.Must(entry.Info()).Size()
	}
	assert.LessOrEqual(t, total, s.CacheBytes)
	s.answer(gone)
	p = s.open("")
	assert.NoError(t, s.load(p, 90))
	assert.Error(t, s.load(p, 20))
}

func TestAFetchedRegionLoadsOfflineWithItsVisitors(t *testing.T) {
	s := newSite(t, street(t, 1))
	s.CacheBytes = 1 << 20
	p := s.open("")
	assert.ErrorIs(t, p.Prefetch(t.Context(), geom.Box{}.Grow(1e300)), ErrCacheFull)
	require.NoError(t, p.Prefetch(t.Context(), geom.Box{Min: geom.V(4*192, 0, 0), Max: geom.V(10*192+1, 0, 1)}))
	s.answer(gone)
	p = s.open("")
	for i := int32(4); i <= 11; i++ {
		assert.NoError(t, s.load(p, i), fmt.Sprint(i))
	}
}

func TestACacheThatCannotBeWrittenStopsOnlyFetchingAhead(t *testing.T) {
	s := newSite(t, street(t, 1))
	p := s.open("")
	require.NoError(t, os.RemoveAll(s.Cache))
	require.NoError(t, os.WriteFile(s.Cache, nil, 0o600))
	assert.NoError(t, s.load(p, 40))
	assert.ErrorContains(t, p.Prefetch(t.Context(), geom.Box{}), "cannot be written")
}

func TestVerifyingTakesARequestForEachMebibyte(t *testing.T) {
	data := street(t, 1)
	s := newSite(t, data)
	require.NoError(t, verify(t, s.url, Config{}))
	assert.EqualValues(t, 3+len(data)>>20+1, s.requests.Load())
}
