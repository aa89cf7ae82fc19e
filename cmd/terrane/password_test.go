package main

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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

func TestNoComplaintOrFileHoldsTheSecretsOfAPacksURL(t *testing.T) {
	packs, err := filepath.Abs("../../testdata/v1")
	require.NoError(t, err)
	server := httptest.NewServer(http.FileServer(http.Dir(packs)))
	defer server.Close()
	t.Chdir(t.TempDir())
	url := strings.Replace(server.URL, "//", "//me:sesame@", 1) + "/hill.pack?sig=sesame"
	for _, line := range []string{
		url, "run demo " + url, "run --script " + url, "run --config=" + url, "bake -o w.pack " + url, "replay " + url, "run x" + url,
		"export -o a.obj --at 0,0 --radius 0 " + url, "info " + strings.Replace(url, "hill", "none", 1),
	} {
		status, out, complaint := invoke(t, line, "")
		assert.NotZero(t, status, line)
		assert.NotContains(t, out+complaint, "sesame", line)
	}
	succeed(t, "fetch --cache cache "+url, "")
	server.Close()
	replies := succeed(t, "run --cache cache --record run.rec "+url, `{"op":"observer","id":"o","pos":[8,0,8]}
{"op":"settle"}
{"op":"step","ticks":2}
{"op":"ray","from":[12,50,12],"dir":[0,-1,0],"max":99}`)
	assert.Contains(t, replies, `"hit"`)
	recording, err := openRecording("run.rec", nil)
	require.NoError(t, err)
	assert.Equal(t, server.URL+"/hill.pack", recording.Lock().World)
	succeed(t, "replay --cache cache run.rec", "")
}
