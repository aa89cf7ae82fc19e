package physics

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/physics/internal/character"
	"github.com/terrane/terrane/shadow"
)

// Snapshot is a world, its systems and its root at one moment: everything that affects the future. It keeps the records
// of the resident landblocks alive, and copies none. The zero value is empty. Do not copy one.
//
// With a streamer, use the snapshots of a terrane.World, which also keep that in step.
type Snapshot struct {
	root    collision.Snapshot `wire:"Scene"`
	tick    uint64             `wire:"Tick"`
	gravity float64            `wire:"Gravity"`
	seed    uint64             `wire:"Seed"`
	tuning  int                `wire:"Tuning"`

	savings   Savings     `wire:"detail"`
	observers []geom.Vec3 `wire:"observers"`

	bodies      []BodyData        `wire:"bodies"`
	kinematics  []int32           `wire:"kinematics"`
	sensors     []int32           `wire:"sensors"`
	characters  []int32           `wire:"characters"`
	controllers []character.State `wire:"walkers"`
	ignored     [][2]int32        `wire:"ignored"`
	sensed      []sensorPair      `wire:"sensed"`
	placed      []uint64          `wire:"placed"`
	streams     []stream          `wire:"streams"`
	// events are those that the game's own calls have caused since the last tick.
	events  []savedEvent  `wire:"events"`
	systems []SystemState `wire:"systems"`
}

// savedEvent is an Event that belongs to no world.
type savedEvent struct {
	kind    EventKind       `wire:"Kind"`
	tick    uint64          `wire:"Tick"`
	body    shadow.Owner    `wire:"Body"`
	other   collision.Thing `wire:"Other"`
	point   geom.Vec3       `wire:"Point"`
	normal  geom.Vec3       `wire:"Normal"`
	impulse float64         `wire:"Impulse"`
	speed   float64         `wire:"Speed"`
	joint   uint64          `wire:"Joint"`
}

// SystemState is one system in a snapshot. Package replay stores it.
type SystemState struct {
	Name string
	// Hash is an authoritative system's.
	Hash uint64

	value any
	funcs stateFuncs
}

// Encode returns what to store of the state, or nil if there is nothing.
func (s *SystemState) Encode() any {
	if s.value == nil {
		return nil
	}
	return s.funcs.encode(s.value)
}

// Decode reads what Encode returned, for the system of that name in a world. It reports false if there is none.
func (s *SystemState) Decode(w *World, read func(into any) error) (attached bool, err error) {
	system := w.system(s.Name)
	if system == nil || system.state == nil {
		return false, nil
	}
	s.funcs = system.state
	s.value, err = s.funcs.decode(read)
	return true, err
}

// System returns the state of the system with a name. It adds an empty one if the snapshot has none.
func (s *Snapshot) System(name string) *SystemState {
	i := s.findSystem(name)
	if i < 0 {
		i, s.systems = len(s.systems), append(s.systems, SystemState{Name: name})
	}
	return &s.systems[i]
}

func (s *Snapshot) findSystem(name string) int {
	return slices.IndexFunc(s.systems, func(saved SystemState) bool { return saved.Name == name })
}

// Tick returns the number of ticks that had run.
func (s *Snapshot) Tick() uint64 { return s.tick }

var errNoSnapshot = fmt.Errorf("%w: the snapshot is nil", collision.ErrArgument)

// Save fills a snapshot. Into one that has been as large before, it does not allocate.
func (w *World) Save(into *Snapshot) error { return w.save(into, true) }

// SaveKeyframe is Save for a recording, which needs only the hashes of the authoritative systems.
func (w *World) SaveKeyframe(into *Snapshot) error { return w.save(into, false) }

