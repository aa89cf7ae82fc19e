// Package store keeps how a world differs from its source: edits, damage, entities and the game's own data.
//
// A [Store] is a small database of records. Package boltstore has one in a file, and package storetest has the tests
// that any other must pass. A game opens one, gives it to terrane.Open, and from then on uses the world's [Saver].
//
// # How a part of a world is saved
//
// A part keeps its records under a [Kind] of its own, and uses the saver in three ways.
//
//   - What leaves memory is given to [Saver.Put], and what is gone for good to [Saver.Delete]. Neither waits.
//   - What comes back is read on a worker from a [View], which the part takes on the update thread. A view is all the
//     records at one moment, durable or not, and never changes.
//   - What stays in memory is written at each save by the function given to [Saver.AddPart]. That copies what has changed
//     on the update thread, and returns a [Share] that encodes it on another.
//
// A save is one transaction of all three, so a crash neither loses nor doubles what was moving between them.
//
// A world's snapshot holds a view, and restoring it takes the records back, even past a save. So whatever a part
// remembers about what it has written must go back with its own state.
package store
