package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// serving runs a command until the test ends, and returns the first line that it prints.
func serving(t *testing.T, line string, wantStatus int) string {
	ctx, stop := context.WithCancel(context.Background())
	printed, out := io.Pipe()
	status := make(chan int)
	go func() { status <- execute(strings.Fields(line), &streams{ctx, nil, out, out}) }()
	url, err := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)
	require.NoError(t, printed.Close())
	t.Cleanup(func() {
		stop()
		assert.Equal(t, wantStatus, <-status)
	})
	require.Regexp(t, `^http://127\.0\.0\.1:\d+/\n$`, url)
	return strings.TrimSpace(url)
}

func post(t *testing.T, url, script string) string {
	response, err := http.Post(url+"api/command", "", strings.NewReader(script))
	require.NoError(t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(reply)
}

func TestServeOpensOnAPlayerWhoStandsAmongThings(t *testing.T) {
	t.Setenv(tokenVariable, "")
	url := serving(t, "serve --listen 127.0.0.1:0", 0)
	reply := post(t, url, `{"op":"settle"}`+"\n"+`{"op":"step","ticks":10}`+"\n"+`{"op":"get","id":"player"}`+"\n"+`{"op":"stats"}`+"\n"+`{"op":"remove","id":"crate-1"}`)
	assert.Contains(t, reply, `"grounded":true`)
	assert.Contains(t, reply, `"loadedLandblocks":625`)
	assert.NotContains(t, reply, "error")

	status, out, complaint := invoke(t, "serve empty --listen "+strings.Trim(url, "htp:/"), "")
	assert.Equal(t, []any{1, ""}, []any{status, out})
	assert.Contains(t, complaint, "choose another address")
}

func TestServeTakesATokenFromTheEnvironment(t *testing.T) {
	t.Setenv(tokenVariable, "secret")
	assert.Contains(t, post(t, serving(t, "serve empty --listen 127.0.0.1:0", 0), `{"op":"put","at":[0,0]}`), "token")
}

func TestASoakThatListensCanBeWatchedAndNotChanged(t *testing.T) {
	url := serving(t, "soak --listen 127.0.0.1:0", 1)
	assert.Contains(t, post(t, url, `{"op":"stats"}`), `"loadedLandblocks"`)
	assert.Contains(t, post(t, url, `{"op":"put","at":[0,0]}`), "read-only")
}
