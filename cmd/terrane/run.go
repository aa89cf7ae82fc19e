package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/config"
	"github.com/terrane/terrane/inspect/protocol"
)

type runCmd struct {
	World   string `arg:"" default:"demo" help:"A pack's path or URL, demo, or empty."`
	Script  string `help:"Read the commands from this file, not from standard input." placeholder:"FILE"`
	Config  string `help:"Take streaming and governor settings from this TOML file, and follow edits to it." placeholder:"FILE.toml"`
	Record  string `help:"Record the run to this file, for terrane replay." placeholder:"FILE"`
	Workers uint8  `help:"Goroutines that step rigid bodies. Any number gives the same replies." placeholder:"N"`

	storeFlags `embed:""`
	cacheFlags `embed:""`
}

func (c *runCmd) Run(s *streams) (err error) {
	if err := checkOutput("--record", c.Record, c.World, c.Script, c.Config); err != nil {
		return err
	}
	script, name := s.in, "standard input"
	if c.Script != "" {
		file, err := os.Open(c.Script)
		if err != nil {
			return err
		}
		defer file.Close()
		script, name = file, c.Script
	}
	source, closeSource, err := c.openWorld(c.World)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeSource()) }()
	config := protocol.Config{Workers: int(c.Workers), Warn: func(err error) { fmt.Fprintln(s.err, "terrane: warning:", err) }}
	if c.Config != "" {
		settings, watcher, failed := follow(c.Config)
		if failed != nil {
			return failed
		}
		defer func() { err = errors.Join(err, watcher.Close()) }()
		config.Settings, config.Reload = settings, func(session *protocol.Session) { reload(watcher, session.World(), s) }
	}
	saves, closeStore, err := c.open(s.ctx, c.World, c.Script, c.Config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeStore()) }()
	config.Store, config.Settings.Name, config.Settings.AdoptStore = saves, c.Name, c.AdoptStore
	if c.Record != "" {
		if err := checkOutput("--record", c.Record, c.Store); err != nil {
			return err
		}
		file, failed := os.Create(c.Record)
		if failed != nil {
			return failed
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		config.Record, config.World = file, recordedName(c.World)
	}
	session, err := protocol.New(source, config)
	if err != nil {
		return err
	}
	if err = session.Run(script, s.out); err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return errors.Join(err, session.Close())
}

// follow returns the settings in a file, and a watcher of edits to it.
func follow(path string) (settings terrane.Config, watcher *config.Watcher, err error) {
	if settings, err = config.Load(path); err == nil {
		watcher, err = config.Watch(path)
	}
	return settings, watcher, err
}

// reload gives a world any edit to its settings.
func reload(watcher *config.Watcher, world *terrane.World, s *streams) {
	if _, err := watcher.Apply(world); err != nil {
		fmt.Fprintln(s.err, "terrane: warning:", err)
	}
}
