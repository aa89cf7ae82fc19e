package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/pgtest"
	"github.com/terrane/terrane/store/boltstore"
)

const (
	// building makes a shed with a crate on it, a pond, a crater and a wall with a hole, high over the demo's ground, and removes another wall.
	building = `{"op":"observer","id":"eye","pos":[96,0,96],"near":1,"far":1}
		{"op":"settle"}
		{"op":"static","at":[0,0],"put":{"shape":{"box":[2,2,2]},"pos":[20,900,20]}}
		{"op":"flood","box":[5,5,5],"pos":[45,895,45]}
		{"op":"crater","pos":[120,0,120],"radius":6,"depth":2}
		{"op":"static","at":[0,0],"put":{"shape":{"box":[9,1,9]},"pos":[60,895,60]}}
		{"op":"destructible","id":"wall","box":[8,4,0.2],"pos":[60,900,60]}
		{"op":"destructible","id":"gone","parts":[{"shape":{"box":[1,1,1]}}],"pos":[80,900,80]}
		{"op":"remove","id":"gone"}
		{"op":"blast","pos":[60,900,60],"radius":1.5}
		{"op":"body","id":"crate","shape":{"box":[1,1,1]},"pos":[20,903,20],"kind":"kinematic","keep":true}
		{"op":"save"}`
	looking = `{"op":"observer","id":"again","pos":[96,0,96],"near":1,"far":1}
		{"op":"settle"}
		{"op":"ray","from":[20,950,20],"dir":[0,-1,0],"max":100}
		{"op":"water","pos":[45,895,45]}
		{"op":"ray","from":[120,500,120],"dir":[0,-1,0],"max":1000}
		{"op":"ray","from":[60,900,50],"dir":[0,0,1],"max":20}
		{"op":"ray","from":[66,900,50],"dir":[0,0,1],"max":20}
		{"op":"ray","from":[80,950,80],"dir":[0,-1,0],"max":100}`
)

// sights returns the replies to the last six commands of looking.
func sights(replies string) [][]byte {
	lines := bytes.Split(bytes.TrimSpace([]byte(replies)), []byte("\n"))
	return lines[max(0, len(lines)-6):]
}

func succeed(t *testing.T, line, input string) string {
	status, out, complaint := invoke(t, line, input)
	require.Zero(t, status, complaint)
	assert.Empty(t, complaint)
	return out
}

func TestRunServeAndACopyBringBackWhatWasBuiltAndBlownUp(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv(tokenVariable, "")
	want := sights(succeed(t, "run --store a.store", building+"\n"+looking))
	assert.NotEqual(t, want, sights(succeed(t, "run", looking)))
	assert.Equal(t, want, sights(succeed(t, "run --store a.store --record a.rec", looking+"\n")))
	succeed(t, "replay a.rec", "")

	assert.Contains(t, succeed(t, "copy a.store b.store", ""), "copied")
	facts := succeed(t, "info a.store --json", "")
	assert.Contains(t, facts, `{"kind":"store","version":1,"world":{"version":1,"name":"demo 1"`)
	assert.Equal(t, facts, succeed(t, "info b.store --json", ""))
	t.Run("serve", func(t *testing.T) {
		url := serving(t, "serve --listen 127.0.0.1:0 --store b.store", 0)
		assert.Equal(t, want, sights(post(t, url, looking)))
		assert.NotContains(t, post(t, url, `{"op":"save"}`+"\n"+`{"op":"remove","id":"wall"}`), "error")
	})
	assert.NotContains(t, succeed(t, "info b.store", ""), "destructible", "serve saves as it ends")
}

func TestInfoNamesAStoresPackAndLeavesOutItsFingerprint(t *testing.T) {
	packs := os.DirFS(fixture.Must(os.Getwd()) + "/../../testdata/v1")
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", packs))
	succeed(t, "run hill.pack --store a.store", "")
	facts := succeed(t, "info a.store --json", "")
	assert.Contains(t, facts, `"pack":"hill.pack"`)
	assert.NotContains(t, facts, "fingerprint")
}

func TestAWorldMovesFromAFileToPostgreSQLAndBack(t *testing.T) {
	url := pgtest.URL(t)
	t.Chdir(t.TempDir())
	want := sights(succeed(t, "run --store a.store", building+"\n"+looking))
	succeed(t, "copy a.store "+url, "")
	assert.Equal(t, succeed(t, "info a.store", ""), succeed(t, "info "+url, ""))
	assert.Equal(t, want, sights(succeed(t, "run --store "+url, looking)))
	succeed(t, "copy "+url+" b.store", "")
	assert.Equal(t, want, sights(succeed(t, "run --store b.store", looking)))
}

