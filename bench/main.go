// Command bench measures terrane against Jolt, Embree and Recast. Start it with bench/run, which builds their drivers.
// docs/performance.md gives the method.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/terrane/terrane/bench/internal/scene"
)

type options struct {
	Quick   bool     `help:"Take the median of 3 rounds, not 21, with fewer queries. Play each solver scene once, not 3 times."`
	JSON    bool     `help:"Print the results as JSON."`
	Rows    []string `help:"Run only these rows." placeholder:"ROW"`
	Level   string   `help:"Use this mesh for ray-level and nav-level." placeholder:"FILE.obj"`
	Profile string   `help:"Run terrane alone on the one row given, and write a CPU profile." placeholder:"FILE"`
	Chart   string   `help:"Also draw the ratios to Jolt." placeholder:"FILE.svg"`
	Drivers string   `hidden:"" required:""`
}

func main() {
	var o options
	parser := kong.Must(&o, kong.Name("bench/run"), kong.Description("Measure terrane against Jolt, Embree and Recast."))
	if _, err := parser.Parse(os.Args[1:]); err != nil {
		exit(2, err)
	}
	if err := o.run(); err != nil {
		exit(1, err)
	}
}

func exit(status int, err error) {
	fmt.Fprintln(os.Stderr, "bench/run:", err)
	os.Exit(status)
}

// Validate is called by the parser.
func (o *options) Validate() error {
	var names []string
	for _, r := range allRows(scene.Shape{}, 0) {
		names = append(names, r.name)
	}
	for _, name := range o.Rows {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no row %q; the rows are %s", name, strings.Join(names, ", "))
		}
	}
	if o.Profile != "" && len(o.Rows) != 1 {
		return errors.New("--profile needs --rows with one row")
	}
	if o.Profile != "" && (o.JSON || o.Chart != "") {
		return errors.New("--profile runs no peer, so it has nothing for --json or --chart")
	}
	return nil
}

func (o *options) run() (err error) {
	level := scene.Keep()
	if o.Level != "" {
		if level, err = scene.ReadOBJ(o.Level); err != nil {
			return err
		}
	}
	effort := full
	if o.Quick {
		effort = quick
	}
	rows := slices.DeleteFunc(allRows(level, effort.queries), func(r row) bool { return len(o.Rows) > 0 && !slices.Contains(o.Rows, r.name) })
	if o.Profile != "" {
		return profile(rows[0], o.Profile)
	}
	results, err := o.measure(rows, effort)
	if err == nil && o.JSON {
		err = json.NewEncoder(os.Stdout).Encode(map[string][]result{"rows": results})
	}
	if err == nil && o.Chart != "" {
		err = os.WriteFile(o.Chart, chart(results), 0o644)
	}
	if i := slices.IndexFunc(results, func(r result) bool { return r.Void != "" }); err == nil && i >= 0 {
		return fmt.Errorf("%s is void against %s: %s", results[i].Name, results[i].Peer, results[i].Void)
	}
	if i := slices.IndexFunc(results, func(r result) bool { return r.Worse }); err == nil && i >= 0 {
		return fmt.Errorf("in %s our penetration, drift or joint gap is worse than %s's", results[i].Name, results[i].Peer)
	}
	return err
}

// measure runs the rows, and prints each as it ends unless JSON is wanted.
func (o *options) measure(rows []row, e effort) (all []result, err error) {
	scratch, err := os.MkdirTemp(o.Drivers, "scenes")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if !o.JSON {
		printHeading(os.Stdout)
	}
	for _, r := range rows {
		results, err := compete(r, e, o.Drivers, scratch)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.name, err)
		}
		for i := 0; i < len(results) && !o.JSON; i++ {
			results[i].print(os.Stdout)
		}
		all = append(all, results...)
	}
	return all, nil
}
