package pgstore

import (
	"context"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// Shared is a [store.Shared] in PostgreSQL.
type Shared struct{ *Store }

var _ store.Shared = (*Shared)(nil)

// Join opens a world as one of many servers, with a new lease and no landblocks. It fails with [ErrInUse] while a
// server has the world to itself.
func Join(ctx context.Context, url string, config Config) (*Shared, error) {
	s, err := open(ctx, url, config, false)
	if err != nil {
		return nil, err
	}
	return &Shared{s}, nil
}

// Fence implements [store.Shared].
func (s *Shared) Fence() uint64 { return uint64(s.lease.fence) }

// Number implements [store.Shared].
func (s *Shared) Number() uint16 { return s.lease.number }

// Lease implements [store.Shared]. The lease is renewed only for six terms after the last call of Lease or Claim, so a
// server whose frames have stopped loses its land although its process lives.
func (s *Shared) Lease() error {
	s.lease.used.Store(true)
	return s.lease.err()
}

// Claim implements [store.Shared].
func (s *Shared) Claim(ctx context.Context, claims []store.Claim) ([]store.Holding, []landblock.ID, error) {
	i, j, wants := make([]int32, len(claims)), make([]int32, len(claims)), make([]int32, len(claims))
	locks, grants := make([]bool, len(claims)), make([]bool, len(claims))
	for n, c := range claims {
		i[n], j[n], wants[n], locks[n], grants[n] = c.Landblock.I, c.Landblock.J, int32(c.Want), c.Lock, c.Grant
	}
	s.lease.used.Store(true)
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.lease.lost(); err != nil {
		return nil, nil, s.wrap(err)
	}
	s.claims++
	var a answer
	err := s.request(ctx, patience, func(ctx context.Context) error {
		return s.pool.QueryRow(ctx, `SELECT * FROM terrane_claim($1, $2, $3, $4, $5, $6, $7, $8)`,
			s.lease.fence, s.claims, i, j, wants, locks, grants, s.lease.seen).
			Scan(&a.fences, &a.holders, &a.asked, &a.lockers, &a.granted, &a.arrivals, &a.revisedI, &a.revisedJ, &a.seen)
	})
	if err != nil {
		return nil, nil, s.wrap(err)
	}
	s.lease.seen = a.seen
	return a.holdings(), a.revised(), nil
}

// answer is the row that terrane_claim returns.
type answer struct {
	fences, lockers, arrivals []uint64
	holders                   []string
	asked, granted            []bool
	revisedI, revisedJ        []int32
	seen                      string
}

func (a *answer) holdings() []store.Holding {
	holdings := make([]store.Holding, len(a.fences))
	for n := range holdings {
		holdings[n] = store.Holding{
			Fence: a.fences[n], Holder: a.holders[n], Asked: a.asked[n], Locker: a.lockers[n], Granted: a.granted[n], Arrivals: a.arrivals[n],
		}
	}
	return holdings
}

func (a *answer) revised() (ids []landblock.ID) {
	for n := range a.revisedI {
		ids = append(ids, landblock.ID{I: a.revisedI[n], J: a.revisedJ[n]})
	}
	return ids
}
