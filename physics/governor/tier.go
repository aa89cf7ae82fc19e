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
	// These are the other lines of the budget table. See [Tier.Budgets] for what is left 0.
	Solver, Characters, Destruction, Navigation, Entities Budget
}

// newTier gives the smaller lines their memory in proportion to the solver's and the landblocks'.
func newTier(name string, step time.Duration, debris, awake int, stream time.Duration, residentMiB, solverMiB int64) Tier {
	resident, solver := residentMiB<<20, solverMiB<<20
	return Tier{
		Name: name, StepBudget: step, Debris: debris, Awake: awake,
		StreamBudget: stream, StreamBytes: resident,
		Solver: Budget{Bytes: solver}, Characters: Budget{Bytes: solver / 8}, Destruction: Budget{Bytes: solver / 4},
		Navigation: Budget{Bytes: resident / 2}, Entities: Budget{Bytes: solver / 4},
	}
}

// Mobile returns the tier for phones and handhelds.
func Mobile() Tier {
	return newTier("mobile", 4*time.Millisecond, 200, 400, time.Millisecond, 128, 128)
}

// Console returns the tier for games consoles.
func Console() Tier {
	return newTier("console", 5*time.Millisecond, 800, 1500, 1500*time.Microsecond, 512, 256)
}

// Desktop returns the default tier.
func Desktop() Tier {
	return newTier("desktop", 6*time.Millisecond, 1500, 3000, 2*time.Millisecond, 1024, 512)
}

// Server returns the tier for a machine that draws nothing.
func Server() Tier {
	return newTier("server", 10*time.Millisecond, 3000, 6000, 4*time.Millisecond, 4096, 2048)
}

// Tiers returns the table, least first.
func Tiers() []Tier { return []Tier{Mobile(), Console(), Desktop(), Server()} }
