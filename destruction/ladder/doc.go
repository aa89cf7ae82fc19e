// Package ladder measures how much destruction a machine can afford, as `terrane ladder` does.
//
// [Measure] runs one rung: it puts copies of the [Office] on a site, blows out the front columns of all at once, and
// times the frames that follow. A [Rung] has held if its steps are within [StepGate] and its frames within [FrameGate].
// A [Spree] fires large charges through the limit instead, until all is still.
// Climb with more buildings until one does not, and compare [Savings] to see what each is worth.
package ladder
