package terrane

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/terrane/terrane/edit"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

// World is an active root, with a streamer that fills it and a simulation that runs on it. Its queries are those
// of the root.
type World struct {
	*collision.Querier
	opened   Config
	root     *collision.Root
	streamer *streamer.Streamer
	physics  *physics.World
	saver    *store.Saver
	saving   saving
	settlers []func(context.Context) error
	pacer    pacer
	guard    guard.Guard
}

// New opens a world on a source. Nothing is loaded until there is an observer or a pin. With a nil source nothing
// streams, and every landblock is unknown until it is put.
func New(source landblock.Source, config Config) (*World, error) { return Open(source, nil, config) }

// Open is New for a world that lasts: it begins as the last save in a store left it, and its [World.Saver] saves there.
// The store may be nil. Close it after the world. For another world's, the error wraps [ErrOtherWorld].
func Open(source landblock.Source, saves store.Store, config Config) (*World, error) {
	if given := reflect.ValueOf(saves); given.Kind() == reflect.Pointer && given.IsNil() {
		return nil, fmt.Errorf("%w: the store is a nil %T, as after a failure to open it", collision.ErrArgument, saves)
	}
	if given := reflect.ValueOf(source); given.Kind() == reflect.Pointer && given.IsNil() {
		return nil, fmt.Errorf("%w: the source is a nil %T, as after a failure to open it", collision.ErrArgument, source)
	}
	layout := landblock.Layout{Grid: config.Grid}
	if source != nil {
		layout = source.Layout()
	}
	if !agrees(config.Grid, layout.Grid) {
		return nil, fmt.Errorf("%w: Config.Grid is %+v, but the source's is %+v", collision.ErrArgument, config.Grid, layout.Grid)
	}
	manifests, _ := source.(landblock.Manifests)
	root, err := collision.NewRoot(layout, manifests)
	if err != nil {
		return nil, err
	}
	w := &World{Querier: &root.Querier, opened: config, root: root, saver: store.NewSaver(saves)}
	if w.physics, err = physics.New(root, config.Physics); err != nil {
		return nil, err
	}
	if err = w.pacer.open(w, &config); err != nil {
		return nil, err
	}
	if w.streamer, err = streamer.New(root, source, config.Streaming); err != nil {
		return nil, err
	}
	w.streamer.WatchSwitches(w.switched)
	// The streamer saves the edits. This puts those of absent landblocks in the hash too.
	edits := physics.SystemDef[struct{}]{Name: "terrane.edits", Class: physics.Authoritative, Hash: func() uint64 { return w.streamer.Edits().Hash() }}
	if err := errors.Join(physics.AddSystem(w.physics, edits), w.saving.open(w, identify(source, layout, config.Name))); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Edit changes statics and terrain, all at once or not at all. See [streamer.Streamer.Edit].
func (w *World) Edit(change func(*edit.Batch)) error { return w.streamer.Edit(change) }

// Edits returns all the edits that have been made, to save or to send. Any goroutine may call it.
func (w *World) Edits() edit.Set { return w.streamer.Edits() }

// Update runs one frame: it streams within the budget, and then runs the ticks that fall due in the elapsed time,
// which the governor slows when nothing else is left to give up. A frame may run no tick, or several; for exactly
// one, see [World.Step]. It fails only if the world is closed or is being changed by another goroutine.
func (w *World) Update(elapsed time.Duration) error {
	if err := w.guard.Enter(guard.Update); err != nil {
		return err
	}
	defer w.guard.Leave()
	if err := w.streamer.Update(); err != nil {
		return err
	}
	_, err := w.physics.Advance(w.pacer.dilate(elapsed))
	w.saver.Update(elapsed)
	return err
}

// Step is Update for a game that keeps its own time, as a server or a predicting client does: one frame of streaming,
// and then exactly one tick. In lockstep it returns [physics.ErrWaiting], and no tick has run, if a landblock is
// late. It leaves to the game what Update does with time: blending poses to draw, and the governor's TimeScale.
func (w *World) Step() error {
	if err := w.guard.Enter(guard.Update); err != nil {
		return err
	}
	defer w.guard.Leave()
	if err := w.streamer.Update(); err != nil {
		return err
	}
	err := w.physics.Step()
	w.saver.Update(time.Second / physics.TickRate)
	return err
}

// Settle streams, and runs no tick, until all that the observers and pins want is resident, with its entities. It is for a
// server that is starting, a tool or a test. See [streamer.Streamer.Settle] for its errors.
func (w *World) Settle(ctx context.Context) error {
	if err := w.guard.Enter(guard.Update); err != nil {
		return err
	}
	defer w.guard.Leave()
	err := w.streamer.Settle(ctx)
	for _, settle := range w.settlers {
		err = cmp.Or(err, settle(ctx))
	}
	return err
}

// AddSettler adds a function that Settle calls once streaming has settled, for a system that follows the rings.
func (w *World) AddSettler(settle func(context.Context) error) {
	w.settlers = append(w.settlers, settle)
}

// Close stops the goroutines of the world, and of the systems that are attached to it, and waits
// for them and for its saves. It does not close the source or the store. From then on, whatever streams, saves, restores or breaks gets
// [collision.ErrClosed]. What was resident can still be queried, and bodies can still be read.
func (w *World) Close() error {
	if err := w.guard.Enter(guard.Close); err != nil {
		return err
	}
	defer w.guard.Leave()
	return errors.Join(w.saver.Close(), w.physics.Close(), w.streamer.Close())
}

// Source returns the source that the world was opened on or has last switched to, or nil.
func (w *World) Source() landblock.Source { return w.streamer.Source() }

// Root returns the active root, for owners, views and what is resident.
func (w *World) Root() *collision.Root { return w.root }

// Streamer returns the streamer, for pins, edits, load events and counters.
func (w *World) Streamer() *streamer.Streamer { return w.streamer }

// Physics returns the simulation, for kinematic bodies, and to attach the rigid-body solver to.
func (w *World) Physics() *physics.World { return w.physics }

// AddObserver adds a place that the world is kept resident around.
func (w *World) AddObserver(def streamer.ObserverDef) (*streamer.Observer, error) {
	return w.streamer.AddObserver(def)
}

// AddCharacter adds a character.
func (w *World) AddCharacter(def physics.CharacterDef) (physics.Character, error) {
	return w.physics.AddCharacter(def)
}

// Events returns what happened to bodies in the last Update, in order. The next one reuses the slice. What
// happened to landblocks is in the streamer's Events.
func (w *World) Events() []physics.Event { return w.physics.Events() }
