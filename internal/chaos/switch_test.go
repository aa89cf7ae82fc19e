package chaos

import "context"

// copyOfSource returns the country as it is now, with no storm.
func (r *run) copyOfSource() *country {
	c := newCountry(&r.setting)
	c.raised.Store(r.source.raised.Load())
	return c
}

// switchSource moves to a version with other ground nearby, which is prepared while some ticks run.
func (r *run) switchSource() {
	r.note("switch")
	next := r.copyOfSource()
	next.raise(r.grid.At(r.nearby(10)), r.fate.Range(-5, 5))
	next.storm.slow = r.source.storm.slow
	change := get(r.BeginSwitch(next))
	for range r.fate.Intn(4) {
		r.play(1)
		change.Ready()
	}
	get(change.Commit(context.Background()))
	next.storm.odds.Store(r.source.storm.odds.Load())
	if r.source = next; r.recording != nil {
		r.recording.sources = append(r.recording.sources, r.copyOfSource())
	}
}
