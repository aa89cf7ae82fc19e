package packhttp

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/pack"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func serving(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	}
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// faulty is a server that answers its next few requests with a fault.
type faulty struct {
	url    string
	data   []byte
	faults atomic.Int64
}

func newFaulty(t *testing.T, fault http.HandlerFunc) *faulty {
	data, err := os.ReadFile("../../../testdata/v1/hill.pack")
	require.NoError(t, err)
	f := &faulty{data: data}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if f.faults.Add(-1) >= 0 {
			fault(w, r)
		} else {
			serving(data)(w, r)
		}
	}))
	t.Cleanup(server.Close)
	f.url = server.URL + "/w.pack?token=secret"
	return f
}

func (f *faulty) open(t *testing.T, timeout time.Duration) *pack.Pack {
	p, err := Open(t.Context(), f.url, Config{Timeout: timeout, Backoff: time.Millisecond})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, p.Close()) })
	return p
}

func TestPassingFaultsAreRetried(t *testing.T) {
	var f *faulty
	cut := func(w http.ResponseWriter, r *http.Request) {
		reply := httptest.NewRecorder()
		serving(f.data)(reply, r)
		w.Header().Set("Content-Range", reply.Header().Get("Content-Range"))
		w.WriteHeader(reply.Code)
		_, _ = w.Write(reply.Body.Bytes()[:5])
	}
	for _, fault := range []http.HandlerFunc{status(503), status(429), cut, hang} {
		f = newFaulty(t, fault)
		p := f.open(t, 300*time.Millisecond)
		f.faults.Store(2)
		summary, err := p.Verify(t.Context())
		require.NoError(t, err)
		assert.EqualValues(t, 4, summary.Landblocks)
	}
}

func TestLastingFaultsAreNamedAndKeepSecrets(t *testing.T) {
	size := len(newFaulty(t, nil).data)
	for cause, fault := range map[string]http.HandlerFunc{
		"404 Not Found":       status(404),
		"(attempts: 4)":       status(500),
		"sent nothing for":    hang,
		"sent the whole file": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, size)) },
		"it sent the range":   status(206),
		"and now has":         serving(make([]byte, size+1)),
		"it is shorter":       serving(make([]byte, 5)),
		"has changed":         serving(make([]byte, size)),
	} {
		f := newFaulty(t, fault)
		p := f.open(t, 250*time.Millisecond)
		f.faults.Store(100)
		_, err := p.Load(t.Context(), landblock.ID{}, landblock.Near)
		require.ErrorContains(t, err, cause)
		assert.Contains(t, err.Error(), "/w.pack: landblock [0,0]")
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestOnlyAServerThatAlwaysIgnoresRangesIsRefused(t *testing.T) {
	f := newFaulty(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 999)) })
	f.faults.Store(3)
	assert.NoError(t, verify(t, f.url, Config{}))
	f.faults.Store(4)
	assert.ErrorIs(t, verify(t, f.url, Config{}), ErrNoRanges)
}

func TestALoadEndsWithItsContextOrThePack(t *testing.T) {
	ends := make(chan func(), 1)
	f := newFaulty(t, func(w http.ResponseWriter, r *http.Request) { (<-ends)(); hang(w, r) })
	p := f.open(t, time.Hour)
	f.faults.Store(2)
	ctx, cancel := context.WithCancel(t.Context())
	ends <- cancel
	_, err := p.Load(ctx, landblock.ID{}, landblock.Far)
	assert.ErrorIs(t, err, context.Canceled)
	ends <- func() { _ = p.Close() }
	_, err = p.Load(t.Context(), landblock.ID{}, landblock.Far)
	assert.ErrorIs(t, err, os.ErrClosed)
}
