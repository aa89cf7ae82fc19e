package packhttp

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/landblock"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func verify(t *testing.T, url string, config Config) error {
	config.Backoff = time.Millisecond
	p, err := Open(t.Context(), url, config)
	if err == nil {
		defer p.Close()
		_, err = p.Verify(t.Context())
	}
	return err
}

func TestEveryLegalReplyIsTaken(t *testing.T) {
	data := newFaulty(t, nil).data
	for name, quirk := range map[string]func(h http.Header, first, last int) (int, int, any){
		"shorter":        func(_ http.Header, first, last int) (int, int, any) { return first, min(last, first+49), len(data) },
		"aligned":        func(_ http.Header, first, last int) (int, int, any) { return first &^ 63, last | 63, len(data) },
		"unknown length": func(_ http.Header, first, last int) (int, int, any) { return first, last, "*" },
		"aws-chunked": func(h http.Header, first, last int) (int, int, any) {
			h.Set("Content-Encoding", "aws-chunked")
			return first, last, len(data)
		},
	} {
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			var first, last int
			_, _ = fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-%d", &first, &last)
			first, last, size := quirk(w.Header(), first, last)
			last = min(last, len(data)-1)
			w.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%d/%v", first, last, size))
			w.WriteHeader(http.StatusPartialContent)
			w.(http.Flusher).Flush() // so there is no Content-Length
			_, _ = w.Write(data[first : last+1])
		})
		assert.NoError(t, verify(t, url, Config{Attempts: 1}), name)
		assert.NoError(t, verify(t, url, Config{Attempts: 1, Cache: t.TempDir()}), name)
	}
}

func TestARedirectIsFollowedOnceAndCarriesNoSecret(t *testing.T) {
	data := newFaulty(t, nil).data
	var redirects, valid atomic.Int64
	valid.Store(1)
	mirror := serve(t, func(w http.ResponseWriter, r *http.Request) {
		assert.NotContains(t, fmt.Sprint(r.URL, r.Header), "sesame")
		assert.Empty(t, r.Header.Get("Authorization")+r.Header.Get("Referer"))
		if r.URL.RawQuery != fmt.Sprint("ticket=", valid.Load()) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		serving(data)(w, r)
	})
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "sesame", r.Header.Get("X-Api-Key"))
		if r.URL.Path != "/moved" {
			http.Redirect(w, r, "/moved?sig=sesame", http.StatusMovedPermanently)
			return
		}
		http.Redirect(w, r, fmt.Sprint(mirror, "?ticket=", redirects.Add(1)), http.StatusFound)
	})
	home = strings.Replace(home, "//", "//me:sesame@", 1) + "/w.pack?sig=sesame"
	p, err := Open(t.Context(), home, Config{Client: new(http.Client), Header: http.Header{"x-api-key": {"sesame"}, "Cookie": {"a=sesame"}}})
	require.NoError(t, err)
	defer p.Close()
	for want := range int64(2) {
		valid.Store(want + 1)
		_, err = p.Verify(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want+1, redirects.Load())
	}
}

func TestARefusalGivesItsReasonAndNoSecret(t *testing.T) {
	for body, want := range map[string]string{
		"<Error><Message>Request has expired</Message><SignatureProvided>ses/ame</SignatureProvided></Error>": ": Request has expired",
		`{"error":{"code":403,"message":"ses\/ame is not valid"}}`:                                            ": … is not valid",
		"<html><style>p{}</style><pre>Cannot GET /w.pack?v=1&amp;sig=ses%2Fame</pre>":                         ": Cannot GET /w.pack?…",
		"bad token\r\n\x1b sesame2\n":         ": bad token …",
		"\xff\xfe":                            "",
		strings.Repeat("word ", 10000) + "no": ": " + strings.Repeat("word ", 40),
	} {
		url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusForbidden)
			_, _ = io.WriteString(w, body)
		})
		err := verify(t, url+"/w.pack?v=1&sig=ses%2Fame", Config{Header: http.Header{"Authorization": {"Bearer sesame2"}}})
		assert.EqualError(t, err, url+"/w.pack: the server answered 403 Forbidden"+want)
	}
	broken := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/%zz?sig=sesame")
		w.WriteHeader(http.StatusFound)
	})
	for _, url := range []string{broken, "http://me:sesame/x@127.0.0.1:port/w.pack", "ftp://me:sesame@127.0.0.1:port/w?k=sesame"} {
		assert.NotContains(t, verify(t, url, Config{}).Error(), "sesame")
	}
}

func TestRetryAfterKeepsEveryReadBack(t *testing.T) {
	after := "0.2"
	f := newFaulty(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", after)
		w.WriteHeader(http.StatusTooManyRequests)
	})
	f.faults.Store(1)
	start := time.Now()
	p := f.open(t, time.Minute)
	assert.GreaterOrEqual(t, time.Since(start), 200*time.Millisecond)

	after = time.Now().Add(10 * time.Minute).UTC().Format(http.TimeFormat)
	f.faults.Store(5)
	for range 2 {
		_, err := p.Load(t.Context(), landblock.ID{}, landblock.Far)
		assert.ErrorContains(t, err, "429 Too Many Requests; it asks to be left alone for another")
	}
	assert.EqualValues(t, 4, f.faults.Load())
}
