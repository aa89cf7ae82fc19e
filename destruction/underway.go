package destruction

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// backlogKind is that of the record of what waits for a landblock, whose id is its place.
const backlogKind store.Kind = "terrane.land.backlog"

// underWay is what has been set off and has yet to take effect, apart from the pieces.
type underWay struct {
	work    work
	doubts  []doubt
	backlog backlog
}

// storedUnderWay is that in an overlay's file.
type storedUnderWay struct {
	Work    work       `wire:"Work"`
	Doubts  []doubt    `wire:"Doubts"`
	Backlog []deferred `wire:"Backlog"`
}

// underWay returns a copy.
func (s *System) underWay() underWay {
	u := underWay{doubts: slices.Clone(s.doubts), backlog: s.backlog}
	u.work.add(&s.held)
	if s.batch != nil {
		u.work.add(&s.batch.work)
	}
	u.work.add(&s.work)
	return u
}

// hashWaiting covers the backlog, and the work that edits and arrivals have made.
func (s *System) hashWaiting() (sum uint64) {
	for _, boxes := range [...][]geom.Box{s.work.Shaken, s.held.Shaken} {
		for _, box := range boxes {
			sum = rng.Hash(sum, hashBox(box))
		}
	}
	for _, id := range s.work.Arrived {
		sum = rng.Hash(sum, uint64(placeOf(id)))
	}
	for i := range s.work.Overdue {
		sum = rng.Hash(sum, s.work.Overdue[i].sum())
	}
	return hashIDs(sum, s.work.Outdated) + s.backlog.hash
}

func (u *underWay) empty() bool { return u.work.empty() && len(u.doubts)+u.backlog.blocks.Len() == 0 }

func (u *underWay) encode() string {
	if u.empty() {
		return ""
	}
	return string(new(wire.Codec).Append(nil, storedUnderWay{u.work, u.doubts, u.backlog.list()}))
}

func decodeUnderWay(data string) (underWay, error) {
	var from storedUnderWay
	if data != "" {
		r := new(wire.Codec).Reader([]byte(data))
		if r.Read(&from); r.Err() != nil {
			return underWay{}, fmt.Errorf("%w: %w", ErrFormat, r.Err())
		}
	}
	return underWay{from.Work, from.Doubts, backlogOf(from.Backlog)}, nil
}

// checkUnderWay is for what was read.
func (s *System) checkUnderWay(u *underWay) (err error) {
	for _, b := range u.work.Strikes {
		err = cmp.Or(err, s.checkBlast(b.Blast))
	}
	for _, c := range u.work.Craters {
		err = cmp.Or(err, s.checkCrater(c))
	}
	for _, d := range slices.Concat(u.work.Overdue, u.backlog.list()) {
		err = cmp.Or(err, s.checkDeferred(&d))
	}
	boxes := slices.Concat(u.work.Rechecks, u.work.Unheaped, u.work.Shaken, u.work.Removed, boxesOf(u.work.Strains))
	for _, d := range u.doubts {
		boxes = append(boxes, d.Box)
	}
	if !s.allBounded(boxes) {
		return badArgument("a fall that waits is outside the world")
	}
	return err
}

// goOn puts what was under way in place of all that is. The damage that it follows from must be shown already.
func (s *System) goOn(u *underWay) {
	s.batch, s.work, s.doubts, s.backlog = nil, u.work.followedBy(new(work)), slices.Clone(u.doubts), u.backlog
	s.held = work{Strikes: s.work.Strikes, Rechecks: s.work.Rechecks, Shaken: s.work.Shaken, Removed: s.work.Removed}
	s.resumeStrains(s.work.Strains)
	s.work.Strikes, s.work.Rechecks, s.work.Shaken, s.work.Removed, s.work.Strains = nil, nil, nil, nil, nil
	for _, record := range slices.SortedFunc(s.world.Root().Records(), func(a, b *landblock.Record) int { return compareIDs(a.ID(), b.ID()) }) {
		if record.Detail() == landblock.Near {
			s.arrived(record)
		}
	}
	for _, o := range s.shown.Load().objects.All {
		s.noteOutdated(o)
	}
	s.release()
}

// release lets the work that is held go on, wherever the land is now resident.
func (s *System) release() {
	moveReady(&s.work.Strikes, &s.held.Strikes, func(b strike) bool { return s.resident(b.bounds(pushReach)) })
	moveReady(&s.work.Rechecks, &s.held.Rechecks, s.resident)
	moveReady(&s.work.Shaken, &s.held.Shaken, s.resident)
	moveReady(&s.work.Removed, &s.held.Removed, s.resident)
	if s.gate() != nil { // it may have opened
		for at := range s.backlog.blocks.All {
			s.call(at.id())
		}
	}
}

func moveReady[T any](to, from *[]T, ready func(T) bool) {
	*from = slices.DeleteFunc(*from, func(item T) bool {
		moves := ready(item)
		if moves {
			*to = append(*to, item)
		}
		return moves
	})
}

// changes returns the records of what differs from an earlier backlog.
func (b *backlog) changes(earlier *backlog) (changes []store.Change) {
	b.blocks.Since(earlier.blocks, func(at place, was, now *deferred) {
		if was.mark() != now.mark() {
			c := store.Change{Record: store.Record{Kind: backlogKind, ID: uint64(at), Home: at.id()}, Delete: now == nil}
			if now != nil {
				c.Data = seal(now)
			}
			changes = append(changes, c)
		}
	})
	return changes
}

func readDeferred(r store.Record) (*deferred, error) {
	d, err := unseal[deferred](r.Data)
	if err == nil && placeOf(d.Home) != place(r.ID) {
		err = wire.ErrCorrupt
	}
	if err != nil {
		return nil, fmt.Errorf("%w: the %s record %d: %w", store.ErrDamaged, r.Kind, r.ID, err)
	}
	return d, nil
}

// readBacklog goes on without a record that is damaged, and reports that among the counts.
func (s *System) readBacklog(from store.Reader) (b backlog, err error) {
	err = from.Scan(s.open, backlogKind, func(r store.Record) error {
		d, err := readDeferred(r)
		if err == nil {
			err = s.checkDeferred(d)
		}
		if s.counts.Unread = cmp.Or(err, s.counts.Unread); err == nil {
			b.set(*d)
		}
		return nil
	})
	if errors.Is(err, store.ErrDamaged) {
		s.counts.Unread, err = err, nil
	}
	return b, err
}
