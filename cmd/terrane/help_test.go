package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
)

func output(t *testing.T, status int, args ...string) string {
	var text strings.Builder
	assert.Equal(t, status, execute(args, &streams{ctx: t.Context(), out: &text, err: &text}), args)
	return text.String()
}

func TestEveryCommandExplainsItselfWithExamplesThatParse(t *testing.T) {
	parser := func() *kong.Kong { return kong.Must(&commands{}) }
	for _, command := range parser().Model.Children {
		assert.Contains(t, output(t, 0, "--help"), command.Name)
		assert.Contains(t, output(t, 2, command.Name, "--no-such-flag"), "see terrane "+command.Name+" --help")
		for _, value := range append(command.Positional, flagValues(command)...) {
			assert.NotEmpty(t, value.Help, value.Name)
		}
		help := output(t, 0, command.Name, "--help")
		for line := range strings.Lines(command.Detail) {
			if example, ok := strings.CutPrefix(line, "\tterrane "); ok {
				_, err := parser().Parse(strings.Fields(example))
				assert.NoError(t, err, example)
				assert.Contains(t, help, example)
			}
		}
	}
}

func flagValues(command *kong.Node) (values []*kong.Value) {
	for _, flag := range command.Flags {
		values = append(values, flag.Value)
	}
	return values
}

func TestTheCommandsThatRunsHelpShowsWork(t *testing.T) {
	var script, replies strings.Builder
	for line := range strings.Lines(new(runCmd).Help()) {
		if strings.HasPrefix(line, "\t{") {
			script.WriteString(line)
		}
	}
	assert.Zero(t, execute([]string{"run"}, &streams{t.Context(), strings.NewReader(script.String()), &replies, &replies}))
	assert.Contains(t, replies.String(), `"status":"hit"`)
}

func TestVersionNeedsNoCommand(t *testing.T) {
	assert.Regexp(t, `^terrane \S+ \(simulation \d+, \w+ kernel, go.+\)\n$`, output(t, 0, "--version"))
}
