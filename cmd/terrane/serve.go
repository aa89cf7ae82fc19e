package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"syscall"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/config"
	"github.com/terrane/terrane/inspect"
	"github.com/terrane/terrane/inspect/sandbox"
	"github.com/terrane/terrane/internal/redact"
)

// tokenVariable holds the inspector's token, which as a flag any user of the machine could read.
const tokenVariable = "TERRANE_TOKEN"

type serveCmd struct {
	World    string `arg:"" default:"demo" help:"A pack's path or URL, demo, or empty."`
	Listen   string `help:"Listen here, not on 127.0.0.1:7192. Beyond loopback, changes need a token: TERRANE_TOKEN, or one that is printed." placeholder:"ADDR"`
	ReadOnly bool   `help:"Refuse the commands that change the world."`
	Config   string `help:"Take streaming and governor settings from this TOML file, and follow edits to it." placeholder:"FILE.toml"`
	Workers  uint8  `help:"Goroutines that step rigid bodies." placeholder:"N"`

	storeFlags `embed:""`
	cacheFlags `embed:""`
}

func (c *serveCmd) Run(s *streams) (err error) {
	source, closeSource, err := c.openWorld(c.World)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeSource()) }()
	setup := sandbox.Config{Workers: int(c.Workers), Toys: c.World == "demo", Inspector: inspectorOf(c.World)}
	setup.Inspector.Writable = !c.ReadOnly
	if c.Config != "" {
		var watcher *config.Watcher
		if setup.Settings, watcher, err = follow(c.Config); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, watcher.Close()) }()
		setup.Frame = func(world *terrane.World) { reload(watcher, world, s) }
	}
	ctx, stop := signal.NotifyContext(s.ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	saves, closeStore, err := c.open(ctx, c.World, c.Config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeStore()) }()
	setup.Store, setup.Settings.Name, setup.Settings.AdoptStore = saves, c.Name, c.AdoptStore
	setup.Warn = func(err error) { fmt.Fprintln(s.err, "terrane: warning:", err) }
	box, err := sandbox.Open(ctx, source, setup)
	if err != nil {
		return fmt.Errorf("%s: %w", c.World, err)
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	server, err := listen(box.Inspector(), c.Listen, s.out, s)
	if err != nil {
		return err
	}
	return errors.Join(box.Run(ctx), server.Close())
}

// inspectorOf shows only a world's last name, since the rest of a path or a URL may be private.
func inspectorOf(world string) inspect.Config {
	return inspect.Config{Name: path.Base(filepath.ToSlash(redact.URL(world))), Token: os.Getenv(tokenVariable)}
}

// listen starts an inspector's server, and prints its URL.
func listen(inspector *inspect.Inspector, address string, to io.Writer, s *streams) (*inspect.Server, error) {
	server, err := inspector.Listen(address)
	if err != nil {
		return nil, fmt.Errorf("%w (choose another address with --listen)", err)
	}
	fmt.Fprintln(to, server.URL)
	if server.Link != server.URL && os.Getenv(tokenVariable) == "" {
		fmt.Fprintln(s.err, "terrane: whoever can reach this address can watch; commands and profiles need", server.Link)
	}
	return server, nil
}
