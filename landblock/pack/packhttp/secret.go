package packhttp

import (
	"cmp"
	"encoding/base64"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/terrane/terrane/internal/redact"
)

// minSecret is the length of the shortest value that is hidden wherever it stands. Shorter ones, such as the 1 of v=1, are
// part of any text.
const minSecret = 4

// secrets is what a message must not repeat.
type secrets []string

// addURL adds the values of a URL, in each form in which a server might echo them.
func (s *secrets) addURL(u *url.URL) {
	if u.User != nil {
		password, _ := u.User.Password()
		s.add(cmp.Or(password, u.User.Username()))
		s.add(base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password)))
	}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		_, value, named := strings.Cut(pair, "=")
		if !named {
			value = pair
		}
		s.add(value)
		for _, unescape := range [...]func(string) (string, error){url.QueryUnescape, url.PathUnescape} {
			if plain, err := unescape(value); err == nil {
				s.add(plain)
			}
		}
	}
}

// addHeader adds the values of the game's own headers, with and without a scheme such as Bearer.
func (s *secrets) addHeader(header http.Header) {
	for _, values := range header {
		for _, value := range values {
			s.add(value[strings.LastIndexAny(value, " ")+1:])
		}
	}
}

func (s *secrets) add(value string) {
	if len(value) >= minSecret {
		*s = append(*s, value, url.QueryEscape(value), html.EscapeString(value))
	}
}

// hide returns a text without the secrets.
func (s secrets) hide(text string) string {
	text = redact.Text(text)
	for _, secret := range slices.SortedFunc(slices.Values(s), func(a, b string) int { return len(b) - len(a) }) {
		text = strings.ReplaceAll(text, secret, redact.Mark)
	}
	return text
}

// hiddenError is an error whose text has had secrets taken out.
type hiddenError struct {
	text  string
	cause error
}

func (e hiddenError) Error() string { return e.text }
func (e hiddenError) Unwrap() error { return e.cause }
