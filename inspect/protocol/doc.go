// Package protocol drives a world by commands, as `terrane run` and the inspector's console do. docs/protocol.md
// lists them.
//
// [New] opens a headless world, whose budgets count work and not time, so that a script gives the same replies on
// every machine. [Attach] opens a session on a game's own world.
//
// Each op is a type of this package, and [Call] runs one:
//
//	answer, err := protocol.Call(session, protocol.Ray{From: protocol.Vec{5, 9, 5}, Dir: protocol.Vec{0, -1, 0}, Max: 20})
//
// An optional key whose zero would mean something else is a pointer. The same commands come as JSON, one to
// [Session.Do] or a script to [Session.Run].
//
// Units are metres, seconds and radians, and positions are in the world unless a type says otherwise. An ID is a
// string that the caller chooses, and all kinds of thing share them. Commands and replies are plain values, which any
// goroutine may make or keep; only a [Session] is tied to one.
package protocol
