package destruction

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/terrane/terrane/internal/persist"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// ErrAttached is the error for attaching a second system to a world.
var ErrAttached = errors.New("the world already has a destruction system")

// systemName is that of the system, and of its overlay.
const systemName = "destruction"

// maxSpecks bounds Config.Specks.
const maxSpecks = 1 << 20

// Config sets up a system. The zero value works, and has every saving but the limit on the rate of blasts.
type Config struct {
	// Materials extends the table. One with the name of a built-in material takes its place. Attach copies them.
	Materials []Material
	// Synchronous does the work of blasts within the tick that publishes it, and starts no goroutine unless the world has a store
	// that it may not wait for. It changes no bit.
	Synchronous bool
	// Specks is the most cosmetic debris to keep, up to 1,048,576. With 0 there is none.
	Specks int

	// FullDetail makes as many pieces far from every observer as near one.
	FullDetail bool
	// NoCap ignores the governor's cap on debris.
	NoCap bool
	// ForcefulImpacts makes the secondary blast of a piece that lands push the bodies around it too.
	ForcefulImpacts bool
	// LimitBlasts allows a burst of six blasts of 2 m or more, and then one a second. See [ErrLimited].
	LimitBlasts bool
}

// Err says why the settings cannot be used, or is nil. It wraps collision.ErrArgument.
func (c Config) Err() error {
	if c.Specks < 0 || c.Specks > maxSpecks {
		return badArgument("Specks must be from 0 to %d, not %d", maxSpecks, c.Specks)
	}
	for _, m := range c.Materials {
		if m.Name == "" {
			return badArgument("a material in the table needs a name")
		}
		if err := m.Err(); err != nil {
			return err
		}
	}
	return nil
}

// System is the destruction of one world. Unless they say otherwise, its methods belong to the goroutine that may change
// the world, and what they return is the caller's. Bad input gets an error that wraps collision.ErrArgument, and
// changes nothing.
type System struct {
	world  *terrane.World
	solver *rigid.Solver
	config Config
	grid   landblock.Grid
	space  landblock.Space
	guard  guard.Guard
	closed bool
	open   context.Context //nolint:containedctx // it ends the reads of batches when the system is closed
	cancel context.CancelFunc

	// shown is the scenery that the root has. The streamer's workers read it.
	shown atomic.Pointer[scenery]
	state
	saved saved
	// unsavedHomes has the landblocks of the objects that have changed since the last save to a shared store.
	unsavedHomes homesByObject
	// inMemory holds the wounds and sites that the work in hand needs, for such a save.
	inMemory []any

	models   models
	meshes   meshes
	workers  sync.WaitGroup
	outlooks outlooks
	specks   specks
	flights  flights
	// drawn is the wounds at the last TakeChanged.
	drawn  persist.Map[ID, *wound]
	counts Stats
}

