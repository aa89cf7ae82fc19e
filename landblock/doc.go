// Package landblock describes a world: its grid, what a landblock holds, and where that comes from.
//
// A landblock is a square column of the world. A game describes one as a [Content]: terrain, placed statics,
// buildings, and indoor cells joined by portals. [Prepare] checks that and builds a [Record], which is immutable
// and ready to be queried; the streamer does this on its workers, for whatever a [Source] gives it.
//
// Everything here is in the game's own axes, whichever is up. Positions in a Content are relative to the
// landblock's origin ([Grid.Origin]), which has height 0, and are stored in single precision.
//
// The sub-packages are sources: pack reads baked worlds, bake writes them, and demo generates one.
package landblock
