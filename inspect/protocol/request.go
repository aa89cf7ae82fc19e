package protocol

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/terrane/terrane/inspect/internal/served"
	"github.com/terrane/terrane/shadow"
	"github.com/terrane/terrane/streamer"
)

func init() {
	served.Parse = func(line []byte) (served.Request, error) { return parseLine(line) }
	served.OwnerID = func(s served.Session, owner shadow.Owner) string { return s.(*Session).names.of(owner) }
	served.ObserverID = func(s served.Session, i int, o *streamer.Observer) string { return s.(*Session).names.ofObserver(i, o) }
}

// request is a command that has been read from JSON, to be answered once.
type request struct {
	op string
	handler
	// run may fail with served.ErrLater only if it may wait.
	run   func(s *Session, mayWait bool) error
	reply any
}

func parseLine(line []byte) (*request, error) {
	var keys object
	if err := json.Unmarshal(line, &keys); err != nil {
		return nil, explain(err)
	}
	r := new(request)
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

func parse[Reply any](like Command[Reply], keys object, r *request) error {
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

func (r *request) Changes() bool { return !r.readOnly }

func (r *request) Answer(s served.Session) error {
	session := s.(*Session)
	return session.handle(r, session.attached)
}

func (s *Session) handle(r *request, mayWait bool) error {
	s.reload()
	if err := r.run(s, mayWait); err != nil {
		return fmt.Errorf("%s: %w", r.op, err)
	}
	return nil
}

func (r *request) Reply() ([]byte, error) {
	if r.key != "" {
		return json.Marshal(map[string]any{r.key: r.reply})
	}
	return json.Marshal(r.reply)
}