func (w *World) save(to *Snapshot, authoritative bool) error {
	if to == nil {
		return errNoSnapshot
	}
	if err := w.root.Guard().Enter(guard.Snapshot); err != nil {
		return err
	}
	defer w.root.Guard().Leave()
	t := &w.table
	w.root.Save(&to.root)
	to.tick, to.gravity, to.seed, to.tuning = t.Tick, t.Gravity, t.Seed, t.Tuning()
	to.savings, to.observers = t.Savings, append(to.observers[:0], t.Observers...)
	to.bodies, to.controllers = append(to.bodies[:0], t.Bodies...), append(to.controllers[:0], t.states...)
	to.kinematics, to.sensors = append(to.kinematics[:0], t.Kinematics...), append(to.sensors[:0], t.Sensors...)
	to.characters, to.sensed = append(to.characters[:0], t.Characters...), append(to.sensed[:0], w.sensors.pairs...)
	to.ignored, to.placed = t.exclusions.appendIgnored(to.ignored[:0]), append(to.placed[:0], w.sensors.placed...)
	to.streams, to.events = append(to.streams[:0], w.streams...), to.events[:0]
	for _, e := range t.events {
		to.events = append(to.events, savedEvent{e.Kind, e.Tick, e.Body.owner, e.Other, e.Point, e.Normal, e.Impulse, e.Speed, e.Joint})
	}
	to.systems = slices.DeleteFunc(to.systems, func(saved SystemState) bool { return w.system(saved.Name) == nil })
	for _, s := range w.systems {
		saved := to.System(s.name)
		reuse := saved.value
		*saved = SystemState{Name: s.name, funcs: s.state}
		if s.class == Authoritative {
			saved.Hash = w.hashSystem(s)
		}
		if s.state != nil && (authoritative || s.class == Deterministic) {
			saved.value = s.state.save(reuse)
		}
	}
	return nil
}

// Tuning is 0 with no stepper, and otherwise a number that stands for those of its settings that affect results.
func (w *BodyTable) Tuning() int {
	if w.Stepper == nil {
		return 0
	}
	return w.Stepper.Tuning()
}

// Restore puts the world, its systems and its root back as they were, as often as it is asked to. Running on gives the
// same bits as if they had never left. Handles from before the snapshot are good again; drop those made since, which
// the same calls will make again. The snapshot may be another world's, with the same source, systems and solver
// settings.
func (w *World) Restore(from *Snapshot) error {
	err := w.restore(from)
	if j := w.root.Journal(); j != nil && err == nil {
		j.Restored()
	}
	return err
}

func (w *World) restore(from *Snapshot) error {
	if from == nil {
		return errNoSnapshot
	}
	if err := w.root.Guard().Enter(guard.Snapshot); err != nil {
		return err
	}
	defer w.root.Guard().Leave()
	if err := w.fits(from); err != nil {
		return err
	}
	t := &w.table
	w.root.Restore(&from.root)
	t.Tick, t.Gravity, t.Seed = from.tick, from.gravity, from.seed
	t.Savings, t.Observers = from.savings, append(t.Observers[:0], from.observers...)
	t.Bodies, t.states = append(t.Bodies[:0], from.bodies...), append(t.states[:0], from.controllers...)
	t.resetCrowd()
	t.Kinematics, t.Sensors = append(t.Kinematics[:0], from.kinematics...), append(t.Sensors[:0], from.sensors...)
	t.Characters, w.sensors.pairs = append(t.Characters[:0], from.characters...), append(w.sensors.pairs[:0], from.sensed...)
	w.streams, w.events, t.events = append(w.streams[:0], from.streams...), w.events[:0], t.events[:0]
	for _, e := range from.events {
		t.events = append(t.events, Event{e.kind, e.tick, Body{w, e.body}, e.other, e.point, e.normal, e.impulse, e.speed, e.joint})
	}
	w.sensors.placed = append(w.sensors.placed[:0], from.placed...)
	t.exclusions.reset(from.ignored)
	t.resetSurvey()
	w.restoreSystems(from)
	if invariants.On {
		w.audit()
	}
	return nil
}

// fits returns an error unless the world can take all that a snapshot holds.
func (w *World) fits(from *Snapshot) error {
	if from.root.Space() != w.table.Space {
		return fmt.Errorf("%w: the snapshot is empty, or of a world with another grid", collision.ErrArgument)
	}
	if from.tuning != w.table.Tuning() {
		return fmt.Errorf("%w: the snapshot's rigid-body solver had %d sub-steps, and this world's has %d (0 is no solver)",
			collision.ErrArgument, from.tuning, w.table.Tuning())
	}
	for i := range from.systems {
		saved := &from.systems[i]
		if s := w.system(saved.Name); (s == nil || reflect.TypeOf(s.state) != reflect.TypeOf(saved.funcs)) && saved.Encode() != nil {
			return fmt.Errorf("%w: the snapshot has %s, which is not attached to this world", collision.ErrArgument, saved.Name)
		}
	}
	return nil
}

func (w *World) restoreSystems(from *Snapshot) {
	for _, saved := range from.systems {
		if saved.Hash != 0 {
			w.standIn(saved.Name)
		}
	}
	for _, s := range w.systems {
		var saved SystemState
		if i := from.findSystem(s.name); i >= 0 {
			saved = from.systems[i]
		}
		s.lastHash = saved.Hash
		if s.state != nil {
			s.state.load(saved.value)
		}
	}
}
