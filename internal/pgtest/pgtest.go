// Package pgtest gives tests the PostgreSQL server that .ci/postgres starts.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

const howToStart = `start one with: eval "$(.ci/postgres start)"`

// Available reports whether there is a server.
func Available() bool { return os.Getenv("TERRANE_POSTGRES") != "" }

// URL returns that of a new, empty world, which is dropped after the test. With no server, it skips the test.
func URL(t testing.TB) string {
	server := os.Getenv("TERRANE_POSTGRES")
	if server == "" {
		t.Skip("it needs a PostgreSQL server, and TERRANE_POSTGRES names none; " + howToStart)
	}
	schema := "test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE SCHEMA "+schema)
	t.Cleanup(func() { Exec(t, server, "DROP SCHEMA "+schema+" CASCADE") })
	u, err := url.Parse(server)
	require.True(t, err == nil, "TERRANE_POSTGRES is not a URL")
	query := u.Query()
	query.Set("search_path", schema)
	u.RawQuery = query.Encode()
	return u.String()
}

// Exec runs a statement.
func Exec(t testing.TB, url, statement string) {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	require.NoError(t, err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	require.NoError(t, err)
}

// Crasher returns a function that crashes the server and starts it again. No other test may be using that.
func Crasher(t testing.TB) func() {
	command := os.Getenv("TERRANE_POSTGRES_CRASH")
	if command == "" {
		t.Skip("it needs a PostgreSQL server that it may crash, and TERRANE_POSTGRES_CRASH is not set; " + howToStart)
	}
	return func() {
		out, err := exec.Command("sh", "-c", command).CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
}
