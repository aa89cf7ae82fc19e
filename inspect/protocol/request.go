package protocol

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"

	"github.com/terrane/terrane/store"
)

// ErrLater is the error of a [Request] that waits for more of a game's frames.
var ErrLater = errors.New("the reply waits for another frame")

// Request is one line of JSON, to be answered once. It splits [Session.Do] into three steps, of which only
// [Request.Answer] needs the session's goroutine, so that a server keeps the other two out of a game's frame.
type Request struct {
	handler
	// run may fail with ErrLater only if it may wait.
	run   func(s *Session, mayWait bool) error
	value any
}

var (
	// typedHelp is the one command that need not be JSON.
	typedHelp = regexp.MustCompile(`^\s*help(?:\s+(\w+))?\s*$`)
	bareWord  = regexp.MustCompile(`^\s*[a-zA-Z]`)
)

// Parse reads one line of JSON. Any goroutine may call it.
func Parse(line []byte) (*Request, error) {
	line = typedHelp.ReplaceAll(line, []byte(`{"op":"help","of":"$1"}`))
	if bareWord.Match(line) {
		return nil, errors.New(`a command is a JSON object on one line, such as {"op":"stats"}. Type help to list them`)
	}
	var keys object
	if err := json.Unmarshal(line, &keys); err != nil {
		return nil, explain(err)
	}
	var op string
	if text := keys["op"]; text != nil && json.Unmarshal(text, &op) != nil {
		return nil, fmt.Errorf(`"op" is a string, not %.60s`, text)
	}
	r := &Request{handler: handlers[op]}
	if r.parse == nil {
		return nil, notAnOp(op)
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
			r.value, err = command.run(s)
			return err
		}
		if poll == nil {
			begun, err := watching.watch(s)
			if err != nil {
				return err // if the store was pending, the next frame begins it again
			}
			poll = begun
		}
		r.value, err = poll()
		return err
	}
	return nil
}

// Changes reports whether the request may change a game's world. There, step and settle only wait.
func (r *Request) Changes() bool { return !r.readOnly }

// Answer runs the request. In a game's world, what takes long is done on another goroutine or over several frames: if
// Answer fails with [ErrLater], call it again after each of the world's updates.
func (r *Request) Answer(s *Session) error { return s.handle(r, s.attached) }

func (s *Session) handle(r *Request, mayWait bool) error {
	s.reload()
	run := func() error { return cmp.Or(r.run(s, mayWait), s.names.release()) }
	var err error
	if !mayWait {
		err = s.world.Saver().Await(context.Background(), run)
	} else if err = run(); errors.Is(err, store.ErrPending) {
		err = ErrLater
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.op, err)
	}
	return nil
}

// Reply returns the JSON reply of a request that has been answered. It does not use the session.
func (r *Request) Reply() ([]byte, error) {
	if r.key != "" {
		return json.Marshal(map[string]any{r.key: r.value})
	}
	return json.Marshal(r.value)
}
