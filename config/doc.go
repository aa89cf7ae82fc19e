// Package config reads a world's streaming and governor settings from one TOML file, and reloads them while the
// game runs. A game imports it itself, so that one which does not links no TOML reader or file watcher.
//
//	settings, err := config.Load("terrane.toml")
//	world, err := terrane.New(source, settings)
//	watcher, err := config.Watch("terrane.toml")
//	defer watcher.Close()
//	for frame := range frames {
//		if _, err := watcher.Apply(world); err != nil {
//			log.Print(err) // the old values stay
//		}
//		world.Update(frame.Elapsed)
//	}
package config
