package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/pkg/profile"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/inspect"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/soak"
)

type soakCmd struct {
	World    string  `arg:"" default:"demo" help:"A pack's path or URL, or demo."`
	Report   string  `help:"Write report.json and report.html into this folder." placeholder:"DIR"`
	Plan     string  `help:"Read the route, the frame limits, the rings and the crowd from this TOML file." placeholder:"FILE"`
	Against  *string `xor:"baseline" help:"Build terrane as of this commit of the current repository, run its soak in turns with this one, and use it as the baseline." placeholder:"COMMIT"`
	Baseline string  `xor:"baseline" help:"Fail if a stop's p99 CPU time is over this report's by more than 10% and 0.25 ms." placeholder:"REPORT.json"`
	Work     string  `help:"Fail if a stop's counted work is not within 10% of that in this file." placeholder:"FILE"`
	SaveWork string  `help:"If the soak passes, write each stop's counted work to this file, for --work." placeholder:"FILE"`
	Seed     uint64  `help:"Seed for where the crowd stands and walks." placeholder:"N"`
	Record   string  `help:"Record the run to this file, for terrane replay." placeholder:"FILE"`
	Listen   string  `help:"Serve a read-only inspector and /metrics here while it runs, as in 127.0.0.1:7192." placeholder:"ADDR"`
	Profile  *string `enum:"cpu,mem,trace" help:"Write a profile into the report's folder, or else the current one." placeholder:"cpu|mem|trace"`
}

func (c *soakCmd) Run(s *streams) (err error) {
	if err := cmp.Or(
		checkOutput("--record", c.Record, c.World, c.Plan, c.Baseline, c.Work),
		checkOutput("--save-work", c.SaveWork, c.World, c.Plan, c.Baseline),
	); err != nil {
		return err
	}
	config, err := c.config(s)
	if err != nil {
		return err
	}
	source, closeSource, err := cacheFlags{}.openWorld(c.World)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeSource()) }()
	// A folder that cannot be made should not cost a whole run.
	dir := cmp.Or(c.Report, ".")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if c.Record != "" {
		file, failed := os.Create(c.Record)
		if failed != nil {
			return failed
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		config.Record, config.World = file, soakOf+recordedName(c.World)
	}
	if c.Listen != "" {
		inspector := inspect.New(nil, inspectorOf(c.World))
		server, failed := listen(inspector, c.Listen, s.err, s)
		if failed != nil {
			return failed
		}
		defer func() { err = errors.Join(err, server.Close()) }()
		config.AfterFrame = watching(inspector)
	}
	if c.Profile != nil {
		stop, err := startProfile(*c.Profile, dir, s)
		if err != nil {
			return err
		}
		defer stop()
	}
	report, err := soak.Run(s.ctx, source, config)
	if err != nil {
		return fmt.Errorf("%s: %w", c.World, err)
	}
	report.World = inspectorOf(c.World).Name
	return c.deliver(report, s)
}

// watching shows an inspector each frame, of whichever world the soak has reached.
func watching(inspector *inspect.Inspector) func(*terrane.World, time.Duration) {
	var watched *terrane.World
	return func(world *terrane.World, cpu time.Duration) {
		if world != watched {
			watched = world
			inspector.Watch(protocol.Attach(world, nil))
		}
		inspector.Update(cpu)
	}
}

func (c *soakCmd) config(s *streams) (config soak.Config, err error) {
	if c.Plan != "" {
		config, err = soak.Load(c.Plan)
	}
	config.Seed = c.Seed
	if c.Against != nil {
		config.Against = &soak.Commit{Name: *c.Against, Package: commandPackage, Args: c.baselineArgs()}
	}
	if c.Baseline != "" && err == nil {
		config.Baseline, err = soak.ReadReport(c.Baseline)
	}
	if c.Work != "" && err == nil {
		config.WorkBaseline, err = soak.ReadReport(c.Work)
	}
	if isTerminal(s.err) {
		config.Progress = func(at soak.Checkpoint) { fmt.Fprintln(s.err, "stop", at.Label()) }
	}
	return config, err
}

// commandPackage builds this command, in its own module or in a game's.
const commandPackage = "github.com/terrane/terrane/cmd/terrane"

// baselineArgs asks another build of this command for the same soak.
func (c *soakCmd) baselineArgs() []string {
	args := []string{"soak", c.World, fmt.Sprint("--seed=", c.Seed)}
	if c.Plan != "" {
		args = append(args, "--plan="+c.Plan)
	}
	return args
}

func (c *soakCmd) deliver(report *soak.Report, s *streams) error {
	_, err := fmt.Fprint(s.out, report)
	if c.Report != "" {
		err = errors.Join(err, report.Save(c.Report))
	}
	if !report.Passed {
		return errors.Join(err, fmt.Errorf("%s: the soak failed: %s", c.World, report.Failures[0]))
	}
	if c.SaveWork != "" {
		err = errors.Join(err, report.SaveWork(c.SaveWork))
	}
	return err
}

func startProfile(kind, dir string, s *streams) (stop func(), err error) {
	mode, name := profile.CPUProfile, "cpu.pprof"
	switch kind {
	case "mem":
		mode, name = profile.MemProfile, "mem.pprof"
	case "trace":
		mode, name = profile.TraceProfile, "trace.out"
	}
	// The library ends the program if it cannot make the file.
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, nil, 0o666); err != nil {
		return nil, err
	}
	running := profile.Start(mode, profile.ProfilePath(dir), profile.Quiet)
	return func() {
		running.Stop()
		fmt.Fprintln(s.err, "terrane: the profile is in", path)
	}, nil
}
