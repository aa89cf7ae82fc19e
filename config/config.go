package config

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/internal/tomlfile"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/governor"
)

const version = 1

//go:embed template.toml
var template string

// Template returns a file with every key, commented, at its default.
func Template() string { return template }

// document is a file. A key that is left out is nil.
type document struct {
	Version   *float64 `toml:"version"`
	Streaming struct {
		Budget      *float64 `toml:"budget_ms"`
		HeldBudget  *float64 `toml:"held_budget_ms"`
		Completions *float64 `toml:"completions"`
		Adopted     *float64 `toml:"adopted_mib"`
		Resident    *float64 `toml:"resident_mib"`
	} `toml:"streaming"`
	Budgets struct {
		SolverTime       *float64 `toml:"solver_ms"`
		SolverBytes      *float64 `toml:"solver_mib"`
		CharacterTime    *float64 `toml:"characters_ms"`
		CharacterBytes   *float64 `toml:"characters_mib"`
		DestructionTime  *float64 `toml:"destruction_ms"`
		DestructionBytes *float64 `toml:"destruction_mib"`
		NavigationTime   *float64 `toml:"navigation_ms"`
		NavigationBytes  *float64 `toml:"navigation_mib"`
		EntityTime       *float64 `toml:"entities_ms"`
		EntityBytes      *float64 `toml:"entities_mib"`
	} `toml:"budgets"`
	Governor struct {
		Enabled     *bool    `toml:"enabled"`
		Tier        *string  `toml:"tier"`
		Budget      *float64 `toml:"step_budget_ms"`
		Debris      *float64 `toml:"max_debris"`
		Awake       *float64 `toml:"max_awake"`
		Interest    *float64 `toml:"interest_radius_m"`
		Near        *float64 `toml:"near_m"`
		Mid         *float64 `toml:"mid_m"`
		Far         *float64 `toml:"far_m"`
		Floor       *float64 `toml:"min_load_factor"`
		SendRate    *float64 `toml:"send_rate_hz"`
		ByteBudget  *float64 `toml:"bytes_per_second"`
		AIStride    *float64 `toml:"max_ai_stride"`
		Stride      *float64 `toml:"max_physics_stride"`
		Overload    *float64 `toml:"overload_physics_stride"`
		RadiusScale *float64 `toml:"lod_radius_scale"`
		Altitude    *float64 `toml:"lod_min_agl_m"`
		SlowAfter   *float64 `toml:"slow_after_ms"`
		Rules       *[]struct {
			Name string             `toml:"name"`
			Set  map[string]float64 `toml:"set"`
			Off  []string           `toml:"off"`
		} `toml:"rules"`
	} `toml:"governor"`
}

// Load reads a file. What it leaves out has its default. An error names the file, the line or the key, and the cause.
func Load(path string) (terrane.Config, error) {
	text, err := tomlfile.Read(path)
	if err != nil {
		return terrane.Config{}, err
	}
	return parseFile(path, text)
}

