package governor

import "github.com/terrane/terrane/physics"

// Config returns the settings, with their defaults filled in.
func (g *Governor) Config() Config {
	config := g.config
	config.Rules, _ = ownRules(config.Rules) // a copy of rules that have been checked
	if config.MinAltitude == 0 {
		config.MinAltitude = physics.None
	}
	return config
}
