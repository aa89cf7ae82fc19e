package streamer

import (
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer/internal/interest"
)

// account adds content to the resident bytes, or with n = -1 takes it away.
func (t *table) account(c *content, n int) {
	t.memory.Add(c.bytes, c.shapes, n)
	if c.record.Detail() == landblock.Near {
		t.stats.ResidentNear += n
	}
	t.roomMade = t.roomMade || n < 0 && c.record != nil
}

// Charge counts toward MaxBytes what a system has derived from a landblock, in place of what it had. The charge ends when the
// landblock is no longer resident at near detail. A system that is restored charges all its landblocks again, after DropCharges.
func (s *Streamer) Charge(id landblock.ID, bytes int64) {
	if home := s.space.InID(id); s.root.Record(id).Detail() == landblock.Near {
		s.charge(home, bytes)
	}
}

// DropCharges ends all charges.
func (s *Streamer) DropCharges() { s.memory.DropCharges() }

func (t *table) charge(id landblock.Square, bytes int64) {
	t.roomMade = t.memory.Charge(id, bytes) > bytes || t.roomMade
}

// evictionRank is highest for what is evicted first: landblocks outside every ring, and then the farthest. It is 0 for
// those that are never evicted.
func (e *entry) evictionRank() int {
	want, _ := e.detail()
	switch {
	case e.put || e.Claims[interest.Essential] > 0 || e.Rank == 0 && want > landblock.Absent:
		return 0
	case want == landblock.Absent:
		return interest.LastRank + 1 + int(e.Rank)
	}
	return int(e.Rank)
}

// room says whether a load may be published under MaxBytes.
type room uint8

const (
	fits room = iota
	// noRoom is when all that is resident is nearer.
	noRoom
	// notYet is when evicting must go on in another frame.
	notYet
)

// makeRoom evicts what is farther than e until some more bytes fit. If the resident bytes are over the cap already, it
// frees only as many as e adds, and leaves the rest to shrink.
func (s *Streamer) makeRoom(e *entry, bytes int64, quarters int) (room, error) {
	if s.config.MaxBytes == 0 || bytes <= 0 {
		return fits, nil
	}
	floor := e.evictionRank()
	room, err := s.evict(max(s.config.MaxBytes, s.memory.Bytes)-bytes, floor, quarters)
	if room == noRoom && floor == 0 {
		room = fits
	}
	return room, err
}

// shrink evicts to get back under the cap, with up to three quarters of the frame.
func (s *Streamer) shrink() (err error) {
	if s.config.MaxBytes > 0 {
		_, err = s.evict(s.config.MaxBytes, 0, 3)
	}
	return err
}

// evict unloads what is ranked beyond floor until at most some bytes are resident. The first is unloaded however late
// in the frame it is.
func (s *Streamer) evict(bytes int64, floor, quarters int) (room, error) {
	for first := true; s.memory.Bytes > bytes; first = false {
		victim, ok := s.victims.First()
		if !ok || victim.evictionRank() <= floor {
			return noRoom, nil
		}
		if s.watch.pinning > 0 || !first && !s.meter.HasTime(quarters) {
			return notYet, nil // the victim may be one that a new pin is about to claim
		}
		victim.stopWaiting()
		s.starve(victim, victim.resident.bytes+s.memory.Charges[victim.id])
		if err := s.retire(victim); err != nil {
			return notYet, err
		}
	}
	return fits, nil
}

// starve stops an entry being loaded until it comes nearer, or there is room.
func (t *table) starve(e *entry, bytes int64) {
	e.starvedBytes, e.starvedRank = max(1, bytes), e.Rank
	t.file(e)
}

// retryStarved asks again, nearest first, for a batch of what fits with a tenth of the cap to spare. The margin keeps a
// landblock from being loaded and evicted by turns.
func (t *table) retryStarved() {
	if !t.roomMade || t.starved.Len() == 0 || t.stats.NearBacklog+t.stats.FarBacklog+t.stats.DeferredCompletions > 0 {
		return
	}
	room := t.config.MaxBytes - t.config.MaxBytes/10 - t.memory.Bytes
	for range framesAhead * t.config.Budget.Completions {
		e, ok := t.starved.First()
		if !ok || t.config.MaxBytes > 0 && e.starvedBytes > room {
			t.roomMade = false
			return
		}
		room -= e.starvedBytes
		e.stopWaiting()
		t.review(e)
	}
}

// overCap reports whether something is still to be evicted.
func (t *table) overCap() bool {
	return t.config.MaxBytes > 0 && t.memory.Bytes > t.config.MaxBytes && t.victims.Len() > 0
}
