package inspect_test

import (
	"context"
	"encoding/base64"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/inspect"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/internal/fixture"
)

const (
	look   = `{"op":"ground","pos":[5,9,5]}`
	change = `{"op":"character","id":"c","pos":[5,0,5]}`
)

func (g *game) characters() int {
	_, reply := g.send("api/command", `{"op":"entities","kind":"character"}`)
	return strings.Count(reply, `"id"`)
}

func TestAnInspectorIsReadOnlyUnlessAsked(t *testing.T) {
	g := newGame(t, inspect.Config{Token: "secret"}).play()
	g.run(look, `{"op":"settle"}`, `{"op":"step","ticks":2}`, `{"op":"settings"}`)
	status, reply := g.send("api/command", look+"\n"+change, "Authorization", "Bearer secret")
	assert.Equal(t, http.StatusForbidden, status)
	assert.JSONEq(t, `{"error":"this inspector is read-only"}`, reply)
	assert.Zero(t, g.characters())
}

func TestChangesAreRefusedFromOtherOriginsAndHosts(t *testing.T) {
	g := newGame(t, inspect.Config{Writable: true}).play()
	for want, cases := range map[int][][]string{
		http.StatusForbidden: {
			{"Origin", "http://other.example"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"},
			{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"},
			{"Host", "rebound.example", "Origin", "http://rebound.example", "Sec-Fetch-Site", "same-origin"},
			{"Host", "localhost.rebound.example"},
		},
		http.StatusUnauthorized: {{"X-Forwarded-For", "192.0.2.1"}, {"Forwarded", "for=192.0.2.1"}},
	} {
		for _, headers := range cases {
			status, _ := g.send("api/command", change, headers...)
			assert.Equal(t, want, status, headers)
			if headers[0] != "Origin" { // a browser sends Sec-Fetch-Site with a GET, and not always Origin
				status, _ = g.send("debug/pprof/heap", "", headers...)
				assert.Equal(t, want, status, headers)
			}
		}
	}
	status, _ := g.send("api/command?"+url.QueryEscape(change), "")
	assert.Equal(t, http.StatusNotFound, status, "a GET is never a command")
	assert.Zero(t, g.characters())

	status, _ = g.send("", "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Mode", "navigate")
	assert.Equal(t, http.StatusOK, status, "another site may link to the page")
	status, _ = g.send("api/command", change, "Host", "localhost:9", "Origin", "http://localhost:9")
	assert.Equal(t, []int{http.StatusOK, 1}, []int{status, g.characters()})
}

func TestATokenThatIsSetIsNeededEvenOnThisMachine(t *testing.T) {
	g := newGame(t, inspect.Config{Writable: true, Token: "secret"}).play()
	for _, wrong := range []string{"", "Bearer ", "Bearer secre", "secret"} {
		status, _ := g.send("api/command", change, "Authorization", wrong)
		assert.Equal(t, http.StatusUnauthorized, status, wrong)
	}
	for password, want := range map[string]int{"secret": http.StatusOK, "secre": http.StatusUnauthorized, "": http.StatusUnauthorized} {
		status, _ := g.send("debug/pprof/heap", "", "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("me:"+password)))
		assert.Equal(t, want, status, password)
	}
	_, world := g.send("api/world", "")
	assert.NotContains(t, world, "secret")
	status, _ := g.send("api/command", change, "Authorization", "Bearer secret")
	assert.Equal(t, []int{http.StatusOK, 1}, []int{status, g.characters()})
}

// The request is handed over as a server on another interface would, with no socket.
func TestAnotherMachineMayWatchAndNotChange(t *testing.T) {
	g := newGame(t, inspect.Config{Writable: true}).play()
	ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 2)})
	for body, want := range map[string]int{look: http.StatusOK, change: http.StatusUnauthorized} {
		w := httptest.NewRecorder()
		g.inspector.ServeHTTP(w, httptest.NewRequestWithContext(ctx, http.MethodPost, "http://localhost/api/command", strings.NewReader(body)))
		assert.Equal(t, want, w.Code)
	}
}

