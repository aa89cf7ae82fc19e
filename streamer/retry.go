package streamer

import (
	"slices"

	"github.com/terrane/terrane/streamer/internal/loader"
)

// maxHung is how many goroutines one landblock's loads may leave stuck before it is not asked for again.
const maxHung = 3

// fail reports a load, and sets when to try again.
func (t *table) fail(e *entry, err error) {
	have := e.resident.record.Detail()
	t.gathering = append(t.gathering, Event{Kind: Failed, ID: t.world.Space.OutID(e.id), Detail: have, Was: have, Err: err})
	t.stats.Failures++
	e.retryAt = t.now + loader.RetryDelay(e.failures)
	e.failures, e.err = e.failures+1, err
	t.retries = append(t.retries, e)
}

func (t *table) retryFailures() {
	t.retries = slices.DeleteFunc(t.retries, func(e *entry) bool {
		if e.retryAt > t.now || e.hung >= maxHung {
			return false
		}
		e.retryAt = 0
		t.request(e, e.next())
		return true
	})
}

func (t *table) stopWaiting(e *entry) {
	isIt := func(other *entry) bool { return other == e }
	if e.retryAt != 0 {
		e.retryAt, t.retries = 0, slices.DeleteFunc(t.retries, isIt)
	}
	if e.starvedBytes != 0 {
		e.starvedBytes, t.starved = 0, slices.DeleteFunc(t.starved, isIt)
	}
}
