// Package replay records a world to one file, plays it again bit for bit, and keeps snapshots in files.
//
// A recording is a lock (which content, and which version of the simulation), keyframes, and a log of every change
// that the game made through any package's API, with the tick of each commit. So a run with real workers replays
// exactly. Landblocks that the source can give again are named and not stored.
//
// The game's own code is not recorded. Whatever of it a tick calls, such as a source's Manifest, must be pure.
//
// docs/replay.md describes the formats.
package replay
