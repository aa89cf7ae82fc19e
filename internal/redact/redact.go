// Package redact takes out of a URL what may be secret: its user, password, query and fragment.
package redact

import (
	"net/url"
	"regexp"
	"strings"
)

// Mark stands for what was taken out of a text.
const Mark = "…"

// URL returns a URL without its secrets. It need not be valid. Any other name is returned as it is.
func URL(name string) string {
	scheme, rest, found := strings.Cut(name, "://")
	if !found {
		return name
	}
	if u, err := url.Parse("//" + rest); err == nil && u.Host != "" {
		return scheme + "://" + u.Host + u.EscapedPath()
	}
	// A password may hold a / or a ? that was not escaped, and a query an @. If it is unclear which, nothing is safe to show.
	at := strings.LastIndex(rest, "@")
	if end := strings.IndexAny(rest, "?#"); end >= 0 && end < at {
		return scheme + "://" + Mark
	} else if end >= 0 {
		rest = rest[:end]
	}
	return scheme + "://" + rest[at+1:]
}

var (
	query = regexp.MustCompile(`\?[^\s"'<>]*=([^\s"'<>]*[^\s"'<>:;,])?`)
	// A URL that was taken for a path may have lost one of its slashes.
	user = regexp.MustCompile(`(\w\w:[/\\]{1,2})[^\s/\\"'<>]*@`)
	// One that was typed without its scheme still has a password.
	bareUser = regexp.MustCompile(`(^|[\s"'])[^\s/\\"'<>:]+:[^\s/\\"'<>]+@`)
)

// Text returns a message without the secrets of whatever looks like a URL. It may repeat some arguments, which are found
// even if they are not valid URLs.
func Text(message string, arguments ...string) string {
	for _, argument := range arguments {
		if start := strings.Index(argument, "://"); start >= 0 {
			message = strings.ReplaceAll(message, argument[start:], URL(argument[start:]))
		}
	}
	return bareUser.ReplaceAllString(user.ReplaceAllString(query.ReplaceAllString(message, "?"+Mark), "$1"), "$1")
}
