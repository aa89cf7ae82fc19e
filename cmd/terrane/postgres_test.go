package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/internal/pgtest"
)

func TestAGameMovesFromAFileToPostgreSQLAndBack(t *testing.T) {
	url := pgtest.URL(t)
	t.Chdir(t.TempDir())
	want := sights(succeed(t, "run --store a.store", building+"\n"+looking))
	succeed(t, "copy a.store "+url, "")
	assert.Equal(t, succeed(t, "info a.store", ""), succeed(t, "info "+url, ""))
	assert.Equal(t, want, sights(succeed(t, "run --store "+url, looking)))
	succeed(t, "copy "+url+" b.store", "")
	assert.Equal(t, want, sights(succeed(t, "run --store b.store", looking)))
}

func TestNoComplaintHoldsADatabasesPassword(t *testing.T) {
	t.Chdir(t.TempDir())
	const url = "postgres://game:sesame@127.0.0.1:port/world" // its port is no number, so nothing is dialled
	for _, line := range []string{
		"run --store " + url, "run --store=" + url + ".pack", "run " + url, "run demo " + url, "run --script " + url, "info " + url,
		"copy " + url + " a.store", "bake -o w.pack " + url, "replay " + url, url, "run --store postgress://game:sesame@127.0.0.1:port/world",
		"run --store password=sesame", "run postgres://127.0.0.1:port/world?password=sesame",
	} {
		status, out, complaint := invoke(t, line, "")
		assert.NotZero(t, status, line)
		assert.NotContains(t, out+complaint, "sesame", line)
	}
}
