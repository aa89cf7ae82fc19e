package main

import (
	"errors"
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/pack/packhttp"
)

type fetchCmd struct {
	URL    string      `arg:"" help:"A pack's URL."`
	At     *planePoint `help:"The middle of the region, in metres: x and z, or x and y if Z is up." placeholder:"X,Z"`
	Radius float64     `default:"2500" help:"How far the region reaches to each side, in metres. The default covers an observer's far ring."`

	cacheFlags `embed:""`
}

func (c *fetchCmd) Run(s *streams) (err error) {
	switch {
	case !isURL(c.URL):
		return usageError{fmt.Errorf("%s is not an http or https URL, so there is nothing to fetch", c.URL)}
	case c.Cache == "":
		return usageError{errors.New("say where to keep it with --cache")}
	case !(c.Radius >= 0):
		return usageError{fmt.Errorf("--radius must not be negative, and is %g", c.Radius)}
	}
	p, err := c.openPack(c.URL)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	layout := p.Layout()
	region := layout.Bounds
	if c.At != nil {
		region = geom.BoxAround(layout.Grid.Point(c.At[0], c.At[1], 0), layout.Grid.Point(c.Radius, c.Radius, 0))
	}
	if err = p.Prefetch(s.ctx, region); errors.Is(err, packhttp.ErrCacheFull) {
		return fmt.Errorf("%w: raise --cache-mib, or fetch less", err)
	}
	return err
}
