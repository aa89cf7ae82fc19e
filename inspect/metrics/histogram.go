package metrics

import (
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// bounds are the tops of the buckets, in seconds. They include the tiers' budgets, and a frame at 60 and 30 Hz.
var bounds = [...]float64{0.0001, 0.00025, 0.0005, 0.001, 0.0015, 0.002, 0.003, 0.004, 0.006, 0.008, 0.0125, 0.0167, 0.0333, 0.1, 0.25}

// histogram is a plain value, so that it is published together with the other figures.
type histogram struct {
	// counts has one more bucket, for what is over every bound.
	counts [len(bounds) + 1]uint64
	sum    float64
}

func (h *histogram) add(d time.Duration) {
	seconds := max(0, d).Seconds()
	bucket, _ := slices.BinarySearch(bounds[:], seconds)
	h.counts[bucket]++
	h.sum += seconds
}

func (h *histogram) metric(desc *prometheus.Desc) prometheus.Metric {
	buckets, count := make(map[float64]uint64, len(bounds)), uint64(0)
	for i, bound := range bounds {
		count += h.counts[i]
		buckets[bound] = count
	}
	return prometheus.MustNewConstHistogram(desc, count+h.counts[len(bounds)], h.sum, buckets)
}
