package words

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// scan returns the words of each line, with a bar after every line but the last.
func scan(text string) (string, error) {
	var all []string
	for s := NewScanner(strings.NewReader(text)); ; all = append(all, "|") {
		for word := s.Word(); len(word) > 0; word = s.Word() {
			all = append(all, string(word))
		}
		if !s.NextLine() {
			return strings.Join(all, " "), s.Err()
		}
	}
}

func TestWordsAndLinesAreFoundHoweverTheFileWasSaved(t *testing.T) {
	for text, want := range map[string]string{
		"a\nb\r\nc\rd\r\r\ne":         "a | b | c | d | | e",
		"a#b c\nd # e\n1.#INF 2":      "a | d | 1.#INF 2",
		"\ufeffa\u00a0b\n\ufeffc\x1a": "a b | c",
		"\xfe\xff\x00a\x00\r\x00b":    "a | b",
	} {
		got, err := scan(text)
		assert.NoError(t, err, "%q", text)
		assert.Equal(t, want, got, "%q", text)
	}
}

func TestAFaultNamesItsLine(t *testing.T) {
	longest := strings.Repeat("x", MaxWord)
	_, err := scan(longest + "\r\n" + longest + "x")
	assert.ErrorContains(t, err, "line 2: a word is over the limit")
	_, err = scan("a\r\r# \x00")
	assert.ErrorContains(t, err, "line 3: a NUL byte")
}