func parseFile(path string, text []byte) (terrane.Config, error) {
	config, err := Parse(bytes.NewReader(text))
	if err != nil {
		return config, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

// Parse is Load for text that is not in a file.
func Parse(in io.Reader) (terrane.Config, error) {
	doc, err := tomlfile.Decode[document](in)
	if err != nil {
		return terrane.Config{}, err
	}
	config, err := doc.build()
	if err != nil {
		return terrane.Config{}, err
	}
	return config, nil
}

func (doc *document) build() (config terrane.Config, _ error) {
	var c tomlfile.Checker
	if doc.Version != nil && *doc.Version != version {
		return config, fmt.Errorf("it is version %g, and this program reads version %d", *doc.Version, version)
	}
	s, budget := &doc.Streaming, &config.Streaming.Budget
	budget.Time, budget.HeldTime = c.Duration("streaming.budget_ms", s.Budget), c.Duration("streaming.held_budget_ms", s.HeldBudget)
	budget.Completions, budget.Bytes = c.Whole("streaming.completions", s.Completions, 1e6), c.Bytes("streaming.adopted_mib", s.Adopted)
	config.Streaming.MaxBytes = c.Bytes("streaming.resident_mib", s.Resident)

	in, g := &doc.Governor, &config.Governor
	if in.Tier != nil {
		tiers := governor.Tiers()
		at := slices.IndexFunc(tiers, func(t governor.Tier) bool { return strings.EqualFold(t.Name, *in.Tier) })
		if at < 0 {
			return config, fmt.Errorf("governor.tier must be mobile, console, desktop or server, not %q", *in.Tier)
		}
		g.Tier = tiers[at]
	}
	g.Off = in.Enabled != nil && !*in.Enabled
	g.Tier.StepBudget = cmp.Or(c.Duration("governor.step_budget_ms", in.Budget), g.Tier.StepBudget)
	g.Tier.Debris = cmp.Or(c.Whole("governor.max_debris", in.Debris, 1e7), g.Tier.Debris)
	g.Tier.Awake = cmp.Or(c.Whole("governor.max_awake", in.Awake, 1e7), g.Tier.Awake)
	doc.readBudgets(&c, &g.Tier)
	g.InterestRadius, g.Far = c.Number("governor.interest_radius_m", in.Interest, 1, 1e6), c.Number("governor.far_m", in.Far, 0.1, 1e6)
	g.Mid = c.Number("governor.mid_m", in.Mid, 0.1, cmp.Or(g.Far, 1e6))
	g.Near = c.Number("governor.near_m", in.Near, 0.1, cmp.Or(g.Mid, g.Far, 1e6))
	g.Floor, g.SendRate = c.Number("governor.min_load_factor", in.Floor, 0.05, 1), c.Number("governor.send_rate_hz", in.SendRate, 1, 1000)
	g.ByteBudget, g.MaxAIStride = c.Whole("governor.bytes_per_second", in.ByteBudget, 1e9), c.Whole("governor.max_ai_stride", in.AIStride, 60)
	g.MaxStride, g.RadiusScale = c.Whole("governor.max_physics_stride", in.Stride, 4), c.Number("governor.lod_radius_scale", in.RadiusScale, 1.1, 8)
	g.OverloadStride = c.Whole("governor.overload_physics_stride", in.Overload, 4)
	if in.Altitude != nil {
		g.MinAltitude = cmp.Or(c.Number("governor.lod_min_agl_m", in.Altitude, 0, 50000), physics.None)
	}
	g.SlowAfter = c.Duration("governor.slow_after_ms", in.SlowAfter)
	if in.Rules != nil {
		g.Rules = []governor.Rule{}
		for _, rule := range *in.Rules {
			g.Rules = append(g.Rules, governor.Rule(rule))
		}
	}
	return config, cmp.Or(c.Err, g.Err())
}

func (doc *document) readBudgets(c *tomlfile.Checker, t *governor.Tier) {
	read := func(line physics.Line, into *governor.Budget, ms, mib *float64) {
		key := "budgets." + line.String()
		into.Time, into.Bytes = c.Duration(key+"_ms", ms), cmp.Or(c.Bytes(key+"_mib", mib), into.Bytes)
	}
	in := &doc.Budgets
	read(physics.SolverLine, &t.Solver, in.SolverTime, in.SolverBytes)
	read(physics.CharacterLine, &t.Characters, in.CharacterTime, in.CharacterBytes)
	read(physics.DestructionLine, &t.Destruction, in.DestructionTime, in.DestructionBytes)
	read(physics.NavigationLine, &t.Navigation, in.NavigationTime, in.NavigationBytes)
	read(physics.EntityLine, &t.Entities, in.EntityTime, in.EntityBytes)
}

// FormatTier returns a tier as the text of a file.
func FormatTier(t governor.Tier) string {
	const ms = float64(time.Millisecond)
	return fmt.Sprintf("[streaming]\nbudget_ms = %g\nresident_mib = %d\n\n[governor]\nstep_budget_ms = %g\nmax_debris = %d\nmax_awake = %d\n",
		float64(float64(t.StreamBudget)/ms), t.StreamBytes>>20, float64(float64(t.StepBudget)/ms), t.Debris, t.Awake)
}
