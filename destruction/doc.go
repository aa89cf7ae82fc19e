// Package destruction breaks buildings, props and terrain, at a cost that follows from what breaks.
//
// [Attach] gives a world a [System]. A [Model] is parts of some [Material], cut into voxels, and an [Object] places
// one; a source can also mark its own statics with landblock.Destructible. Until it is damaged, an object is one
// static with the shape that was authored.
//
// [System.Blast] and [System.Dig] only ask. A goroutine carves the voxels, finds what no longer stands, and meshes the
// chunks that changed. A fixed number of ticks later all of that is published in one ordinary commit, and what fell
// becomes bodies. [System.Flush] does the same at once. Pieces break what they land on, and freeze into rubble when
// they settle.
//
// Damage is kept apart from the source's content, and is put into each landblock as that arrives. [System.Overlay]
// returns it, to save or to send. It is also part of the world's snapshots, hash and recordings.
//
// To draw, follow [System.TakeChanged] with [System.Meshes], and read [System.Pieces] and [System.Specks] each frame.
package destruction
