package chaos

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// episodes are what happens between the game's ticks, and is not repeated after a rollback. A run goes through all of
// them again and again, in a new order each time.
var episodes = []func(*run){
	(*run).changeWeather, (*run).configure, (*run).editConfiguration, (*run).rewatch, (*run).changeSource, (*run).switchSource,
	(*run).saveOverlay, (*run).loadOverlay, (*run).record, (*run).frames, (*run).crossSensors, (*run).pressBodies,
	(*run).rollBack, (*run).rollBack, (*run).rollBack, (*run).rollBackThroughAFile, (*run).judgeMesh,
}

func (r *run) changeWeather() {
	odds := [...]int32{0, 100, 100, 400}[r.fate.Intn(4)]
	if r.lockstep && !r.synchronous {
		odds /= 20 // every failure holds up a tick for a quarter of a second
	}
	r.note("weather")
	r.source.storm.odds.Store(odds)
}

// calm stops the storm until the function that it returns is called.
func (r *run) calm() func() {
	odds := r.source.storm.odds.Swap(0)
	return func() { r.source.storm.odds.Store(odds) }
}

// configure sets a cap on bytes that is under what the rings need, and budgets from tiny to ample.
func (r *run) configure() {
	r.note("configure")
	c, d := r.Config(), &r.fate
	c.Streaming.Budget = streamer.Budget{Time: time.Duration(20+d.Intn(2000)) * time.Microsecond, Completions: 1 + d.Intn(16)}
	c.Governor.Tier.StepBudget = time.Duration(10<<d.Intn(12)) * time.Microsecond
	if !r.lockstep {
		c.Streaming.MaxBytes = 1 + int64(d.Range(0.3, 1.2)*float64(r.Streamer().Stats().ResidentBytes))
	}
	must(r.Configure(c))
}

func (r *run) uncap() {
	c := r.Config()
	c.Streaming.MaxBytes, c.Governor.Tier.StreamBytes = 0, 0
	must(r.Configure(c))
}

// editConfiguration applies the last edit of the file, if the watcher has seen it, and makes another.
func (r *run) editConfiguration() {
	if applied, err := r.watcher.Apply(r.World); applied {
		r.note("configuration applied")
	} else if err != nil {
		r.note("configuration refused")
	}
	text := fmt.Sprintf("version = 1\n[streaming]\nbudget_ms = %.2f\n[governor]\nmax_debris = %d\nmax_awake = %d\nnear_m = 8\nmid_m = 16\nfar_m = 32\n",
		r.fate.Range(0.1, 3), 1+r.fate.Intn(60), 1+r.fate.Intn(60))
	if r.fate.Intn(4) == 0 {
		text = text[:r.fate.Intn(len(text))] + "="
	}
	must(os.WriteFile(r.path("terrane.toml"), []byte(text), 0o600))
}

// rewatch moves a pin and a third observer.
func (r *run) rewatch() {
	r.note("rewatch")
	r.unwatch()
	r.pin = get(r.Streamer().Pin(geom.BoxAround(r.nearby(50), geom.V(20, 20, 20)), landblock.Far+landblock.Detail(r.fate.Intn(2))))
	get(r.AddObserver(streamer.ObserverDef{Position: r.nearby(50), Near: streamer.None, Far: 1}))
}

func (r *run) unwatch() {
	r.unpin()
	for _, o := range r.Streamer().Observers()[2:] {
		must(o.Remove())
	}
}

func (r *run) unpin() {
	if r.pin != nil {
		must(r.pin.Release())
	}
}

// changeSource changes terrain at a source that does not vouch for its content.
func (r *run) changeSource() {
	if id := r.grid.At(r.nearby(10)); !r.hashed {
		r.note("change the source")
		r.source.raise(id, r.fate.Range(-5, 5))
		must(r.Streamer().Reload(id))
	}
}

