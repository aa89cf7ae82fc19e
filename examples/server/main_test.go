package main

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBotsCrossBothWaysAndBothZonesHaveThePit(t *testing.T) {
	const bots = 24
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- run(ctx, listener, bots, log.New(t.Output(), "", 0)) }()
	defer func() {
		stop()
		assert.NoError(t, <-ended)
	}()
	get := func(path string) string {
		response, err := http.Get("http://" + listener.Addr().String() + path)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return strings.TrimSpace(string(body))
	}
	until := func(what string, holds func() bool) {
		for began := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
			require.Less(t, time.Since(began), time.Minute, what)
		}
	}
	sum := func(metrics, series string) (total int) {
		for _, match := range regexp.MustCompile(series+`} (\d+)`).FindAllStringSubmatch(metrics, -1) {
			n, _ := strconv.Atoi(match[1])
			total += n
		}
		return total
	}

	// The demo world has its ground there at 45.46 m.
	for _, name := range []string{"west", "east"} {
		until(name+" has the pit", func() bool { return get("/"+name+"/ground?x=192&z=96") == "43.46" })
	}
	until("bots have crossed both ways, and none is missing", func() bool {
		m := get("/metrics")
		return sum(m, `terrane_entity_moves_total{way="arrived",zone="west"`) > 0 && sum(m, `terrane_entity_moves_total{way="arrived",zone="east"`) > 0 &&
			sum(m, `terrane_live_entities{zone="\w+"`) == bots
	})
	assert.Equal(t, "unknown", get("/west/ground?x=-2000&z=-2000"))
	assert.Contains(t, get("/east/ground?x=far&z=0"), `"far"`)
}
