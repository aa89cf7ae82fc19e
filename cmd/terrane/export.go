package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/debugdraw"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

// maxExportReach bounds the radius of an export, in landblocks.
const maxExportReach = 64

type exportCmd struct {
	World  string     `arg:"" default:"demo" help:"A pack's path or URL, or demo."`
	Output string     `short:"o" required:"" help:"The OBJ file to write." placeholder:"FILE.obj"`
	At     planePoint `required:"" help:"The middle of the region, in metres: x and z, or x and y if Z is up." placeholder:"X,Z"`
	Radius float64    `default:"96" help:"How far the region reaches to each side, in metres. It has no top or bottom."`
	Kinds  []string   `default:"terrain,static,building,walls" enum:"terrain,static,building,walls,cell,portal,water" help:"What to write: terrain, static, building and walls, which are the default; cell and portal, which are lines; or water." placeholder:"KIND"`
}

// planePoint is two numbers, of which the first may be negative: kong would take that for a flag.
type planePoint [2]float64

func (p *planePoint) Decode(ctx *kong.DecodeContext) error {
	text := ctx.Scan.Pop().String()
	first, second, _ := strings.Cut(text, ",")
	for i, part := range []string{first, second} {
		var err error
		if p[i], err = strconv.ParseFloat(strings.TrimSpace(part), 64); err != nil {
			return fmt.Errorf("expected two numbers, as in 400,-250, not %q", text)
		}
	}
	return nil
}

func (c *exportCmd) Run(s *streams) (err error) {
	if err := checkOutput("--output", c.Output, c.World); err != nil {
		return err
	}
	source, closeSource, err := cacheFlags{}.openWorld(c.World)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeSource()) }()
	g, err := c.draw(source)
	if err != nil {
		return fmt.Errorf("%s: %w", c.World, err)
	}
	var text bytes.Buffer
	if err := errors.Join(g.WriteOBJ(&text), os.WriteFile(c.Output, text.Bytes(), 0o666)); err != nil {
		return err
	}
	_, err = fmt.Fprintf(s.out, "%s: %d objects, %d triangles, %d lines\n", c.Output, len(g.Items), len(g.Triangles), len(g.Lines))
	return err
}

func (c *exportCmd) draw(source landblock.Source) (*debugdraw.Geometry, error) {
	if source == nil {
		return nil, errors.New("there is nothing to write")
	}
	grid := source.Layout().Grid
	if limit := maxExportReach * grid.Side(); !(c.Radius > 0 && c.Radius <= limit) {
		return nil, usageError{fmt.Errorf("--radius must be above 0 and at most %g m, not %g", limit, c.Radius)}
	}
	const anyHeight = 1e8
	g := &debugdraw.Geometry{Origin: grid.Point(c.At[0], c.At[1], 0)}
	region := geom.BoxAround(g.Origin, grid.Point(c.Radius, c.Radius, anyHeight))
	root, err := loadRegion(source, region)
	if err != nil {
		return nil, err
	}
	var kinds debugdraw.Kind
	for kind := debugdraw.Terrain; kind <= debugdraw.Water; kind <<= 1 {
		if slices.Contains(c.Kinds, kind.String()) {
			kinds |= kind
		}
	}
	if err := g.AddStatic(&root.Querier, region, kinds); err != nil || len(g.Items) > 0 {
		return g, err
	}
	return nil, fmt.Errorf("there is nothing to write within %g m of %g,%g", c.Radius, c.At[0], c.At[1])
}

// loadRegion streams until all that is in a region is resident, or a load fails.
func loadRegion(source landblock.Source, region geom.Box) (*collision.Root, error) {
	root, err := collision.NewRoot(source.Layout(), nil)
	if err != nil {
		return nil, err
	}
	stream, err := streamer.New(root, source, streamer.Config{Synchronous: true})
	if err != nil {
		return nil, err
	}
	_, err = stream.Pin(region, landblock.Near)
	for err == nil && !stream.Stats().Idle() {
		err = stream.Update()
		for _, event := range stream.Events() {
			err = cmp.Or(err, event.Err)
		}
	}
	return root, errors.Join(err, stream.Close())
}
