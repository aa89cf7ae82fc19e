// Package words splits a text file into words and counts its lines, in constant memory.
package words

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxWord is the length of the longest word, in bytes.
const MaxWord = 1 << 16

var errNUL = errors.New("a NUL byte: the file is binary, damaged, or UTF-16 without a byte-order mark")

// Scanner reads words that white space separates. Lines end in LF, CRLF or CR.
// A # starts a comment that runs to the end of its line, except in 1.#INF and its like, as old Windows programs print.
type Scanner struct {
	in   *bufio.Reader
	word []byte
	line int
	err  error
}

// NewScanner reads UTF-8, or what a byte-order mark announces.
func NewScanner(r io.Reader) *Scanner {
	return &Scanner{in: bufio.NewReader(transform.NewReader(r, textunicode.BOMOverride(transform.Nop))), line: 1}
}

// Line returns the number of the current line, from 1.
func (s *Scanner) Line() int { return s.line }

// AtEnd reports whether scanning has stopped, at the end of the file or at an error.
func (s *Scanner) AtEnd() bool { return s.err != nil }

// Err returns the error that stopped scanning, with its line, or nil.
func (s *Scanner) Err() error {
	if s.err == nil || errors.Is(s.err, io.EOF) {
		return nil
	}
	return fmt.Errorf("line %d: %w", s.line, s.err)
}

// Word returns the next word of the current line, or nothing at its end. It is valid until the next call.
func (s *Scanner) Word() []byte {
	s.word = s.word[:0]
	for {
		r := s.read()
		switch {
		case s.err != nil:
			return s.word
		case r == '\n' || r == '\r' || r == '#' && !bytes.HasSuffix(s.word, []byte{'.'}):
			s.err = s.in.UnreadRune()
			return s.word
		case isSpace(r):
			if len(s.word) > 0 {
				return s.word
			}
		case len(s.word) >= MaxWord:
			s.err = fmt.Errorf("a word is over the limit of %d bytes", MaxWord)
			return nil
		default:
			s.word = utf8.AppendRune(s.word, r)
		}
	}
}

// NextLine skips the rest of the current line, and reports whether another follows.
func (s *Scanner) NextLine() bool {
	for r := s.read(); s.err == nil; r = s.read() {
		if r == '\r' && s.read() != '\n' && s.err == nil {
			s.err = s.in.UnreadRune()
		}
		if r == '\r' || r == '\n' {
			s.line++
			return true
		}
	}
	return false
}

func (s *Scanner) read() (r rune) {
	if s.err != nil {
		return 0
	}
	if r, _, s.err = s.in.ReadRune(); r == 0 && s.err == nil {
		s.err = errNUL
	}
	return r
}

// isSpace also takes the byte-order marks that joining files leaves inside them, and DOS's end-of-file mark.
func isSpace(r rune) bool {
	if r > ' ' && r < utf8.RuneSelf {
		return false
	}
	return unicode.IsSpace(r) || r == '\ufeff' || r == '\x1a'
}
