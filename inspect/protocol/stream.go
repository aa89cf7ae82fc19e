package protocol

import (
	"errors"
	"time"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

type observerCommand struct {
	idCommand
	Pos  *vec `json:"pos" need:""`
	Near *int `json:"near"`
	Far  *int `json:"far"`
	// Follow is the id of a body or a character.
	Follow string `json:"follow"`
}

func (s *Session) observer(c *observerCommand) (none, error) {
	near, errNear := amount("near", c.Near, streamer.OwnLandblock)
	far, errFar := amount("far", c.Far, streamer.OwnLandblock)
	if err := errors.Join(errNear, errFar); err != nil {
		return none{}, err
	}
	def := streamer.ObserverDef{Position: c.Pos.get(), Near: near, Far: far}
	if c.Follow != "" {
		followed, err := s.names.body(c.Follow)
		if err != nil {
			return none{}, err
		}
		def.Follow = followed.body
	}
	if e := s.names.byID[c.ID]; e != nil && e.observer != nil {
		if c.Near == nil && c.Far == nil {
			def.Near, def.Far = e.rings.Near, e.rings.Far
		}
		err := e.observer.Redefine(def)
		if err == nil {
			e.rings = def
		}
		return none{}, err
	}
	if err := s.names.free(c.ID); err != nil {
		return none{}, err
	}
	o, err := s.world.AddObserver(def)
	if err == nil {
		s.names.byID[c.ID] = &entity{kind: "an observer", remove: o.Remove, observer: o, rings: def}
	}
	return none{}, err
}

type pinCommand struct {
	idCommand
	Min         *vec `json:"min" need:""`
	Max         *vec `json:"max" need:""`
	TerrainOnly bool `json:"terrainOnly"`
}

func (s *Session) pin(c *pinCommand) (none, error) {
	if err := s.names.free(c.ID); err != nil {
		return none{}, err
	}
	detail := landblock.Near
	if c.TerrainOnly {
		detail = landblock.Far
	}
	pin, err := s.world.Streamer().Pin(geom.Box{Min: c.Min.get(), Max: c.Max.get()}, detail)
	if err == nil {
		s.names.byID[c.ID] = &entity{kind: "a pin", remove: pin.Release}
	}
	return none{}, err
}

// stream runs one frame of streaming.
func (s *Session) stream() error {
	err := s.world.Streamer().Update()
	for _, e := range s.world.Streamer().Events() {
		if e.Kind == streamer.Failed && s.config.Warn != nil {
			s.config.Warn(e.Err)
		}
	}
	return err
}

type settleReply struct {
	Frames int `json:"frames"`
}

func (s *Session) settle(*named) (reply settleReply, err error) {
	for err == nil && (reply.Frames == 0 || !s.world.Streamer().Stats().Idle()) {
		err = s.stream()
		reply.Frames++
	}
	return reply, err
}

type statsReply struct {
	Loaded        int    `json:"loadedLandblocks"`
	Resident      int    `json:"residentLandblocks"`
	Wanted        int    `json:"wantedLandblocks"`
	Failed        int    `json:"failedLandblocks"`
	ResidentBytes int64  `json:"residentBytes"`
	Commits       uint64 `json:"commits"`

	DeferredCompletions int     `json:"deferredCompletions"`
	NearBacklog         int     `json:"nearBacklog"`
	FarBacklog          int     `json:"farBacklog"`
	PendingPublications int     `json:"pendingPublications"`
	DeferredBytes       int64   `json:"deferredAdoptedCpuBytes"`
	OldestDeferred      float64 `json:"oldestDeferredAgeMilliseconds"`
	Overruns            uint64  `json:"lifetimeFrameOverrunCount"`
	SlowestStage        string  `json:"maximumOperationStage"`

	Tick   uint64 `json:"tick"`
	Bodies int    `json:"bodies"`
	Awake  int    `json:"awake"`
	governorStats
}

func (s *Session) stats(*named) (statsReply, error) {
	t := s.world.Streamer().Stats()
	reply := statsReply{
		Loaded: t.Loaded, Resident: t.Resident, Wanted: t.Wanted, Failed: t.Failed, ResidentBytes: t.ResidentBytes, Commits: t.Commits,
		DeferredCompletions: t.DeferredCompletions, NearBacklog: t.NearBacklog, FarBacklog: t.FarBacklog,
		PendingPublications: t.PendingPublications + len(s.staged), DeferredBytes: t.DeferredBytes,
		OldestDeferred: float64(t.OldestDeferred) / float64(time.Millisecond),
		Overruns:       t.Overruns, SlowestStage: t.SlowestFrame.SlowestStage.String(),
		Tick: s.world.Physics().Tick(), governorStats: s.governorStats(),
	}
	reply.Bodies, reply.Awake = s.countBodies()
	return reply, nil
}
