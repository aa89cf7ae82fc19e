package config

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// The first half of a file is often valid TOML, and would put the keys of the second half back to their defaults. So a new
// text is compared with the last good one.

// assignment matches a line that sets a key, or would without its #.
var assignment = regexp.MustCompile(`(?m)^[ \t]*(#*)[ \t]*(?:[\w"']+\.)*["']?(\w+)["']?[ \t]*=`)

// capKeys are those that cap memory.
var capKeys = []string{"resident_mib", "tier"}

// narrow makes the keys and line ends of a text in any encoding readable as ASCII.
func narrow(text []byte) string {
	return strings.TrimLeftFunc(strings.ReplaceAll(string(text), "\x00", ""), func(r rune) bool { return r > unicode.MaxASCII })
}

// keyChanges is how the keys of two texts differ.
type keyChanges struct {
	// lost has those that are gone, and were not commented out.
	lost []string
	// lostLast is true if the old text's last key is one of them.
	lostLast bool
	added    bool
}

func compareKeys(was, now []byte) (c keyChanges) {
	set, commented := map[string]int{}, map[string]int{}
	count := func(text []byte, step int) (keys []string) {
		for _, line := range assignment.FindAllStringSubmatch(narrow(text), -1) {
			if line[1] != "" {
				commented[line[2]] += step
			} else {
				set[line[2]], keys = set[line[2]]+step, append(keys, line[2])
			}
		}
		return keys
	}
	before, after := count(was, -1), count(now, 1)
	for _, key := range before {
		if c.lostLast = set[key]+max(0, commented[key]) < 0; c.lostLast {
			c.lost = append(c.lost, key)
		}
	}
	c.added = slices.ContainsFunc(after, func(key string) bool { return set[key] > 0 })
	return c
}

// lostLineEnd reports whether a text stops within a line, unlike the one before it.
func lostLineEnd(was, now []byte) bool {
	return strings.HasSuffix(narrow(was), "\n") && !strings.HasSuffix(narrow(now), "\n")
}

// mayBeUnfinished reports whether a text is worth waiting on, in case more of it comes.
func mayBeUnfinished(was, now []byte) bool {
	return compareKeys(was, now).lost != nil || lostLineEnd(was, now) || bytes.HasPrefix(was, now)
}

// checkWhole returns an error if a text that has stopped changing looks like that of a writer that has stalled or died. A new file
// may have come whole, by a rename or a link, so it is doubted only if it is the start of the old one.
func checkWhole(was, now []byte, inPlace bool) error {
	if strings.TrimSpace(narrow(now)) == "" && len(was) > 0 {
		return errors.New("it is empty (for all the defaults, write version = 1 and comment out the other keys)")
	} else if !inPlace && !bytes.HasPrefix(was, now) {
		return nil
	}
	c := compareKeys(was, now)
	capAt := slices.IndexFunc(c.lost, func(key string) bool { return slices.Contains(capKeys, key) })
	if capAt >= 0 || inPlace && c.lostLast && !c.added {
		key := c.lost[max(0, capAt)]
		return fmt.Errorf("it looks half written, since %s is gone (to give a key its default, put a # before it)", key)
	}
	if rest, cut := strings.CutPrefix(narrow(was), narrow(now)); cut && lostLineEnd(was, now) && strings.ContainsAny(rest[:1], "0123456789._e") {
		return errors.New("it looks half written, since it stops within a value (if that is meant, end the line)")
	}
	return nil
}
