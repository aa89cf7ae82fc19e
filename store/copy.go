package store

import (
	"context"
	"fmt"
)

// Copy makes a store hold just the records of a reader, in one commit, and returns how many those are. It holds them all
// in memory meanwhile.
func Copy(ctx context.Context, to Store, from Reader) (records int, err error) {
	var changes []Change
	err = to.Scan(ctx, "", func(r Record) error {
		changes = append(changes, Change{Record: Record{Kind: r.Kind, ID: r.ID}, Delete: true})
		return nil
	})
	if err == nil {
		err = from.Scan(ctx, "", func(r Record) error {
			changes, records = append(changes, Change{Record: r}), records+1
			return nil
		})
	}
	if err == nil {
		err = to.Commit(ctx, changes)
	}
	if err != nil {
		return 0, err
	}
	return records, nil
}

// SaveCopy is [Saver.Save], and also makes another store, such as a new slot, hold just that save. What it returns ends
// when the copy is durable, whatever becomes of the world's own store. The caller closes the slot after that.
func (s *Saver) SaveCopy(slot Store) *Save {
	if slot == nil || slot == s.Store() {
		return failed(fmt.Errorf("%w: a copy needs another store", ErrInvalid))
	}
	if own := s.Save(); s.closed || s.writer == nil {
		return own
	}
	view, copied := s.View(), &Save{done: make(chan struct{})}
	s.writer.running.Go(func() {
		_, copied.err = Copy(context.Background(), slot, view)
		close(copied.done)
	})
	return copied
}
