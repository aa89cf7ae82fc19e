package soak

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Commit names the same soak as it was at an earlier commit of the Git repository that holds the current folder.
// Building it needs git and go, and changes nothing in the repository.
type Commit struct {
	// Name is a hash, a tag or a branch.
	Name string
	// Package is the main package that runs the soak, as go build would name it in the current folder.
	Package string
	// The program is run in the current folder with Args and then "--report DIR", and must call [Report.Save] with that
	// folder. It must not set Against itself. Its exit status does not matter.
	Args []string
}

// build makes the program in an empty folder, and returns a function that runs it.
func (c *Commit) build(ctx context.Context, dir string) (run func(context.Context) (*Report, error), err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	// Windows runs only what has this extension, and other systems do not mind it.
	program := filepath.Join(dir, "baseline.exe")
	folder, err := c.checkOut(ctx, dir)
	if err == nil {
		build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", program, "--", cmp.Or(c.Package, "."))
		build.Dir = folder
		_, err = output(build)
	}
	if err != nil {
		return nil, fmt.Errorf("the baseline %q: %w", c.Name, cmp.Or(ctx.Err(), err))
	}
	return func(ctx context.Context) (*Report, error) {
		reports, err := os.MkdirTemp(dir, "report")
		if err != nil {
			return nil, err
		}
		// A baseline that fails one of its own gates has still been timed.
		_, failure := output(exec.CommandContext(ctx, program, slices.Concat(c.Args, []string{"--report", reports})...))
		report, err := ReadReport(filepath.Join(reports, "report.json"))
		if err != nil {
			return nil, fmt.Errorf("the baseline %q wrote no report: %w", c.Name, cmp.Or(ctx.Err(), failure, err))
		}
		return report, nil
	}, nil
}

// checkOut copies the commit's files into a folder, and returns the copy of the current one.
func (c *Commit) checkOut(ctx context.Context, dir string) (string, error) {
	var top string
	git := func(args ...string) (string, error) {
		command := exec.CommandContext(ctx, "git", args...)
		command.Dir, command.Env = top, append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(dir, "index"))
		return output(command)
	}
	within, err := git("rev-parse", "--show-prefix")
	if err != nil {
		return "", err
	}
	if top, err = git("rev-parse", "--show-toplevel"); err != nil {
		return "", err
	}
	hash, err := git("rev-parse", "--verify", "--quiet", "--end-of-options", c.Name+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("the repository in %s has no such commit; if it is a shallow clone, fetch the history", top)
	}
	if _, err := git("read-tree", hash); err != nil {
		return "", err
	}
	tree := filepath.Join(dir, "tree")
	_, err = git("checkout-index", "--all", "--prefix="+filepath.ToSlash(tree)+"/")
	return filepath.Join(tree, within), err
}

// output runs a command, and returns what it printed. An error has the end of its complaint, on one line.
func output(command *exec.Cmd) (string, error) {
	const mostShown = 500
	var complaint bytes.Buffer
	command.Stderr = &complaint
	printed, err := command.Output()
	if err != nil {
		text := strings.Join(strings.Fields(complaint.String()), " ")
		return "", fmt.Errorf("%s: %w: %s", filepath.Base(command.Path), err, strings.ToValidUTF8(text[max(0, len(text)-mostShown):], ""))
	}
	return strings.TrimRight(string(printed), "\r\n"), nil
}

// freshBaseline gives the baseline's program a turn.
func (c Config) freshBaseline(ctx context.Context) (*Report, error) {
	report, err := c.runBaseline(ctx)
	return report, cmp.Or(err, c.checkBaseline(report))
}
