// Package sandbox runs a world by itself in real time, with a player and an inspector, as `terrane serve` does. It is
// for looking at a source before there is a game.
//
// [Open] makes the world, with rigid bodies and destruction, and stands a character with the id "player" on the
// source's densest landblock. One who falls off the world is put back there. Listen with [Sandbox.Inspector], and then
// call [Sandbox.Run].
package sandbox
