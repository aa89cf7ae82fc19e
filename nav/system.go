package nav

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav/internal/crowd"
	"github.com/terrane/terrane/nav/internal/route"
	"github.com/terrane/terrane/physics"
)

const (
	systemName    = "terrane.navigation"
	usualPathWork = 2000
	// These are what work is taken to cost where there is no clock.
	nodeCost, walkerCost = 200 * time.Nanosecond, time.Microsecond
)

// ErrAttached is the error for attaching navigation to a world twice.
var ErrAttached = errors.New("the world already has navigation attached")

// Config sets up a system. The zero value works.
type Config struct {
	// Workers is the number of goroutines that build tiles. 0 means half the CPUs, from 1 to 4. It changes no answer.
	Workers int
	// PathWork is how many nodes the crowd's searches may take in a tick. 0 means 2,000, which is under half a millisecond.
	// The governor then cuts it while navigation is over its budget. Peers in lockstep need the same.
	PathWork int
}

// System is the maps and the crowd of one world. Its methods, and those of its maps, belong to the goroutine that may change the world.
type System struct {
	world  *terrane.World
	space  landblock.Space
	config Config

	mapping
	crowd    *crowd.Crowd
	builders builders
	history  history
	// meshes is room for what the crowd is given.
	meshes []crowd.Map
	// These count tiles.
	published, built uint64
	// searched is the nodes of the last tick.
	searched uint64
	closed   bool
}

// Attach gives a world navigation. Nothing is built until it has a map. Attach it before anything loads, so that tiles that were
// baked into a pack are read on the streamer's workers.
func Attach(world *terrane.World, config Config) (*System, error) {
	switch {
	case world == nil || config.Workers < 0 || config.PathWork < 0:
		return nil, fmt.Errorf("%w: navigation needs a world, and neither Workers nor PathWork may be negative", collision.ErrArgument)
	case Of(world) != nil:
		return nil, ErrAttached
	}
	config.Workers = cmp.Or(config.Workers, max(1, min(4, runtime.GOMAXPROCS(0)/2)))
	s := &System{world: world, space: world.Root().Space(), config: config, crowd: crowd.New(world.Physics())}
	err := physics.AddSystem(world.Physics(), physics.SystemDef[state]{
		Name: systemName, Class: physics.Authoritative, Value: s, Step: s.step, Hash: s.hash, Close: s.close,
		Save: s.save, Load: s.load, Encode: s.encode, Decode: s.decode, Line: physics.NavigationLine, Usage: s.usage,
	})
	if err != nil {
		return nil, err
	}
	world.Root().TakeChanges()
	world.Root().AddLayer(bakedLayer)
	world.AddSettler(s.Settle)
	return s, nil
}

// Of returns the system that is attached to a world, or nil.
func Of(world *terrane.World) *System { return terrane.SystemOf[*System](world, systemName) }

func (s *System) close() error {
	s.closed = true
	s.builders.stop()
	return nil
}

// changing returns an error unless the system may be changed now. It first takes up what commits have done.
func (s *System) changing() error {
	if s.closed {
		return collision.ErrClosed
	}
	if err := s.world.Root().Guard().Check(guard.Change); err != nil {
		return err
	}
	s.followCommits()
	return nil
}

func (s *System) step() error {
	if s.closed {
		return nil
	}
	s.followCommits()
	s.advanceBuilding()
	s.meshes = s.meshes[:0]
	for i := range s.maps {
		s.meshes = append(s.meshes, crowd.Map{ID: s.maps[i].id, Mesh: s.maps[i].mesh})
	}
	s.trimEvents()
	before := s.crowd.Work
	err := s.crowd.Step(s.meshes, cmp.Or(s.config.PathWork, s.limit().Of(usualPathWork)))
	s.searched = s.crowd.Work - before
	return err
}

func (s *System) limit() physics.Limit {
	return s.world.Physics().Table().Savings.Limits[physics.NavigationLine]
}

