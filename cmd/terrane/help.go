package main

import (
	"errors"

	"github.com/alecthomas/kong"
)

// commandOf returns as much of a command's name as was parsed before an error.
func commandOf(err error) string {
	if parse, ok := errors.AsType[*kong.ParseError](err); ok && parse.Context != nil && parse.Context.Selected() != nil {
		return "terrane " + parse.Context.Selected().Name
	}
	return "terrane"
}

// What --help says beneath each command's summary. Indented lines are printed as they are.

const overview = `A streamed collision world. WORLD is a pack's path or URL, demo (a generated world, and the default), or empty.

Units are metres, seconds and radians. The exit status is 0 for success, 1 for a failed gate, a failed command or unreadable input, and 2 for wrong usage.`

func (*bakeCmd) Help() string {
	return `Whatever is assumed, changed or left out is printed as a note. The output is replaced whole or not at all.

	terrane bake N44W072.hgt village.glb -o world.pack
	terrane bake island.png --spacing 2 --height-scale 0.01 -o world.pack
	terrane bake world.toml -o world.pack`
}

func (*infoCmd) Help() string {
	return `A source file is read as bake would read it. A pack or a store has every checksum verified.

	terrane info village.glb
	terrane info world.pack --json
	terrane info world.store`
}

func (*diffCmd) Help() string {
	return `The patch costs about what changed.

	terrane diff world-1.pack world-2.pack -o 1-to-2.patch`
}

func (*patchCmd) Help() string {
	return `The result has the same bytes as the pack that the patch was made from. Any other old pack is refused. The output is replaced whole or not at all.

	terrane patch world-1.pack 1-to-2.patch -o world-2.pack`
}

func (*fetchCmd) Help() string {
	return `Only what the cache lacks is read. Without --at, the region is the whole world.

	terrane fetch https://example.com/world.pack --cache cache --at 400,-250 --radius 3000
	terrane run https://example.com/world.pack --cache cache`
}

func (*copyCmd) Help() string {
	return `The copy is made in one transaction. A file that a game has open cannot be copied.

	terrane copy world.store backup.store
	terrane copy world.store postgres://game@db.example/world`
}

func (*exportCmd) Help() string {
	return `Each thing that overlaps the region is one object, in the world's coordinates.

	terrane export --at 38400,38400 -o demo.obj
	terrane export world.pack --at 400,-250 --radius 30 --kinds walls,portal -o rooms.obj`
}

func (*runCmd) Help() string {
	return `Each command gets one line in reply, the same on every machine. A bad one gets {"error":"…"} and changes nothing, and the run ends with status 1. docs/protocol.md lists the commands, which look like these:

	{"op":"observer","id":"eye","pos":[96,200,96]}
	{"op":"settle"}
	{"op":"ray","from":[96,500,96],"dir":[0,-1,0],"max":1000}

Type them, or give a file:

	terrane run
	terrane run world.pack --script test.jsonl --record test.rec`
}

func (*serveCmd) Help() string {
	return `It prints the page's URL, and runs until it is interrupted. The page has a map of what is streaming, charts, a 3D view and a console. Prometheus can scrape /metrics.

	terrane serve
	terrane serve --store world.store
	terrane serve world.pack --listen 127.0.0.1:8000 --read-only`
}

func (*replayCmd) Help() string {
	return `It checks the world's hash after each tick, and ends with status 1 if one differs.

	terrane replay bug.rec
	terrane replay client.rec --against server.rec`
}

func (*soakCmd) Help() string {
	return `It takes under a minute, at 60 Hz with a crowd of 300. It prints a table of the stops, and ends with status 1 if streaming falls behind, costs too much or lets anything fall through, or if the crowd does not reach its goals.

	terrane soak
	terrane soak world.pack --report before
	terrane soak world.pack --report after --baseline before/report.json
	terrane soak world.pack --plan soak.toml --against v1.4`
}

func (*ladderCmd) Help() string {
	return `Each rung is run with and without the savings that destruction makes. Leave other programs idle meanwhile.

	terrane ladder --buildings 2,4 --only-on
	terrane ladder --ticks 120 --json
	terrane ladder --spree`
}

func (*calibrateCmd) Help() string {
	return `It times a collapsing heap, and sets the tier's caps on bodies to what fits its step.

	terrane calibrate --tier server --workers 4`
}

func (*configCmd) Help() string {
	return `The template gives each key's meaning and range. Save it, edit it, and check it:

	terrane config
	terrane config terrane.toml`
}
