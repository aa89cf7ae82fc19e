package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// checkOutput refuses an output that would destroy a pack, or one of the command's inputs. "terrane run --record
// world.pack" is an easy slip.
func checkOutput(flag, path string, inputs ...string) error {
	if strings.EqualFold(filepath.Ext(path), ".pack") && !strings.Contains(path, "://") {
		return usageError{fmt.Errorf("%s %s has the name of a pack, which only bake and patch write: name another file", flag, path)}
	}
	for _, input := range inputs {
		if sameFile(path, input) {
			return usageError{fmt.Errorf("%s %s would write over the input %s: name another file", flag, path, input)}
		}
	}
	return nil
}

// sameFile reports whether two paths lead to one regular file.
func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}
