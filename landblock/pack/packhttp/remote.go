package packhttp

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// remote is a file on a server. It sends no validators, which may differ between a CDN's mirrors: the pack's own
// checksums show whether the bytes belong to it.
type remote struct {
	Config
	home *url.URL
	// target is where home last redirected to, or nil.
	target atomic.Pointer[url.URL]
	// size is unknown until the pack has opened.
	size       int64
	health     health
	ownsClient bool
	life       context.Context
	end        context.CancelFunc
}

// transient marks an error that is worth retrying.
type transient struct{ error }

func (t transient) Unwrap() error { return t.error }

// unanswered marks the error of a request that got no reply at all.
type unanswered struct{ error }

func (u unanswered) Unwrap() error { return u.error }

// Close ends the requests that are under way.
func (r *remote) Close() error {
	if r.end(); r.ownsClient {
		r.Client.CloseIdleConnections()
	}
	return nil
}

func (r *remote) ReadAt(p []byte, offset int64) (int, error) {
	return r.ReadAtContext(context.Background(), p, offset)
}

func (r *remote) ReadAtContext(ctx context.Context, p []byte, offset int64) (int, error) {
	n, _, err := r.read(ctx, p, offset)
	if err == nil && n < len(p) {
		err = io.EOF
	}
	return n, err
}

// transfer is a read that is under way. It may take several replies.
type transfer struct {
	// rest is what is still to be filled, from offset in the file.
	rest     []byte
	offset   int64
	fileSize int64
}

func (t *transfer) done() bool {
	return len(t.rest) == 0 || t.fileSize != unknown && t.offset >= t.fileSize
}

// read fills p, or as much of it as the file has, and returns the size of the file too, which may be unknown.
func (r *remote) read(ctx context.Context, p []byte, offset int64) (n int, size int64, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(r.life, func() { cancel(fs.ErrClosed) })()

	t := transfer{rest: p, offset: offset, fileSize: r.size}
	for !t.done() {
		if err := r.retry(ctx, &t); err != nil {
			return 0, 0, cmp.Or(context.Cause(ctx), err)
		}
	}
	return len(p) - len(t.rest), t.fileSize, nil
}

// retry makes attempts until one has a whole reply. While the server is down it makes only one, or a game that plays from its
// cache would wait for each landblock that is not there.
func (r *remote) retry(ctx context.Context, t *transfer) error {
	// The jitter keeps the clients of a server that stumbled from all coming back together.
	waits := backoff.ExponentialBackOff{InitialInterval: min(r.Backoff, maxWait), Multiplier: 2, MaxInterval: maxWait, RandomizationFactor: 0.5}
	var wait time.Duration
	for attempts := 1; ; attempts++ {
		if err := r.health.await(ctx, wait); err != nil {
			return err
		}
		err := r.attempt(ctx, t)
		if !errors.As(err, new(transient)) || ctx.Err() != nil {
			return err
		}
		if attempts >= r.Attempts || r.health.isDown() {
			r.noteDown(err)
			return fmt.Errorf("%w (attempts: %d)", err, attempts)
		}
		wait = waits.NextBackOff()
	}
}

// noteDown is told why a read gave up. A server that is silent is left alone for as long as it takes to find that out.
func (r *remote) noteDown(err error) {
	switch {
	case !errors.As(err, new(unanswered)):
	case errors.Is(err, os.ErrDeadlineExceeded):
		r.health.setDown(err, r.Timeout)
	default:
		r.health.setDown(err, 0)
	}
}

// attempt asks where the last redirect led. If that fails, as when its own signature has expired, it asks the way again.
func (r *remote) attempt(ctx context.Context, t *transfer) error {
	if target := r.target.Load(); target != nil {
		err := r.request(ctx, target, t)
		if err == nil || ctx.Err() != nil {
			return err
		}
		if r.target.CompareAndSwap(target, nil); errors.As(err, new(transient)) && r.Attempts > 1 {
			return err
		}
	}
	return r.request(ctx, r.home, t)
}

func (r *remote) request(ctx context.Context, to *url.URL, t *transfer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(r.Timeout, func() { cancel(r.silent()) })
	defer silence.Stop()

	request := (&http.Request{Method: http.MethodGet, URL: to, Header: r.headerFor(to, t)}).WithContext(ctx)
	response, err := r.Client.Do(request)
	if err != nil {
		return r.transportError(ctx, to, err)
	}
	defer response.Body.Close()
	r.health.setDown(nil, 0)
	reached := cmp.Or(response.Request, request).URL

	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusPartialContent {
		err := statusError(response, t.offset, r.secrets(to, reached))
		if errors.As(err, new(transient)) {
			r.health.pause(retryAfter(response.Header), err)
		}
		return err
	}
	sent, err := spanOf(response, t.offset, int64(len(t.rest)), t.fileSize)
	if err != nil {
		return err
	}
	if *reached != *to {
		r.target.Store(reached)
	}
	if err := t.take(sent, watchedReader{response.Body, silence, r.Timeout}); err != nil {
		return transient{cmp.Or(context.Cause(ctx), err)}
	}
	return nil
}

func (r *remote) silent() error {
	return fmt.Errorf("the server sent nothing for %v: %w", r.Timeout, os.ErrDeadlineExceeded)
}

func (r *remote) headerFor(to *url.URL, t *transfer) http.Header {
	header := r.Header.Clone()
	if !sameServer(r.home, to) {
		header = onlyPublic(header)
	}
	header.Set("Range", fmt.Sprintf("bytes=%d-%d", t.offset, t.offset+int64(len(t.rest))-1))
	header.Set("Accept-Encoding", "identity")
	return header
}

// take copies what a reply has of the transfer. What came before a break is kept.
func (t *transfer) take(sent span, body io.Reader) error {
	t.fileSize = max(t.fileSize, sent.fileSize)
	wanted, n := min(int64(len(t.rest)), sent.end-t.offset), 0
	_, err := io.CopyN(io.Discard, body, t.offset-sent.first)
	if err == nil {
		n, err = io.ReadFull(body, t.rest[:wanted])
	}
	if t.rest, t.offset = t.rest[n:], t.offset+int64(n); err != nil {
		return fmt.Errorf("the reply broke off after %d of %d bytes: %w", n, wanted, err)
	}
	return nil
}

// watchedReader starts a timer again at each read.
type watchedReader struct {
	io.Reader
	silence *time.Timer
	timeout time.Duration
}

func (w watchedReader) Read(p []byte) (int, error) {
	w.silence.Reset(w.timeout)
	return w.Reader.Read(p)
}

// transportError names the cause of a request that got no reply. All but a bad certificate and endless redirects are worth retrying.
func (r *remote) transportError(ctx context.Context, to *url.URL, err error) error {
	if ctx.Err() != nil {
		return transient{unanswered{context.Cause(ctx)}}
	}
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		err = quoting.Err
	}
	err = hiddenError{r.secrets(to).hide(err.Error()), err}
	if errors.As(err, new(*tls.CertificateVerificationError)) || errors.Is(err, errRedirects) {
		return err
	}
	return transient{unanswered{err}}
}

// secrets returns those of the pack's own URL and headers, and of some URLs that it has led to.
func (r *remote) secrets(others ...*url.URL) (all secrets) {
	all.addHeader(r.Header)
	for _, u := range append(others, r.home) {
		all.addURL(u)
	}
	return all
}
