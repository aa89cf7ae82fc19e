package replay

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"
)

// A recording fails if one write takes longer than stallTime, or if more than maxBacklog bytes wait for it.
const (
	stallTime  = 5 * time.Second
	maxBacklog = 64 << 20
	// maxWrite keeps a write short enough that a slow writer is not taken for a stalled one.
	maxWrite = 64 << 10
)

// ErrStalled is wrapped by the error of a recording whose writer has stopped taking bytes, or cannot keep up.
var ErrStalled = errors.New("the recording's writer has stalled")

// spool stands between a recorder and the game's writer, so that nothing ever waits for that without end. Its Write
// queues the bytes for a goroutine of its own. After the first failure it takes and writes nothing more.
type spool struct {
	out       io.Writer
	onFailure func(error)

	mu sync.Mutex
	// changed is signalled when the queue empties, and when the spool fails.
	changed sync.Cond
	queue   [][]byte
	backlog int
	err     error
}

func newSpool(out io.Writer) *spool {
	s := &spool{out: out, onFailure: func(error) {}}
	s.changed.L = &s.mu
	return s
}

func (s *spool) Write(p []byte) (int, error) {
	s.mu.Lock()
	err, behind := s.err, s.backlog > maxBacklog
	if err == nil && !behind {
		if s.backlog == 0 && len(p) > 0 {
			go s.drain()
		}
		s.queue, s.backlog = slices.AppendSeq(s.queue, slices.Chunk(slices.Clone(p), maxWrite)), s.backlog+len(p)
	}
	s.mu.Unlock()
	if err == nil && behind {
		err = fmt.Errorf("%w: it is over %d MiB behind", ErrStalled, maxBacklog>>20)
	}
	if err != nil {
		return 0, err
	}
	return len(p), nil
}

// drain writes until the queue is empty.
func (s *spool) drain() {
	for piece := s.next(0); piece != nil; piece = s.next(len(piece)) {
		watchdog := time.AfterFunc(stallTime, func() { s.fail(fmt.Errorf("%w: a write has taken over %v", ErrStalled, stallTime)) })
		_, err := s.out.Write(piece)
		watchdog.Stop()
		s.fail(err)
	}
}

// next notes that some bytes have been written, and returns the next piece, or nil.
func (s *spool) next(written int) (piece []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.backlog -= written
	if len(s.queue) == 0 {
		s.changed.Broadcast()
		return nil
	}
	piece, s.queue[0], s.queue = s.queue[0], nil, s.queue[1:]
	return piece
}

// fail ends the recording, unless err is nil or it has failed already.
func (s *spool) fail(err error) {
	s.mu.Lock()
	first := err != nil && s.err == nil
	if first {
		s.err, s.queue = err, nil
		s.changed.Broadcast()
	}
	s.mu.Unlock()
	if first {
		s.onFailure(err)
	}
}

func (s *spool) failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// flush waits until all is written, or the spool has failed.
func (s *spool) flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.backlog > 0 && s.err == nil {
		s.changed.Wait()
	}
	return s.err
}
