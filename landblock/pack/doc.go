// Package pack reads the worlds that package bake writes.
//
// A [Pack] is a landblock.Source with manifests. [Open] reads one from a path, [OpenFS] from an embedded file,
// [New] from any io.ReaderAt, and package packhttp from a web server. Opening reads a header and a small
// directory; each landblock is read and checked when the streamer asks for it, so damage costs only the
// landblocks that it touches.
//
// A shape that many landblocks place is built once, and freed by the garbage collector when the last of them
// has gone.
package pack
