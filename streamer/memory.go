package streamer

import (
	"cmp"
	"slices"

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

// makeRoom evicts what is farther than e until some more bytes fit, and reports whether e may have them. e is
// nil to get back under the cap.
func (s *Streamer) makeRoom(e *entry, bytes int64) (bool, error) {
	floor := 0
	if e != nil {
		floor = e.evictionRank()
	}
	for s.config.MaxBytes > 0 && s.memory.Bytes+bytes > s.config.MaxBytes && (e == nil || bytes > 0) {
		victim := s.nextVictim(floor)
		if victim == nil {
			return floor == 0, nil
		}
		s.stopWaiting(victim)
		s.starve(victim, victim.resident.bytes)
		if err := s.retire(victim); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (t *table) nextVictim(floor int) *entry {
	if t.victimsAt != t.stats.Frames {
		t.victims, t.victimsAt = t.victims[:0], t.stats.Frames
		for _, e := range t.entries {
			if e.resident.record != nil && e.evictionRank() > 0 {
				t.victims = append(t.victims, e)
			}
		}
		slices.SortFunc(t.victims, func(a, b *entry) int {
			return cmp.Or(a.evictionRank()-b.evictionRank(), compareIDs(a.id, b.id))
		})
	}
	for len(t.victims) > 0 {
		e := t.victims[len(t.victims)-1]
		if e.resident.record != nil && e.evictionRank() <= floor {
			break
		}
		if t.victims = t.victims[:len(t.victims)-1]; e.resident.record != nil {
			return e
		}
	}
	return nil
}

// starve stops an entry being loaded until it comes nearer, or there is room.
func (t *table) starve(e *entry, bytes int64) {
	e.starvedBytes, e.starvedRank = max(1, bytes), e.Rank
	t.starved = append(t.starved, e)
}

// retryStarved asks again, nearest first, for what fits with a tenth of the cap to spare. The margin keeps a
// landblock from being loaded and evicted by turns.
func (t *table) retryStarved() {
	if !t.roomMade || len(t.starved) == 0 || t.stats.NearBacklog+t.stats.FarBacklog+t.stats.DeferredCompletions > 0 {
		return
	}
	t.roomMade = false
	slices.SortStableFunc(t.starved, func(a, b *entry) int { return cmp.Compare(a.Rank, b.Rank) })
	room, fed := t.config.MaxBytes-t.config.MaxBytes/10-t.memory.Bytes, 0
	for _, e := range t.starved {
		if room -= e.starvedBytes; room < 0 && t.config.MaxBytes > 0 {
			break
		}
		e.starvedBytes = 0
		t.request(e, e.next())
		fed++
	}
	t.starved = slices.Delete(t.starved, 0, fed)
}
