// Package nav finds paths for characters, and walks crowds along them.
//
// [Attach] it to a world, and add a [Map] for each kind of agent. Its tiles are built on workers as landblocks arrive, and built
// again where a commit changes something. A [Mesh] is a map at one moment, which any goroutine may search with a [Query].
// [Map.Send] gives a character a goal, and the system steers it there.
//
// An answer is [Found], [None] or [Unknown]. It is unknown if ground that is absent, or whose tiles are not yet built, could
// change it.
package nav
