package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Command is one of this package's ops, with the type of its reply. One that has nothing to say replies struct{}.
type Command[Reply any] interface {
	run(*Session) (Reply, error)
}

// watcher is a command that, in a world that runs its own frames, waits for them. The function that it returns is
// called after each, and fails with ErrLater until it has the reply.
type watcher[Reply any] interface {
	watch(*Session) (func() (Reply, error), error)
}

var (
	_ = []watcher[int]{Settle{}, Blast{}, Crater{}}
	_ = []watcher[none]{Destructible{}}
	_ = []watcher[Delta]{Put{}}
	_ = []watcher[[]byte]{Damage{}}
	_ = []watcher[Stepped]{Step{}}
)

// aside watches for slow, which runs on a goroutine of its own and must not touch the world, and then finishes.
func aside[Made, Reply any](slow func() (Made, error), finish func(Made) (Reply, error)) func() (Reply, error) {
	var made Made
	done := make(chan error, 1)
	go func() {
		var err error
		made, err = slow()
		done <- err
	}()
	return func() (reply Reply, err error) {
		select {
		case err = <-done:
		default:
			err = ErrLater
		}
		if err != nil {
			return reply, err
		}
		return finish(made)
	}
}

type none = struct{}

// ErrLater is the error of [Session.Answer] for a request that waits for more of the game's frames.
var ErrLater = errors.New("the reply waits for another frame")

var errRunning = errors.New("this world runs its own frames")

// Call runs a command. One that fails changes nothing.
func Call[Reply any](s *Session, command Command[Reply]) (Reply, error) {
	s.reload()
	return command.run(s)
}

func (s *Session) reload() {
	if s.config.Reload != nil {
		s.config.Reload(s)
	}
}

// handler is how an op is read from JSON.
type handler struct {
	parse    func(object, *Request) error
	readOnly bool
	// key, if it is set, is the one key of the reply.
	key string
}

// changes returns the handler of a command that may change the world, and reads that of one that never changes a
// game's.
func changes[Reply any](like Command[Reply]) handler {
	return handler{parse: func(keys object, r *Request) error { return parse(like, keys, r) }}
}

func reads[Reply any](like Command[Reply]) handler {
	h := changes(like)
	h.readOnly = true
	return h
}

func (h handler) as(key string) handler {
	h.key = key
	return h
}

var handlers = ops()

func ops() map[string]handler {
	return map[string]handler{
		"observer": changes(Observer{}),
		"pin":      changes(Pin{}),
		"settle":   reads(Settle{}).as("frames"),
		"stats":    reads(Stats{}),
		"step":     reads(Step{}),
		"remove":   changes(Remove{}),

		"entities":  reads(Entities{}),
		"budgets":   reads(Budgets{}),
		"settings":  reads(Settings{}),
		"configure": changes(Configure{}),

		"load":      changes(Load{}),
		"wind":      changes(Wind{}),
		"relevance": reads(Relevance{}).as("relevance"),

		"hash":     reads(Hash{}).as("hash"),
		"snapshot": changes(Snapshot{}),
		"restore":  changes(Restore{}),

		"put":    changes(Put{}),
		"retire": changes(Retire{}),
		"static": changes(EditStatic{}),
		"admit":  changes(Admit{}),
		"seal":   changes(Seal{}),
		"commit": changes(Commit{}),
		"cancel": changes(Cancel{}),

		"destructible": changes(Destructible{}),
		"blast":        changes(Blast{}).as("pieces"),
		"crater":       changes(Crater{}).as("pieces"),
		"volumes":      reads(Volumes{}),
		"damage":       reads(Damage{}).as("data"),
		"loadDamage":   changes(LoadDamage{}),
		"repair":       changes(Repair{}),

		"ray":     reads(Ray{}),
		"sweep":   reads(Sweep{}),
		"overlap": reads(Overlap{}),
		"closest": reads(Closest{}),
		"ground":  reads(Ground{}),
		"cell":    reads(CellAt{}),
		"shadows": reads(Shadows{}).as("cells"),

		"body":      changes(Body{}),
		"joint":     changes(Joint{}),
		"vehicle":   changes(Vehicle{}),
		"drive":     changes(Drive{}),
		"impulse":   changes(Impulse{}),
		"character": changes(Character{}),
		"move":      changes(Move{}),
		"height":    changes(Height{}).as("fits"),
		"set":       changes(Set{}),
		"get":       reads(Get{}),
	}
}

// Request is a command that has been read from JSON, to be answered once.
type Request struct {
	op string
	handler
	// run may fail with ErrLater only if it may wait.
	run   func(s *Session, mayWait bool) error
	reply any
}

// Parse reads one line of JSON. It needs no world, so any goroutine may call it.
func Parse(line []byte) (*Request, error) {
	var keys object
	if err := json.Unmarshal(line, &keys); err != nil {
		return nil, explain(err)
	}
	r := new(Request)
	if op := keys["op"]; op != nil && json.Unmarshal(op, &r.op) != nil {
		return nil, fmt.Errorf(`"op" is a string, not %.60s`, op)
	}
	if r.handler = handlers[r.op]; r.parse == nil {
		return nil, fmt.Errorf("%q is not an op; they are %s", r.op, strings.Join(slices.Sorted(maps.Keys(handlers)), ", "))
	}
	delete(keys, "op")
	if err := r.parse(keys, r); err != nil {
		return nil, fmt.Errorf("%s: %w", r.op, err)
	}
	return r, nil
}

func parse[Reply any](like Command[Reply], keys object, r *Request) error {
	command := reflect.New(reflect.TypeOf(like)).Interface().(Command[Reply])
	if err := decode(keys, command); err != nil {
		return err
	}
	var poll func() (Reply, error)
	watching, waits := command.(watcher[Reply])
	r.run = func(s *Session, mayWait bool) (err error) {
		if !waits || !mayWait {
			r.reply, err = command.run(s)
			return err
		}
		if poll == nil {
			if poll, err = watching.watch(s); err != nil {
				return err
			}
		}
		r.reply, err = poll()
		return err
	}
	return nil
}

// Changes reports whether the request may change a game's world. There, [Step] and [Settle] only wait.
func (r *Request) Changes() bool { return !r.readOnly }

// Answer runs a request. In a game's world, what takes long is done on another goroutine or over several frames: if
// it fails with [ErrLater], call it again after each of the world's updates.
func (s *Session) Answer(r *Request) error { return s.handle(r, s.attached) }

func (s *Session) handle(r *Request, mayWait bool) error {
	s.reload()
	if err := r.run(s, mayWait); err != nil {
		return fmt.Errorf("%s: %w", r.op, err)
	}
	return nil
}

// Reply returns the JSON reply to a request that has been answered. It needs no world.
func (r *Request) Reply() ([]byte, error) {
	if r.key != "" {
		return json.Marshal(map[string]any{r.key: r.reply})
	}
	return json.Marshal(r.reply)
}
