// Package inspect shows a running world in a browser: a map of what is streaming, the cost of each frame, the
// collision geometry in 3D, and a console. It also serves Prometheus's metrics and Go's profiles.
//
// An [Inspector] is an http.Handler. Mount it in a server of the game's own, or call [Inspector.Listen]. Then call
// [Inspector.Update] after each of the world's updates:
//
//	inspector := inspect.New(protocol.Attach(world, solver), inspect.Config{})
//	server, err := inspector.Listen("")
//	defer server.Close()
//	for frame := range frames {
//		started := time.Now()
//		world.Update(frame.Elapsed)
//		inspector.Update(time.Since(started))
//	}
//
// Only Update touches the world. A request waits in a queue for it, and all reading, encoding and writing is done on
// the request's own goroutine, so no client can hold up a frame. The inspector changes nothing unless
// [Config.Writable] is set. docs/inspector.md is the manual.
package inspect
