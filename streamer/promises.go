package streamer

import (
	"github.com/terrane/terrane/landblock"
)

// checkVisitors returns an error if a load and a resident neighbour disagree: content of one reaches into the other,
// which does not list it. What the game put is not the source's, and is not held to its promises.
func (t *table) checkVisitors(j *job) (err error) {
	world, id := t.world.Residency, j.entry.id
	for i := range j.reaches {
		if host := t.entries[j.reaches[i].Into()]; err == nil && host != nil && host.resident.record != nil && !host.put {
			err = world.CheckListed(&j.reaches[i], id, host.resident.record)
		}
	}
	world.EachRecord(landblock.Rect{Min: id, Max: id}, func(guest *landblock.Record) {
		home := t.entries[guest.Square()]
		if home == nil {
			return
		}
		for i := range home.resident.reaches {
			if reach := &home.resident.reaches[i]; err == nil && reach.Into() == id {
				err = world.CheckListed(reach, home.id, j.record)
			}
		}
	})
	return err
}

// accepts reports whether a finished load may be committed. If not, it has failed.
func (t *table) accepts(j *job) bool {
	err := t.checkVisitors(j)
	if err != nil {
		t.cancelJob(j.entry)
		t.fail(j.entry, err)
	}
	return err == nil
}

// reportManifest makes a failure of a Manifest that has panicked in a query.
func (t *table) reportManifest() {
	if id, err := t.world.Residency.TakeManifestPanic(); err != nil {
		t.report(id, err)
	}
}
