// Package edit is how a world differs from what its source gives: statics that were put, moved and removed, and
// terrain that was raised, levelled and cut.
//
// A [Set] holds the edits of a whole world, by landblock, apart from the source. So edits keep nothing resident, may be
// made to what is absent, and apply to whatever the source gives next. A [Batch] makes the next Set from the last, and
// the streamer's Edit commits it, all or none. A change costs what it changes, however much is there.
//
// A Set is immutable, so any goroutine may save one, or work out the delta from another to send.
package edit
