package bake

// Agent is a kind of character that navigation tiles are baked for. Its fields are those of a physics.CharacterDef and a
// nav.MapDef, with their defaults. A world uses the tiles for a map that has the same values.
type Agent struct {
	Radius, Height, StepUp, MaxSlope float64
	MaxDrop                          float64

	line int
}

// AgentError says in an error where an agent was given, by its index.
func (s *Scene) AgentError(index int, err error) error {
	if index >= len(s.Agents) {
		return err
	}
	return s.locate("navigation", index, s.Agents[index].line, err)
}

type agentTable struct {
	Radius   *float64 `toml:"radius"`
	Height   *float64 `toml:"height"`
	StepUp   *float64 `toml:"step_up"`
	MaxSlope *float64 `toml:"max_slope"`
	MaxDrop  float64  `toml:"max_drop"`
}

func (c *converter) agent(t *agentTable, line int) Agent {
	// To a character, 0 means the default and -1 means none.
	orNone := func(key string, value *float64) float64 {
		switch {
		case value == nil:
			return 0
		case *value < 0:
			c.fail("%s must not be negative", key)
		case *value == 0:
			return -1
		}
		return *value
	}
	return Agent{c.notZero("radius", t.Radius), c.notZero("height", t.Height), orNone("step_up", t.StepUp), orNone("max_slope", t.MaxSlope), t.MaxDrop, line}
}
