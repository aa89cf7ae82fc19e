package pgstore

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// Each read is one statement, and so sees whole commits.
const (
	selectRecords = `SELECT kind, id, i, j, data FROM terrane_records `
	inOrder       = ` ORDER BY kind, id < 0, id`
)

// Load implements [store.Reader].
func (s *Store) Load(ctx context.Context, kind store.Kind, home landblock.ID) ([]store.Record, error) {
	return s.collect(ctx, selectRecords+`WHERE (i, j, kind) = ($1, $2, $3)`+inOrder, home.I, home.J, string(kind))
}

// Find implements [store.Reader].
func (s *Store) Find(ctx context.Context, kind store.Kind, ids ...uint64) ([]store.Record, error) {
	signed := make([]int64, len(ids))
	for i, id := range ids {
		signed[i] = int64(id)
	}
	return s.collect(ctx, selectRecords+`JOIN unnest($2::bigint[]) WITH ORDINALITY c (id, n) USING (id) WHERE kind = $1 ORDER BY n`, string(kind), signed)
}

// Scan implements [store.Reader].
func (s *Store) Scan(ctx context.Context, kind store.Kind, yield func(store.Record) error) error {
	var stopped error
	err := s.request(ctx, 0, func(ctx context.Context) error {
		query, args := selectRecords+inOrder, []any{}
		if kind != "" {
			query, args = selectRecords+`WHERE kind = $1`+inOrder, []any{string(kind)}
		}
		return s.each(ctx, query, args, func(r store.Record) error {
			stopped = yield(r)
			return stopped
		})
	})
	if stopped != nil {
		return stopped
	}
	return s.wrap(err)
}

// collect tries a second time, since the pool's connections are dead once the database has restarted.
func (s *Store) collect(ctx context.Context, query string, args ...any) (records []store.Record, err error) {
	for range 2 {
		records = nil
		err = s.request(ctx, patience, func(ctx context.Context) error {
			return s.each(ctx, query, args, func(r store.Record) error {
				records = append(records, r)
				return nil
			})
		})
		if err == nil {
			return records, nil
		}
		if rolledBack(err) || ctx.Err() != nil || errors.Is(err, store.ErrClosed) {
			break
		}
		s.pool.Reset()
	}
	return nil, s.wrap(err)
}

func (s *Store) each(ctx context.Context, query string, args []any, yield func(store.Record) error) error {
	rows, err := s.pool.Query(ctx, query, args...)
	if err != nil {
		return err
	}
	var r store.Record
	var id int64
	_, err = pgx.ForEachRow(rows, []any{(*string)(&r.Kind), &id, &r.Home.I, &r.Home.J, &r.Data}, func() error {
		r.ID = uint64(id)
		return yield(r)
	})
	return err
}
