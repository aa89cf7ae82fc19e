// Server runs one world as two zones that share a store. Bots walk across the border, and so pass from one zone to the other.
// A pit that one zone digs on the border appears in both.
//
// So that it needs no database, the zones are goroutines and the store is in memory. To give each zone a process of its own,
// open the store with pgstore.Join. docs/scaling.md is the manual.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/zones"
)

// border is where two landblocks of the demo world meet. Each is a zone.
var (
	border = geom.V(192, 0, 96)
	lands  = map[string]geom.Box{"west": {Max: geom.V(192, 0, 192)}, "east": {Min: geom.V(192, 0, 0), Max: geom.V(384, 0, 192)}}
)

func main() {
	bots := flag.Int("bots", 100, "the number of bots, up to 5000")
	address := flag.String("listen", "localhost:2112", "where to serve /metrics, /west/ground and /east/ground")
	flag.Parse()
	if *bots < 0 || *bots > 5000 {
		log.Fatal("-bots must be from 0 to 5000")
	}
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, listener, *bots, log.Default()); err != nil {
		log.Fatal(err)
	}
}

// run serves until ctx ends or a zone fails.
func run(ctx context.Context, listener net.Listener, bots int, out *log.Logger) (err error) {
	defer listener.Close()
	var memory zones.Memory
	var all []*zone
	registry, routes := prometheus.NewRegistry(), http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	for _, name := range []string{"west", "east"} {
		shared, bad := memory.Join(name)
		if bad != nil {
			return bad
		}
		defer shared.Close()
		z, bad := openZone(ctx, name, shared, out)
		if bad != nil {
			return bad
		}
		defer func() { err = errors.Join(err, z.close()) }()
		all = append(all, z)
		prometheus.WrapRegistererWith(prometheus.Labels{"zone": name}, registry).MustRegister(z.metrics)
		routes.HandleFunc("GET /"+name+"/ground", z.serveGround)
	}
	west, east := all[0], all[1]
	if err := west.addBots(bots); err != nil {
		return err
	}
	east.digPit()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	web := &http.Server{Handler: routes, ReadHeaderTimeout: 5 * time.Second}
	go func() { _ = web.Serve(listener) }() // until it is closed
	defer web.Close()
	out.Printf("see http://%v/metrics and http://%[1]v/east/ground?x=192&z=96; Ctrl-C stops", listener.Addr())

	var running sync.WaitGroup
	failures := make([]error, len(all))
	for i, z := range all {
		running.Go(func() {
			defer stop()
			failures[i] = z.run(ctx)
		})
	}
	running.Wait()
	return errors.Join(failures...)
}
