package pgstore

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/terrane/terrane/store"
)

const (
	// renewals is how many times a lease is renewed in its term.
	renewals = 10
	// idleTerms is for how many terms a shared lease is renewed after it was last used.
	idleTerms = 6
)

var errRevoked = fmt.Errorf("%w: it was silent for too long, and another server has taken over", store.ErrFenced)

// lease is a server's right to write. A goroutine renews it, on a connection that no read or write can keep busy.
type lease struct {
	fence  int64
	number uint16
	alone  bool
	term   time.Duration
	// seen is the database's snapshot as of the last claim, or else of joining. The store's lock on writing guards it.
	seen string

	pool  *pgxpool.Pool
	stop  context.CancelFunc
	ended chan struct{}

	// until is a term after the last renewal was sent, which is before the database takes the lease to have lapsed.
	until atomic.Pointer[time.Time]
	loss  atomic.Pointer[error]
	// used is set by the server, and cleared by the goroutine.
	used atomic.Bool
}

// takeLease waits for leases that are in its way to lapse, and fails as soon as it sees that one is being renewed.
func takeLease(ctx context.Context, pool *pgxpool.Pool, config Config, alone bool) (*lease, error) {
	l := &lease{alone: alone, term: config.Term, ended: make(chan struct{})}
	var first time.Time
	for {
		var granted bool
		var holder string
		var renewed time.Time
		l.until.Store(new(time.Now().Add(l.term)))
		limited, cancel := context.WithTimeout(ctx, patience)
		err := pool.QueryRow(limited, `SELECT *, pg_current_snapshot()::text FROM terrane_join($1, $2, $3)`, config.Name, alone, l.term).
			Scan(&granted, &l.fence, &l.number, &holder, &renewed, &l.seen)
		cancel()
		switch {
		case err != nil:
			return nil, err
		case granted:
			return l, l.start(ctx, pool.Config())
		case first.IsZero():
			first = renewed
		case renewed.After(first):
			return nil, fmt.Errorf("%w: %s has it open", ErrInUse, holder)
		}
		time.Sleep(retryPause)
	}
}

func (l *lease) start(ctx context.Context, config *pgxpool.Config) (err error) {
	config.MaxConns, config.MinConns, config.MinIdleConns = 1, 0, 0
	ctx, l.stop = context.WithCancel(context.WithoutCancel(ctx))
	if l.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		l.stop()
		return err
	}
	go l.keep(ctx)
	return nil
}

func (l *lease) keep(ctx context.Context) {
	defer close(l.ended)
	idle := 0
	for tick := time.Tick(l.term / renewals); l.lost() == nil; idle++ {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		if l.used.Swap(false) || l.alone {
			idle = 0
		}
		if idle < idleTerms*renewals {
			l.renew(ctx)
		}
	}
}

// renew leaves a failure for the next time. A lease that has lapsed can be renewed until another server revokes it.
func (l *lease) renew(ctx context.Context) {
	until := time.Now().Add(l.term)
	ctx, cancel := context.WithTimeout(ctx, max(l.term/2, time.Second))
	defer cancel()
	done, err := l.pool.Exec(ctx, `UPDATE terrane_leases lease SET renewed = clock_timestamp(), resumed = terrane_steady(lease) WHERE fence = $1`, l.fence)
	if err == nil && done.RowsAffected() == 0 {
		_ = l.lose(errRevoked) // whoever writes next is told
	} else if err == nil {
		l.until.Store(&until)
	}
}

// lose gives the lease up, and returns the first reason.
func (l *lease) lose(why error) error {
	l.loss.CompareAndSwap(nil, &why)
	return l.lost()
}

func (l *lease) lost() error {
	if why := l.loss.Load(); why != nil {
		return *why
	}
	return nil
}

func (l *lease) err() error {
	if err := l.lost(); err != nil {
		return err
	}
	// A machine that sleeps may stop its monotonic clock, so the wall clock counts too.
	if now, until := time.Now(), *l.until.Load(); now.After(until) || now.Round(0).After(until) {
		return store.ErrLapsed
	}
	return nil
}

func (l *lease) end() {
	_ = l.lose(store.ErrClosed)
	l.stop()
	<-l.ended
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	_, _ = l.pool.Exec(ctx, `DELETE FROM terrane_leases WHERE fence = $1`, l.fence) // if this fails, it lapses
	l.pool.Close()
}
