// Package calibrate measures what a machine can simulate, as `terrane calibrate` does, and gives a tier for it.
//
// [Measure] times a collapsing heap of bodies. It keeps the budgets of the tier that it is given, caps the awake bodies
// at what would fill 60% of the step's budget, and caps debris at half of that. Call it while the machine is quiet, as
// at a game's first start, and keep the result.
//
// Measurements differ from run to run. Peers in lockstep must all use one tier, and not each its own.
package calibrate
