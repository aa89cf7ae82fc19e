package packhttp

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/terrane/terrane/internal/diskcache"
	"github.com/terrane/terrane/internal/redact"
	"github.com/terrane/terrane/landblock/internal/packfile"
	"github.com/terrane/terrane/landblock/pack"
)

// readHeader also learns the size. It does so from a range request, since a URL that is signed for GET refuses HEAD.
func (r *remote) readHeader(ctx context.Context) ([]byte, error) {
	data := make([]byte, packfile.HeaderSize)
	n, size, err := r.read(ctx, data, 0)
	if err != nil {
		return nil, err
	}
	header, err := packfile.DecodeHeader(data[:n])
	if err != nil {
		return nil, err
	}
	if r.size = size; size == unknown {
		r.size = header.Size
	}
	return data, nil
}

func (r *remote) open(ctx context.Context, name string) (*pack.Pack, error) {
	if r.Cache != "" {
		return r.openCached(ctx, name)
	}
	if _, err := r.readHeader(ctx); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return pack.New(ctx, name, r, r.size)
}

// openCached opens the version that the server has or, if it gives no answer, the one that it last had.
func (r *remote) openCached(ctx context.Context, name string) (*pack.Pack, error) {
	disk, err := diskcache.Open(r.Cache, r.CacheBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: the cache: %w", name, err)
	}
	key := addressKey(r.home)
	disk.Pin(key)
	header, err := r.headerOr(ctx, disk.Get(key))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	p, err := pack.New(ctx, name, &cached{remote: r, disk: disk, header: header, indexes: map[int64]bool{}}, r.size)
	if err == nil {
		_ = disk.Put(key, header) // as with any other value, the game plays on
	}
	return p, err
}

// headerOr returns the server's header, or else the last one, which may be nil. With one, the server gets only one Timeout.
func (r *remote) headerOr(ctx context.Context, last []byte) ([]byte, error) {
	was, err := packfile.DecodeHeader(last)
	if err != nil {
		return r.readHeader(ctx)
	}
	brief, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	header, err := r.readHeader(brief)
	if err == nil || ctx.Err() != nil || errors.As(err, new(refusal)) || errors.Is(err, pack.ErrVersion) {
		return header, err
	}
	if r.size = was.Size; errors.Is(err, context.DeadlineExceeded) {
		r.noteDown(unanswered{r.silent()})
	}
	return last, nil
}

// signing matches the parameters with which object stores and CDNs sign a URL. Any other may say which file is meant.
var signing = regexp.MustCompile(`(?i)^(x-(amz|goog|oss)-.*|.*(signature|token|accesskeyid|accessid|secret|password)_*|expires?|exp|policy|` +
	`key-pair-id|keyname|api_?key|auth.*|hmac|hdn[te][sa]|verify|md5|sig|s[etpvri]|s[pi]r|sip|sk[ot]id|sk[tesv])=`)

// addressKey is the same for a URL that has been signed again.
func addressKey(u *url.URL) diskcache.Key {
	query := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool { return pair == "" || signing.MatchString(pair) })
	slices.Sort(query)
	sum := sha256.Sum256([]byte(redact.URL(u.String()) + "?" + strings.Join(query, "&")))
	return diskcache.Key(sum[:])
}
