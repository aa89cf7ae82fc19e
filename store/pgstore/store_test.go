package pgstore_test

import (
	"fmt"
	"net"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/pgtest"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/pgstore"
	"github.com/terrane/terrane/store/storetest"
)

func TestAStoreConforms(t *testing.T) {
	storetest.Run(t, func(t *testing.T) (store.Store, func() store.Store) {
		world := pgtest.URL(t)
		open := func() store.Store { return fixture.Must(pgstore.Open(t.Context(), world)) }
		return open(), open
	})
}

func TestAServerThatHoldsEveryHomeConforms(t *testing.T) {
	storetest.Run(t, func(t *testing.T) (store.Store, func() store.Store) {
		world := pgtest.URL(t)
		open := func() store.Store {
			s := join(t, world, "a", 0)
			claim(t, s, store.Own, storetest.Homes...)
			return s
		}
		return open(), open
	})
}

func TestAWorldThatIsOpenIsRefusedByNameAndCanBeRead(t *testing.T) {
	world := pgtest.URL(t)
	_, err := pgstore.Inspect(t.Context(), world)
	require.ErrorContains(t, err, "has no world")

	harbour := join(t, world, "harbour", shortTerm)
	_, err = pgstore.Open(t.Context(), world)
	require.ErrorIs(t, err, pgstore.ErrInUse)
	require.ErrorContains(t, err, "harbour")
	require.NoError(t, harbour.Close())

	alone := fixture.Must(pgstore.Open(t.Context(), world))
	defer alone.Close()
	require.NoError(t, put(t, alone, 1, west, "x"))
	_, err = pgstore.Join(t.Context(), world, pgstore.Config{})
	require.ErrorIs(t, err, pgstore.ErrInUse)

	reader := fixture.Must(pgstore.Inspect(t.Context(), world))
	defer reader.Close()
	assert.Equal(t, "x", find(t, reader, 1))
	assert.ErrorContains(t, put(t, reader, 1, west, "y"), "only to be read")
}

func TestServersMayStartTogetherOnANewDatabase(t *testing.T) {
	world := pgtest.URL(t)
	var starting sync.WaitGroup
	for range 4 {
		starting.Go(func() {
			if s, err := pgstore.Join(t.Context(), world, pgstore.Config{}); assert.NoError(t, err) {
				assert.NoError(t, s.Close())
			}
		})
	}
	starting.Wait()
}

func TestLaterTablesAreRefused(t *testing.T) {
	world := pgtest.URL(t)
	require.NoError(t, join(t, world, "a", 0).Close())
	pgtest.Exec(t, world, "UPDATE terrane_format SET version = 2")
	_, err := pgstore.Open(t.Context(), world)
	assert.ErrorIs(t, err, store.ErrVersion)
}

func TestNoErrorHoldsThePassword(t *testing.T) {
	listener := fixture.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	for _, form := range []string{
		"postgres://u:sesame@%s/db", "postgresql://u@%s/db?password=sesame", "postgres://u:sesame@%sx/db", "postgres://u:sesame%%zz@%s/db",
		"postgres://u:open@sesame@%s/db", "postgres://u:12/sesame@%s/db", "postgres://u:1#sesame@%s/db", "postgres://u:1?sesame@%s/db",
		"postgres://u:sesame@%s/db?sslmode=no", "postgres:/u:sesame@%s/db", " POSTGRES://u:sesame@%s/db\n",
		"postgres://u@%s/db&password=sesame", "postgres://u@%s/db;password=sesame", "postgres://u@%s/?dbname=db?password=sesame",
		"postgres://%s/db?user=u,password=sesame",
	} {
		text := fmt.Sprintf(form, listener.Addr())
		assert.True(t, pgstore.IsURL(text), form)
		_, err := pgstore.Open(t.Context(), text)
		require.Error(t, err, form)
		assert.NotContains(t, err.Error(), "sesame", form)
	}
}

func TestAWrongPasswordIsReportedAndNotShown(t *testing.T) {
	u := fixture.Must(url.Parse(pgtest.URL(t)))
	if _, has := u.User.Password(); !has {
		t.Skip("the server takes no password")
	}
	u.User = url.UserPassword(u.User.Username(), "sesame")
	_, err := pgstore.Open(t.Context(), u.String())
	require.ErrorContains(t, err, "password authentication failed")
	assert.NotContains(t, err.Error(), "sesame")
}

func TestASchemaThatIsNotThereIsExplained(t *testing.T) {
	_, err := pgstore.Open(t.Context(), strings.Replace(pgtest.URL(t), "search_path=", "search_path=no_", 1))
	assert.ErrorContains(t, err, "CREATE SCHEMA")
}
