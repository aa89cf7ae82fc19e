package main

import (
	"fmt"
	"os"

	"github.com/terrane/terrane/landblock/pack/packpatch"
)

type diffCmd struct {
	Old      string `arg:"" help:"The path of the pack that players have."`
	New      string `arg:"" help:"The path of the pack that they should get."`
	Output   string `short:"o" required:"" help:"The patch to write." placeholder:"FILE.patch"`
	Portable bool   `help:"Carry each changed part whole, for a program that was built with another version of the compressor."`
}

func (c *diffCmd) Run(s *streams) error {
	if err := checkOutput("--output", c.Output, c.Old, c.New); err != nil {
		return err
	}
	if err := packpatch.DiffFiles(s.ctx, c.Output, c.Old, c.New, packpatch.Config{Portable: c.Portable}); err != nil {
		return err
	}
	return printSize(s, c.Output)
}

type patchCmd struct {
	Old    string `arg:"" help:"The path of the pack that the patch was made for."`
	Patch  string `arg:"" help:"The patch."`
	Output string `short:"o" required:"" help:"The pack to write, which may be the old one." placeholder:"NEW.pack"`
}

func (c *patchCmd) Run(s *streams) error {
	if sameFile(c.Output, c.Patch) {
		return usageError{fmt.Errorf("--output %s would write over the patch: name another file", c.Output)}
	}
	if err := packpatch.ApplyFile(s.ctx, c.Output, c.Old, c.Patch); err != nil {
		return err
	}
	return printSize(s, c.Output)
}

func printSize(s *streams, path string) error {
	info, err := os.Stat(path)
	if err == nil {
		_, err = fmt.Fprintf(s.out, "%s: %d bytes\n", path, info.Size())
	}
	return err
}
