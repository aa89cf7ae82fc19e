// Server is a headless zone server: 500 bots roam the demo world, each with its own ring of landblocks. Other
// goroutines query the world as it runs, and /metrics has its figures for Prometheus.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/terrane/terrane/inspect/metrics"
	"github.com/terrane/terrane/physics"
)

func main() {
	bots := flag.Int("bots", 500, "the number of bots")
	address := flag.String("listen", "localhost:2112", "where to serve /metrics and /ground")
	flag.Parse()
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, listener, *bots, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// run serves until ctx ends. Its goroutine is the only one that changes the world.
func run(ctx context.Context, listener net.Listener, bots int, out io.Writer) error {
	defer listener.Close()
	z, err := openZone(ctx, bots)
	if err != nil {
		return err
	}
	defer z.world.Close()

	collector, registry := metrics.New(), prometheus.NewRegistry()
	registry.MustRegister(collector)
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	routes.HandleFunc("GET /ground", z.serveGround)
	web, failed := &http.Server{Handler: routes, ReadHeaderTimeout: 5 * time.Second}, make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	defer web.Close()
	fmt.Fprintf(out, "%d bots on %d landblocks; see http://%v/metrics\n", bots, z.world.Root().Resident(), listener.Addr())

	for ticks := time.Tick(time.Second / physics.TickRate); ; {
		select {
		case <-ctx.Done():
			walked, turns := z.totals()
			fmt.Fprintf(out, "in %d ticks the bots walked %.0f m and turned %d times\n", z.world.Physics().Tick(), walked, turns)
			return nil
		case err := <-failed:
			return err
		case <-ticks:
		}
		began := time.Now()
		err := z.world.Step()
		collector.Observe(z.world, time.Since(began))
		if err = errors.Join(err, z.publishView(), z.steerBots()); err != nil {
			return err
		}
	}
}