func (r *run) saveOverlay() {
	r.note("save the overlay")
	overlay := r.damage.Overlay()
	must(overlay.WriteFile(r.path("overlay")))
	if get(destruction.ReadFile(r.path("overlay"))).Hash() != overlay.Hash() {
		failf("mismatch: the overlay that was read is not the one that was written")
	}
}

// loadOverlay goes back to the last that was saved, or to no damage.
func (r *run) loadOverlay() {
	r.note("load an overlay")
	var overlay destruction.Overlay
	if r.done["save the overlay"] > 0 && r.fate.Intn(4) > 0 {
		overlay = get(destruction.ReadFile(r.path("overlay")))
	}
	if must(r.damage.Load(overlay)); r.damage.Overlay().Hash() != overlay.Hash() {
		failf("mismatch: the world's damage is not that of the overlay that was loaded")
	}
}

// frames runs some frames of uneven length, with no tick in them or several.
func (r *run) frames() {
	r.note("frames")
	for range 8 {
		must(r.Update(time.Duration(r.fate.Intn(60)) * time.Millisecond))
		r.follows(r.Streamer().Events())
		r.forgetPositions()
	}
}

func (r *run) rollBack() {
	r.note("roll back")
	r.goBack(func(s *terrane.Snapshot) *terrane.Snapshot { return s }, true)
}

// rollBackThroughAFile loses the pin's handle, and with workers the timing of commits.
func (r *run) rollBackThroughAFile() {
	r.note("roll back through a file")
	if r.unpin(); r.repeatable() {
		r.uncap() // shapes that are read from a file are copies, and count again
	}
	r.goBack(func(s *terrane.Snapshot) *terrane.Snapshot {
		defer r.calm()()
		var file bytes.Buffer
		must(replay.WriteSnapshot(&file, s, r.World, "chaos"))
		return get(replay.ReadSnapshot(context.Background(), &file, r.World))
	}, r.repeatable())
}

// goBack plays some ticks, and then once or twice restores the world and plays them again.
func (r *run) goBack(through func(*terrane.Snapshot) *terrane.Snapshot, same bool) {
	if r.synchronous && !r.lockstep {
		defer r.calm()() // here a failure moves commits, and the storm would not repeat it
	}
	var saved terrane.Snapshot
	must(r.Save(&saved))
	kept, hash := r.clone(), get(r.Hash())
	first := r.play(1 + r.fate.Intn(40))
	for range 1 + r.fate.Intn(2) {
		r.note("restore")
		must(r.Restore(through(&saved)))
		r.game = kept.clone()
		if r.follow(); get(r.Hash()) != hash {
			failf("mismatch: the restored world is not the one of tick %d", saved.Tick())
		}
		for i, want := range first {
			if r.play(1)[0] != want && same {
				failf("mismatch: %d ticks after a rollback to tick %d", i+1, saved.Tick())
			}
		}
	}
}

type recording struct {
	*replay.Recorder
	file bytes.Buffer
	// sources has the one that it began on, and those that the world has switched to.
	sources []landblock.Source
}

// record verifies the recording that is on, and starts another.
func (r *run) record() {
	r.endRecording()
	next := &recording{sources: []landblock.Source{r.copyOfSource()}}
	next.Recorder = get(replay.Record(r.World, &next.file, replay.Config{KeyframeTicks: 100}))
	r.recording = next
}

func (r *run) endRecording() {
	if r.recording == nil {
		return
	}
	r.note("replay")
	must(r.recording.Close())
	opened := get(replay.ReadRecording(&r.recording.file))
	first := r.recording.sources[0]
	opened.Next, r.recording = r.recording.sources[1:], nil
	player := get(opened.Play(context.Background(), first))
	hash, err := player.Finish()
	if err == nil && opened.Ticks() > 0 {
		last := opened.Ticks()
		err = player.Seek(last - uint64(r.fate.Intn(int(last))))
	}
	if err != nil || hash != get(r.Hash()) {
		failf("mismatch: the replay of %d ticks ends on %x: %v", opened.Ticks(), hash, err)
	}
}
