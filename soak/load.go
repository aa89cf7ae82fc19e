package soak

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/tomlfile"
	"github.com/terrane/terrane/streamer"
)

const planVersion = 1

// plan is a TOML file. A key that is left out is nil.
type plan struct {
	Version    *float64 `toml:"version"`
	Near       *float64 `toml:"near"`
	Far        *float64 `toml:"far"`
	Characters *float64 `toml:"characters"`
	Wander     bool     `toml:"wander"`
	Limits     struct {
		P99     *float64 `toml:"p99_ms"`
		Worst   *float64 `toml:"worst_ms"`
		Blocked *float64 `toml:"blocked_ms"`
	} `toml:"limits"`
	Stops []plannedStop `toml:"stops"`
}

type plannedStop struct {
	Name      string      `toml:"name"`
	At        []float64   `toml:"at"`
	Waypoints [][]float64 `toml:"waypoints"`
	Speed     *float64    `toml:"speed"`
}

// Load reads a route, limits, rings and a crowd from a TOML file, which docs/soak.md describes. What it leaves out has
// its default. An error names the file, the line or the key, and the cause.
func Load(path string) (Config, error) {
	text, err := tomlfile.Read(path)
	if err != nil {
		return Config{}, err
	}
	var config Config
	file, err := tomlfile.Decode[plan](bytes.NewReader(text))
	if err == nil {
		config, err = file.config()
	}
	if err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

func (p *plan) config() (config Config, _ error) {
	if p.Version != nil && *p.Version != planVersion {
		return config, fmt.Errorf("it is version %g, and this program reads version %d", *p.Version, planVersion)
	}
	var c tomlfile.Checker
	config.Far = c.Whole("far", p.Far, streamer.MaxRadius)
	config.Near = c.Whole("near", p.Near, float64(cmp.Or(config.Far, streamer.MaxRadius)))
	config.Characters = c.Whole("characters", p.Characters, 1e4)
	config.Wander = p.Wander
	config.Limits = Limits{
		P99:     c.Duration("limits.p99_ms", p.Limits.P99),
		Worst:   c.Duration("limits.worst_ms", p.Limits.Worst),
		Blocked: c.Duration("limits.blocked_ms", p.Limits.Blocked),
	}
	for i, planned := range p.Stops {
		stop, err := planned.stop()
		if err != nil {
			return config, fmt.Errorf("stop %d: %w", i+1, err)
		}
		config.Route = append(config.Route, stop)
	}
	return config, cmp.Or(c.Err, config.check())
}

func (p plannedStop) stop() (Stop, error) {
	var c tomlfile.Checker
	position := func(key string, xyz []float64) geom.Vec3 {
		if len(xyz) != 3 {
			c.Err = cmp.Or(c.Err, fmt.Errorf("%s must be three numbers, as in [x, y, z], and has %d", key, len(xyz)))
			return geom.Vec3{}
		}
		return geom.V(xyz[0], xyz[1], xyz[2])
	}
	stop := Stop{Name: p.Name, At: position("at", p.At), Speed: c.Number("speed", p.Speed, 0.01, 1e6)}
	for i, waypoint := range p.Waypoints {
		stop.Waypoints = append(stop.Waypoints, position(fmt.Sprint("waypoint ", i+1), waypoint))
	}
	return stop, c.Err
}
