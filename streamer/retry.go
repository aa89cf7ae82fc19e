package streamer

import (
	"math"
	"time"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer/internal/loader"
)

// maxHung is how many goroutines one landblock's loads may leave stuck before it is not asked for again.
const maxHung = 3

// fail reports a load, and sets when to try again.
func (t *table) fail(e *entry, err error) {
	t.report(e.id, err)
	e.retryAt = t.now + loader.RetryDelay(e.failures)
	e.failures, e.err = e.failures+1, err
	t.file(e)
}

func (t *table) report(id landblock.Square, err error) {
	have := t.world.Residency.Record(id).Detail()
	t.gathering = append(t.gathering, Event{Kind: Failed, ID: t.world.Space.OutID(id), Detail: have, Was: have, Err: err})
	t.stats.Failures++
}

// retryTime returns when a failed entry is asked for again.
func (e *entry) retryTime() time.Duration {
	if e.hung >= maxHung {
		return math.MaxInt64
	}
	return e.retryAt
}

// retryFailures asks again for a batch of the failed loads whose time has come.
func (t *table) retryFailures() {
	for range t.config.Budget.Completions {
		e, ok := t.retries.First()
		if !ok || e.retryTime() > t.now {
			return
		}
		e.stopWaiting()
		t.review(e)
	}
}
