// Command terrane bakes worlds, runs them headless, and soaks them.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/terrane/terrane/internal/redact"
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Bake   bakeCmd   `cmd:"" help:"Bake meshes, height maps or a scene into a pack."`
	Info   infoCmd   `cmd:"" help:"Describe a source file, or check a pack or a store."`
	Diff   diffCmd   `cmd:"" help:"Write a patch that turns one pack into another."`
	Patch  patchCmd  `cmd:"" help:"Apply a patch to a pack."`
	Fetch  fetchCmd  `cmd:"" help:"Fetch a region of a pack's URL into a cache, to play it offline."`
	Copy   copyCmd   `cmd:"" help:"Copy a store to another."`
	Export exportCmd `cmd:"" help:"Write the collision geometry around a place as an OBJ file."`
	Run    runCmd    `cmd:"" help:"Drive a headless world with JSON commands, one to a line."`
	Serve  serveCmd  `cmd:"" help:"Run a world, and show it in a browser."`
	Replay replayCmd `cmd:"" help:"Verify a recording, or find where two differ."`
	Soak   soakCmd   `cmd:"" help:"Stream a world along a route, and gate on how it holds up."`
	Ladder ladderCmd `cmd:"" help:"Bring down more and more offices at once, and time the frames."`

	Calibrate calibrateCmd `cmd:"" help:"Measure this machine, and print a tier to paste into a configuration."`
	Config    configCmd    `cmd:"" help:"Print a configuration with every key, or check one."`
}

// streams is what a command reads and writes.
type streams struct {
	ctx      context.Context
	in       io.Reader
	out, err io.Writer
}

// usageError is a fault in the command line. It ends the program with status 2.
type usageError struct{ error }

func main() {
	os.Exit(execute(os.Args[1:], &streams{context.Background(), os.Stdin, os.Stdout, os.Stderr}))
}

// execute runs one command line and returns the exit status.
func execute(args []string, s *streams) int {
	helped := false
	parser := kong.Must(&commands{}, kong.Name("terrane"), kong.Writers(s.out, s.err), kong.Exit(func(int) { helped = true }),
		kong.Description(overview), kong.Vars{"version": version()}, kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	command, err := parser.Parse(inputsTogether(parser.Model.Node, args))
	if helped {
		return 0
	}
	if err != nil {
		err = usageError{fmt.Errorf("%w (see %s --help)", err, commandOf(err))}
	} else if err = command.Run(s); err == nil {
		return 0
	}
	fmt.Fprintln(s.err, "terrane:", strings.ReplaceAll(redact.Text(hidePasswords(err.Error(), args), args...), "\n", "; "))
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}
