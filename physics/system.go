package physics

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
)

// Class says how a system takes part in hashes, snapshots and recordings.
type Class uint8

// The classes of system.
const (
	// Deterministic runs on every peer, from the same inputs. It is hashed and saved, and a replay runs it again.
	Deterministic Class = iota
	// Authoritative runs on one peer, and the others get its results as inputs. It is saved. A recording
	// has the changes that it makes and its hash, so a replay does without it.
	Authoritative
	// Cosmetic changes nothing that is simulated, and is not hashed, saved or recorded.
	Cosmetic
)

// SystemDef describes a system: a part of a game or a library that has state of its own, S, and that the tick calls.
// Only Name is required. A file stores S by its fields, under the rules of [collision.Command].
type SystemDef[S any] struct {
	// Name is what files know the system by. No two in a world have the same.
	Name  string
	Class Class
	// Step is called in each tick, once the bodies have moved, and may change the world. Deterministic systems step
	// first, then authoritative ones, then cosmetic ones, each in the order in which they were added. One that edits
	// landblocks, or reads anything that a replay lacks, must be authoritative.
	Step func() error
	// Save copies the state into one that it has filled before, or into a zero one, and Load copies it back. Load is
	// given a zero state for a snapshot that was taken without the system. Hash covers the state. None of the three
	// may call the world, except to ask for its Tick.
	Save func(into *S)
	Load func(from *S)
	Hash func() uint64
	// Commands has one of each command that the game passes to [World.Apply] for this system. A replay copies it, and
	// fills in the stored fields. So the others can point to the system.
	Commands []collision.Command
	// Close is called when the world is closed.
	Close func() error

	// Encode and Decode are for a state that is stored as something else. Encode returns that, or nil if the state is
	// as good as zero. Decode passes read a pointer to it.
	Encode func(*S) any
	Decode func(read func(into any) error) (*S, error)
	// Usage is for a system that has a Line in the budget table. It is called after Step, and returns the memory that the system
	// holds, and what the step is taken to have cost where there is no clock.
	Usage func() Usage
	Line  Line
	// Value is what [World.System] returns.
	Value any
}

// system is a SystemDef, with the type of its state hidden.
type system struct {
	name        string
	class       Class
	step, close func() error
	hash        func() uint64
	usage       func() Usage
	line        Line
	commands    []collision.Command
	value       any
	state       stateFuncs // nil if it saves nothing
	// lastHash is the last that an authoritative system gave. In a replay, that is all there is of the system.
	lastHash uint64
}

type stateFuncs interface {
	save(reuse any) any
	load(from any)
	encode(state any) any
	decode(read func(into any) error) (any, error)
}

func (d *SystemDef[S]) save(reuse any) any {
	into, ok := reuse.(*S)
	if !ok {
		into = new(S)
	}
	d.Save(into)
	return into
}

func (d *SystemDef[S]) load(from any) {
	state, ok := from.(*S)
	if !ok {
		state = new(S)
	}
	d.Load(state)
}

func (d *SystemDef[S]) encode(state any) any {
	if d.Encode == nil {
		return state
	}
	return d.Encode(state.(*S))
}

func (d *SystemDef[S]) decode(read func(into any) error) (any, error) {
	if d.Decode != nil {
		return d.Decode(read)
	}
	var state *S
	err := read(&state)
	return cmp.Or(state, new(S)), err
}

// AddSystem adds a system to a world, for good.
func AddSystem[S any](w *World, def SystemDef[S]) error {
	if w == nil || def.Name == "" || def.Class > Cosmetic || def.Line >= Lines || (def.Save == nil) != (def.Load == nil) || (def.Encode == nil) != (def.Decode == nil) {
		return fmt.Errorf("%w: a system needs a world, a name and a class; Save goes with Load, and Encode with Decode", collision.ErrArgument)
	}
	s := &system{name: def.Name, class: def.Class, step: def.Step, close: def.Close, commands: slices.Clone(def.Commands), value: def.Value}
	s.usage, s.line = def.Usage, def.Line
	if def.Class != Cosmetic {
		s.hash = def.Hash
		if def.Save != nil {
			s.state = &def
		}
	}
	if err := w.root.Guard().Enter(guard.Change); err != nil {
		return err
	}
	defer w.root.Guard().Leave()
	switch {
	case w.closed:
		return collision.ErrClosed
	case w.system(s.name) != nil:
		return fmt.Errorf("%w: the world already has a system named %q", collision.ErrArgument, s.name)
	}
	w.insertSystem(s)
	if j := w.root.Journal(); j != nil && s.class == Deterministic {
		j.AddedSystem(s.name)
	}
	return nil
}

// insertSystem makes a new list, since a system's Step may add another.
func (w *World) insertSystem(s *system) {
	w.systems = append(slices.Clone(w.systems), s)
	slices.SortStableFunc(w.systems, func(a, b *system) int { return cmp.Compare(a.class, b.class) })
}

func (w *World) system(name string) *system {
	if i := slices.IndexFunc(w.systems, func(s *system) bool { return s.name == name }); i >= 0 {
		return w.systems[i]
	}
	return nil
}

// System returns the Value of the system with a name, or nil.
func (w *World) System(name string) any {
	if s := w.system(name); s != nil {
		return s.value
	}
	return nil
}

// Systems returns the names of the systems of a class, in the order in which they step.
func (w *World) Systems(class Class) (names []string) {
	for _, s := range w.systems {
		if s.class == class {
			names = append(names, s.name)
		}
	}
	return names
}

// stepSystems steps them all, even after one has failed, so that a replay does the same.
func (w *World) stepSystems() (err error) {
	for _, s := range w.systems {
		if s.usage != nil {
			w.table.Lap(0)
		}
		switch {
		case s.step == nil:
		case s.class == Deterministic:
			err = errors.Join(err, w.root.Unrecorded(s.step))
		default:
			err = errors.Join(err, s.step())
		}
		if s.usage != nil {
			own, used := s.usage(), &w.table.Used[s.line]
			used.Time, used.Bytes = used.Time+w.table.Lap(own.Time), used.Bytes+own.Bytes
		}
	}
	return err
}

// hashSystem returns a system's hash. A recording is told when an authoritative one's has changed.
func (w *World) hashSystem(s *system) uint64 {
	if s.hash == nil {
		return s.lastHash
	}
	hash := s.hash()
	if j := w.root.Journal(); s.class == Authoritative && hash != s.lastHash && j != nil {
		s.lastHash = hash
		j.Applied(setSystemHash{w, hash, s.name})
	}
	return hash
}

// setSystemHash stands for an authoritative system in a replay.
type setSystemHash struct {
	world  *World `wire:"world"`
	hash   uint64 `wire:"hash"`
	system string `wire:"system"`
}

func (setSystemHash) Name() string { return "physics.World.SetSystemHash" }

func (c setSystemHash) Run() error {
	c.world.standIn(c.system).lastHash = c.hash
	return nil
}

// standIn returns the system with a name. If there is none, it adds an authoritative one that only has a hash.
func (w *World) standIn(name string) *system {
	if w.system(name) == nil {
		w.insertSystem(&system{name: name, class: Authoritative})
	}
	return w.system(name)
}

// Close closes the systems, last first, and refuses any more. A terrane.World closes its own simulation.
func (w *World) Close() (err error) {
	if err := w.root.Guard().Check(guard.Close); err != nil || w.closed {
		return err
	}
	for _, s := range slices.Backward(w.systems) {
		if s.close != nil {
			err = errors.Join(err, s.close())
		}
	}
	w.closed = true
	return err
}
