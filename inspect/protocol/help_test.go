package protocol_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/internal/fixture"
)

var update = flag.Bool("update", false, "write the tables of docs/protocol.md")

func code(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return "`" + strings.Join(words, " ") + "`"
}

func usage(k protocol.Keys) string {
	words := slices.Clone(k.Needs)
	for _, key := range k.Keys {
		if !slices.Contains(k.Needs, key) {
			words = append(words, key+"?")
		}
	}
	return code(words)
}

func TestTheManualsTablesAreThoseOfHelp(t *testing.T) {
	const path = "../../docs/protocol.md"
	session := fixture.Must(protocol.New(nil, protocol.Config{}))
	defer session.Close()
	manual := fixture.Must(protocol.Call(session, protocol.Help{}))
	tables := map[string]string{"Objects": "| In | Keys |\n|---|---|\n"}
	for _, o := range manual.Objects {
		tables["Objects"] += fmt.Sprintf("| %s | %s |\n", code(o.In), usage(o.Keys))
	}
	for _, op := range manual.Ops {
		if tables[op.Chapter] == "" {
			tables[op.Chapter] = "| `op` | Does | Keys | Reply |\n|---|---|---|---|\n"
		}
		tables[op.Chapter] += fmt.Sprintf("| `%s` | %s | %s | %s |\n", op.Op, op.Does, usage(op.Keys), code(op.Reply))
	}

	have, table := string(fixture.Must(os.ReadFile(path))), regexp.MustCompile(`<!-- help: (.*) -->\n\n(?:\|.*\n)*`)
	want := table.ReplaceAllStringFunc(have, func(old string) string {
		title := table.FindStringSubmatch(old)[1]
		defer delete(tables, title)
		return "<!-- help: " + title + " -->\n\n" + tables[title]
	})
	require.Empty(t, tables, "these have no place in the manual")
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o666))
		return
	}
	require.Equal(t, want, have, "run go test ./inspect/protocol -run Manual -update")
}
