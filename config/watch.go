package config

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/internal/tomlfile"
)

// The file is read again and again, by its path. Notifications would follow a folder that has been moved away, or the old
// target of a link, and some file systems send none.
const (
	pollInterval = 100 * time.Millisecond
	// A text is taken once this many more readings have agreed with it: few if it looks finished, and otherwise many.
	settledPolls  = 1
	doubtfulPolls = 10
)

// Watcher reads a file, on a goroutine of its own, whenever it changes.
type Watcher struct {
	// name is the path as it was given, for errors.
	name, path string
	stop       func()
	exited     sync.WaitGroup
	pending    atomic.Pointer[reading]

	// good is the last text that gave settings.
	good []byte
	last sighting
}

type reading struct {
	config terrane.Config
	err    error
}

// sighting is what some readings in a row have found at the path.
type sighting struct {
	text []byte
	err  error
	file fs.FileInfo
	// inPlace is true if the file had another text before, so it is written where a reader can see it half done.
	inPlace bool
	polls   int
	judged  bool
}

// Watch starts to watch whatever file a path leads to, until [Watcher.Close]. The first Apply gives a world the file as it
// is now, so an edit between Load and Watch is not lost.
func Watch(path string) (*Watcher, error) {
	w, err := newWatcher(path)
	if err != nil {
		return nil, err
	}
	stopped := make(chan struct{})
	w.stop = sync.OnceFunc(func() { close(stopped) })
	w.exited.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(pollInterval):
				w.poll()
			}
		}
	})
	return w, nil
}

func newWatcher(path string) (*Watcher, error) {
	absolute, err := filepath.Abs(path)
	if err == nil {
		_, err = os.Stat(filepath.Dir(absolute))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	w := &Watcher{name: path, path: absolute}
	w.look()
	w.publish(w.judge())
	return w, nil
}

// look reads the file, and counts how long it has been the same.
func (w *Watcher) look() {
	var now sighting
	now.text, now.err = tomlfile.Read(w.path)
	now.file, _ = os.Stat(w.path) // the reading has the error
	if bytes.Equal(now.text, w.last.text) && fmt.Sprint(now.err) == fmt.Sprint(w.last.err) && (now.file == nil || os.SameFile(now.file, w.last.file)) {
		w.last.polls++
		return
	}
	now.inPlace = os.SameFile(now.file, w.last.file)
	w.last = now
}

func (w *Watcher) poll() {
	if w.look(); w.last.judged || w.last.polls < settledPolls {
		return
	}
	if w.last.err == nil && w.good != nil && bytes.Equal(w.last.text, w.good) {
		w.last.judged = true
		return
	}
	if r := w.judge(); w.last.polls >= doubtfulPolls || r.err == nil && !mayBeUnfinished(w.good, w.last.text) {
		w.publish(r)
	}
}

// judge returns the settings that the file has now, or why it has none.
func (w *Watcher) judge() (r reading) {
	if r.err = w.last.err; r.err != nil {
		return r
	}
	if r.config, r.err = parseFile(w.name, w.last.text); r.err != nil {
		return r
	}
	if err := checkWhole(w.good, w.last.text, w.last.inPlace); err != nil {
		r.err = fmt.Errorf("%s: %w", w.name, err)
	}
	return r
}

func (w *Watcher) publish(r reading) {
	if w.last.judged = true; r.err == nil {
		w.good = w.last.text
	} else if untaken := w.pending.Load(); untaken != nil && untaken.err == nil {
		w.last.judged = false // the last good settings go first
		return
	}
	w.pending.Store(&r)
}

// Apply gives a world the file's values if it has changed, and reports whether it did. Call it between updates; with
// nothing new it costs one atomic swap. After a bad edit, or if the file is missing, empty or cut short, the world keeps its
// values, and Apply says why, once.
func (w *Watcher) Apply(world *terrane.World) (bool, error) {
	r := w.pending.Swap(nil)
	if r == nil {
		return false, nil
	}
	err := r.err
	if err == nil {
		if err = world.Configure(r.config); err == nil {
			return true, nil
		}
		err = fmt.Errorf("%s: %w", w.name, err)
	}
	return false, fmt.Errorf("%w; the old values stay", err)
}

// Close stops watching.
func (w *Watcher) Close() error {
	w.stop()
	w.exited.Wait()
	return nil
}
