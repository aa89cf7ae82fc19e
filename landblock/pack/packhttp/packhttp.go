package packhttp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/terrane/terrane/landblock/internal/packfile"
	"github.com/terrane/terrane/landblock/pack"
)

// ErrNoRanges is wrapped by the error for a server that does not send the bytes that were asked for.
var ErrNoRanges = errors.New("the server does not answer range requests, which a pack needs")

// Config adjusts how a pack is fetched. The zero value works.
type Config struct {
	// Client sends the requests. If it is nil the pack has one of its own, whose connections it closes.
	Client *http.Client
	// Header is added to every request, as for authorization.
	Header http.Header
	// Timeout ends an attempt once the server has sent nothing for this long. The default is 10 s.
	Timeout time.Duration
	// Attempts is the most times that one read is tried. The default is 4.
	Attempts int
	// Backoff is about the wait before the second attempt, and doubles after each. The default is 200 ms.
	Backoff time.Duration
}

// idleConnections is how many connections are kept between reads: enough for a streamer's workers.
const idleConnections = 32

// Open opens the pack at an http or https URL. ctx covers only the opening. Errors leave out the URL's password
// and query, which may be secret.
func Open(ctx context.Context, address string, config Config) (*pack.Pack, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, fmt.Errorf("the pack's URL is not valid: %w", withoutURL(err))
	}
	name := (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
	if u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, fmt.Errorf("%s: not an http or https URL", name)
	}
	if config.Timeout < 0 || config.Attempts < 0 || config.Backoff < 0 {
		return nil, fmt.Errorf("%s: the time-out, attempts and back-off must not be negative", name)
	}
	r := newRemote(address, config)
	p, err := r.open(ctx, name)
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return p, nil
}

func newRemote(address string, config Config) *remote {
	r := &remote{address: address, size: -1, Config: Config{
		Client: config.Client, Header: config.Header.Clone(), Timeout: cmp.Or(config.Timeout, 10*time.Second),
		Attempts: cmp.Or(config.Attempts, 4), Backoff: cmp.Or(config.Backoff, 200*time.Millisecond),
	}}
	r.life, r.end = context.WithCancel(context.Background())
	if r.Client == nil {
		r.ownsClient, r.Client = true, &http.Client{Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
			MaxIdleConnsPerHost: idleConnections, IdleConnTimeout: 90 * time.Second,
		}}
	}
	return r
}

// open learns the size from a range request, since a URL that is signed for GET refuses HEAD.
func (r *remote) open(ctx context.Context, name string) (*pack.Pack, error) {
	_, size, err := r.read(ctx, make([]byte, packfile.HeaderSize), 0)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r.size = size
	return pack.New(ctx, name, r, size)
}

func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
