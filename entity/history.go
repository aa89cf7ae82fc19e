package entity

import (
	"slices"

	"github.com/terrane/terrane/landblock"
)

// keptTicks is how many ticks can be run again alike after a restore: just over two seconds', as for the streamer's commits.
const keptTicks = 128

// history has what timing decided in the last ticks, where streaming has workers. Ticks that a restore has undone are told the same.
type history struct {
	// line names an unbroken run of ticks, from first to latest. Both are 0 if it has none.
	line, first, latest uint64
	ticks               [keptTicks]timing
	// now is the tick that is being run, and repeating is true if it has run before.
	now       *timing
	repeating bool
}

// timing is what one tick found.
type timing struct {
	near landblockSet
	// started is the reads that it began, and ready the landblocks whose reads it found done.
	started []*job
	ready   []landblock.ID
}

// begin starts a tick, and returns the near landblocks that it is to see.
func (h *history) begin(tick uint64, near landblockSet) landblockSet {
	if h.latest != 0 && (tick > h.latest+1 || !h.holds(tick-1)) {
		h.forget()
	}
	h.now, h.repeating = &h.ticks[tick%keptTicks], tick <= h.latest
	if !h.repeating {
		if h.latest == 0 {
			h.first = tick
		}
		h.latest, *h.now = tick, timing{near: near}
	}
	return h.now.near
}

// holds reports whether it has every tick after one.
func (h *history) holds(tick uint64) bool {
	return tick <= h.latest && tick+1 >= h.first && h.latest-tick < keptTicks
}

func (h *history) forget() { *h = history{line: h.line + 1} }

// startedBefore returns the job that this tick began the first time, if the store then had the same in it.
func (h *history) startedBefore(like *job) *job {
	if h.now == nil {
		return nil
	}
	for _, j := range h.now.started {
		if j.jobKey == like.jobKey {
			return j
		}
	}
	h.now.started = append(h.now.started, like)
	return nil
}

// ready reports whether this tick is to take up a job. If it did so the first time, it may have to wait.
func (h *history) ready(j *job) bool {
	if h.repeating {
		return slices.Contains(h.now.ready, j.home)
	}
	if !j.ended() {
		return false
	}
	h.now.ready = append(h.now.ready, j.home)
	return true
}
