// Package shape makes collision shapes: spheres, capsules, cylinders, boxes, convex hulls and triangle meshes.
//
// A shape is immutable, and any number of statics, landblocks, worlds and goroutines may share one. Build each
// once and keep the pointer: a hull or a mesh takes time to build.
//
// Constructors always return a shape. One made from bad numbers remembers why in [Shape.Err], and whatever is
// then asked to use it refuses with that error.
//
// A game needs only the constructors and the methods that describe a shape. [Frame], [Ray], [Polytope] and
// [MassProperties] are what queries and the solver ask of one; they work in a shape's own axes, without a world.
package shape
