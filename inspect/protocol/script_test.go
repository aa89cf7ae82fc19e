package protocol_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/inspect/protocol"
)

// matches reports whether a reply has all that is wanted. Numbers may be a millimetre off, and a wanted string
// need only be a part of the one given.
func matches(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for key, value := range want {
			ok = ok && matches(object[key], value)
		}
		return ok && (object["error"] == nil || want["error"] != nil)
	case []any:
		list, ok := got.([]any)
		ok = ok && len(list) == len(want)
		for i := range want {
			ok = ok && matches(list[i], want[i])
		}
		return ok
	case float64:
		number, ok := got.(float64)
		return ok && number-want < 1e-3 && want-number < 1e-3
	case string:
		text, ok := got.(string)
		return ok && strings.Contains(text, want)
	}
	return got == want
}

func run(t *testing.T, script string) (replies []string, err error) {
	session, err := protocol.New(nil, protocol.Config{})
	require.NoError(t, err)
	var out bytes.Buffer
	err = session.Run(strings.NewReader(script), &out)
	require.NoError(t, session.Close())
	return strings.Split(strings.TrimSpace(out.String()), "\n"), err
}

// A line of a script in testdata is a command, " => ", and what its reply must have.
func TestScripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.script")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			var commands, wanted []string
			for line := range strings.Lines(string(text)) {
				if command, want, ok := strings.Cut(line, " => "); ok {
					commands, wanted = append(commands, command), append(wanted, want)
				}
			}
			replies, err := run(t, strings.Join(commands, "\n"))
			assert.Equal(t, bytes.Contains(text, []byte(`"error"`)), err != nil)
			require.Len(t, replies, len(commands))
			for i := range commands {
				var got, want any
				require.NoError(t, json.Unmarshal([]byte(replies[i]), &got))
				require.NoError(t, json.Unmarshal([]byte(wanted[i]), &want), wanted[i])
				assert.True(t, matches(got, want), "%s\n got %s\nwant %s", commands[i], replies[i], wanted[i])
			}
		})
	}
}

func TestAScriptSavedOnWindowsGivesTheSameReplies(t *testing.T) {
	clean := `{"op":"put","at":[0,0],"heights":[[1,1],[1,1]]}` + "\n" + `{"op":"ground","pos":[5,9,5]}` + "\n"
	want, err := run(t, clean)
	require.NoError(t, err)
	windows := strings.ReplaceAll(clean, "\n", " \r\n\r\n")
	for _, script := range []string{"\xef\xbb\xbf" + windows, "\xff\xfe" + strings.Join(strings.Split(windows, ""), "\x00") + "\x00"} {
		got, err := run(t, script)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err = run(t, "\n"+clean+"{}\n{}")
	assert.ErrorContains(t, err, "line 4")
}
