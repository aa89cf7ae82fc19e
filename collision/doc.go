// Package collision is the active root: the landblocks that are installed, the owners that move among them,
// and the queries over both.
//
// A query answers [Hit], [Clear] or [Unknown]. Unknown means that it reached space whose content is not
// resident before it hit anything, and carries the distance that is known to be clear. Space that the source's
// layout or manifests show to be empty is clear, resident or not. Bad arguments answer [Refused].
//
// Queries never load, allocate or lock, and any number of goroutines may run them while nothing is changing the
// root. A goroutine that must query during an update takes a [Root.View]. One goroutine at a time may change the
// root; a call that overlaps a change gets an error that wraps [ErrBusy] and names both.
//
// Landblocks get into a root through package staging, which the streamer drives.
//
// A game needs only [Root], [Querier] and what their methods name. The rest is what the packages above are built on:
// [Searcher] and [Residency] to read the root, [Change] and [Command] to change it, and [Snapshot] and [Journal] to
// keep it.
package collision
