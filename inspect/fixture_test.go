package inspect_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/streamer"
)

const tick = time.Second/physics.TickRate + 1

// villages is an endless source, of which landblock [50,0] cannot be read.
type villages struct{}

// heavy has far more in it than the others.
var heavy = landblock.ID{I: 20, J: 7}

func (villages) Layout() landblock.Layout { return landblock.Layout{} }

func (villages) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	if id == (landblock.ID{I: 50}) {
		return landblock.Content{}, errors.New("unreadable")
	}
	if id == heavy {
		content := fixture.Hamlet(200) // and each visitor takes a unit of the seal
		content.Visitors = slices.Repeat([]landblock.Visitor{{Home: landblock.ID{I: 19, J: 7}, Bounds: geom.Box{Max: geom.V(1, 1, 1)}}}, 400)
		return content, nil
	}
	return fixture.Hamlet(5), nil
}

// game is a settled world with one observer, and its inspector on a test server.
type game struct {
	t         testing.TB
	world     *terrane.World
	solver    *rigid.Solver
	inspector *inspect.Inspector
	url       string
}

func newGame(t testing.TB, config inspect.Config) *game {
	world := fixture.Must(terrane.New(villages{}, terrane.Config{Streaming: streamer.Config{Synchronous: true}}))
	solver := fixture.Must(rigid.Attach(world.Physics(), rigid.Config{}))
	fixture.Must(world.AddObserver(streamer.ObserverDef{Position: geom.V(96, 0, 96), Near: 1, Far: 2}))
	g := &game{t: t, world: world, solver: solver, inspector: inspect.New(protocol.Attach(world, solver), config)}
	server := httptest.NewServer(http.StripPrefix("/terrane", g.inspector))
	g.url = server.URL + "/terrane/"
	t.Cleanup(func() {
		server.Close()
		assert.NoError(t, world.Close())
	})
	for range 5 {
		g.frame()
	}
	return g
}

func (g *game) frame() {
	if err := g.world.Update(tick); err != nil {
		panic(err)
	}
	g.inspector.Update(time.Millisecond)
}

// play runs frames on another goroutine until the test ends.
func (g *game) play() *game { return g.repeat(g.frame) }

func (g *game) repeat(frame func()) *game {
	var frames sync.WaitGroup
	frames.Go(func() {
		for g.t.Context().Err() == nil {
			frame()
			time.Sleep(200 * time.Microsecond)
		}
	})
	g.t.Cleanup(frames.Wait)
	return g
}

// send posts a body, or gets if there is none. headers is names and values in turn.
func (g *game) send(path, body string, headers ...string) (status int, reply string) {
	method := map[bool]string{true: http.MethodGet, false: http.MethodPost}[body == ""]
	request := fixture.Must(http.NewRequest(method, g.url+path, strings.NewReader(body)))
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(g.t, err)
	defer response.Body.Close()
	return response.StatusCode, string(fixture.Must(io.ReadAll(response.Body)))
}

func (g *game) get(path string, into any) {
	status, reply := g.send(path, "")
	require.Equal(g.t, http.StatusOK, status, reply)
	require.NoError(g.t, json.Unmarshal([]byte(reply), into))
}

func (g *game) run(lines ...string) {
	status, reply := g.send("api/command", strings.Join(lines, "\n"))
	require.Equal(g.t, http.StatusOK, status, reply)
	require.NotContains(g.t, reply, `"error"`)
}
