package protocol

import (
	"cmp"
	"errors"
	"reflect"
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
	_ = []watcher[none]{Destructible{}, Body{}, Admit{}, Save{}}
	_ = []watcher[Delta]{Put{}, EditStatic{}}
	_ = []watcher[[]byte]{Damage{}, Edits{}}
	_ = []watcher[Answer]{Sweep{}, Closest{}}
	_ = []watcher[Overlaps]{Overlap{}}
	_ = []watcher[Stepped]{Step{}}
)

type none = struct{}

var errRunning = errors.New("this world runs its own frames")

// Call runs a command, on the session's goroutine. One that is refused changes nothing. It keeps no part of the
// command, and the reply is the caller's own.
func Call[Reply any](s *Session, command Command[Reply]) (Reply, error) {
	s.reload()
	reply, err := command.run(s)
	return reply, cmp.Or(err, s.names.release())
}

func (s *Session) reload() {
	if s.config.Reload != nil {
		s.config.Reload(s)
	}
}

// handler is how an op is read from JSON, and what help says of it.
type handler struct {
	op, does       string
	command, reply reflect.Type
	parse          func(object, *Request) error
	readOnly       bool
	// key, if it is set, is the one key of the reply.
	key string
}

// changes returns the handler of a command that may change the world, and reads that of one that never changes a
// game's.
func changes[Reply any](op string, like Command[Reply], does string) handler {
	return handler{
		op: op, does: does, command: reflect.TypeOf(like), reply: reflect.TypeFor[Reply](),
		parse: func(keys object, r *Request) error { return parse(like, keys, r) },
	}
}

func reads[Reply any](op string, like Command[Reply], does string) handler {
	h := changes(op, like, does)
	h.readOnly = true
	return h
}

func (h handler) as(key string) handler {
	h.key = key
	return h
}
