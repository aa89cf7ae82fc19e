package packhttp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/terrane/terrane/internal/redact"
	"github.com/terrane/terrane/landblock/pack"
)

var (
	// ErrNoRanges is wrapped by the error for a server that does not send the bytes that were asked for.
	ErrNoRanges = errors.New("the server does not answer range requests, which a pack needs")
	// ErrCacheFull is wrapped by the error for fetching more ahead than the cache can keep.
	ErrCacheFull = errors.New("the region does not fit under the cache's cap")
)

// Config adjusts how a pack is fetched. The zero value works.
type Config struct {
	// Client sends the requests. If it is nil the pack has one of its own, whose connections it closes.
	Client *http.Client
	// Header is added to every request, as for authorization. After a redirect to another server, only its User-Agent is.
	Header http.Header
	// Timeout ends an attempt once the server has sent nothing for this long. The default is 10 s.
	Timeout time.Duration
	// Attempts is the most times that one read is tried. The default is 4.
	Attempts int
	// Backoff is about the wait before the second attempt, and doubles after each. The default is 200 ms.
	Backoff time.Duration
	// Cache is a folder that keeps what is read, so that it opens and loads with the server gone. It is made if it is
	// new. Packs and processes may share one.
	Cache string
	// CacheBytes caps all that the folder keeps. The default is 1 GiB, and the least 1 MiB.
	CacheBytes int64
}

// idleConnections is how many connections are kept between reads: enough for a streamer's workers.
const idleConnections = 32

const minCacheBytes = 1 << 20

// Open opens the pack at an http or https URL. ctx covers only the opening. Errors leave out the URL's user,
// password and query, which may be secret.
func Open(ctx context.Context, address string, config Config) (*pack.Pack, error) {
	name := redact.URL(address)
	u, err := url.Parse(address)
	switch {
	case err != nil: // its text may quote a password
		return nil, fmt.Errorf("%s: the URL is not valid: check its port, and that %%, /, ? and # are escaped in a password", name)
	case u.Scheme != "http" && u.Scheme != "https" || u.Host == "":
		return nil, fmt.Errorf("%s: not an http or https URL", name)
	case config.Timeout < 0 || config.Attempts < 0 || config.Backoff < 0:
		return nil, fmt.Errorf("%s: the time-out, attempts and back-off must not be negative", name)
	case config.CacheBytes != 0 && config.CacheBytes < minCacheBytes:
		return nil, fmt.Errorf("%s: the cache's cap must be at least 1 MiB, not %d bytes", name, config.CacheBytes)
	}
	r := newRemote(u, config)
	p, err := r.open(ctx, name)
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return p, nil
}

func newRemote(home *url.URL, config Config) *remote {
	r := &remote{home: home, size: unknown, ownsClient: config.Client == nil, Config: config}
	r.Timeout, r.Attempts, r.Backoff = cmp.Or(r.Timeout, 10*time.Second), cmp.Or(r.Attempts, 4), cmp.Or(r.Backoff, 200*time.Millisecond)
	r.CacheBytes, r.Header = cmp.Or(r.CacheBytes, 1<<30), http.Header{}
	for name, values := range config.Header {
		r.Header[http.CanonicalHeaderKey(name)] = slices.Clone(values)
	}
	if r.ownsClient {
		r.Client = &http.Client{Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
			MaxIdleConnsPerHost: idleConnections, IdleConnTimeout: 90 * time.Second,
		}}
	}
	r.Client = guardRedirects(*r.Client, home)
	r.life, r.end = context.WithCancel(context.Background())
	return r
}
