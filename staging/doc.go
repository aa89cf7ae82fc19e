// Package staging publishes landblocks to the active root, at a cost that depends on what changed and never on
// what is resident.
//
// A [Publication] goes through three stages, all on the goroutine that updates the world:
//
//   - [Publication.Admit] stages a prepared record, or [Publication.Retire] stages nothing in its place.
//   - [Publication.Seal] compares what is staged with that landblock's ledger, a few units of work at a time,
//     and reserves all the room that the commit needs.
//   - [Publication.Commit] makes it visible and refloods the owners there, in one call that does not allocate.
//     [CommitGroup] does so for several landblocks, all or none.
//
// Until the commit, queries see the old content. The streamer drives all this for a game; use the package
// directly to stream in a way of your own.
package staging