func TestAStoreThatCannotBeUsedIsRefusedAndSaysWhy(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "run --store a.store", building)
	succeed(t, "run empty --store b.store --name north", "")
	held, err := boltstore.Open("held.store")
	require.NoError(t, err)
	defer held.Close()
	file, err := os.ReadFile("a.store")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile("bad.store", bytes.ReplaceAll(file, []byte(`"wall"`), []byte(`"well"`)), 0o600))
	require.NoError(t, os.WriteFile("notes", []byte("some notes"), 0o600))
	for line, want := range map[string]string{
		"run empty --store a.store":                `saved by "demo 1"`,
		"run empty --store b.store --name south":   `saved by "north"`,
		"run --store held.store":                   "in use",
		"run --store notes":                        "not a terrane store",
		"run --store world.pack":                   "has the name of a pack",
		"run --store a.store --record a.store":     "would write over",
		"run --store new.store --record new.store": "would write over",
		"run --store bad.store":                    "damaged",
		"info bad.store":                           "damaged",
		"copy a.store b.store":                     "--replace",
		"copy a.store a.store":                     "would write over",
		"copy missing.store c.store":               "missing.store",
		"run --store mysql://me:secret@db":         "starts with postgres://",
		"run empty":                                "the world has no store",
	} {
		status, _, complaint := invoke(t, line, `{"op":"save"}`)
		assert.NotZero(t, status, line)
		assert.Contains(t, complaint, want, line)
		assert.NotContains(t, complaint, "secret")
	}
	succeed(t, "copy a.store b.store --replace", "")
}

func TestAStoreOfVersion1OpensWhole(t *testing.T) {
	file, err := os.ReadFile("../../testdata/v1/hill.store")
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "hill.store")
	require.NoError(t, os.WriteFile(path, file, 0o600))
	var script strings.Builder
	var want []string
	for _, step := range [][2]string{
		{`{"op":"observer","id":"eye","pos":[40,0,40],"near":3,"far":3}`, ""},
		{`{"op":"settle"}`, ""},
		{`{"op":"ray","from":[18.5,110,18.5],"dir":[0,-1,0],"max":20}`, `"distance":8,`},
		{`{"op":"ray","from":[775,210,20],"dir":[0,-1,0],"max":20}`, `"status":"unknown"`},
		{`{"op":"ground","pos":[12,0,12]}`, `"point":[12,6.5,12]`},
		{`{"op":"water","pos":[45,145,45]}`, `150`},
		{`{"op":"get","id":"crate"}`, `"state":"asleep"`},
		{`{"op":"volumes","id":"felled"}`, `"standing":0,"pieces":0,"rubble":1.3125`},
		{`{"op":"volumes","id":"falling"}`, `"standing":0.8125,"pieces":2.8125,"rubble":0`},
		{`{"op":"observer","id":"far","pos":[775,0,20],"near":1,"far":1}`, ""},
		{`{"op":"settle"}`, ""},
		{`{"op":"ray","from":[775,210,20],"dir":[0,-1,0],"max":20}`, `"distance":9,`},
	} {
		script.WriteString(step[0] + "\n")
		want = append(want, step[1])
	}
	replies := strings.Split(succeed(t, "run ../../testdata/v1/hill.pack --name hill --store "+path, script.String()), "\n")
	for i := range want {
		assert.Contains(t, replies[i], want[i], "reply %d", i)
	}
}

func TestAnotherPacksStoreIsLeftAloneUntilItIsAdopted(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a.toml", []byte("[[instance]]\nbox = [9, 1, 9]\n"), 0o600))
	require.NoError(t, os.WriteFile("b.toml", []byte("[[instance]]\nbox = [5, 2, 5]\n"), 0o600))
	succeed(t, "bake a.toml -o a.pack", "")
	succeed(t, "bake b.toml -o b.pack --name moor", "")
	succeed(t, "run a.pack --store a.store", `{"op":"save"}`)
	before, err := os.ReadFile("a.store")
	require.NoError(t, err)

	status, _, complaint := invoke(t, "run b.pack --store a.store", `{"op":"save"}`)
	assert.Equal(t, 1, status)
	assert.Regexp(t, `no name in a\.pack .* "moor" in b\.pack .* --adopt-store`, complaint)
	after, err := os.ReadFile("a.store")
	require.NoError(t, err)
	assert.True(t, bytes.Equal(before, after), "the store was written to")

	succeed(t, "run b.pack --store a.store --adopt-store", "")
	succeed(t, "run b.pack --store a.store", "")
}
