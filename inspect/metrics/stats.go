package metrics

import (
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/streamer"
	"github.com/terrane/terrane/zones"
)

// Stats is the figures of one moment. Times are in seconds.
type Stats struct {
	Landblocks Landblocks `json:"landblocks"`
	Backlog    Backlog    `json:"backlog"`
	// StreamingBudget is the time that streaming had in the last frame.
	StreamingBudget float64    `json:"streamingBudgetSeconds"`
	Bodies          Bodies     `json:"bodies"`
	Governor        Governor   `json:"governor"`
	Store           Store      `json:"store"`
	Entities        Entities   `json:"entities"`
	Navigation      Navigation `json:"navigation"`
	Zone            Zone       `json:"zone"`
	Totals          Totals     `json:"totals"`
}

// Landblocks is what is resident, and what should be. The fields are those of a streamer.Stats.
type Landblocks struct {
	Wanted int `json:"wanted"`
	Loaded int `json:"loaded"`
	// Near and Far are those that are resident, by detail.
	Near    int `json:"near"`
	Far     int `json:"far"`
	Failed  int `json:"failed"`
	Starved int `json:"starved"`
	// Bytes is the memory that they hold, and MaxBytes its cap, or 0.
	Bytes    int64 `json:"bytes"`
	MaxBytes int64 `json:"maxBytes"`
}

// Backlog is the work that waits, and the observers that wait for it. The fields are those of a streamer.Stats.
type Backlog struct {
	NearLoads           int     `json:"nearLoads"`
	FarLoads            int     `json:"farLoads"`
	DeferredCompletions int     `json:"deferredCompletions"`
	DeferredBytes       int64   `json:"deferredBytes"`
	OldestDeferred      float64 `json:"oldestDeferredSeconds"`
	PendingPublications int     `json:"pendingPublications"`
	PendingObservers    int     `json:"pendingObservers"`
	HeldObservers       int     `json:"heldObservers"`
	LongestHold         float64 `json:"longestHoldSeconds"`
}

// Governor is what is being given up. The fields are those of a governor.Report.
type Governor struct {
	LoadFactor     float64 `json:"loadFactor"`
	PhysicsStride  int     `json:"physicsStride"`
	RuleLevel      int     `json:"ruleLevel"`
	TimeScale      float64 `json:"timeScale"`
	StepBudget     float64 `json:"stepBudgetSeconds"`
	IntegrateBound bool    `json:"integrateBound"`
	Systems        Systems `json:"systems"`
}

// Systems is the budget table.
type Systems struct {
	Streaming   System `json:"streaming"`
	Solver      System `json:"solver"`
	Characters  System `json:"characters"`
	Destruction System `json:"destruction"`
	Navigation  System `json:"navigation"`
	Entities    System `json:"entities"`
}

// byLine returns them in the order of physics.Line.
func (s *Systems) byLine() [physics.Lines]*System {
	return [...]*System{&s.Streaming, &s.Solver, &s.Characters, &s.Destruction, &s.Navigation, &s.Entities}
}

// System is one line of the budget table. The fields are those of a governor.Spending.
type System struct {
	Time     float64 `json:"seconds"`
	Budget   float64 `json:"budgetSeconds"`
	Bytes    int64   `json:"bytes"`
	MaxBytes int64   `json:"maxBytes"`
	Cut      float64 `json:"cut"`
}

// Store is the state of saving. The fields are those of a store.Stats.
type Store struct {
	Unsaved int     `json:"unsaved"`
	Writing float64 `json:"writingSeconds"`
	// Failing is true if the last save failed.
	Failing bool `json:"failing"`
}

// Entities is those that are live, and the near landblocks that still lack theirs.
type Entities struct {
	Live       int `json:"live"`
	Arriving   int `json:"arrivingLandblocks"`
	Unreadable int `json:"unreadableLandblocks"`
}

// entityStats is zero for a world that has no entities attached.
func entityStats(world *terrane.World) (stats entity.Stats) {
	if system := entity.Of(world); system != nil {
		stats = system.Stats()
	}
	return stats
}

