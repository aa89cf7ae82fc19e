package packhttp

import (
	"errors"
	"fmt"
	"html"
	"io"
	"io/fs"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/terrane/terrane/landblock/pack"
)

const (
	// maxSkipped is the most bytes before those asked for that a reply may begin with, as from a cache that works in blocks.
	maxSkipped = 16 << 20
	// maxRefusal is how many bytes of a refusal are read, and maxReason how many characters of it an error repeats.
	maxRefusal = 16 << 10
	maxReason  = 200
	// maxPause is the longest that a Retry-After keeps requests back.
	maxPause = time.Hour
)

// unknown is the size of a file whose server has not stated it.
const unknown = -1

// span is the part of a file that a reply holds.
type span struct{ first, end, fileSize int64 }

var (
	contentRange = regexp.MustCompile(`(?i)^bytes[ =]*(\d{1,18})-(\d{1,18})/(\d{1,18}|\*)$`)
	// Other labels, such as aws-chunked, tell how a file was uploaded and leave its bytes as they are.
	compression = regexp.MustCompile(`(?i)gzip|deflate|compress|zstd|\bbr\b`)
)

// spanOf returns what a reply with the status 200 or 206 holds, if that has the first byte that was asked for. size is the
// file's, or unknown.
func spanOf(response *http.Response, offset, length, size int64) (span, error) {
	if encoding := compression.FindString(strings.Join(response.Header.Values("Content-Encoding"), ",")); encoding != "" {
		return span{}, fmt.Errorf("%w: it sends the pack as %q; turn that compression off", ErrNoRanges, encoding)
	}
	stated := response.Header.Get("Content-Range")
	if response.StatusCode == http.StatusOK && stated == "" {
		// A server may answer so if the range covers the file, as it does an empty one. A CDN may until it has the file itself.
		if whole := response.ContentLength; whole >= 0 && whole <= length && offset == 0 && (size == unknown || size == whole) {
			return span{0, whole, whole}, nil
		}
		return span{}, transient{fmt.Errorf("%w: it sent the whole file", ErrNoRanges)}
	}
	s := span{fileSize: unknown}
	if parts := contentRange.FindStringSubmatch(stated); parts != nil {
		s.first, _ = strconv.ParseInt(parts[1], 10, 64) // 18 digits fit
		s.end, _ = strconv.ParseInt(parts[2], 10, 64)
		if s.end++; parts[3] != "*" {
			s.fileSize, _ = strconv.ParseInt(parts[3], 10, 64)
		}
	}
	switch {
	case s.fileSize != unknown && size != unknown && s.fileSize != size:
		return span{}, fmt.Errorf("%w: it had %d bytes and now has %d; open it again", pack.ErrChanged, size, s.fileSize)
	case s.first > offset || s.first < offset-maxSkipped || s.end <= offset || s.fileSize != unknown && s.end > s.fileSize:
		return span{}, fmt.Errorf("%w: asked for bytes %d-%d, it sent the range %.60q", ErrNoRanges, offset, offset+length-1, stated)
	}
	return s, nil
}

// refusal is an answer that asking again would not change.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// statusError describes a reply that holds no part of the file.
func statusError(response *http.Response, offset int64, private secrets) error {
	code := response.StatusCode
	text := strings.TrimSpace(fmt.Sprintf("the server answered %d %s", code, http.StatusText(code)))
	if reason := reasonOf(response.Body, private); reason != "" && !strings.Contains(text, reason) {
		text += ": " + reason
	}
	err := errors.New(text)
	switch {
	case code == http.StatusRequestedRangeNotSatisfiable && offset == 0:
		return fmt.Errorf("%w: the file is empty", pack.ErrNotPack)
	case code == http.StatusRequestedRangeNotSatisfiable:
		return fmt.Errorf("%w: it is shorter; open it again", pack.ErrChanged)
	case code == http.StatusNotFound || code == http.StatusGone:
		return refusal{fmt.Errorf("%w: %w", err, fs.ErrNotExist)}
	case code >= 500 && code != http.StatusNotImplemented, code == http.StatusTooManyRequests, code == http.StatusRequestTimeout:
		return transient{err}
	}
	return refusal{err}
}

var (
	// message finds the sentence in an object store's XML or in JSON. The rest of those often repeats the request.
	message = regexp.MustCompile(`(?is)<Message>(.*?)</Message>|"message"\s*:\s*"((?:[^"\\]|\\.)*)"`)
	markup  = regexp.MustCompile(`(?is)<(style|script)\b.*?(</(style|script)>|$)|<[^>]*(>|$)`)
)

// reasonOf returns a refusal's body as one short line of text, or "" if it is not text.
func reasonOf(body io.Reader, private secrets) string {
	data, err := io.ReadAll(io.LimitReader(body, maxRefusal))
	text := string(data)
	if err != nil || len(data) == maxRefusal {
		text = text[:strings.LastIndexAny(text, " \n>")+1] // the last word may be half a secret
	}
	if !utf8.ValidString(text) {
		return ""
	}
	if found := message.FindStringSubmatch(text); found != nil {
		text = found[1] + found[2]
	}
	text = strings.NewReplacer(`\/`, "/", `\u0026`, "&", `\u003d`, "=").Replace(text)
	text = private.hide(html.UnescapeString(markup.ReplaceAllString(private.hide(text), " ")))
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	return fmt.Sprintf("%.*s", maxReason, text)
}

// retryAfter returns how long a reply asks to be left alone, or 0.
func retryAfter(header http.Header) time.Duration {
	stated := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(stated, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxPause.Seconds()) * float64(time.Second))
	}
	until, err := http.ParseTime(stated)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date")) // the server's clock may not agree with this machine's
	if err != nil {
		now = time.Now()
	}
	return max(0, min(until.Sub(now), maxPause))
}
