package terrane

import (
	"context"
	"fmt"
	"reflect"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

// Switch moves the world to another version of its source, such as a patched pack, and returns the resident landblocks that
// differed. It waits for those to load; [World.BeginSwitch] does not. Edits, damage, bodies and what was put all stay. On an
// error nothing changes. It closes neither source.
func (w *World) Switch(ctx context.Context, next landblock.Source) ([]landblock.ID, error) {
	change, err := w.BeginSwitch(next)
	if err != nil {
		return nil, err
	}
	return change.Commit(ctx)
}

// BeginSwitch starts a switch that is prepared off the frame, while the world plays on with the old source. If the world's store
// would not open on the next one, the error wraps [ErrOtherWorld].
func (w *World) BeginSwitch(next landblock.Source) (*streamer.Switch, error) {
	if given := reflect.ValueOf(next); next == nil || given.Kind() == reflect.Pointer && given.IsNil() {
		return nil, fmt.Errorf("%w: the next source is nil, as after a failure to open it", collision.ErrArgument)
	}
	was, now := &w.saving.identity, identify(next, next.Layout(), w.opened.Name)
	if w.saver.Store() != nil && !w.opened.AdoptStore && !now.follows(was) {
		return nil, fmt.Errorf("%w: it is of %v, and the next source is %v", ErrOtherWorld, was, now)
	}
	return w.streamer.BeginSwitch(next)
}

// switched has the next save say which version the store is now of.
func (w *World) switched([]landblock.ID) {
	source := w.Source()
	w.saving.identity, w.saving.named = identify(source, source.Layout(), w.opened.Name), false
}
