package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"reflect"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
	"github.com/terrane/terrane/streamer"
)

// ErrRecording is the error for recording a world that is already being recorded.
var ErrRecording = errors.New("the world is already being recorded")

// logTicks is the most ticks in one chunk of the log, and so the most that a crash loses.
const logTicks = 30

// The entries of the log that are not commands.
const (
	// stepEntry is where a tick's bodies move, and tickEntry its end. Between them is what the systems did.
	stepEntry   = "step"
	tickEntry   = "tick"
	systemEntry = "system"
	commitEntry = "commit"
)

// Config sets up a recording. The zero value works.
type Config struct {
	// World is what the game calls its source. `terrane replay` opens demo, empty, or a pack by this name.
	World string
	// KeyframeTicks is the ticks between keyframes. 0 means 600.
	KeyframeTicks uint
	// OnFailure is called once, on another goroutine, as soon as the recording fails. With nil, the error goes to the
	// default log/slog logger.
	OnFailure func(error)
}

// Recorder records one world. Its methods belong to the goroutine that may change the world. It compresses and
// writes on goroutines of its own. A tick waits only if compressing falls far behind, and never for the writer: if that
// fails or stalls, the recording ends there and the game goes on.
type Recorder struct {
	world    *physics.World
	streamer *streamer.Streamer
	// switches is how often the world had switched sources before the recording.
	switches uint64
	interval uint64
	ticks    uint64

	// The log that has not been handed over: its entries, and the hash after each of its ticks.
	encoder *encoder
	entries []byte
	hashes  []uint64

	work  chan func(*writer) error // nil once the recording has ended
	spool *spool
}

// Record starts to record a world, from whatever state it is in, until [Recorder.Close].
func Record(world *terrane.World, out io.Writer, config Config) (*Recorder, error) {
	if world == nil || out == nil {
		return nil, fmt.Errorf("%w: a recording needs a world and a writer", collision.ErrArgument)
	}
	r := &Recorder{world: world.Physics(), streamer: world.Streamer(), interval: uint64(cmp.Or(config.KeyframeTicks, 600)), encoder: newEncoder()}
	root := r.world.Root()
	if err := root.Guard().Check(guard.Snapshot); err != nil {
		return nil, err
	}
	r.switches = r.streamer.Stats().Switches
	if root.Journal() != nil {
		return nil, ErrRecording
	}
	r.spool = newSpool(out)
	w, err := newWriter(r.spool, recordingMagic, lockOf(config.World, world.Source(), world.Grid()))
	if err = cmp.Or(err, r.spool.flush()); err != nil {
		return nil, err
	}
	if r.spool.onFailure = config.OnFailure; config.OnFailure == nil {
		r.spool.onFailure = func(err error) { slog.Error("terrane: the recording has failed", "error", err) }
	}
	work := make(chan func(*writer) error, 64)
	go func() {
		for do := range work {
			r.spool.fail(do(w))
		}
	}()
	r.work = work
	root.SetJournal((*journal)(r))
	r.state(jumpChunk)
	return r, nil
}

// Label names an owner, for when a comparison of two recordings finds that it differs.
func (r *Recorder) Label(owner shadow.Owner, name string) {
	if r.work != nil {
		r.encoder.used.labels = append(r.encoder.used.labels, label{owner, name})
	}
}

// Err returns why the recording has failed, or nil. Any goroutine may call it.
func (r *Recorder) Err() error { return r.spool.failure() }

// Flush waits until all that has been recorded is written, and returns the first error of writing.
func (r *Recorder) Flush() error { return r.finish(false) }

// Close ends the recording, and returns the first error of writing. It does not close the writer.
func (r *Recorder) Close() error { return r.finish(true) }

func (r *Recorder) finish(end bool) error {
	if r.work == nil {
		return r.Err()
	}
	root := r.world.Root()
	if err := root.Guard().Check(guard.Snapshot); err != nil {
		return fmt.Errorf("%w: the recording goes on", err)
	}
	root.Journal() // which logs the commits that it has held back
	tick, hash := r.ticks, r.hash()
	r.handOver()
	if end {
		r.work <- func(w *writer) error { return w.value(endChunk, tick, hash) }
	}
	encoded := make(chan struct{})
	r.work <- func(w *writer) error { close(encoded); return w.Err() }
	<-encoded
	if end {
		r.end()
	}
	return r.spool.flush()
}

func (r *Recorder) end() {
	r.world.Root().SetJournal(nil)
	close(r.work)
	r.work, r.entries, r.hashes = nil, nil, nil
}

// handOver gives the log so far to the writer.
func (r *Recorder) handOver() {
	if len(r.entries)+len(r.encoder.used.labels) == 0 {
		return
	}
	tick, hashes, entries, refers := r.ticks-uint64(len(r.hashes)), r.hashes, r.entries, r.encoder.take()
	r.entries, r.hashes = make([]byte, 0, len(entries)), nil
	err := r.encoder.Err()
	r.work <- func(w *writer) error {
		if err != nil {
			return err
		}
		return w.encoded(logChunk, tick, append(w.Append(nil, hashes), entries...), refers)
	}
}

func (r *Recorder) state(kind chunkKind) {
	snapshot, tick, systems := new(physics.Snapshot), r.ticks, r.world.Systems(physics.Deterministic)
	r.handOver()
	err, tuning := r.world.SaveKeyframe(snapshot), r.world.Table().Tuning()
	values := []any{tuning, snapshot, systems}
	if switches := r.streamer.Stats().Switches - r.switches; switches > 0 {
		values = append(values, era{switches, lockOf("", r.streamer.Source(), r.world.Root().Grid())})
	}
	r.work <- func(w *writer) error { return cmp.Or(err, w.value(kind, tick, values...)) }
}

// hash returns the world's hash. If that fails, so does the recording.
func (r *Recorder) hash() uint64 {
	hash, err := r.world.Hash()
	if err != nil {
		r.work <- func(*writer) error { return err }
	}
	return hash
}

// journal is a Recorder as the root sees it, which keeps these methods out of the public API.
type journal Recorder

func (j *journal) log(name string, values ...any) {
	j.entries = j.encoder.Append(j.entries, name)
	for _, value := range values {
		j.entries = j.encoder.Append(j.entries, value)
	}
}

func (j *journal) Applied(command collision.Command) {
	j.log(command.Name(), reflect.Indirect(reflect.ValueOf(command)).Interface())
}

func (j *journal) Committed(id landblock.ID, b *landblock.Record) { j.log(commitEntry, id, b) }

func (j *journal) AddedSystem(name string) { j.log(systemEntry, name) }

func (j *journal) Restored() { (*Recorder)(j).state(jumpChunk) }

func (j *journal) Stepped() { j.log(stepEntry) }

func (j *journal) EndedTick() {
	r := (*Recorder)(j)
	if r.Err() != nil {
		r.end()
		return
	}
	r.hashes = append(r.hashes, r.hash())
	j.log(tickEntry)
	r.ticks++
	if r.ticks%r.interval == 0 {
		r.state(keyChunk)
	} else if len(r.hashes) == logTicks {
		r.handOver()
	}
}
