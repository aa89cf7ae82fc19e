// Package demo generates a world from a seed: 55 km square of hills, forests, towns whose houses can be
// entered, long bridges, and dungeons. The same seed gives the same bits on every CPU.
//
// Y is up and landblocks are 192 m. Those from -16 to 270 on both axes have ground, all of it above y = 5. Apart
// from their entrance shafts, dungeons lie below y = -10. The centre of every landblock is open ground, with no
// cell above or below it.
//
// The densities are those of a real game. A landblock has a median of 32 statics and buildings, 379 at the 90th
// percentile and 704 at most. A dungeon has a median of 126 cells, 644 at the 90th percentile and 1,993 at most.
package demo
