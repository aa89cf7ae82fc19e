package streamer

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// memory keeps resident bytes under the cap.
type memory struct {
	// users counts the resident landblocks that use each shape, so that a shared one is charged once.
	users map[*shape.Shape]int
	// victims is what may be evicted, the first to go last, as of the frame victimsAt.
	victims   []*entry
	victimsAt uint64
	starved   []*entry
	roomMade  bool
}

// account adds content to the resident bytes, or takes it away.
func (s *Streamer) account(c *content, n int) {
	s.stats.ResidentBytes += int64(n) * c.bytes
	if c.record.Detail() == landblock.Near {
		s.stats.ResidentNear += n
	}
	if s.users == nil {
		s.users = map[*shape.Shape]int{}
	}
	for _, form := range c.shapes {
		before := s.users[form]
		if before == 0 || before+n == 0 {
			s.stats.ResidentBytes += int64(n * form.Bytes())
		}
		if s.users[form] = before + n; before+n == 0 {
			delete(s.users, form)
		}
	}
	s.roomMade = s.roomMade || n < 0 && c.record != nil
}

// growth returns the bytes that content would add.
func (s *Streamer) growth(c *content) int64 {
	bytes := c.bytes
	for _, form := range c.shapes {
		if s.users[form] == 0 {
			bytes += int64(form.Bytes())
		}
	}
	return bytes
}

// expendability is 0 for what is never evicted, and highest for what is only kept.
func (e *entry) expendability() int {
	want, _ := e.detail()
	switch {
	case e.put || e.claims[essential] > 0 || e.rank == 0 && want > landblock.Absent:
		return 0
	case want == landblock.Absent:
		return lastRank + 1 + int(e.rank)
	}
	return int(e.rank)
}

// makeRoom evicts what is farther than e until some more bytes fit, and reports whether e may have them. e is
// nil to get back under the cap.
func (s *Streamer) makeRoom(e *entry, bytes int64) (bool, error) {
	floor := 0
	if e != nil {
		floor = e.expendability()
	}
	for s.config.MaxBytes > 0 && s.stats.ResidentBytes+bytes > s.config.MaxBytes && (e == nil || bytes > 0) {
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

func (s *Streamer) nextVictim(floor int) *entry {
	if s.victimsAt != s.stats.Frames {
		s.victims, s.victimsAt = s.victims[:0], s.stats.Frames
		for _, e := range s.entries {
			if e.resident.record != nil && e.expendability() > 0 {
				s.victims = append(s.victims, e)
			}
		}
		slices.SortFunc(s.victims, func(a, b *entry) int {
			return cmp.Or(a.expendability()-b.expendability(), compareIDs(a.id, b.id))
		})
	}
	for len(s.victims) > 0 {
		e := s.victims[len(s.victims)-1]
		if e.resident.record != nil && e.expendability() <= floor {
			break
		}
		if s.victims = s.victims[:len(s.victims)-1]; e.resident.record != nil {
			return e
		}
	}
	return nil
}

// starve stops an entry being loaded until it comes nearer, or there is room.
func (s *Streamer) starve(e *entry, bytes int64) {
	e.starvedBytes, e.starvedRank = max(1, bytes), e.rank
	s.starved = append(s.starved, e)
}

// feedStarved asks again, nearest first, for what fits with a tenth of the cap to spare. The margin keeps a
// landblock from being loaded and evicted by turns.
func (s *Streamer) feedStarved() {
	if !s.roomMade || len(s.starved) == 0 || s.stats.NearBacklog+s.stats.FarBacklog+s.stats.DeferredCompletions > 0 {
		return
	}
	s.roomMade = false
	slices.SortStableFunc(s.starved, func(a, b *entry) int { return cmp.Compare(a.rank, b.rank) })
	room, fed := s.config.MaxBytes-s.config.MaxBytes/10-s.stats.ResidentBytes, 0
	for _, e := range s.starved {
		if room -= e.starvedBytes; room < 0 && s.config.MaxBytes > 0 {
			break
		}
		e.starvedBytes = 0
		s.request(e, e.next())
		fed++
	}
	s.starved = slices.Delete(s.starved, 0, fed)
}
