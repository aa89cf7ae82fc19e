// Package streamer keeps the landblocks around observers resident, within a budget for each frame.
//
// Each [Observer] holds a near ring, with all content, and a far ring, with terrain alone. Workers load and
// prepare what is missing, nearest first. [Streamer.Update], called once a frame, publishes what they have
// finished until the frame's budget is spent, and unloads what lies two landblocks beyond every ring.
//
// A source that fails, panics, hangs or gives bad data costs only that landblock. It stays unknown or keeps its
// old content, a [Failed] event says why, and it is tried again after a wait that doubles each time.
//
// Every method belongs to the goroutine that may change the root.
package streamer
