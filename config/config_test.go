package config_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/config"
	"github.com/terrane/terrane/inspect/calibrate"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/governor"
)

func parse(text string) (terrane.Config, error) { return config.Parse(strings.NewReader(text)) }

func TestTheTemplateShowsTheDefaults(t *testing.T) {
	effect := func(c terrane.Config) []any {
		w := fixture.Must(terrane.New(nil, c))
		defer w.Close()
		require.NoError(t, w.Governor().Pin(0.01))
		budget, maxBytes := w.Streamer().Budget()
		return []any{budget, maxBytes, w.Governor().Config().Tier, w.Governor().Levers(), w.Governor().Savings()}
	}
	assert.Zero(t, fixture.Must(parse(config.Template())))
	all := fixture.Must(parse(regexp.MustCompile(`(?m)^#(\S|  )`).ReplaceAllString(config.Template(), "$1")))
	assert.Equal(t, effect(terrane.Config{}), effect(all))
	assert.Equal(t, governor.DefaultRules(), all.Governor.Rules)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	c := fixture.Must(parse("\ufeff[governor]\r\ntier = 'Mobile'\r\nmax_awake = 50.0\r\nlod_min_agl_m = 0\r\nrules = []\r\n"))
	want := governor.Mobile()
	want.Awake = 50
	assert.Equal(t, governor.Config{Tier: want, MinAltitude: physics.None, Rules: []governor.Rule{}}, c.Governor)
}

func TestAFaultNamesItsPlaceAndCause(t *testing.T) {
	for line, want := range map[string]string{
		"max_physics_stride = 0":   "governor.max_physics_stride must be from 1 to 4, not 0",
		"max_physics_stride = 2.5": "whole number",
		"lod_radius_scale = 1":     "from 1.1 to 8",
		"lod_radius_scale = nan":   "from 1.1 to 8",
		"lod_min_agl_m = 50001":    "from 0 to 50000",
		"far_m = 9\nnear_m = 10":   "governor.near_m must be from 0.1 to 9",
		"max_awake\u00a0= 2":       `in "max_awake\u00a0= 2"`,
		"max_stride = 2":           `line 2: unknown key "governor.max_stride"`,
		"max_awake = 'many'":       "line 2: a TOML string is the wrong type",
		"tier = 'toaster'":         "mobile, console, desktop or server",
		"[[governor.rules]]\nname = 'x'\nset = { debris_share = 2 }": `rule "x": debris_share must be from 0.01 to 1`,
	} {
		_, err := parse("[governor]\n" + line)
		assert.ErrorContains(t, err, want)
	}
}

func TestEditsReachAWorldAndABadOneKeepsTheOldValues(t *testing.T) {
	defer goleak.VerifyNone(t)
	path := filepath.Join(t.TempDir(), "terrane.toml")
	require.NoError(t, os.WriteFile(path, []byte("[governor]\nmax_debris = 1"), 0o666))
	world := fixture.Must(terrane.New(nil, terrane.Config{}))
	defer world.Close()
	watcher := fixture.Must(config.Watch(path))
	defer watcher.Close()
	require.True(t, fixture.Must(watcher.Apply(world)))
	save := func(text string) (err error) {
		require.NoError(t, os.WriteFile(path+"~", []byte(text), 0o666))
		require.NoError(t, os.Rename(path+"~", path))
		require.Eventually(t, func() (changed bool) {
			changed, err = watcher.Apply(world)
			return changed || err != nil
		}, 20*time.Second, 5*time.Millisecond)
		return err
	}
	require.NoError(t, save("[streaming]\nbudget_ms = 3\n[governor]\nmax_debris = 2"))
	assert.EqualError(t, save("[streaming]\nbudget_ms = 5\n[governor]\nmax_physics_stride = 9"),
		path+": governor.max_physics_stride must be from 1 to 4, not 9; the old values stay")
	budget, _ := world.Streamer().Budget()
	assert.Equal(t, 3*time.Millisecond, budget.Time)
	assert.Equal(t, 2, world.Governor().Levers().Debris)
	require.NoError(t, save("[governor]\nmax_debris = 3"))
	assert.Equal(t, 3, world.Governor().Levers().Debris)
}

func TestACalibratedTierCanBePasted(t *testing.T) {
	var now time.Duration
	result := fixture.Must(calibrate.Measure(t.Context(), calibrate.Config{Clock: func() time.Duration { now += 1800 * time.Microsecond; return now }}))
	assert.Equal(t, 2*result.Bodies/10*10, result.Tier.Awake, "1.8 ms is half of 60% of the budget")
	w := fixture.Must(terrane.New(nil, fixture.Must(parse(config.FormatTier(result.Tier)))))
	defer w.Close()
	result.Tier.Name = "desktop"
	assert.Equal(t, result.Tier, w.Governor().Config().Tier)
}

func TestBudgetsOverrideThoseOfTheTier(t *testing.T) {
	c, err := config.Parse(strings.NewReader("[budgets]\nnavigation_ms = 0.5\nentities_mib = 3\n[governor]\ntier = \"mobile\"\noverload_physics_stride = 3\n"))
	require.NoError(t, err)
	want := governor.Mobile()
	want.Navigation.Time, want.Entities.Bytes = 500*time.Microsecond, 3<<20
	assert.Equal(t, governor.Config{Tier: want, OverloadStride: 3}, c.Governor)
	_, err = config.Parse(strings.NewReader("[budgets]\nsolver_ms = 0\n"))
	assert.ErrorContains(t, err, "budgets.solver_ms")
}
