// Package soak drives a world along a route and says whether streaming held up. A game points it at its own
// landblock.Source, usually in CI.
//
// At each stop an observer teleports in and travels among characters and rigid bodies, while the landblocks under them
// are replaced. Most of the characters walk along paths to goals, at which they must arrive. After
// a fixed number of frames a [Checkpoint] is taken and gated, whether or not streaming has caught up.
// A stop that fails a timed gate is run again, and fails only if it does so every time.
//
// A game gives its own route, limits and work for each frame in a [Config], or the first two in a file for [Load].
// Without a route, [Run] chooses nine stops from the source: a dense place three times, a sparse one three times, two
// others, and a dungeon if there is one.
//
// The source is then only sampled, so a game should say where its busiest places are by implementing landblock.Landmarks.
//
// The route and the gates are described in docs/soak.md.
package soak
