package protocol

import (
	"cmp"
	"errors"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

// Observer adds an observer, or moves one, which keeps its rings unless either is given.
type Observer struct {
	ID  string `json:"id" need:""`
	Pos Vec    `json:"pos" need:""`
	// Near and Far are the radii of its rings, in landblocks: 4 and 12 by default.
	Near *int `json:"near"`
	Far  *int `json:"far"`
	// Follow is the id of a body or a character.
	Follow string `json:"follow"`
}

func (c Observer) run(s *Session) (none, error) {
	near, errNear := amount("near", c.Near, streamer.None)
	far, errFar := amount("far", c.Far, streamer.None)
	if err := errors.Join(errNear, errFar); err != nil {
		return none{}, err
	}
	def := streamer.ObserverDef{Position: c.Pos.get(), Near: near, Far: far}
	if c.Follow != "" {
		followed, err := s.names.changing(c.Follow)
		if err != nil {
			return none{}, err
		}
		def.Follow = followed.body
	}
	if e, _ := s.names.find(c.ID); e != nil && e.observer != nil {
		was := e.observer.Def()
		if def.KeepOutdoors = was.KeepOutdoors; c.Near == nil && c.Far == nil {
			def.Near, def.Far = was.Near, was.Far
		}
		return none{}, e.observer.Redefine(def)
	}
	if err := s.names.free(c.ID); err != nil {
		return none{}, err
	}
	o, err := s.world.AddObserver(def)
	if err == nil {
		s.names.byID[c.ID], s.names.byObserver[o] = observerEntity(o), c.ID
	}
	return none{}, err
}

// Pin keeps the landblocks under a box resident, until it is removed.
type Pin struct {
	ID          string `json:"id" need:""`
	Min         Vec    `json:"min" need:""`
	Max         Vec    `json:"max" need:""`
	TerrainOnly bool   `json:"terrainOnly"`
}

func (c Pin) run(s *Session) (none, error) {
	if err := s.names.free(c.ID); err != nil {
		return none{}, err
	}
	detail := landblock.Near
	if c.TerrainOnly {
		detail = landblock.Far
	}
	pin, err := s.world.Streamer().Pin(geom.Box{Min: c.Min.get(), Max: c.Max.get()}, detail)
	if err == nil {
		s.names.byID[c.ID] = &named{kind: "a pin", remove: pin.Release}
	}
	return none{}, err
}

// stream runs one frame of streaming.
func (s *Session) stream() error {
	err := s.world.Streamer().Update()
	for _, e := range s.world.Streamer().Events() {
		if e.Err != nil && s.config.Warn != nil {
			s.config.Warn(e.Err)
		}
	}
	return err
}

// Settle streams, without physics, until nothing is pending and entities have come and gone. Its reply is the number of frames.
type Settle struct{}

func (Settle) run(s *Session) (frames int, err error) {
	if s.attached {
		return 0, errRunning
	}
	for err == nil && (frames == 0 || !s.world.Streamer().Stats().Idle()) {
		err = s.stream()
		frames++
	}
	if err == nil {
		err = s.settleEntities()
	}
	return frames, cmp.Or(err, s.settleNavigation())
}

func (Settle) watch(s *Session) (func() (int, error), error) {
	began := s.world.Streamer().Stats().Frames
	return func() (int, error) {
		if now := s.world.Streamer().Stats(); now.Frames != began && now.Idle() && s.entityStats().Settled && s.navigationStats().Pending == 0 {
			return int(now.Frames - began), nil
		}
		return 0, ErrLater
	}, nil
}

// Counters is how the world stands. Its fields are those of a streamer.Stats and a governor.Report.
type Counters struct {
	Loaded        int    `json:"loadedLandblocks"`
	Resident      int    `json:"residentLandblocks"`
	Wanted        int    `json:"wantedLandblocks"`
	Failed        int    `json:"failedLandblocks"`
	ResidentBytes int64  `json:"residentBytes"`
	Commits       uint64 `json:"commits"`

	DeferredCompletions int   `json:"deferredCompletions"`
	NearBacklog         int   `json:"nearBacklog"`
	FarBacklog          int   `json:"farBacklog"`
	PendingPublications int   `json:"pendingPublications"`
	DeferredBytes       int64 `json:"deferredAdoptedCpuBytes"`
	// OldestDeferred is in milliseconds.
	OldestDeferred float64 `json:"oldestDeferredAgeMilliseconds"`
	Overruns       uint64  `json:"lifetimeFrameOverrunCount"`
	// SlowestStage is that of the longest single operation so far.
	SlowestStage string `json:"maximumOperationStage"`

	Tick uint64 `json:"tick"`
	// Bodies and Awake leave out characters.
	Bodies int `json:"bodies"`
	Awake  int `json:"awake"`
	// These are the Live, Pending, Unreadable and Failures of an entity.Stats.
	LiveEntities               int    `json:"liveEntities"`
	PendingEntityLandblocks    int    `json:"pendingEntityLandblocks"`
	UnreadableEntityLandblocks int    `json:"unreadableEntityLandblocks"`
	EntityFailures             uint64 `json:"entityFailures"`
	// These are the Tiles, Pending, Bytes, Walkers, Waiting and Stuck of a nav.Stats.
	NavigationTiles int   `json:"navigationTiles"`
	PendingTiles    int   `json:"pendingNavigationTiles"`
	NavigationBytes int64 `json:"navigationBytes"`
	Walkers         int   `json:"walkers"`
	WaitingWalkers  int   `json:"waitingWalkers"`
	StuckWalkers    int   `json:"stuckWalkers"`

	LoadFactor    float64 `json:"loadFactor"`
	PhysicsStride int     `json:"physicsStride"`
	Level         int     `json:"governorLevel"`
	StepMs        float64 `json:"meanStepMs"`
	TimeScale     float64 `json:"timeScale"`
	// Reduced bodies take long steps, Slowed ones take turns, and Frozen ones take none.
	Slowed  int `json:"slowedBodies"`
	Reduced int `json:"reducedBodies"`
	Frozen  int `json:"frozenBodies"`
}

// Stats reads the counters. Its reply is [Counters].
type Stats struct{}

func (Stats) run(s *Session) (Counters, error) {
	t, r := s.world.Streamer().Stats(), s.world.Governor().Report()
	reply := Counters{
		Loaded: t.Loaded, Resident: t.Resident, Wanted: t.Wanted, Failed: t.Failed, ResidentBytes: t.ResidentBytes, Commits: t.Commits,
		DeferredCompletions: t.DeferredCompletions, NearBacklog: t.NearBacklog, FarBacklog: t.FarBacklog,
		PendingPublications: t.PendingPublications + len(s.staged), DeferredBytes: t.DeferredBytes,
		OldestDeferred: milliseconds(t.OldestDeferred),
		Overruns:       t.Overruns, SlowestStage: t.SlowestFrame.SlowestStage.String(),
		Tick:       s.world.Physics().Tick(),
		LoadFactor: r.LoadFactor, PhysicsStride: r.PhysicsStride, Level: r.Level, StepMs: milliseconds(r.Mean), TimeScale: r.TimeScale,
	}
	if s.solver != nil {
		bodies := s.solver.Stats()
		reply.Reduced, reply.Slowed, reply.Frozen = bodies.Reduced, bodies.Slowed, bodies.Frozen
	}
	kept := s.entityStats()
	reply.LiveEntities, reply.EntityFailures = kept.Live, kept.Failures
	reply.PendingEntityLandblocks, reply.UnreadableEntityLandblocks = kept.Pending, kept.Unreadable
	ways := s.navigationStats()
	reply.NavigationTiles, reply.PendingTiles, reply.NavigationBytes = ways.Tiles, ways.Pending, ways.Bytes
	reply.Walkers, reply.WaitingWalkers, reply.StuckWalkers = ways.Walkers, ways.Waiting, ways.Stuck
	reply.Bodies, reply.Awake = s.countBodies()
	return reply, nil
}
