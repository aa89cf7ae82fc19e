package packhttp

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/terrane/terrane/landblock/pack"
)

// maxBackoff bounds the wait between attempts.
const maxBackoff = 30 * time.Second

// remote is a file on a server. It sends no validators, which may differ between a CDN's mirrors: the pack's own
// checksums show whether the bytes belong to it.
type remote struct {
	Config
	address    string
	size       int64 // -1 until it is known
	ownsClient bool
	life       context.Context
	end        context.CancelFunc
}

// transient marks an error that is worth retrying.
type transient struct{ error }

func (t transient) Unwrap() error { return t.error }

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

// read fills p, or as much of it as the file has, and returns the size of the file too.
func (r *remote) read(ctx context.Context, p []byte, offset int64) (n int, size int64, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(r.life, func() { cancel(fs.ErrClosed) })()

	// The jitter keeps the clients of a server that stumbled from all coming back together.
	waits := &backoff.ExponentialBackOff{InitialInterval: min(r.Backoff, maxBackoff), Multiplier: 2, MaxInterval: maxBackoff, RandomizationFactor: 0.5}
	n, err = backoff.Retry(ctx, func() (n int, err error) {
		if n, size, err = r.attempt(ctx, p, offset); errors.As(err, new(transient)) {
			return 0, fmt.Errorf("%w (attempts: %d)", err, r.Attempts) // only the last attempt's is returned
		}
		return n, backoff.Permanent(err)
	}, backoff.WithBackOff(waits), backoff.WithMaxTries(uint(r.Attempts)), backoff.WithMaxElapsedTime(0))
	if err != nil {
		return 0, 0, cmp.Or(context.Cause(ctx), err)
	}
	return n, size, nil
}

func (r *remote) attempt(ctx context.Context, p []byte, offset int64) (n int, size int64, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(r.Timeout, func() {
		cancel(fmt.Errorf("the server sent nothing for %v: %w", r.Timeout, os.ErrDeadlineExceeded))
	})
	defer silence.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.address, nil)
	if err != nil {
		return 0, 0, withoutURL(err)
	}
	maps.Copy(request.Header, r.Header)
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-%d", offset, offset+int64(len(p))-1))
	request.Header.Set("Accept-Encoding", "identity")
	response, err := r.Client.Do(request)
	if err != nil {
		return 0, 0, transportError(ctx, err)
	}
	defer response.Body.Close()

	if size, err = r.check(response, offset, int64(len(p))); err != nil {
		return 0, 0, err
	}
	for p = p[:min(int64(len(p)), size-offset)]; n < len(p); {
		silence.Reset(r.Timeout)
		got, err := response.Body.Read(p[n:])
		if n += got; err != nil && n < len(p) {
			return 0, 0, transportError(ctx, fmt.Errorf("the reply broke off after %d of %d bytes: %w", n, len(p), err))
		}
	}
	return n, size, nil
}

// transportError names the cause of a request that got no whole reply. All but a bad certificate are worth retrying.
func transportError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return transient{context.Cause(ctx)}
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return withoutURL(err)
	}
	return transient{withoutURL(err)}
}

// check returns the size of the file, if the reply holds the bytes that were asked for.
func (r *remote) check(response *http.Response, offset, length int64) (size int64, err error) {
	whole := response.StatusCode == http.StatusOK
	if !whole && response.StatusCode != http.StatusPartialContent {
		return 0, r.statusError(response)
	}
	if encoding := response.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return 0, fmt.Errorf("%w: it sends the pack as %q; turn that compression off", ErrNoRanges, encoding)
	}
	if whole {
		// A server may answer so if the range covers the file, as it does an empty one.
		if size = response.ContentLength; r.size >= 0 || size < 0 || size > length {
			return 0, fmt.Errorf("%w: it sent the whole file", ErrNoRanges)
		}
		return size, nil
	}
	var first, last int64
	stated := response.Header.Get("Content-Range")
	_, err = fmt.Sscanf(stated, "bytes %d-%d/%d", &first, &last, &size)
	switch {
	case err == nil && r.size >= 0 && size != r.size:
		return 0, fmt.Errorf("%w: it had %d bytes and now has %d; open it again", pack.ErrChanged, r.size, size)
	case err != nil || first != offset || last < first || last != min(offset+length, size)-1:
		return 0, fmt.Errorf("%w: asked for bytes %d-%d, it sent the range %q", ErrNoRanges, offset, offset+length-1, stated)
	}
	return size, nil
}

func (r *remote) statusError(response *http.Response) error {
	code := response.StatusCode
	err := fmt.Errorf("the server answered %d %s", code, http.StatusText(code))
	switch {
	case code == http.StatusRequestedRangeNotSatisfiable && r.size < 0:
		return fmt.Errorf("%w: the file is empty", pack.ErrNotPack)
	case code == http.StatusRequestedRangeNotSatisfiable:
		return fmt.Errorf("%w: it is shorter; open it again", pack.ErrChanged)
	case code == http.StatusNotFound || code == http.StatusGone:
		return fmt.Errorf("%w: %w", err, fs.ErrNotExist)
	case code >= 500 && code != http.StatusNotImplemented, code == http.StatusTooManyRequests, code == http.StatusRequestTimeout:
		return transient{err}
	}
	return err
}
