package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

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
