package words

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Name returns the rest of the current line, without the white space around it. Here a # starts a comment only if
// it stands alone, since 3ds Max names things like "Material #25". Bytes that are not UTF-8 are read as Windows-1252.
func (s *Scanner) Name() string {
	s.word = s.word[:0]
	for r := s.read(); s.err == nil; r = s.read() {
		if r == '\n' || r == '\r' {
			s.err = s.in.UnreadRune()
			break
		}
		if len(s.word) >= MaxWord {
			s.err = fmt.Errorf("a name is over the limit of %d bytes", MaxWord)
			return ""
		}
		if r == utf8.RuneError {
			r = s.rereadAsWindows1252()
		}
		if isSpace(r) {
			r = ' '
		}
		s.word = utf8.AppendRune(s.word, r)
	}
	s.word = append(s.word, ' ')
	name, _, _ := bytes.Cut(s.word, []byte("# "))
	return string(bytes.TrimSpace(name))
}

func (s *Scanner) rereadAsWindows1252() rune {
	var b byte
	if s.err = s.in.UnreadRune(); s.err == nil {
		b, s.err = s.in.ReadByte()
	}
	return charmap.Windows1252.DecodeByte(b)
}
