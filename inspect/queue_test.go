package inspect

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/internal/fixture"
)

// These run in a bubble, whose clock is exact, and which fails if a frame ever waits for a client.

func newSession() *protocol.Session {
	return protocol.Attach(fixture.Must(terrane.New(nil, terrane.Config{})), nil)
}

// stuckWriter is a client that takes no reply until it is let go.
type stuckWriter struct {
	*httptest.ResponseRecorder
	letGo chan struct{}
}

func (w stuckWriter) Write(p []byte) (int, error) {
	<-w.letGo
	return w.ResponseRecorder.Write(p)
}

func post(in *Inspector, w http.ResponseWriter, script string) {
	r := httptest.NewRequest(http.MethodPost, "/api/command", strings.NewReader(script))
	r.Header.Set("Authorization", "Bearer "+in.guard.token)
	go in.ServeHTTP(w, r)
	synctest.Wait()
}

func TestClientsThatTakeNoReplyHoldUpNoFrameAndAreCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in, letGo, started := New(newSession(), Config{}), make(chan struct{}), time.Now()
		for range maxClients {
			post(in, stuckWriter{httptest.NewRecorder(), letGo}, `{"op":"stats"}`)
			in.Update(0)
		}
		assert.Zero(t, time.Since(started))
		oneMore := httptest.NewRecorder()
		post(in, oneMore, `{"op":"stats"}`)
		assert.Equal(t, http.StatusTooManyRequests, oneMore.Code)
		for _, path := range []string{"/metrics", "/api/figures", "/icon.svg"} {
			w := httptest.NewRecorder()
			in.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
			assert.Equal(t, http.StatusOK, w.Code, path)
		}
		close(letGo)
	})
}

func TestACommandThatAStalledGameRefusedNeverRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in, w := New(newSession(), Config{Writable: true}), httptest.NewRecorder()
		post(in, w, `{"op":"character","id":"c","pos":[0,0,0]}`)
		time.Sleep(stalledAfter)
		synctest.Wait()
		assert.Equal(t, http.StatusServiceUnavailable, w.Code)
		in.Update(0)
		assert.Zero(t, fixture.Must(protocol.Call(in.session, protocol.Entities{})).Total)
	})
}

func TestAWaitEndsWithItsWorldAndSaysWhatRan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in, w := New(newSession(), Config{Writable: true}), httptest.NewRecorder()
		post(in, w, `{"op":"wind"}`+"\n"+`{"op":"load","factor":0.5}`+"\n"+`{"op":"step","ticks":9}`)
		in.Update(0)
		in.Watch(newSession())
		synctest.Wait()
		assert.Equal(t, []string{"{}", `{"error":"the game has gone on to another world"}`, ""}, strings.Split(w.Body.String(), "\n")[1:])
	})
}

func TestAFrameBeginsNothingPastItsShareAndEveryJobGetsItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, runs := newQueue(), [8]int{}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		for i := range runs {
			go func() {
				_ = q.ask(ctx, func(*protocol.Session) error {
					time.Sleep(frameShare * 6 / 10)
					runs[i]++
					return protocol.ErrLater
				})
			}()
			synctest.Wait()
		}
		for range 12 {
			started := time.Now()
			q.serve(nil)
			assert.Equal(t, frameShare*12/10, time.Since(started))
		}
		assert.Equal(t, [8]int{3, 3, 3, 3, 3, 3, 3, 3}, runs)
	})
}

func TestACostlyJobIsMadeUpForByFramesThatRunNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue()
		go func() {
			_ = q.ask(t.Context(), func(*protocol.Session) error {
				time.Sleep(10 * meanShare)
				return protocol.ErrLater
			})
		}()
		synctest.Wait()
		started := time.Now()
		for range 100 {
			q.serve(nil)
		}
		assert.Equal(t, 100*meanShare, time.Since(started))
	})
}
