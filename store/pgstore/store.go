package pgstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/terrane/terrane/store"
)

// DefaultTerm is how long a lease lasts without being renewed, unless a Config says otherwise.
const DefaultTerm = 5 * time.Second

// ErrInUse is wrapped by the error for a world that one server would have to itself while another uses it.
var ErrInUse = errors.New("the store is in use")

// Config describes a server to the others. The zero value works.
type Config struct {
	// Name is how the others know it, such as the address that its players connect to. It is the host's name and the
	// process's number if it is empty.
	Name string
	// Term is how long it may be silent before its landblocks can be taken. 0 means DefaultTerm.
	Term time.Duration
}

// Store is a [store.Store] in PostgreSQL.
type Store struct {
	name string
	pool *pgxpool.Pool
	// lease is nil in a store that only reads.
	lease *lease
	// open ends when the store is closed.
	open    context.Context
	shut    context.CancelFunc
	closing sync.Once

	// writing guards the counts of the commits and claims that have been sent.
	writing         sync.Mutex
	commits, claims int64
}

// Open opens a world that this server has to itself. It fails with [ErrInUse] while another has it open or has
// joined it. After one has died, it waits for that lease to lapse.
func Open(ctx context.Context, url string) (*Store, error) { return open(ctx, url, Config{}, true) }

// Inspect opens a world to read it, while servers use it or not. Its commits fail.
func Inspect(ctx context.Context, url string) (*Store, error) { return connect(ctx, url, false) }

func open(ctx context.Context, url string, config Config, alone bool) (*Store, error) {
	if config.Term = cmp.Or(config.Term, DefaultTerm); config.Term < 100*time.Millisecond {
		return nil, fmt.Errorf("the term of a lease must be 0.1 s or more, not %v", config.Term)
	}
	host, _ := os.Hostname() // the name is only for people
	config.Name = cmp.Or(config.Name, fmt.Sprint(host, " process ", os.Getpid()))
	s, err := connect(ctx, url, true)
	if err != nil {
		return nil, err
	}
	if s.lease, err = takeLease(ctx, s.pool, config, alone); err != nil {
		return nil, errors.Join(s.wrap(err), s.Close())
	}
	return s, nil
}

// String returns the host and the database, with no user or password.
func (s *Store) String() string { return s.name }

func (s *Store) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s.name, err)
}

func (s *Store) closedErr() error {
	if s.open.Err() != nil {
		return store.ErrClosed
	}
	return nil
}

// Close implements [store.Store]. It gives up the lease, so that others need not wait for that to lapse.
func (s *Store) Close() error {
	s.closing.Do(func() {
		s.shut()
		if s.lease != nil {
			s.lease.end()
		}
		s.pool.Close()
	})
	return nil
}
