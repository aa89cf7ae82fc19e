// Package terrane is the collision world of a game whose map is too big to hold.
//
// A [World] streams landblocks from a source around its observers, answers queries with hit, clear or unknown,
// and simulates characters and bodies that never fall through ground that has not loaded. A game calls
// [World.Update] once a frame, or [World.Step] once a tick. The folder examples has five whole programs.
//
// One goroutine at a time may change a world. Between changes any number may query it, and one that must query
// during an update takes a view from [World.Root].
//
// This package only wires others together, and each can be used without it:
//
//   - geom and geom/shape: vectors and collision shapes
//   - landblock: what a world holds, and the Source that supplies it; pack, bake and demo are beneath it
//   - collision: the active root and the queries
//   - staging and streamer: getting landblocks into the root
//   - shadow: which owners reach which cells
//   - physics: the tick and characters; physics/rigid adds dynamic bodies, and physics/governor holds the frame
//
// These build on a World:
//
//   - kit: a World with every part attached and one list of events, which is the shortest way to start a game
//   - destruction: buildings and ground that break
//   - config: settings in a file, applied while the game runs
//   - replay: recordings, and snapshots in files
//   - inspect: metrics and the inspector, behind one http.Handler
//   - soak: a streaming test for a game's CI
package terrane