func TestListeningBeyondLoopbackMakesUpAToken(t *testing.T) {
	g := newGame(t, inspect.Config{Writable: true}).play()
	local := fixture.Must(g.inspector.Listen("127.0.0.1:0"))
	assert.Equal(t, local.URL, local.Link)
	require.NoError(t, local.Close())

	open := fixture.Must(g.inspector.Listen(":0"))
	defer open.Close()
	var token string
	g.url, token, _ = strings.Cut(open.Link, "#token=")
	require.Equal(t, open.URL, g.url)
	assert.GreaterOrEqual(t, len(token), 26)
	status, _ := g.send("api/command", change)
	assert.Equal(t, http.StatusUnauthorized, status)
	status, _ = g.send("api/command", change, "Authorization", "Bearer "+token)
	assert.Equal(t, http.StatusOK, status)
}

func TestBodiesAndRatesAreBounded(t *testing.T) {
	g := newGame(t, inspect.Config{Writable: true}).play()
	for _, body := range []string{change + strings.Repeat(" ", 64<<10), change + strings.Repeat("\n"+look, 256)} {
		status, _ := g.send("api/command", body)
		assert.Equal(t, http.StatusRequestEntityTooLarge, status)
	}
	assert.Zero(t, g.characters())
	for _, path := range []string{
		"api/map?at=0,0&radius=49", "api/map?at=2147483647,0", "api/map", "api/region.obj?at=0,0&radius=5", "api/moving?pos=NaN,0,0",
		"api/moving?pos=1e300,0,0", "api/geometry?" + strings.Repeat("at=0,0&", 65), "api/shapes?owner=x", "debug/pprof/profile?seconds=61",
	} {
		status, reply := g.send(path, "")
		assert.Equal(t, http.StatusBadRequest, status, reply)
	}
	status := 0
	for tries := 0; tries < 1e6 && status != http.StatusTooManyRequests; tries++ {
		w := httptest.NewRecorder()
		g.inspector.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/icon.svg", nil))
		status = w.Code
	}
	assert.Equal(t, http.StatusTooManyRequests, status)
}

func TestABodyThatComesTooSlowlyIsToldSo(t *testing.T) {
	g, w := newGame(t, inspect.Config{}), httptest.NewRecorder()
	g.inspector.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/api/command", iotest.ErrReader(os.ErrDeadlineExceeded)))
	assert.Equal(t, http.StatusRequestTimeout, w.Code)
	assert.Contains(t, w.Body.String(), "within 10s")
}

func TestEveryOpThatIsSaidToReadLeavesTheHashAlone(t *testing.T) {
	g := newGame(t, inspect.Config{})
	session := protocol.Attach(g.world, nil)
	fixture.Must(session.Do([]byte(change)))
	before := fixture.Must(g.world.Hash())
	for _, line := range []string{
		look, `{"op":"stats"}`, `{"op":"entities"}`, `{"op":"budgets"}`, `{"op":"settings"}`, `{"op":"hash"}`, `{"op":"cell","pos":[5,1,5]}`,
		`{"op":"get","id":"c"}`, `{"op":"relevance","id":"c"}`, `{"op":"shadows","id":"c"}`, `{"op":"ray","from":[5,9,5],"dir":[0,-1,0],"max":20}`,
		`{"op":"sweep","shape":{"sphere":1},"from":[5,9,5],"dir":[0,-1,0],"max":20}`, `{"op":"overlap","shape":{"sphere":1},"pos":[5,0,5]}`,
		`{"op":"closest","pos":[5,9,5],"max":20}`,
	} {
		request := fixture.Must(protocol.Parse([]byte(line)))
		assert.False(t, request.Changes(), line)
		fixture.Must(session.Do([]byte(line)))
	}
	assert.Equal(t, before, fixture.Must(g.world.Hash()))
}

func TestProfilesAreNotPutOnTheDefaultMux(t *testing.T) {
	_, pattern := http.DefaultServeMux.Handler(httptest.NewRequest(http.MethodGet, "/debug/pprof/", nil))
	assert.Empty(t, pattern)
}