// Navigation is the tiles of all maps, and the characters that have a goal.
type Navigation struct {
	Tiles int `json:"tiles"`
	// Pending tiles wait to be built, or to be built again.
	Pending int   `json:"pendingTiles"`
	Bytes   int64 `json:"bytes"`
	// Each walker is one of these. Waiting ones wait for ground or for a path, and Stuck ones are blocked or have no path.
	Walking int `json:"walking"`
	Waiting int `json:"waiting"`
	Stuck   int `json:"stuck"`
}

// navigationStats is zero for a world that has no navigation attached.
func navigationStats(world *terrane.World) (stats nav.Stats) {
	if system := nav.Of(world); system != nil {
		stats = system.Stats()
	}
	return stats
}

// Zone is how the world stands as one of many servers. The fields are those of a zones.Stats.
type Zone struct {
	Held    int  `json:"heldLandblocks"`
	Foreign int  `json:"foreignLandblocks"`
	Locked  int  `json:"lockedLandblocks"`
	Waiting int  `json:"waitingChanges"`
	Paused  bool `json:"paused"`
}

// zoneStats is zero for a world that is not one of many.
func zoneStats(world *terrane.World) (stats zones.Stats) {
	if server := zones.Of(world); server != nil {
		stats = server.Stats()
	}
	return stats
}

// Totals only ever rise: a rollback takes nothing back, and each world that is observed adds to the last.
type Totals struct {
	// Frames is those that were observed, and Overruns those in which streaming went over its budget.
	Frames       uint64 `json:"frames"`
	Overruns     uint64 `json:"overruns"`
	SourceErrors uint64 `json:"sourceErrors"`
	Switches     uint64 `json:"switches"`
	Commits      uint64 `json:"commits"`
	// SealedLeaves were visited by publications, and AppliedLeaves installed or removed. Refloods is the owners
	// that they disturbed.
	SealedLeaves  uint64 `json:"sealedLeaves"`
	AppliedLeaves uint64 `json:"appliedLeaves"`
	Refloods      uint64 `json:"refloods"`
	Ticks         uint64 `json:"ticks"`
	DroppedTicks  uint64 `json:"droppedTicks"`
	// Saves became durable, with SavedBytes of data in all.
	Saves       uint64 `json:"saves"`
	FailedSaves uint64 `json:"failedSaves"`
	SlowSaves   uint64 `json:"slowSaves"`
	SavedBytes  uint64 `json:"savedBytes"`
	// These count entities that came from the store or a marker, those that were stored, and the events of failure.
	EntitiesArrived uint64 `json:"entitiesArrived"`
	EntitiesLeft    uint64 `json:"entitiesLeft"`
	EntityFailures  uint64 `json:"entityFailures"`
	// These count the tiles that navigation published, and the crowd's searches and their nodes.
	PublishedTiles uint64 `json:"publishedTiles"`
	PathSearches   uint64 `json:"pathSearches"`
	SearchedNodes  uint64 `json:"searchedNodes"`
	// These count a server's rounds, the landblocks that it gained and released, and the others' changes that it took up.
	Rounds       uint64 `json:"rounds"`
	FailedRounds uint64 `json:"failedRounds"`
	LandGained   uint64 `json:"landGained"`
	LandReleased uint64 `json:"landReleased"`
	Revisions    uint64 `json:"revisions"`
	Stages       Stages `json:"stageSeconds"`
	Phases       Phases `json:"phaseSeconds"`
}

// Stages is streaming's time, by streamer.Stage.
type Stages struct {
	Plan   float64 `json:"plan"`
	Admit  float64 `json:"admit"`
	Seal   float64 `json:"seal"`
	Commit float64 `json:"commit"`
}

// Phases is the ticks' time, by governor.Phase.
type Phases struct {
	Integrate  float64 `json:"integrate"`
	Collide    float64 `json:"collide"`
	Solve      float64 `json:"solve"`
	Characters float64 `json:"characters"`
	Other      float64 `json:"other"`
}

