package pgstore

import (
	"cmp"
	"context"
	_ "embed" // for the schema
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/terrane/terrane/store"
)

// formatVersion is that of the schema.
const formatVersion = 1

//go:embed schema.sql
var schema string

// patience is how long a small request may go unanswered.
const patience = 20 * time.Second

// IsURL reports whether the name of a store is a PostgreSQL URL, and not the path of a file.
func IsURL(name string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(name)), ":")
	return strings.Contains(name, ":") && (scheme == "postgres" || scheme == "postgresql")
}

// parseURL says nothing of the text. A password that is badly escaped could be taken for a host or a database, and
// be printed as one, so such a URL is refused.
func parseURL(url string) (*pgxpool.Config, error) {
	scheme, rest, ok := strings.Cut(strings.TrimSpace(url), "://")
	if !ok || !IsURL(url) {
		return nil, errors.New("a PostgreSQL URL has the form postgres://user:password@host:port/database")
	}
	if at := strings.LastIndex(rest, "@"); at >= 0 && strings.ContainsAny(rest[:at], "@/?#") {
		return nil, errors.New("the PostgreSQL URL is ambiguous: in a user, a password or a parameter, write @ as %40, / as %2F, ? as %3F and # as %23")
	}
	if misplacesParameter(rest) {
		return nil, errors.New("the PostgreSQL URL has a parameter in the wrong place: the first follows a ?, and each other an &")
	}
	config, err := pgxpool.ParseConfig(strings.ToLower(scheme) + "://" + rest)
	if err != nil {
		return nil, errors.New("the PostgreSQL URL is not valid: check its port, its parameters and the files that they name, and write % as %25")
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, 5*time.Second)
	// The functions lock a row, and must then see what was committed while they waited.
	config.ConnConfig.RuntimeParams["default_transaction_isolation"] = "read committed"
	if !strings.Contains(rest, "pool_max_conns=") {
		config.MaxConns = 4
	}
	return config, nil
}

// misplacesParameter reports whether a URL, after its scheme, has a parameter that would be taken for part of a name or a value.
func misplacesParameter(rest string) bool {
	_, afterUser, hasUser := strings.Cut(rest, "@")
	if hasUser {
		rest = afterUser
	}
	names, parameters, _ := strings.Cut(rest, "?")
	for parameter := range strings.SplitSeq(parameters, "&") {
		name, value, _ := strings.Cut(parameter, "=")
		if !strings.HasSuffix(name, "password") && (strings.Contains(value, "?") || strings.Contains(strings.ToLower(value), "password=")) {
			return true
		}
	}
	return strings.Contains(names, "=")
}

// connect returns a store with no lease. It makes the tables if they are new and it may.
func connect(ctx context.Context, url string, create bool) (*Store, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	c := config.ConnConfig
	s := &Store{name: "postgres://" + net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))) + "/" + c.Database}
	if s.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, s.wrap(err)
	}
	s.open, s.shut = context.WithCancel(context.WithoutCancel(ctx))
	err = s.request(ctx, patience, func(ctx context.Context) error {
		return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error { return checkSchema(ctx, tx, create) })
	})
	if err != nil {
		return nil, errors.Join(s.wrap(err), s.Close())
	}
	return s, nil
}

func checkSchema(ctx context.Context, tx pgx.Tx, create bool) error {
	// The lock keeps apart servers that start together on a new database.
	const lock = `SET LOCAL idle_in_transaction_session_timeout = '5s'; SELECT pg_advisory_xact_lock(hashtext('terrane'))`
	const find = `SELECT current_schema() IS NOT NULL, EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'terrane_format')`
	var hasSchema, exists bool
	if _, err := tx.Exec(ctx, lock); err != nil {
		return err
	}
	if err := tx.QueryRow(ctx, find).Scan(&hasSchema, &exists); err != nil {
		return err
	}
	if !hasSchema {
		return errors.New("the search_path names no schema that this user may use: make it with CREATE SCHEMA")
	}
	if !exists && !create {
		return errors.New("the database has no world")
	} else if !exists {
		_, err := tx.Exec(ctx, schema)
		return err
	}
	var version int
	if err := tx.QueryRow(ctx, `SELECT version FROM terrane_format`).Scan(&version); err != nil {
		return err
	}
	if version != formatVersion {
		return fmt.Errorf("%w: its tables are version %d, and this terrane reads version %d", store.ErrVersion, version, formatVersion)
	}
	return nil
}

// request runs a function with a time limit, unless that is 0. Closing the store ends it.
func (s *Store) request(ctx context.Context, limit time.Duration, run func(context.Context) error) error {
	if err := cmp.Or(s.closedErr(), ctx.Err()); err != nil {
		return err
	}
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.open, cancel)()
	if limit > 0 {
		limited, cancel = context.WithTimeout(limited, limit)
		defer cancel()
	}
	if err := run(limited); err != nil {
		return cmp.Or(s.closedErr(), ctx.Err(), s.explain(err))
	}
	return nil
}

// explain turns the errors that the schema raises into the store's.
func (s *Store) explain(err error) error {
	switch refusal, ok := errors.AsType[*pgconn.PgError](err); {
	case !ok:
	case refusal.Code == "TR001":
		return s.lease.lose(errRevoked)
	case refusal.Code == "TR002":
		return fmt.Errorf("%w: %s", store.ErrNotHeld, refusal.Message)
	case refusal.Code == "XX001" || refusal.Code == "XX002":
		return fmt.Errorf("%w: %w", store.ErrDamaged, err)
	}
	return err
}

// rolledBack reports whether the database has said that a statement changed nothing. When it ends the connection
// instead, that may be just after the commit.
func rolledBack(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.SeverityUnlocalized == "ERROR" || errors.Is(err, store.ErrNotHeld)
}
