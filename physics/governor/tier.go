package governor

import "time"

// Tier is what one class of machine can afford.
type Tier struct {
	Name string
	// StepBudget is what one tick of physics may cost.
	StepBudget time.Duration
	// Debris is the most pieces of debris that the game should keep, and Awake the most bodies that should be awake.
	Debris, Awake int
	// StreamBudget is what streaming may spend in a frame, and StreamBytes caps the memory of resident landblocks.
	StreamBudget time.Duration
	StreamBytes  int64
}

// Mobile returns the tier for phones and handhelds.
func Mobile() Tier {
	return Tier{"mobile", 4 * time.Millisecond, 200, 400, time.Millisecond, 128 << 20}
}

// Console returns the tier for games consoles.
func Console() Tier {
	return Tier{"console", 5 * time.Millisecond, 800, 1500, 1500 * time.Microsecond, 512 << 20}
}

// Desktop returns the default tier.
func Desktop() Tier {
	return Tier{"desktop", 6 * time.Millisecond, 1500, 3000, 2 * time.Millisecond, 1 << 30}
}

// Server returns the tier for a machine that draws nothing.
func Server() Tier {
	return Tier{"server", 10 * time.Millisecond, 3000, 6000, 4 * time.Millisecond, 4 << 30}
}

// Tiers returns the table, least first.
func Tiers() []Tier { return []Tier{Mobile(), Console(), Desktop(), Server()} }
