package terrane

import (
	"errors"
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/streamer"
)

// Config sets up a world. The zero value works.
type Config struct {
	Streaming streamer.Config
	Physics   physics.Config
	Governor  governor.Config
	// Grid is that of a world with no source. A source gives its own, and any other is an error.
	Grid landblock.Grid
	// Name is what a store knows the world by, through every patch. One that was saved under another is refused. Without
	// it, a [landblock.Named] source gives its own, and a pack that has none is known by what it holds.
	Name string
	// AdoptStore opens a store that would be refused as another world's, unless it has another grid. It is this world's from
	// the next save on.
	AdoptStore bool
}

// Config returns the settings as they are now, so that one can be changed and the rest kept. Those that Configure
// changes have their defaults filled in.
func (w *World) Config() Config {
	config := w.opened
	s := &config.Streaming
	if s.Budget, s.MaxBytes = w.streamer.Budget(); w.pacer.share != 1 {
		s.Budget.Time = w.pacer.full
	}
	config.Governor = w.pacer.governor.Config()
	config.Governor.Tier.StreamBytes = s.MaxBytes // or the tier's default would become a cap
	return config
}

// Configure changes the governor's settings, and the streamer's Budget and MaxBytes, from the next Update. The rest
// of config is fixed when a world opens: clocks are ignored, and each other field must be zero or as it was then. On
// an error nothing changes.
func (w *World) Configure(config Config) error {
	if err := w.guard.Enter(guard.Change); err != nil {
		return err
	}
	defer w.guard.Leave()
	p := &w.pacer
	p.fill(&config)
	if err := errors.Join(w.keepsFixed(config), config.Governor.Err()); err != nil {
		return err
	}
	if err := w.streamer.SetBudget(config.Streaming.Budget, config.Streaming.MaxBytes); err != nil {
		return err
	}
	p.share = 1
	return errors.Join(p.governor.Configure(config.Governor), p.shareStreaming())
}

// keepsFixed returns an error if config would change what is fixed when a world opens.
func (w *World) keepsFixed(config Config) error {
	s, was := config.Streaming, w.opened.Streaming
	for _, field := range []struct {
		name string
		kept bool
	}{
		{"Grid", agrees(config.Grid, w.Grid())},
		{"Name", zeroOr(config.Name, w.opened.Name)},
		{"AdoptStore", zeroOr(config.AdoptStore, w.opened.AdoptStore)},
		{"Physics", zeroOr(config.Physics, w.opened.Physics)},
		{"Streaming.Workers", zeroOr(s.Workers, was.Workers)},
		{"Streaming.LoadTimeout", zeroOr(s.LoadTimeout, was.LoadTimeout)},
		{"Streaming.Synchronous", zeroOr(s.Synchronous, was.Synchronous)},
		{"Streaming.Lockstep", zeroOr(s.Lockstep, was.Lockstep)},
	} {
		if !field.kept {
			return fmt.Errorf("%w: Config.%s is fixed when a world opens", collision.ErrArgument, field.name)
		}
	}
	return nil
}

func zeroOr[T comparable](value, fixed T) bool {
	var zero T
	return value == zero || value == fixed
}

// agrees reports whether a grid that was asked for is left out, or means the same as the world's.
func agrees(asked, grid landblock.Grid) bool {
	return asked == landblock.Grid{} || asked.Up == grid.Up && asked.Side() == grid.Side()
}
