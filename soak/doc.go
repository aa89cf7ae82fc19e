// Package soak drives a world through nine stops and says whether streaming held up. A game points it at its own
// landblock.Source, usually in CI.
//
// [Run] chooses the stops from the source: a dense place three times, a sparse one three times, two others, and
// a dungeon if there is one. At each, an observer teleports in and crosses borders among characters and rigid
// bodies, while the landblocks under them are replaced. After a fixed number of frames a [Checkpoint] is taken
// and gated, whether or not streaming has caught up.
//
// The source is only sampled, so a game should say where its busiest places are by implementing landblock.Landmarks.
//
// The route and the gates are described in docs/soak.md.
package soak