// Attach gives a world its destruction, which then runs after each tick and is part of its snapshots, hash and
// recordings, and of its saves. It begins with the damage in the world's store. solver must be the world's.
func Attach(world *terrane.World, solver *rigid.Solver, config Config) (*System, error) {
	switch {
	case world == nil || solver == nil || solver.World() != world.Physics():
		return nil, badArgument("destruction needs a world and its own rigid-body solver")
	case config.Err() != nil:
		return nil, config.Err()
	case Of(world) != nil:
		return nil, ErrAttached
	}
	table := Materials()
	for _, m := range config.Materials {
		if i := slices.IndexFunc(table, func(other Material) bool { return other.Name == m.Name }); i >= 0 {
			table[i] = m
		} else {
			table = append(table, m)
		}
	}
	config.Materials = table
	s := &System{world: world, solver: solver, config: config, grid: world.Grid(), space: world.Root().Space()}
	s.meshes.last = map[ID]*objectMesh{}
	s.shown.Store(new(scenery))
	s.agreed = new(damage)
	s.open, s.cancel = context.WithCancel(context.Background())
	stored, underWay, err := s.readSaved()
	if err != nil {
		return nil, err
	}
	err = physics.AddSystem(world.Physics(), physics.SystemDef[snapshot]{
		Name: systemName, Class: physics.Authoritative, Value: s, Step: s.step, Hash: s.hash, Close: s.Close,
		Save: s.save, Load: s.load, Encode: (*snapshot).encode, Decode: s.decode, Line: physics.DestructionLine, Usage: s.usage,
	})
	if err == nil {
		world.Streamer().AddListener(&listener{System: s})
	}
	if err == nil && world.Saver().Store() != nil {
		err = world.Saver().Await(s.open, func() error { return s.resumeSaved(stored, &underWay) })
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Of returns the system that is attached to a world, or nil.
func Of(world *terrane.World) *System { return terrane.SystemOf[*System](world, systemName) }

// Close waits for the system's goroutine, as closing the world does. The world keeps its damage, and nothing more
// breaks.
func (s *System) Close() error {
	if err := s.guard.Enter(guard.Close); err != nil {
		return err
	}
	defer s.guard.Leave()
	s.closed = true
	s.cancel()
	s.workers.Wait()
	return nil
}

// Material returns the one in the table that has a name. The empty name is the default's. Any goroutine may call
// it.
func (s *System) Material(name string) (Material, error) {
	var names []string
	for _, m := range s.config.Materials {
		if names = append(names, m.Name); m.Name == name || name == "" {
			return m, nil
		}
	}
	return Material{}, badArgument("%q is not a material; they are %s", name, strings.Join(names, ", "))
}

// guarded runs something that changes the state.
func (s *System) guarded(do func() error) error {
	if err := s.guard.Enter(guard.Change); err != nil {
		return err
	}
	defer s.guard.Leave()
	if s.closed {
		return collision.ErrClosed
	}
	if err := s.world.Root().Guard().Check(guard.Change); err != nil {
		return err
	}
	return do()
}

// change is guarded for a change to the scenery. The work in hand started from that, and so is published first.
func (s *System) change(do func() error) error {
	return s.guarded(func() error {
		if _, err := s.publish(); err != nil {
			return err
		}
		return do()
	})
}

// Stats counts what a system holds and has done.
type Stats struct {
	// Objects is those that were added, and Damaged those of any kind that have lost something.
	Objects, Damaged int
	// Backlog is the landblocks that blasts or falls wait for.
	Backlog int
	// Pieces are bodies, and Rubble is the pieces that have frozen.
	Pieces, Rubble int
	// Pending is true while anything waits to be published or a collapse may go on, and Working while the system's goroutine runs.
	Pending, Working bool

	// These count from the start, through any restores. Impacts is the secondary blasts, Limited the blasts of either
	// kind that were refused, Made the pieces, and Meshed the damaged chunks.
	Blasts, Impacts, Limited, Made, Meshed uint64
	// StandIns counts likewise the pieces that were over the cap, and so were taken straight to the ground.
	StandIns uint64
	// Weighed is the chunks whose loads have been worked out, and Failures the sections that have given way under those.
	Weighed, Failures uint64
	// Unbreakable says why the last marked static that could not be broken could not, such as a material that is not in
	// the table.
	Unbreakable error
	// Unread says why damage that a blast or a save's work in hand needed could not last be read from the store.
	Unread error
}

// Stats returns the counts.
func (s *System) Stats() Stats {
	stats, now := s.counts, s.shown.Load()
	stats.Objects, stats.Damaged, stats.Pieces, stats.Meshed = now.objects.Len(), now.wounds.Len(), len(s.pieces), s.meshes.netted.Load()
	stats.Pending, stats.Working = s.Pending(), s.batch != nil && s.batch.running.Load()
	for _, d := range s.backlog.blocks.All {
		if d.due() {
			stats.Backlog++
		}
	}
	for _, site := range now.sites.All {
		stats.Rubble += len(site.rubble)
		for _, h := range site.heaps {
			stats.Rubble += int(h.Pieces)
		}
	}
	return stats
}

// Volumes says where an object's matter is, in m³. Together they are its model's volume.
type Volumes struct{ Standing, Pieces, Rubble, Vaporised float64 }

// Volumes accounts for an object, as [System.Object] finds it. It looks at every piece and all rubble. It also reports false
// if the object is not resident, and its damage has yet to be read from the store.
func (s *System) Volumes(id ID) (v Volumes, ok bool) {
	o, now := s.find(id), s.shown.Load()
	if o == nil {
		return v, false
	}
	if now.outdates(o) {
		return Volumes{Standing: o.Model.volume}, true
	}
	w, err := now.readWound(s.world.Saver().NoWait(), id)
	if err != nil {
		return v, false
	}
	for i, left := range o.Model.voxels(w) {
		v.Standing += volumeOf(&o.Model.chunks[i].Chunk, &left)
	}
	for _, site := range now.sites.All {
		heaps := site.sumRubble()
		if i, ok := findHeap(heaps, id); ok {
			v.Rubble += heaps[i].Volume
		}
	}
	for _, d := range s.backlog.blocks.All {
		for _, each := range d.Loose {
			if each.Lump.Object == id {
				v.Pieces += each.Lump.Volume
			}
		}
	}
	v.Vaporised = now.dust.Get(id)
	for _, p := range s.pieces {
		switch _, there := s.world.Physics().Body(p.Owner); {
		case p.Lump.Object != id:
		case there:
			v.Pieces += p.Lump.Volume
		default:
			v.Vaporised += p.Lump.Volume // the game has removed it, since the last look
		}
	}
	return v, true
}
