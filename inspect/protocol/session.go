// Package protocol drives a world by JSON commands, one to a line, as `terrane run` does. docs/protocol.md lists
// them. Budgets count work here and not time, so a script gives the same replies on every machine.
package protocol

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/staging"
)

// Config sets up a session. The zero value works.
type Config struct {
	// Workers is the number of goroutines that step rigid bodies. Replies are the same for any number.
	Workers int
	// Warn, if it is set, is told of each landblock that fails to load.
	Warn func(error)
	// Record, if it is set, is where the session is recorded to, under the name World.
	Record io.Writer
	World  string
	// Settings gives the streaming budget and the governor's settings. Its clocks are ignored.
	Settings terrane.Config
	// Reload, if it is set, is called before each command, to give the world new settings.
	Reload func(*Session)
}

// Session is one headless world and the names that a script has given to things in it.
type Session struct {
	world     *terrane.World
	config    Config
	names     registry
	staged    map[landblock.ID]*staging.Publication
	snapshots map[string]*checkpoint
	recorder  *replay.Recorder // or nil
	rigidState
}

// New opens a session. With a nil source nothing streams, and every landblock is unknown until it is put.
func New(source landblock.Source, config Config) (*Session, error) {
	settings := config.Settings
	settings.Streaming.Synchronous, settings.Governor.Clock = true, nil
	world, err := terrane.New(source, settings)
	if err != nil {
		return nil, err
	}
	s := &Session{world: world, config: config, names: newRegistry(), staged: map[landblock.ID]*staging.Publication{}}
	s.snapshots = map[string]*checkpoint{}
	if err := s.openRigid(); err != nil {
		return nil, errors.Join(err, world.Close())
	}
	if config.Record != nil {
		if s.recorder, err = replay.Record(world, config.Record, replay.Config{World: config.World}); err != nil {
			return nil, errors.Join(err, s.Close())
		}
		s.names.added = s.recorder.Label
	}
	return s, nil
}

// World returns the session's world.
func (s *Session) World() *terrane.World { return s.world }

// Close ends any recording, and closes the world.
func (s *Session) Close() (err error) {
	if s.recorder != nil {
		err = s.recorder.Close()
	}
	return errors.Join(err, s.closeRigid(), s.world.Close())
}

// handler runs one command and returns its reply.
type handler func(s *Session, line []byte) ([]byte, error)

// op makes a handler of a function from a command to its reply. Keys that the command lacks are refused.
func op[Command, Reply any](run func(*Session, *Command) (Reply, error)) handler {
	return func(s *Session, line []byte) ([]byte, error) {
		var command Command
		if err := decode(line, &command); err != nil {
			return nil, err
		}
		reply, err := run(s, &command)
		if err != nil {
			return nil, err
		}
		return json.Marshal(reply)
	}
}

// named is embedded in every command.
type named struct {
	Op string `json:"op"`
}

// none is the reply of a command that has nothing to say.
type none struct{}

var handlers = map[string]handler{
	"observer": op((*Session).observer),
	"pin":      op((*Session).pin),
	"settle":   op((*Session).settle),
	"stats":    op((*Session).stats),
	"step":     op((*Session).step),
	"remove":   op((*Session).remove),

	"load":      op((*Session).load),
	"wind":      op((*Session).wind),
	"relevance": op((*Session).relevance),

	"hash":     op((*Session).hash),
	"snapshot": op((*Session).snapshot),
	"restore":  op((*Session).restore),

	"put":    op((*Session).put),
	"retire": op((*Session).retire),
	"static": op((*Session).static),
	"admit":  op((*Session).admit),
	"seal":   op((*Session).seal),
	"commit": op((*Session).commit),
	"cancel": op((*Session).cancel),

	"ray":     op((*Session).ray),
	"sweep":   op((*Session).sweep),
	"overlap": op((*Session).overlap),
	"closest": op((*Session).closest),
	"ground":  op((*Session).ground),
	"cell":    op((*Session).cell),
	"shadows": op((*Session).shadows),

	"body":      op((*Session).body),
	"joint":     op((*Session).joint),
	"vehicle":   op((*Session).vehicle),
	"drive":     op((*Session).drive),
	"impulse":   op((*Session).impulse),
	"character": op((*Session).character),
	"move":      op((*Session).move),
	"height":    op((*Session).height),
	"set":       op((*Session).set),
	"get":       op((*Session).get),
}

// Do runs one command and returns its reply. A command that fails changes nothing.
func (s *Session) Do(line []byte) ([]byte, error) {
	if s.config.Reload != nil {
		s.config.Reload(s)
	}
	var command named
	if err := json.Unmarshal(line, &command); err != nil {
		return nil, explain(err)
	}
	run, ok := handlers[command.Op]
	if !ok {
		return nil, fmt.Errorf("%q is not an op; they are %s", command.Op, strings.Join(slices.Sorted(maps.Keys(handlers)), ", "))
	}
	reply, err := run(s, line)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", command.Op, err)
	}
	return reply, nil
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
				if err := s.recorder.Flush(); err != nil {
					return err
				}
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
