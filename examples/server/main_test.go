package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBotsWalkWhileOtherGoroutinesQueryAndScrape(t *testing.T) {
	bots := 500
	if testing.Short() {
		bots = 20
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var out strings.Builder
	ended := make(chan error, 1)
	go func() { ended <- run(ctx, listener, bots, &out) }()
	get := func(path string) string {
		response, err := http.Get("http://" + listener.Addr().String() + path)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return string(body)
	}

	for enough := regexp.MustCompile(`terrane_ticks_total ([3-9]\d|\d{3,})\n`); !enough.MatchString(get("/metrics")); {
		require.Equal(t, "45.00\n", get("/ground?x=96&z=96"))
		time.Sleep(10 * time.Millisecond)
	}
	assert.Contains(t, get("/metrics"), fmt.Sprintf(`terrane_bodies{kind="character",state="awake"} %d`+"\n", bots))
	assert.Equal(t, "unknown\n", get("/ground?x=-2000&z=-2000"))
	assert.Contains(t, get("/ground?x=east&z=0"), `"east"`)

	stop()
	require.NoError(t, <-ended)
	var ticks, walked float64
	_, summary, _ := strings.Cut(out.String(), "\n")
	_, err = fmt.Sscanf(summary, "in %f ticks the bots walked %f m", &ticks, &walked)
	require.NoError(t, err, summary)
	assert.InEpsilon(t, float64(bots)*botSpeed*ticks/60, walked, 0.15)
}
