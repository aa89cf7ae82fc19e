package metrics_test

import (
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/inspect/metrics"
)

func Example() {
	world, err := terrane.New(nil, terrane.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()

	collector, registry, mux := metrics.New(), prometheus.NewRegistry(), http.NewServeMux()
	registry.MustRegister(collector)
	mux.Handle("/metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))

	for range 3 {
		started := time.Now()
		if err := world.Update(17 * time.Millisecond); err != nil {
			log.Fatal(err)
		}
		collector.Observe(world, time.Since(started))
	}
	fmt.Println(collector.Stats().Totals.Ticks, "ticks")
	// Output: 3 ticks
}
