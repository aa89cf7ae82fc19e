// Package rigid adds dynamic bodies, joints, vehicles and moving frames to a physics.World.
//
// [Attach] a [Solver] once; from then on each tick of the world steps it. A body that it adds is a physics.Body
// like any other: read it, teleport it and remove it through that handle, and find it with any query. Forces,
// impulses and joints go through the solver.
//
// Bodies live on a streamed world. One that reaches content which is not resident is parked, with its velocity and
// with everything that touches it or is joined to it, until the content arrives. A commit wakes only the sleepers
// that touch what it changed, and terrain that rises over a body puts it on top. Edges between triangles, between
// landblocks and between adjoining statics are not felt.
//
// [Solver.AddVehicle] puts a body on wheels, and [Solver.SetFrame] gives one a volume that other bodies ride in.
//
// The same calls and commits at the same ticks give the same bits on every CPU, with any number of workers.
package rigid
