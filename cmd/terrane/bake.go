package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake"
	"github.com/terrane/terrane/landblock/bake/navbake"
)

// readingFlags say how to read source files. A pointer is nil if its flag was left out.
type readingFlags struct {
	Scale        *number `group:"Meshes" placeholder:"K" help:"Metres in one unit of a mesh (1)."`
	SourceUp     string  `group:"Meshes" placeholder:"y|z" help:"The up axis of the meshes (y)."`
	AllMeshes    bool    `group:"Meshes" help:"Take every drawn mesh, and ignore collider hints."`
	AllowOutside bool    `group:"Meshes" help:"Let a glTF file read buffers outside its own folder."`

	Spacing      *number `group:"Height maps" placeholder:"M" help:"Metres between samples (from the file's georeference)."`
	HeightScale  *number `group:"Height maps" placeholder:"K" help:"Metres in one unit of height (from the file's georeference, or 1)."`
	HeightOffset *number `group:"Height maps" placeholder:"M" help:"Metres added to every height (0)."`
	NoData       *number `group:"Height maps" placeholder:"V" help:"A value that means no data, which the file does not declare."`
	Encoding     string  `group:"Height maps" placeholder:"E" help:"How an image holds heights: grey, terrain-rgb or terrarium."`
	RawSize      string  `group:"Height maps" placeholder:"WxH" help:"Size of a .raw, .r16 or .r32 file (square)."`
	ByteOrder    string  `group:"Height maps" placeholder:"little|big" help:"Byte order of such a file (little) or of an .hgt file (big)."`
}

func (f *readingFlags) reading() (bake.Reading, error) {
	r := bake.Reading{
		Mesh:   bake.MeshReading{AllMeshes: f.AllMeshes, AllowOutside: f.AllowOutside},
		Height: bake.HeightReading{Encoding: f.Encoding, ByteOrder: f.ByteOrder, NoData: (*float64)(f.NoData)},
	}
	if f.HeightOffset != nil {
		r.Height.Offset = float64(*f.HeightOffset)
	}
	return r, firstUsage(
		setNumber(&r.Mesh.Scale, "--scale", f.Scale), setAxis(&r.Mesh.Up, "--source-up", f.SourceUp),
		setNumber(&r.Height.Spacing, "--spacing", f.Spacing), setNumber(&r.Height.Scale, "--height-scale", f.HeightScale),
		setRawSize(&r.Height, f.RawSize))
}

func firstUsage(errs ...error) error {
	if err := cmp.Or(errs...); err != nil {
		return usageError{err}
	}
	return nil
}

// setNumber refuses 0, which the library would take for the default.
func setNumber(to *float64, flag string, value *number) error {
	if value == nil {
		return nil
	}
	if *to = float64(*value); *to == 0 {
		return fmt.Errorf("%s must not be 0", flag)
	}
	return nil
}

func setAxis(to *landblock.Axis, flag, value string) error {
	switch strings.ToLower(value) {
	case "y":
		*to = landblock.YUp
	case "z":
		*to = landblock.ZUp
	case "":
	default:
		return fmt.Errorf("%s must be y or z, not %q", flag, value)
	}
	return nil
}

func setRawSize(r *bake.HeightReading, value string) error {
	if value == "" {
		return nil
	}
	width, height, both := strings.Cut(strings.ToLower(value), "x")
	var errs [2]error
	if r.RawWidth, errs[0] = strconv.Atoi(width); both {
		r.RawHeight, errs[1] = strconv.Atoi(height)
	}
	if errs != [2]error{} || r.RawWidth < 1 || both && r.RawHeight < 1 {
		return fmt.Errorf("--raw-size must be a width and a height, as in 513x257, not %q", value)
	}
	return nil
}

// number is a flag's value that may be negative: kong would take the -50 of "--height-offset -50" for a flag.
type number float64

func (n *number) Decode(ctx *kong.DecodeContext) error {
	token := ctx.Scan.Pop()
	value, err := strconv.ParseFloat(token.String(), 64)
	if *n = number(value); err != nil {
		return fmt.Errorf("expected a number, not %q", token)
	}
	return nil
}

