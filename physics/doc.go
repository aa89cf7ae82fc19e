// Package physics is the fixed tick, characters, kinematic bodies and sensors, on an active root.
//
// A [World] steps at 60 Hz. Give [World.Advance] each frame's time, read [World.Events], and draw each body at
// its [Body.Interpolated] pose. Whatever needs content that is not resident is parked until it is, so nothing
// falls through ground that has not loaded.
//
// Dynamic bodies and joints are in the sub-package rigid, which a game attaches if it wants them. It is one
// system among any number: see [SystemDef] for a game's own. [BodyTable] and [Stepper] are what it is built on.
//
// Everything here belongs to the goroutine that may change the root, except that state may be read wherever
// queries may run. The same calls and commits at the same ticks give the same bits on every CPU.
package physics
