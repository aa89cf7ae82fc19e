package metrics

import "github.com/terrane/terrane/physics"

// censusBatch is the most bodies that one frame counts.
const censusBatch = 2048

// Bodies counts them by kind. With over 2,048, a count takes several frames, and this is the last whole one.
type Bodies struct {
	Dynamic    States `json:"dynamic"`
	Kinematic  States `json:"kinematic"`
	Characters States `json:"characters"`
	// InWater is those of any kind that touch water.
	InWater int `json:"inWater"`
}

// States counts bodies by physics.State.
type States struct {
	Awake  int `json:"awake"`
	Asleep int `json:"asleep"`
	Parked int `json:"parked"`
}

// census is a count of bodies that is under way.
type census struct {
	next, wet int
	counts    [physics.CharacterBody + 1][physics.Parked + 1]int
}

// advance counts one batch, and after the last writes the result and starts again.
func (c *census) advance(bodies []physics.BodyData, result *Bodies) {
	for end := min(c.next+censusBatch, len(bodies)); c.next < end; c.next++ {
		c.counts[bodies[c.next].Kind][bodies[c.next].State]++
		if bodies[c.next].Wet {
			c.wet++
		}
	}
	if c.next >= len(bodies) {
		*result, *c = Bodies{c.states(physics.DynamicBody), c.states(physics.KinematicBody), c.states(physics.CharacterBody), c.wet}, census{}
	}
}

func (c *census) states(kind physics.BodyKind) States {
	return States{c.counts[kind][physics.Awake], c.counts[kind][physics.Asleep], c.counts[kind][physics.Parked]}
}