func (s *System) usage() physics.Usage {
	used := physics.Usage{Time: time.Duration(s.searched)*nodeCost + time.Duration(len(s.crowd.Walkers))*walkerCost}
	for i := range s.maps {
		used.Bytes += int64(s.maps[i].mesh.Total().Bytes)
	}
	return used
}

// followCommits marks the tiles that commits have put out of date, and adds and removes landblocks. The result is the same
// however often it is called in between.
func (s *System) followCommits() {
	changes, wet := s.world.Root().TakeChanges(), s.world.Physics().Table().Liquid != nil
	for i := 0; i < len(s.maps) && (len(changes) > 0 || wet != s.wet); i++ {
		m := &s.maps[i]
		mesh := m.mesh.Next()
		for _, c := range changes {
			switch {
			case !c.Bounds.Empty():
				mesh.Dirty(mesh.Agent.Grid.Under(c.Bounds.Grow(mesh.Agent.Margin())))
			case c.Detail == landblock.Near && m.wants(s.space, c.Landblock):
				mesh.Add(c.Landblock)
			default:
				mesh.Remove(c.Landblock)
			}
		}
		if wet != s.wet {
			for home := range m.mesh.Landblocks {
				mesh.Dirty(mesh.Agent.Grid.Of(home))
			}
		}
		s.replaceMesh(m, mesh)
	}
	s.wet = wet
}

// replaceMesh gives a map its next mesh, and tells the streamer what memory that takes.
func (s *System) replaceMesh(m *mapState, mesh *route.Mesh) {
	was := m.mesh
	m.mesh = mesh
	mesh.Since(was, s.charge)
}

func (s *System) charge(home landblock.Square) {
	bytes := 0
	for i := range s.maps {
		bytes += s.maps[i].mesh.CountOf(home).Bytes
	}
	s.world.Streamer().Charge(s.space.OutID(home), int64(bytes))
}

// Settle runs no tick, and returns once every tile is up to date. The Settle of a terrane.World includes it.
func (s *System) Settle(ctx context.Context) error {
	if err := s.changing(); err != nil {
		return err
	}
	for s.batch != nil || s.startBatch(false) {
		if err := s.builders.await(ctx, s.batch); err != nil {
			return err
		}
		s.publish()
	}
	return nil
}

// Stats counts a system's tiles and walkers, and what it has done.
type Stats struct {
	Maps int
	// Tiles is those that the maps have, and Bytes their memory. Pending is those that wait to be built, or to be built again.
	Tiles, Pending int
	Bytes          int64
	// Walkers is the characters that have a goal. Of those, Waiting wait for ground or for a path, and Stuck are Blocked or Stranded.
	Walkers, Waiting, Stuck int
	// These count from the start: the tiles that were published; those of them that had to be built, since neither the last one nor
	// a baked one would do; and the crowd's searches and their nodes.
	Published, Built, Searches, SearchedNodes uint64
}

// Stats returns the counts.
func (s *System) Stats() Stats {
	s.followCommits()
	stats := Stats{Maps: len(s.maps), Published: s.published, Built: s.built, Searches: s.crowd.Planned, SearchedNodes: s.crowd.Work}
	for i := range s.maps {
		total := s.maps[i].mesh.Total()
		stats.Tiles, stats.Pending, stats.Bytes = stats.Tiles+total.Built, stats.Pending+total.Pending, stats.Bytes+int64(total.Bytes)
	}
	for i := range s.crowd.Walkers {
		switch s.crowd.Walkers[i].Activity {
		case Idle:
			continue
		case Planning, Waiting:
			stats.Waiting++
		case Blocked, Stranded:
			stats.Stuck++
		case Walking, Crossing:
		}
		stats.Walkers++
	}
	return stats
}

// Maps returns the maps, in the order in which they were added. It is how a game finds them again after reading a snapshot.
func (s *System) Maps() []Map {
	maps := make([]Map, len(s.maps))
	for i := range maps {
		maps[i] = Map{s, s.maps[i].id}
	}
	return maps
}

func (s *System) findMap(id uint64) int {
	return slices.IndexFunc(s.maps, func(m mapState) bool { return m.id == id })
}
