package inspect

import (
	"encoding/json"
	"math"
	"net/http"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/streamer"
)

// keptFrames is a minute at 60 Hz.
const keptFrames, keptMoves = 3600, 64

// frame is what one frame cost, and why. Times are in milliseconds.
type frame struct {
	Number uint64  `json:"frame"`
	Took   float32 `json:"ms"`
	// Step is all of the frame's Ticks, and StepBudget is for one.
	Stream       float32 `json:"streamMs"`
	StreamBudget float32 `json:"streamBudgetMs"`
	Step         float32 `json:"stepMs"`
	StepBudget   float32 `json:"stepBudgetMs"`
	Ticks        uint16  `json:"ticks"`
	Level        uint16  `json:"level"`
	LoadFactor   float32 `json:"loadFactor"`
	// Loads are not yet prepared, and Publications are prepared and not yet committed.
	Loads        int32 `json:"loads"`
	Publications int32 `json:"publications"`
	// Stage is the streamer's longest operation or the step's longest phase, whichever of the two took more in all.
	Stage     string  `json:"stage"`
	StageTook float32 `json:"stageMs"`
	Landblock blamed  `json:"landblock,omitzero"`
}

// blamed is a landblock, if there is one to blame.
type blamed struct {
	at  protocol.Address
	set bool
}

func (b blamed) MarshalJSON() ([]byte, error) { return json.Marshal(b.at) }

type move struct {
	Frame uint64 `json:"frame"`
	governor.Move
}

// history is the recent frames and moves, in rings.
type history struct {
	frames       [keptFrames]frame
	moves        [keptMoves]move
	noted, moved uint64
	// cost and seen are the watched world's, as of the last frame.
	cost   physics.Cost
	seen   uint64
	peeked [16]governor.Move
}

func (h *history) begin(world *terrane.World) {
	h.cost, h.seen = world.Physics().Table().Lifetime, 0
}

func short(d time.Duration) float32 { return float32(d.Microseconds()) / 1000 }

func (h *history) note(world *terrane.World, took time.Duration) {
	stats, report, cost := world.Streamer().Stats(), world.Governor().Report(), world.Physics().Table().Lifetime
	h.noted++
	f, last := &h.frames[h.noted%keptFrames], stats.LastFrame
	*f = frame{
		Number: h.noted, Took: short(took), Stream: short(last.Time), StreamBudget: short(last.Budget),
		StepBudget: short(report.Budget), Ticks: uint16(cost.Ticks - h.cost.Ticks), Level: uint16(report.Level), LoadFactor: float32(report.LoadFactor),
		Loads: int32(stats.NearBacklog + stats.FarBacklog), Publications: int32(stats.DeferredCompletions + stats.PendingPublications),
	}
	var step, longest time.Duration
	for phase := range governor.Phases {
		spent := cost.Spent[phase] - h.cost.Spent[phase]
		if step += spent; spent > longest {
			f.Stage, longest = phase.String(), spent
		}
	}
	if last.Time >= step {
		f.Stage, longest = last.SlowestStage.String(), last.SlowestTime
		if last.SlowestStage > streamer.Planning {
			f.Landblock = blamed{addressOf(last.SlowestLandblock), true}
		}
	}
	f.Step, f.StageTook, h.cost = short(step), short(longest), cost

	var moves []governor.Move
	moves, h.seen = world.Governor().PeekMoves(h.peeked[:0], h.seen)
	for _, m := range moves {
		h.moves[h.moved%keptMoves] = move{h.noted, m}
		h.moved++
	}
}

type framesReply struct {
	// Latest is the number of the last frame.
	Latest uint64  `json:"latest"`
	Frames []frame `json:"frames"`
	Moves  []move  `json:"moves"`
}

// frames replies with those that are kept and came after the one numbered since, and their moves.
func (in *Inspector) frames(r *http.Request) (framesReply, error) {
	reply := framesReply{Frames: []frame{}, Moves: []move{}}
	since, err := integer(r, "since", 0, 0, math.MaxInt64)
	if err != nil {
		return reply, err
	}
	err = in.queue.ask(r.Context(), func(*protocol.Session) error {
		h := &in.history
		first := min(h.noted, max(uint64(since), h.noted-min(h.noted, keptFrames)))
		reply.Latest, reply.Frames = h.noted, make([]frame, 0, h.noted-first)
		for n := first + 1; n <= h.noted; n++ {
			reply.Frames = append(reply.Frames, h.frames[n%keptFrames])
		}
		for n := h.moved - min(h.moved, keptMoves); n < h.moved; n++ {
			if m := h.moves[n%keptMoves]; m.Frame > uint64(since) {
				reply.Moves = append(reply.Moves, m)
			}
		}
		return nil
	})
	return reply, err
}