type bakeCmd struct {
	Inputs        []string `arg:"" name:"input" help:"Meshes (.obj, .gltf, .glb) and height maps (.tif, .hgt, .asc, .txt, .png, .raw, .r16, .r32, also in a .zip or .gz), or one scene (.toml)."`
	Output        string   `short:"o" required:"" placeholder:"WORLD.pack" help:"The pack to write."`
	Name          string   `placeholder:"NAME" help:"The name that saved games know the world by, through every patch."`
	LandblockSize *number  `placeholder:"M" help:"The side of a landblock (192)."`
	Up            string   `placeholder:"y|z" help:"The up axis of the baked world (y)."`
	Workers       int      `placeholder:"N" help:"Goroutines to bake with (one for each CPU)."`
	Navigation    bool     `help:"Put navigation tiles in the pack, for the default character, unless the scene has [[navigation]] tables."`
	readingFlags  `embed:""`
}

func (c *bakeCmd) Run(s *streams) error {
	reading, err := c.reading()
	if err != nil {
		return err
	}
	scene, err := bake.Gather(c.Inputs, reading)
	if err != nil {
		return asUsage(err)
	}
	if err := c.override(scene); err != nil {
		return err
	}
	// An interrupt lets Bake remove its draft. A second one ends the program at once.
	ctx, stop := signal.NotifyContext(s.ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	line := progressLine{out: s.err}
	opts := bake.Config{Workers: c.Workers}
	if isTerminal(s.err) {
		opts.Progress = line.show
	}
	report, err := navbake.Bake(ctx, scene, c.Output, opts)
	line.erase()
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("%s: interrupted, and left as it was", c.Output)
	} else if err != nil {
		return asUsage(err)
	}
	printNotes(s, report.Notes)
	_, err = fmt.Fprintf(s.out, "%s: %d landblocks, %d statics of %d shapes, %d buildings, %d cells, %d portals, %d bytes\n",
		c.Output, report.Landblocks, report.Statics, report.Shapes, report.Buildings, report.Cells, report.Portals, report.Bytes)
	return err
}

// override applies the flags that a bake.Reading cannot carry.
func (c *bakeCmd) override(scene *bake.Scene) error {
	if c.HeightOffset != nil && scene.Terrain != nil { // to Gather, 0 means that none was given
		scene.Terrain.Offset = float64(*c.HeightOffset)
	}
	if c.Navigation && len(scene.Agents) == 0 {
		scene.Agents = []bake.Agent{{}}
	}
	scene.Name = cmp.Or(c.Name, scene.Name)
	grid, written := &scene.Grid, scene.Grid.Up
	err := firstUsage(setNumber(&grid.Size, "--landblock-size", c.LandblockSize), setAxis(&grid.Up, "--up", c.Up), grid.Err())
	if err == nil && grid.Up != written && bake.KindOf(c.Inputs[0]) == bake.KindScene {
		return usageError{fmt.Errorf("%s: a scene's positions and turns are in its own axes: write up = %q at its top, in place of --up", c.Inputs[0], c.Up)}
	}
	return err
}

func asUsage(err error) error {
	if errors.Is(err, bake.ErrUsage) {
		return usageError{err}
	}
	return err
}

func printNotes(s *streams, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(s.err, "note:", note)
	}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&fs.ModeCharDevice != 0
}

// progressLine is one line of a terminal, written over as the work goes on.
type progressLine struct {
	out     io.Writer
	stage   string
	percent int64
}

func (p *progressLine) show(stage string, done, total int) {
	if percent := 100 * int64(done) / int64(total); stage != p.stage || percent != p.percent {
		p.stage, p.percent = stage, percent
		fmt.Fprintf(p.out, "\r%-20s %3d%%", stage, percent)
	}
}

func (p *progressLine) erase() {
	if p.stage != "" {
		fmt.Fprintf(p.out, "\r%25s\r", "")
	}
}
