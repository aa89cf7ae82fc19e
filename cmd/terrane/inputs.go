package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// inputsTogether moves the inputs of a command that takes a list of them behind its flags, since kong ends the list
// at the first flag. It leaves any other command line as it is.
func inputsTogether(root *kong.Node, args []string) []string {
	i := slices.IndexFunc(root.Children, func(command *kong.Node) bool {
		return len(args) > 0 && command.Name == args[0] && slices.ContainsFunc(command.Positional, (*kong.Value).IsSlice)
	})
	if i < 0 {
		return args
	}
	flags, inputs := []string{args[0]}, []string{"--"}
	for rest := args[1:]; len(rest) > 0; {
		count := 1
		switch word := rest[0]; {
		case word == "--":
			inputs, count = append(inputs, rest[1:]...), len(rest)
		case !strings.HasPrefix(word, "-"):
			inputs = append(inputs, word)
		case !takesValue(root.Children[i], word):
			flags = append(flags, word)
		case len(rest) == 1: // its value is missing, which kong will say
			return []string{args[0], word}
		default:
			flags, count = append(flags, word, rest[1]), 2
		}
		rest = rest[count:]
	}
	return append(flags, inputs...)
}

// takesValue reports whether a word is a flag whose value is the next word.
func takesValue(command *kong.Node, word string) bool {
	return slices.ContainsFunc(command.Flags, func(f *kong.Flag) bool {
		return !f.IsBool() && (word == "--"+f.Name || word == "-"+string(f.Short))
	})
}