// read takes the figures that stand alone.
func (s *Stats) read(world *terrane.World, stream *streamer.Stats) {
	_, maxBytes := world.Streamer().Budget()
	s.Landblocks = Landblocks{
		Wanted: stream.Wanted, Loaded: stream.Loaded, Near: stream.ResidentNear, Far: stream.Resident - stream.ResidentNear,
		Failed: stream.Failed, Starved: stream.Starved, Bytes: stream.ResidentBytes, MaxBytes: maxBytes,
	}
	s.Backlog = Backlog{
		NearLoads: stream.NearBacklog, FarLoads: stream.FarBacklog,
		DeferredCompletions: stream.DeferredCompletions, DeferredBytes: stream.DeferredBytes, OldestDeferred: stream.OldestDeferred.Seconds(),
		PendingPublications: stream.PendingPublications, PendingObservers: stream.PendingObservers,
		HeldObservers: stream.HeldObservers, LongestHold: stream.LongestHold.Seconds(),
	}
	kept := entityStats(world)
	s.Entities = Entities{kept.Live, kept.Pending - kept.Unreadable, kept.Unreadable}
	ways := navigationStats(world)
	s.Navigation = Navigation{ways.Tiles, ways.Pending, ways.Bytes, ways.Walkers - ways.Waiting - ways.Stuck, ways.Waiting, ways.Stuck}
	zone := zoneStats(world)
	s.Zone = Zone{zone.Held, zone.Foreign, zone.Locked, zone.Waiting, zone.Paused}
	s.StreamingBudget = stream.LastFrame.Budget.Seconds()
	saves := world.Saver().Stats()
	s.Store = Store{Unsaved: saves.Unsaved, Writing: saves.Writing.Seconds(), Failing: saves.Err != nil}
	report := world.Governor().Report()
	s.Governor = Governor{
		LoadFactor: report.LoadFactor, PhysicsStride: report.PhysicsStride, RuleLevel: report.Level, TimeScale: report.TimeScale,
		StepBudget: report.Budget.Seconds(), IntegrateBound: report.IntegrateBound,
	}
	for k, l := range report.Lines {
		*s.Governor.Systems.byLine()[k] = System{l.Used.Time.Seconds(), l.Budget.Time.Seconds(), l.Used.Bytes, l.Budget.Bytes, l.Cut}
	}
}

// plus returns the totals with one more world's added, apart from its frames.
func (t Totals) plus(world *terrane.World, stream *streamer.Stats) Totals {
	steps := &world.Physics().Table().Lifetime
	t.Overruns += stream.Overruns
	t.SourceErrors += stream.Failures
	t.Switches += stream.Switches
	t.Commits += stream.Commits
	t.SealedLeaves += stream.SealedLeaves
	t.AppliedLeaves += stream.AppliedLeaves
	t.Refloods += stream.Refloods
	t.Ticks += steps.Ticks
	t.DroppedTicks += world.Physics().DroppedTicks()
	saves := world.Saver().Stats()
	t.Saves += saves.Saves
	t.FailedSaves += saves.Failures
	t.SlowSaves += saves.SlowSaves
	t.SavedBytes += saves.Bytes
	kept := entityStats(world)
	t.EntitiesArrived += kept.Arrived + kept.Spawned
	t.EntitiesLeft += kept.Left
	t.EntityFailures += kept.Failures
	ways := navigationStats(world)
	t.PublishedTiles += ways.Published
	t.PathSearches += ways.Searches
	t.SearchedNodes += ways.SearchedNodes
	zone := zoneStats(world)
	t.Rounds += zone.Rounds
	t.FailedRounds += zone.Failures
	t.LandGained += zone.Gained
	t.LandReleased += zone.Released
	t.Revisions += zone.Revisions
	add := func(total *float64, spent time.Duration) { *total += spent.Seconds() }
	add(&t.Stages.Plan, stream.Spent(streamer.Planning))
	add(&t.Stages.Admit, stream.Spent(streamer.Admitting))
	add(&t.Stages.Seal, stream.Spent(streamer.Sealing))
	add(&t.Stages.Commit, stream.Spent(streamer.Committing))
	add(&t.Phases.Integrate, steps.Spent[governor.Integrating])
	add(&t.Phases.Collide, steps.Spent[governor.Colliding])
	add(&t.Phases.Solve, steps.Spent[governor.Solving])
	add(&t.Phases.Characters, steps.Spent[governor.Walking])
	add(&t.Phases.Other, steps.Spent[governor.Other])
	return t
}
