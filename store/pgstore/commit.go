package pgstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terrane/terrane/store"
)

const (
	// maxCommit is the most bytes in one commit: PostgreSQL takes no request of 1 GiB.
	maxCommit = 1000 << 20
	// doubtLimit is how long a commit whose answer was lost is tried for.
	doubtLimit = time.Minute
	retryPause = 100 * time.Millisecond
)

// columns is a commit as the arrays that terrane_commit takes. A nil in data is a deletion.
type columns struct {
	kinds []string
	ids   []int64
	i, j  []int32
	data  [][]byte
	bytes int
}

// toColumns keeps the last change to each record, in an order that is the same on every server.
func toColumns(changes []store.Change) (c columns, err error) {
	compare := func(a, b store.Change) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID)) }
	changes = slices.Clone(changes)
	slices.SortStableFunc(changes, compare)
	for n, change := range changes {
		if err := change.Err(); err != nil {
			return c, err
		}
		if n+1 < len(changes) && compare(change, changes[n+1]) == 0 {
			continue
		}
		data := change.Data
		if change.Delete {
			data = nil
		} else if data == nil {
			data = []byte{}
		}
		c.kinds, c.ids, c.data = append(c.kinds, string(change.Kind)), append(c.ids, int64(change.ID)), append(c.data, data)
		c.i, c.j = append(c.i, change.Home.I), append(c.j, change.Home.J)
		c.bytes += len(change.Kind) + len(data) + 36
	}
	if c.bytes > maxCommit {
		return c, fmt.Errorf("%w: a commit of %d bytes is over the limit of %d", store.ErrInvalid, c.bytes, maxCommit)
	}
	return c, nil
}

// Commit implements [store.Store]. It is one statement, so a server that is paused holds no lock.
//
// A commit whose answer is lost must not be repeated blindly: another server may already have changed what it handed
// over. So each has a number, and is sent again until the database says that it has that number.
func (s *Store) Commit(ctx context.Context, changes []store.Change) error {
	c, err := toColumns(changes)
	if err = cmp.Or(s.closedErr(), err, ctx.Err()); err != nil {
		return s.wrap(err)
	}
	if s.lease == nil {
		return s.wrap(errors.New("it was opened only to be read"))
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	s.commits++
	sent, err := s.send(ctx, &c)
	if err == nil || !sent || rolledBack(err) {
		return s.wrap(err)
	}
	for doubted := time.Now(); time.Since(doubted) < doubtLimit && cmp.Or(s.lease.lost(), s.closedErr(), ctx.Err()) == nil; {
		s.pool.Reset()
		if _, err = s.send(ctx, &c); err == nil {
			return nil
		} else if rolledBack(err) && s.lease.alone {
			break
		}
		time.Sleep(retryPause)
	}
	if !s.lease.alone {
		err = s.lease.lose(fmt.Errorf("%w: it cannot learn whether a commit was made: %w", store.ErrFenced, err))
	}
	return s.wrap(err)
}

// send reports whether any of the commit may have reached the database.
func (s *Store) send(ctx context.Context, c *columns) (sent bool, err error) {
	if err := s.lease.lost(); err != nil {
		return false, err
	}
	const slowestRate = 100_000 // bytes a second
	err = s.request(ctx, patience+time.Duration(c.bytes/slowestRate)*time.Second, func(ctx context.Context) error {
		conn, err := s.pool.Acquire(ctx)
		if err != nil {
			return err
		}
		defer conn.Release()
		sent = true
		_, err = conn.Exec(ctx, `SELECT terrane_commit($1, $2, $3, $4, $5, $6, $7)`,
			s.lease.fence, s.commits, c.kinds, c.ids, c.i, c.j, c.data)
		return err
	})
	return sent, err
}
