package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/debugdraw"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
	"github.com/terrane/terrane/water"
)

// maxExportReach bounds the radius of an export, in landblocks.
const maxExportReach = 64

type exportCmd struct {
	World      string     `arg:"" default:"demo" help:"A pack's path or URL, or demo."`
	Output     string     `short:"o" required:"" help:"The OBJ file to write." placeholder:"FILE.obj"`
	At         planePoint `required:"" help:"The middle of the region, in metres: x and z, or x and y if Z is up." placeholder:"X,Z"`
	Radius     float64    `default:"96" help:"How far the region reaches to each side, in metres. It has no top or bottom."`
	Kinds      []string   `default:"terrain,static,building,walls" enum:"terrain,static,building,walls,cell,portal,water,navigation,link" help:"What to write: terrain, static, building and walls, which are the default; cell and portal, which are lines; water; navigation, the mesh of an agent; or link, the ledges that it may step off." placeholder:"KIND"`
	agentFlags `embed:""`
}

// mappedKinds are those that need a navigation map.
const mappedKinds = debugdraw.Navigation | debugdraw.Link

// agentFlags describe a kind of agent. A pointer is nil if its flag was left out.
type agentFlags struct {
	AgentRadius *number `group:"Navigation" placeholder:"M" help:"The agent's radius (0.4)."`
	AgentHeight *number `group:"Navigation" placeholder:"M" help:"Its height (1.8)."`
	StepUp      *number `group:"Navigation" placeholder:"M" help:"The highest step that it walks up (0.4)."`
	MaxSlope    *number `group:"Navigation" placeholder:"RAD" help:"The steepest ground that it can stand on, in radians (0.87)."`
	MaxDrop     number  `group:"Navigation" placeholder:"M" help:"The highest ledge that it may step off (0)."`
}

func (f *agentFlags) mapDef() (def nav.MapDef, _ error) {
	c := &def.Character
	err := firstUsage(
		setNumber(&c.Radius, "--agent-radius", f.AgentRadius), setNumber(&c.Height, "--agent-height", f.AgentHeight),
		setOrNone(&c.StepUp, "--step-up", f.StepUp), setOrNone(&c.MaxSlope, "--max-slope", f.MaxSlope))
	def.MaxDrop = float64(f.MaxDrop)
	return def, err
}

// setOrNone gives the library's word for 0, which would take that for the default.
func setOrNone(to *float64, flag string, value *number) error {
	if value == nil {
		return nil
	}
	if *to = cmp.Or(float64(*value), physics.None); *value < 0 {
		return fmt.Errorf("%s must not be negative", flag)
	}
	return nil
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
	g, err := c.draw(s.ctx, source)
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

func (c *exportCmd) draw(ctx context.Context, source landblock.Source) (*debugdraw.Geometry, error) {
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
	var kinds debugdraw.Kind
	for kind := debugdraw.Terrain; kind <= debugdraw.Link; kind <<= 1 {
		if slices.Contains(c.Kinds, kind.String()) {
			kinds |= kind
		}
	}
	needed := region
	if kinds&mappedKinds != 0 { // a tile is built from what is beside it too
		needed = region.Grow(grid.Side())
	}
	world, err := loadRegion(source, needed)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(c.drawRegion(ctx, g, world, region, kinds), world.Close()); err != nil || len(g.Items) > 0 {
		return g, err
	}
	return nil, fmt.Errorf("there is nothing to write within %g m of %g,%g", c.Radius, c.At[0], c.At[1])
}

// drawRegion draws a region of a world that has loaded it.
func (c *exportCmd) drawRegion(ctx context.Context, g *debugdraw.Geometry, world *terrane.World, region geom.Box, kinds debugdraw.Kind) error {
	if err := g.AddStatic(world.Querier, region, kinds); err != nil || kinds&mappedKinds == 0 {
		return err
	}
	def, err := c.mapDef()
	if err != nil {
		return err
	}
	system, err := nav.Attach(world, nav.Config{Workers: runtime.GOMAXPROCS(0)})
	if err = errors.Join(err, water.Attach(world.Physics())); err != nil {
		return err
	}
	def.Within = []geom.Box{region}
	ground, err := system.AddMap(def)
	if err != nil {
		return usageError{err}
	}
	if err := system.Settle(ctx); err != nil {
		return err
	}
	return g.AddNavigation(world, ground, region, kinds)
}

// loadRegion opens a world, which the caller must close, and streams until all that is in a region is resident or a load fails.
func loadRegion(source landblock.Source, region geom.Box) (*terrane.World, error) {
	world, err := terrane.New(source, terrane.Config{Streaming: streamer.Config{Synchronous: true}})
	if err != nil {
		return nil, err
	}
	stream := world.Streamer()
	_, err = stream.Pin(region, landblock.Near)
	for err == nil && !stream.Stats().Idle() {
		err = stream.Update()
		for _, event := range stream.Events() {
			err = cmp.Or(err, event.Err)
		}
	}
	if err != nil {
		return nil, errors.Join(err, world.Close())
	}
	return world, nil
}
