// Package ragdoll turns an animation skeleton into jointed bodies, and moves poses between the two.
//
// A pose is a slice with one [physics.Pose] for each bone of a [Skeleton], in its parent's axes. A bone with no parent
// is in the world. [New] builds a ragdoll in a pose, [Ragdoll.Drive] pulls it toward one, and [Ragdoll.Interpolated]
// gives the one to draw. [Human] is a skeleton to start from.
//
// A ragdoll is nothing but bodies and joints of a [rigid.Solver]. So it is hashed, saved and replayed as they are, by a
// program that need not link this package, and [Find] makes its handle again.
//
// docs/ragdolls.md is the manual.
package ragdoll
