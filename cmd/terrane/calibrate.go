package main

import (
	"fmt"
	"io"
	"time"

	"github.com/terrane/terrane/config"
	"github.com/terrane/terrane/inspect/calibrate"
	"github.com/terrane/terrane/physics/governor"
)

type calibrateCmd struct {
	Tier    string `default:"desktop" enum:"mobile,console,desktop,server" help:"The tier whose budgets to keep: ${enum}."`
	Workers uint8  `help:"Goroutines that the game will step rigid bodies with." placeholder:"N"`
}

func (c *calibrateCmd) Run(s *streams) error {
	settings := calibrate.Config{Workers: int(c.Workers)}
	for _, tier := range governor.Tiers() {
		if tier.Name == c.Tier {
			settings.Base = tier
		}
	}
	result, err := calibrate.Measure(s.ctx, settings)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(s.out, "# A collapsing heap of %d bodies took %v a step here. The budgets are the %s tier's.\n%s",
		result.Bodies, result.Step.Round(time.Microsecond), c.Tier, config.FormatTier(result.Tier))
	return err
}

type configCmd struct {
	File string `arg:"" optional:"" help:"A file to check. Without one, the template is printed."`
}

func (c *configCmd) Run(s *streams) (err error) {
	if c.File == "" {
		_, err = io.WriteString(s.out, config.Template())
	} else {
		_, err = config.Load(c.File)
	}
	return err
}
