// Package governor holds a step inside its budget by giving things up in a fixed order: first what is invisible,
// then what the game's own rules name, and last time itself. It gives them back in the opposite order.
//
// A [Governor] is handed the cost of each tick as a [Sample], and answers with plain values: a physics.Savings for
// the simulation, [Levers] and capabilities for the game, and a scale for the clock. They change only in
// [Governor.Observe] and in the game's own calls, so they hold for a whole tick. It reads no clock and knows no
// world; a terrane.World has one, and does the wiring. docs/governor.md is the manual.
//
// A Governor belongs to the goroutine that may change the world.
package governor
