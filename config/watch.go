package config

import (
	"bytes"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/internal/tomlfile"
)

// debounce is how long after a change the file is read, so that an editor has finished saving it.
const debounce = 100 * time.Millisecond

// Watcher reads a file, on a goroutine of its own, whenever it changes.
type Watcher struct {
	path    string
	notify  *fsnotify.Watcher
	exited  sync.WaitGroup
	pending atomic.Pointer[reading]
	// text and fault are what the last reading gave.
	text  []byte
	fault string
}

type reading struct {
	config terrane.Config
	err    error
}

// Watch starts to watch a file, until [Watcher.Close]. The first Apply gives a world the file as it is now, so an
// edit between Load and Watch is not lost.
func Watch(path string) (*Watcher, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// Editors save by replacing a file, so it is the folder that is watched; and that of a link's target too.
	err = notify.Add(filepath.Dir(path))
	if target, failed := filepath.EvalSymlinks(path); err == nil && failed == nil {
		err = notify.Add(filepath.Dir(target))
	}
	if err != nil {
		_ = notify.Close() // the first error is the one that matters
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	w := &Watcher{path: path, notify: notify}
	w.reload()
	w.exited.Go(w.run)
	return w, nil
}

func (w *Watcher) run() {
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-w.notify.Events:
			if !open {
				return
			}
			// Other files' events do not restart the timer, or a busy log in the folder would put the reading off for ever.
			if settled == nil || filepath.Base(event.Name) == filepath.Base(w.path) {
				settled = time.After(debounce)
			}
		case _, open := <-w.notify.Errors:
			if !open {
				return
			}
			settled = time.After(debounce) // events were lost
		case <-settled:
			settled = nil
			w.reload()
		}
	}
}

func (w *Watcher) reload() {
	var r reading
	text, err := tomlfile.Read(w.path)
	if err != nil {
		if w.fault != err.Error() {
			w.text, w.fault = nil, err.Error()
			w.pending.Store(&reading{err: err})
		}
		return
	}
	if w.text == nil || !bytes.Equal(text, w.text) {
		w.text, w.fault = text, ""
		r.config, r.err = parseFile(w.path, text)
		w.pending.Store(&r)
	}
}

// Apply gives a world the file's values if it has changed, and reports whether it did. Call it between updates; with
// nothing new it costs one atomic swap. After a bad edit the world keeps its values, and Apply says why, once.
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
		err = fmt.Errorf("%s: %w", w.path, err)
	}
	return false, fmt.Errorf("%w; the old values stay", err)
}

// Close stops watching.
func (w *Watcher) Close() error {
	err := w.notify.Close()
	w.exited.Wait()
	return err
}
