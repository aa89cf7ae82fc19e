// Package metrics gives a world's figures to Prometheus, or to anything that takes JSON.
//
// Register a [Collector] with the game's own registry, and call [Collector.Observe] after each Update. A scrape
// reads what the last call left, so it never touches the world and the frame never waits for it.
//
// For several worlds in one process, give each a collector, and register it through prometheus.WrapRegistererWith
// with a label that names it.
package metrics
