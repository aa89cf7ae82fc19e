package protocol

import (
	"cmp"
	"errors"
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
		"save":     changes(Save{}),

		"put":    changes(Put{}),
		"retire": changes(Retire{}),
		"static": changes(EditStatic{}),
		"admit":  changes(Admit{}),
		"seal":   changes(Seal{}),
		"commit": changes(Commit{}),
		"cancel": changes(Cancel{}),

		"sculpt":    changes(Sculpt{}),
		"flood":     changes(Flood{}),
		"revert":    changes(Revert{}),
		"edits":     reads(Edits{}).as("data"),
		"loadEdits": changes(LoadEdits{}),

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
		"water":   reads(WaterAt{}),
		"cell":    reads(CellAt{}),
		"shadows": reads(Shadows{}).as("cells"),

		"navigation": changes(Navigation{}),
		"path":       reads(Path{}),
		"send":       changes(Send{}),

		"body":      changes(Body{}),
		"joint":     changes(Joint{}),
		"vehicle":   changes(Vehicle{}),
		"drive":     changes(Drive{}),
		"impulse":   changes(Impulse{}),
		"character": changes(Character{}),
		"move":      changes(Move{}),
		"height":    changes(Height{}).as("fits"),
		"set":       changes(Set{}),
		"ignore":    changes(Ignore{}),
		"get":       reads(Get{}),
	}
}
