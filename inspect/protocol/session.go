package protocol

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/staging"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/water"
)

// Config sets up a session that [New] opens. The zero value works. Its functions are called on the session's goroutine.
type Config struct {
	// Workers is the number of goroutines that step rigid bodies. Replies are the same for any number.
	Workers int
	// Warn, if it is set, is told of each landblock that fails to load, and of an object that cannot be broken.
	Warn func(error)
	// Record, if it is set, is where the session is recorded to, under the name World. The caller closes it, after the
	// session.
	Record io.Writer
	World  string
	// Store, if it is set, is where the world lasts. It is saved by [Save], and when the session closes. The caller closes
	// it, after the session.
	Store store.Store
	// Settings gives the streaming budget and the governor's settings. Its clocks are ignored.
	Settings terrane.Config
	// Reload, if it is set, is called before each command, to give the world new settings.
	Reload func(*Session)
}

// Session is a world, and the ids that commands have given to things in it. It belongs to the goroutine that may
// change the world.
type Session struct {
	world     *terrane.World
	config    Config
	names     registry
	staged    map[landblock.ID]*staging.Publication
	snapshots map[string]*checkpoint
	recorder  *replay.Recorder // or nil
	// attached is true if the world is a game's, which runs its frames and closes it.
	attached       bool
	backgroundBusy atomic.Bool
	// objects has the id of every destructible that there has been.
	objects map[destruction.ID]string
	// keepsObjects is true if the store has the commands that made them.
	keepsObjects bool
	// savesAtClose is true once a world with a store has opened whole.
	savesAtClose bool
	rigidState
}

// New opens a headless world, with rigid bodies, destruction, water and navigation, and a session on it, which the caller must close.
// With a nil source nothing streams, and every landblock is unknown until it is put.
func New(source landblock.Source, config Config) (*Session, error) {
	settings := config.Settings
	settings.Streaming.Synchronous, settings.Governor.Clock = true, nil
	world, err := terrane.Open(source, config.Store, settings)
	if err != nil {
		return nil, err
	}
	s := newSession(world)
	s.config = config
	if err := s.openRigid(); err != nil {
		return nil, errors.Join(err, world.Close())
	}
	if _, err := destruction.Attach(world, s.solver, destruction.Config{Synchronous: true}); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if err := water.Attach(world.Physics()); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if _, err := nav.Attach(world, nav.Config{}); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if err := s.KeepObjects(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if config.Record != nil {
		if s.recorder, err = replay.Record(world, config.Record, replay.Config{World: config.World}); err != nil {
			return nil, errors.Join(err, s.Close())
		}
		s.names.added = s.recorder.Label
	}
	s.savesAtClose = config.Store != nil
	return s, nil
}

func newSession(world *terrane.World) *Session {
	return &Session{
		world: world, names: newRegistry(world), staged: map[landblock.ID]*staging.Publication{}, snapshots: map[string]*checkpoint{},
		objects: map[destruction.ID]string{},
	}
}

// Attach opens a session on a game's own world, which the game goes on updating and closes. solver is the world's,
// or nil, and then commands that need one are refused. [Step] and [Settle] wait for the game's frames, so they work
// only through an inspector.
func Attach(world *terrane.World, solver *rigid.Solver) *Session {
	s := newSession(world)
	s.attached, s.solver = true, solver
	return s
}

// Name gives an id to one of the game's own bodies or characters, which otherwise has one such as "body#7.1". The id
// is free again once that has been removed.
func (s *Session) Name(id string, body physics.Body) error {
	if _, err := body.Position(); err != nil || body.World() != s.world.Physics() {
		return fmt.Errorf("%q: the body is not in this world", id)
	}
	// A name is not worth a wait for the store. At worst it hides a stored entity from commands, while the body lasts.
	if err := s.names.free(id); err != nil && !errors.Is(err, store.ErrPending) {
		return err
	}
	owner := body.Owner()
	delete(s.names.byID, s.names.byOwner[owner])
	s.names.addBody(id, body, body.World().Table().Kind(int32(owner.Index)) == physics.CharacterBody)
	return nil
}

// World returns the session's world.
func (s *Session) World() *terrane.World { return s.world }

// Close ends any recording, and saves and closes a world that [New] opened, but not its source or its store. After
// [Attach] it does nothing.
func (s *Session) Close() (err error) {
	if s.attached {
		return nil
	}
	if s.savesAtClose {
		s.world.Saver().Save() // closing the world waits for it
	}
	if s.recorder != nil {
		err = s.recorder.Close()
	}
	return errors.Join(err, s.closeRigid(), s.world.Close())
}

// Do runs one line of JSON, as [Call] does a typed command, and returns its reply in a new slice.
func (s *Session) Do(line []byte) ([]byte, error) {
	request, err := Parse(line)
	if err == nil {
		err = s.handle(request, false)
	}
	if err != nil {
		return nil, err
	}
	return request.Reply()
}

// Run answers each line of a script with a line, and skips blank ones. A command that fails is answered with
// {"error":…} and the run goes on; Run then returns the first such error, with its line.
func (s *Session) Run(script io.Reader, replies io.Writer) error {
	lines := bufio.NewReader(transform.NewReader(script, unicode.BOMOverride(transform.Nop)))
	var first error
	for number, failed := 1, 0; ; number++ {
		line, readErr := lines.ReadBytes('\n')
		if line = bytes.TrimSpace(line); len(line) > 0 {
			reply, err := s.Do(line)
			if err != nil {
				if failed++; first == nil {
					first = fmt.Errorf("line %d: %w", number, err)
				}
				reply, _ = json.Marshal(map[string]string{"error": err.Error()}) // a string always marshals
			}
			// Before waiting for more, make sure that a recording has all that has been answered.
			if s.recorder != nil && lines.Buffered() == 0 {
				_ = s.recorder.Flush() // a failure is logged at once, and Close returns it
			}
			if _, err := replies.Write(append(reply, '\n')); err != nil {
				return err
			}
		}
		switch {
		case readErr == nil:
		case !errors.Is(readErr, io.EOF):
			return readErr
		case failed > 1:
			return fmt.Errorf("%w (and %d more commands failed)", first, failed-1)
		default:
			return first
		}
	}
}
